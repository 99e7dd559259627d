//! A point in time as Java's `long`.

use core::marker::PhantomData;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::{Deserializer, Serialize, Serializer, de, ser};

use super::marker::{Form, TwoForms};
use crate::layout::Adapter;

type Forms<J, O> = TwoForms<{ Adapter::EpochMillis.key() }, J, O>;

/// [`epoch_millis`] as a type, for `serde_as`.
#[derive(Debug)]
pub enum EpochMillis {}

/// A `SystemTime` as a `long` of milliseconds since 1970, which may be negative.
///
/// A finer time is rounded down to the millisecond, as `Instant.toEpochMilli` rounds it.
pub mod epoch_millis {
    use super::*;

    /// Writes the field.
    #[inline]
    pub fn serialize<S: Serializer>(time: &SystemTime, serializer: S) -> Result<S::Ok, S::Error> {
        Forms { java: Millis(*time), other: time }.write(serializer)
    }

    /// Reads the field.
    #[inline]
    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<SystemTime, D::Error> {
        let forms = Forms { java: PhantomData::<i64>, other: PhantomData };
        match forms.read(deserializer)? {
            Form::Other(time) => Ok(time),
            Form::Java(millis) => {
                let span = Duration::from_millis(millis.unsigned_abs());
                let time = if millis < 0 {
                    UNIX_EPOCH.checked_sub(span)
                } else {
                    UNIX_EPOCH.checked_add(span)
                };
                time.ok_or_else(|| {
                    de::Error::custom(format_args!(
                        "{millis} ms is beyond this system's `SystemTime`"
                    ))
                })
            }
        }
    }
}

struct Millis(SystemTime);

impl Serialize for Millis {
    #[inline]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let millis = i64::try_from(match self.0.duration_since(UNIX_EPOCH) {
            Ok(after) => after.as_millis() as i128,
            Err(before) => -(before.duration().as_nanos().div_ceil(1_000_000) as i128),
        });
        serializer.serialize_i64(
            millis.map_err(|_| {
                ser::Error::custom("the time does not fit a `long` of milliseconds")
            })?,
        )
    }
}

#[cfg(feature = "serde_with")]
impl serde_with::SerializeAs<SystemTime> for EpochMillis {
    fn serialize_as<S: Serializer>(time: &SystemTime, serializer: S) -> Result<S::Ok, S::Error> {
        epoch_millis::serialize(time, serializer)
    }
}

#[cfg(feature = "serde_with")]
impl<'de> serde_with::DeserializeAs<'de, SystemTime> for EpochMillis {
    fn deserialize_as<D: Deserializer<'de>>(deserializer: D) -> Result<SystemTime, D::Error> {
        epoch_millis::deserialize(deserializer)
    }
}
