//! Keys and values as serde types, checked against the class that the header names.
//!
//! The plain encoding alone would write a `String` with `writeUTF` into a file of `Text`, and read
//! a `LongWritable` as an `f64` without complaint. So where the class is one of Hadoop's own, the
//! value first meets a serializer or deserializer that looks only at its outermost call. That
//! handles a string or integer in the class's way, refuses the type of another class, and leaves
//! all else to the plain encoding.

mod de;
mod ser;

use std::fmt;

pub(super) use de::decode;
pub(super) use ser::encode;

use crate::Error;
use crate::hadoop::class::Class;

/// Why the outermost call did not deal with the value.
#[derive(Debug, thiserror::Error)]
enum Declined {
    #[error("the value is left to the plain encoding")]
    Plain,
    #[error("the Rust type stands for {0}")]
    StandsFor(Class),
    #[error(transparent)]
    Failed(#[from] Error),
}

impl Declined {
    /// The answer to a type whose plain encoding is the bytes of class `own`.
    #[inline(always)]
    fn unless_same(class: Class, own: Class) -> Self {
        if class == own { Self::Plain } else { Self::StandsFor(own) }
    }

    /// The answer to a struct of this name, which may be one of our Writables.
    #[inline(always)]
    fn named(class: Class, name: &str) -> Self {
        Class::from_simple_name(name).map_or(Self::Plain, |own| Self::unless_same(class, own))
    }
}

#[cold]
fn mismatch(kind: crate::ErrorKind, class: Class, own: Class) -> Error {
    Error::new(
        kind,
        format_args!("the file's class is {class}, but the Rust type is that of {own}"),
    )
}

impl serde::ser::Error for Declined {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::Failed(<Error as serde::ser::Error>::custom(message))
    }
}

impl serde::de::Error for Declined {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::Failed(<Error as serde::de::Error>::custom(message))
    }
}
