//! Looking at how a type and its bytes correspond: `explain` and `to_vec_checked`.

mod checked;
mod explain;
mod lines;
mod matcher;
mod snapshot;

use alloc::rc::Rc;
use core::cell::RefCell;

use serde::Deserialize;

pub(crate) use checked::check;
pub use checked::to_vec_checked;
pub use explain::{Explanation, explain};

use crate::config::Config;
use crate::error::Result;
use crate::io::{DataInput, Observed, Observer};
use crate::layout::site;

/// Reads all of `bytes` as a `T`, and returns the observer with what it has heard.
fn observe<'de, T: Deserialize<'de>, O: Observer + Default + 'static>(
    bytes: &'de [u8],
    config: Config,
    observer: O,
) -> (Result<T>, O) {
    let observer = Rc::new(RefCell::new(observer));
    let mut source =
        Observed(DataInput::new(bytes).with_config(config).observed_by(observer.clone()));
    let value = crate::de::read(&mut source, site::ANY)
        .and_then(|value| source.0.expect_end().map(|()| value));
    (value, observer.take())
}
