//! `to_vec_checked` and `explain`.

/// Derives what a test's types need.
macro_rules! types {
    ($($item:item)*) => {$(
        #[derive(Debug, serde::Serialize, serde::Deserialize)]
        #[allow(dead_code)]
        $item
    )*};
}

mod checked;
mod explain;
