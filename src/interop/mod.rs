//! Bridges to other crates, each behind the feature of its name.

#[cfg(feature = "tokio")]
pub mod tokio;
