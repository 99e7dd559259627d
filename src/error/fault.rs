//! What the two encodings can complain of, in the words that users read.

use super::{Error, ErrorKind};

#[derive(Debug, thiserror::Error)]
pub(crate) enum Fault {
    #[error("the input ends inside an item of {0} byte{s}", s = plural(*.0))]
    UnexpectedEnd(u64),
    #[error(
        "{0} byte{s} left over after the value; if more is meant to follow, use `take_from_slice` or `records`",
        s = plural(*.0)
    )]
    TrailingBytes(u64),
    #[error("the stream goes on after the value")]
    TrailingStream,

    #[error("the count {0} is negative; if Java writes -1 for null, use `with::null_as_minus_one`")]
    NegativeCount(i64),
    #[error("malformed modified UTF-8; if Java wrote the string with `getBytes`, use `with::utf8`")]
    MalformedUtf,
    #[error("the string has a lone surrogate, which a `String` cannot hold; use `JavaString`")]
    LoneSurrogate,
    #[error("the string is not UTF-8; read it as bytes to keep it as it is")]
    InvalidUtf8,
    #[error("the string is not UTF-16, as it has a lone surrogate; read it as `Vec<u16>`")]
    InvalidUtf16,
    #[error("{0:#06x} is a surrogate, which a `char` cannot hold; read it as `u16`")]
    SurrogateChar(u16),
    #[error("{0:#x} is not the code point of a character")]
    InvalidCodePoint(i32),
    #[error("{0} does not fit `{1}`")]
    IntegerRange(i128, &'static str),
    #[error("the seven-bit varint does not fit {0} bits")]
    VarintOverflow(u32),
    #[error("the variant index {0} is negative")]
    NegativeVariant(i32),
    #[error("the type stopped reading with {0} of the elements left")]
    UnreadElements(usize),
    #[error("the tag {0:#04x} cannot start a value in the tagged encoding")]
    UnknownTag(u8),
    #[error("name number {0} is used before it is spelled out")]
    UnknownName(usize),
    #[error("the type stopped reading before the end of the map")]
    UnreadEntries,

    #[error("the string takes {0} bytes, but `writeUTF` holds 65535; use `with::utf8`")]
    StringTooLong(usize),
    #[error("U+{:X} does not fit Java's 16-bit `char`; use `with::code_point`", u32::from(*.0))]
    WideChar(char),
    #[error("the length is {len}, but this count holds at most {max}; use a wider count")]
    CountOverflow { len: usize, max: i64 },
    #[error("the length is {len}, but the layout says {shared}")]
    LengthMismatch { len: usize, shared: u64 },
    #[error("the sequence announced {announced} elements and gave {given}")]
    FalseLength { announced: usize, given: usize },
    #[error("the dimension {0} is negative")]
    NegativeDimension(i128),
    #[error("the product of the dimensions overflows")]
    ProductOverflow,

    #[error(
        "`skip_serializing_if` left out `{0}`, which would shift the fields after it; use `to_vec_checked`, which writes a `None` or an empty value there, or the `tagged` encoding"
    )]
    SkippedField(&'static str),
    #[error(
        "the type asks the bytes what they hold, as untagged and internally tagged enums and `serde_json::Value` do, and Java's bytes do not say; use the `tagged` encoding, for this field or the whole value"
    )]
    NotSelfDescribing,
    #[error("`with::{adapter}` does not apply to {found}")]
    Misapplied { adapter: &'static str, found: &'static str },
    #[error("`with::{0}` and `with::{1}` contradict each other")]
    Contradiction(&'static str, &'static str),
    #[error("`with::{adapter}` needs an earlier {field} in the same struct")]
    NothingShared { adapter: &'static str, field: &'static str },
    #[error("`writeUTF` has no null; say how the string is counted, as in `NullAsMinusOne<Utf8>`")]
    NullUtf,
    #[error(
        "`skip_serializing_if` left this field out, and only a `None` or an empty string or collection can be filled in; use the `tagged` encoding"
    )]
    Unfillable,
    #[error(
        "a `Writable` needs this crate's own serializer and deserializer, with no wrapper around them"
    )]
    WrappedWritable,
    #[cfg(feature = "std")]
    #[error("records of this type take no bytes, so they cannot use up the input")]
    EmptyRecord,

    #[error(
        "too many elements that take no bytes; `Config::max_empty_elements` sets the limit, 1048576 by default"
    )]
    TooManyEmptyElements,
    #[error("{0} more bytes of memory cannot be had")]
    OutOfMemory(usize),
    #[error("the value does not fit the buffer's {0} bytes; `serialized_size` tells what it needs")]
    BufferFull(usize),
}

fn plural(count: u64) -> &'static str {
    if count == 1 { "" } else { "s" }
}

impl Fault {
    #[cold]
    pub(crate) fn at(self, offset: u64) -> Error {
        Error::from(self).at(offset)
    }

    fn kind(&self) -> ErrorKind {
        use Fault::*;
        match self {
            UnexpectedEnd(_) => ErrorKind::UnexpectedEnd,
            TrailingBytes(_) | TrailingStream => ErrorKind::TrailingBytes,
            NegativeCount(_) | MalformedUtf | LoneSurrogate | InvalidUtf8 | InvalidUtf16
            | SurrogateChar(_) | InvalidCodePoint(_) | VarintOverflow(_) | NegativeVariant(_)
            | UnreadElements(_) | UnknownTag(_) | UnknownName(_) | UnreadEntries => {
                ErrorKind::InvalidData
            }
            StringTooLong(_)
            | WideChar(_)
            | CountOverflow { .. }
            | LengthMismatch { .. }
            | IntegerRange(..)
            | FalseLength { .. }
            | NegativeDimension(_)
            | ProductOverflow => ErrorKind::InvalidValue,
            SkippedField(_)
            | NotSelfDescribing
            | Misapplied { .. }
            | Contradiction(..)
            | NothingShared { .. }
            | NullUtf
            | Unfillable
            | WrappedWritable => ErrorKind::Unsupported,
            #[cfg(feature = "std")]
            EmptyRecord => ErrorKind::Unsupported,
            TooManyEmptyElements | OutOfMemory(_) => ErrorKind::LimitExceeded,
            BufferFull(_) => ErrorKind::BufferFull,
        }
    }
}

impl From<Fault> for Error {
    #[cold]
    #[inline(never)]
    fn from(fault: Fault) -> Self {
        Self::new(fault.kind(), fault)
    }
}
