//! Writing that proves itself by reading back.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;
use core::cell::RefCell;
use core::mem::discriminant;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::matcher::Matcher;
use super::snapshot::{Call, Difference, Snapshot};
use crate::config::Config;
use crate::error::{Error, ErrorKind, Result};
use crate::io::DataOutput;
use crate::layout::site;
use crate::ser::Journaling;

/// Returns the bytes of `value` only if they read back as `value`.
///
/// It catches what serde hides from every serializer: a skipped variant, a one-sided skip, an
/// untagged or internally tagged enum. It needs no `PartialEq`, and minds neither NaN nor the order
/// of a `HashSet`. It is many times slower than [`to_vec`](crate::to_vec).
///
/// It also writes what `to_vec` refuses: where `skip_serializing_if` left out a `None` or an empty
/// string or collection, it puts the bytes that Java would.
///
/// ```
/// use serde::{Deserialize, Serialize};
/// use serde_dataoutput::to_vec_checked;
///
/// #[derive(Serialize, Deserialize)]
/// struct User { #[serde(skip_serializing_if = "Option::is_none")] email: Option<String>, age: i8 }
/// assert_eq!(to_vec_checked(&User { email: None, age: 30 })?, [0, 30]);
///
/// #[derive(Serialize, Deserialize)]
/// enum Level { #[serde(skip)] Off, Low, High }
/// let error = to_vec_checked(&Level::Low).unwrap_err();
/// assert!(error.message().starts_with("the variant `Low` would read back as the variant `High`"));
/// # Ok::<(), serde_dataoutput::Error>(())
/// ```
///
/// Values are compared by what their `Serialize` shows. So it cannot tell apart two untagged
/// variants that serialize alike, such as `A(String)` and `B(String)`, unless the enum is the whole
/// value; nor see a field with `skip_serializing` inside a flattened or untagged one.
///
/// # Errors
/// [`InvalidValue`](ErrorKind::InvalidValue) or [`Unsupported`](ErrorKind::Unsupported), with the
/// field and the remedy, if the value would not read back; and those of `to_vec`.
pub fn to_vec_checked<T: Serialize + DeserializeOwned>(value: &T) -> Result<Vec<u8>> {
    Config::new().to_vec_checked(value)
}

impl Config {
    /// [`to_vec_checked`] with these options and limits.
    pub fn to_vec_checked<T: Serialize + DeserializeOwned>(&self, value: &T) -> Result<Vec<u8>> {
        check(*self, value, |read: &T| discriminant(read) == discriminant(value))
    }
}

/// Writes `value`, and reads it back as an `R`, which must serialize alike.
pub(crate) fn check<R: Serialize + DeserializeOwned>(
    config: Config,
    value: &impl Serialize,
    is_same_variant: impl FnOnce(&R) -> bool,
) -> Result<Vec<u8>> {
    let (mut bytes, journal) = (Vec::new(), RefCell::default());
    DataOutput::append_to_vec(&mut bytes, |out| {
        out.set_config(config);
        crate::ser::write(out, value, Journaling(&journal), site::ANY)
    })?;
    let (written, mut omitted) = (Snapshot::of(value), BTreeSet::new());
    written.gather_omitted(&mut omitted);

    let (mut read, matcher) =
        super::observe::<R, _>(&bytes, config, Matcher::new(journal.take(), omitted));
    if read.is_ok() && !matcher.fillings.is_empty() {
        bytes = filled(&bytes, &matcher.fillings);
        read = config.from_slice(&bytes);
    }
    if let Some(mismatch) = matcher.mismatch {
        return Err(mismatch);
    }
    let read = read.map_err(unreadable)?;
    if let Some(difference) = written.difference(&Snapshot::of(&read)) {
        return Err(changed(difference));
    }
    if !is_same_variant(&read) {
        return Err(Error::new(ErrorKind::InvalidValue, "it would read back as another variant")
            .with_remedy(OVERLAP));
    }
    Ok(bytes)
}

fn filled(bytes: &[u8], fillings: &[(usize, Vec<u8>)]) -> Vec<u8> {
    let (mut whole, mut start) = (Vec::with_capacity(bytes.len() + fillings.len()), 0);
    for (offset, filling) in fillings {
        whole.extend_from_slice(&bytes[start..*offset]);
        whole.extend_from_slice(filling);
        start = *offset;
    }
    whole.extend_from_slice(&bytes[start..]);
    whole
}

const OVERLAP: &str =
    "untagged variants must not overlap: put the narrower one first, or give the enum a tag";

fn unreadable(error: Error) -> Error {
    if error.kind() == ErrorKind::Unsupported {
        return error;
    }
    let remedy = "so it would not read back; if the type skips a variant or a field, use the `tagged` encoding or \
                  remove the skip";
    error.with_kind(ErrorKind::InvalidValue).with_remedy(remedy)
}

fn changed(Difference { path, written, read }: Difference<'_>) -> Error {
    let error =
        Error::new(ErrorKind::InvalidValue, format_args!("{written} would read back as {read}"));
    let error = match (&written.call, &read.call) {
        (Call::Variant(_), Call::Variant(_)) => {
            error.with_remedy("a skipped variant shifts those after it: move it to the end, or use the `tagged` encoding")
        }
        _ => error.with_remedy("look for a one-sided skip or an adapter that loses something").with_remedy(OVERLAP),
    };
    path.into_iter().rfold(error, Error::within)
}
