//! Field adapters for what Java writes with Hadoop's `WritableUtils`.
//!
//! | Java | Adapter | Field |
//! |---|---|---|
//! | `writeVInt`, `writeVLong` | [`with::vint`] | an integer |
//! | `Text.writeString` | [`with::text`] | `String` |
//! | `writeString` | [`string`] | `Option<String>` |
//! | `writeStringArray` | [`string_array`] | `Vec<Option<String>>` |
//! | `writeEnum` | [`enum_name`] | an enum without fields |
//! | `writeCompressedString` | `compressed_string` (feature `gzip`) | `Option<String>` |
//! | `writeCompressedByteArray` | `compressed_byte_array` (feature `gzip`) | `Option<Vec<u8>>` |
//!
//! Human-readable formats see the field as it is.
//!
//! ```
//! use serde::{Deserialize, Serialize};
//! use serde_dataoutput::hadoop::writable_utils;
//!
//! #[derive(Serialize, Deserialize)]
//! #[serde(rename_all = "UPPERCASE")]
//! enum State { Running, Done }
//!
//! #[derive(Serialize, Deserialize)]
//! struct Task {
//!     #[serde(with = "writable_utils::enum_name")]
//!     state: State,
//!     #[serde(with = "writable_utils::string")]
//!     host: Option<String>,
//! }
//!
//! let bytes = serde_dataoutput::to_vec(&Task { state: State::Done, host: None })?;
//! assert_eq!(bytes, b"\x04DONE\xff\xff\xff\xff");
//! # Ok::<(), serde_dataoutput::Error>(())
//! ```

use std::borrow::Cow;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::text::negative_len;
use crate::io::{DataInput, DataOutput, Writable};
use crate::{Error, Result, with};

/// The length that stands for Java's `null`.
const NULL: i32 = -1;

/// The bytes of one `WritableUtils` call, for a field of the implementing marker's `Field` type.
trait Layout {
    type Field: Clone + Serialize + for<'de> Deserialize<'de>;

    fn write(field: &Self::Field, out: &mut DataOutput<'_>) -> Result<()>;
    fn read(input: &mut DataInput<'_>) -> Result<Self::Field>;
}

struct LaidOut<'a, L: Layout>(Cow<'a, L::Field>);

impl<L: Layout> Writable for LaidOut<'_, L> {
    fn write(&self, out: &mut DataOutput<'_>) -> Result<()> {
        L::write(&self.0, out)
    }

    fn read(input: &mut DataInput<'_>) -> Result<Self> {
        L::read(input).map(|field| Self(Cow::Owned(field)))
    }
}

macro_rules! adapter {
    ($(#[$attribute:meta])* $name:ident: $layout:ident for $field:ty) => {
        $(#[$attribute])*
        pub mod $name {
            use super::*;

            /// Writes the field.
            ///
            /// # Errors
            /// If a length exceeds a Java int, or the serializer fails.
            pub fn serialize<S: Serializer>(field: &$field, serializer: S) -> Result<S::Ok, S::Error> {
                if serializer.is_human_readable() {
                    return field.serialize(serializer);
                }
                with::writable::serialize(&LaidOut::<$layout>(Cow::Borrowed(field)), serializer)
            }

            /// Reads the field.
            ///
            /// # Errors
            /// If the input is cut or damaged, or a string in it is not UTF-8.
            pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<$field, D::Error> {
                if deserializer.is_human_readable() {
                    return Deserialize::deserialize(deserializer);
                }
                let field: LaidOut<'_, $layout> = with::writable::deserialize(deserializer)?;
                Ok(field.0.into_owned())
            }
        }
    };
}

adapter! {
    /// `writeString`: an i32 length and standard UTF-8, or -1 for `None`.
    string: NullableString for Option<String>
}

adapter! {
    /// `writeStringArray`: an i32 count, then each element as a [`string`].
    string_array: StringArray for Vec<Option<String>>
}

adapter! {
    /// `writeCompressedString`: a [`compressed_byte_array`] of standard UTF-8.
    #[cfg(feature = "gzip")]
    compressed_string: CompressedString for Option<String>
}

adapter! {
    /// `writeCompressedByteArray`: an i32 length and a gzip stream, or -1 for `None`. More than
    /// 1 GiB of uncompressed bytes is an error.
    #[cfg(feature = "gzip")]
    compressed_byte_array: CompressedBytes for Option<Vec<u8>>
}

/// `writeEnum`: the name of the variant as `Text`. Use `#[serde(rename)]` to match Java's names.
pub mod enum_name {
    use std::fmt::{self, Write};

    use serde::de::IntoDeserializer;

    use super::*;

    /// Writes the variant's name.
    ///
    /// # Errors
    /// If the variant has fields, or the serializer fails.
    pub fn serialize<T: Serialize, S: Serializer>(
        field: &T,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        struct Name<'a, T>(&'a T);

        impl<T: Serialize> fmt::Display for Name<'_, T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                // As a serializer, a formatter prints a unit variant's name and refuses the others.
                self.0.serialize(f)
            }
        }

        let mut name = String::new();
        write!(name, "{}", Name(field))
            .map_err(|_| serde::ser::Error::custom("`enum_name` needs a variant without fields"))?;
        with::text::serialize(&name, serializer)
    }

    /// Reads a variant by its name.
    ///
    /// # Errors
    /// If the input is cut, or the enum has no such variant.
    pub fn deserialize<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<T, D::Error> {
        let name: String = with::text::deserialize(deserializer)?;
        T::deserialize(name.into_deserializer())
    }
}

struct NullableString;

impl Layout for NullableString {
    type Field = Option<String>;

    fn write(field: &Self::Field, out: &mut DataOutput<'_>) -> Result<()> {
        write_nullable(field.as_deref().map(str::as_bytes), out)
    }

    fn read(input: &mut DataInput<'_>) -> Result<Self::Field> {
        read_string(input, read_nullable)
    }
}

struct StringArray;

impl Layout for StringArray {
    type Field = Vec<Option<String>>;

    fn write(field: &Self::Field, out: &mut DataOutput<'_>) -> Result<()> {
        out.write_count(field.len())?;
        field.iter().try_for_each(|string| NullableString::write(string, out))
    }

    fn read(input: &mut DataInput<'_>) -> Result<Self::Field> {
        (0..input.read_count()?)
            .map(|index| NullableString::read(input).map_err(|error| error.in_element(index)))
            .collect()
    }
}

fn write_nullable(bytes: Option<&[u8]>, out: &mut DataOutput<'_>) -> Result<()> {
    let Some(bytes) = bytes else { return out.write_int(NULL) };
    out.write_count(bytes.len())?;
    out.write_all(bytes)
}

fn read_nullable(input: &mut DataInput<'_>) -> Result<Option<Vec<u8>>> {
    let offset = input.position();
    match input.read_int()? {
        NULL => Ok(None),
        len @ 0.. => input.read_array(len as usize).map(Some),
        len => Err(negative_len(len).at(offset)),
    }
}

fn read_string(
    input: &mut DataInput<'_>,
    read_bytes: fn(&mut DataInput<'_>) -> Result<Option<Vec<u8>>>,
) -> Result<Option<String>> {
    let offset = input.position();
    let string = read_bytes(input)?.map(String::from_utf8).transpose();
    string.map_err(|_| Error::invalid_data("the string is not UTF-8").at(offset))
}

#[cfg(feature = "gzip")]
use compressed::{CompressedBytes, CompressedString};

#[cfg(feature = "gzip")]
mod compressed {
    use std::io::{Read, Write};

    use super::*;
    use crate::ErrorKind;

    const MAX_LEN: usize = 1 << 30;

    pub(super) struct CompressedBytes;

    impl Layout for CompressedBytes {
        type Field = Option<Vec<u8>>;

        fn write(field: &Self::Field, out: &mut DataOutput<'_>) -> Result<()> {
            write_nullable(field.as_deref().map(gzip).transpose()?.as_deref(), out)
        }

        fn read(input: &mut DataInput<'_>) -> Result<Self::Field> {
            let offset = input.position();
            read_nullable(input)?
                .as_deref()
                .map(gunzip)
                .transpose()
                .map_err(|error| error.at(offset))
        }
    }

    pub(super) struct CompressedString;

    impl Layout for CompressedString {
        type Field = Option<String>;

        fn write(field: &Self::Field, out: &mut DataOutput<'_>) -> Result<()> {
            let stored = field.as_deref().map(|string| gzip(string.as_bytes())).transpose()?;
            write_nullable(stored.as_deref(), out)
        }

        fn read(input: &mut DataInput<'_>) -> Result<Self::Field> {
            read_string(input, CompressedBytes::read)
        }
    }

    fn gzip(raw: &[u8]) -> Result<Vec<u8>> {
        check_len(raw)?;
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
        encoder.write_all(raw)?;
        Ok(encoder.finish()?)
    }

    fn gunzip(stored: &[u8]) -> Result<Vec<u8>> {
        let mut raw = Vec::new();
        let mut decoder = flate2::bufread::MultiGzDecoder::new(stored).take(MAX_LEN as u64 + 1);
        decoder.read_to_end(&mut raw).map_err(|cause| {
            Error::invalid_data(format_args!("the gzip data is damaged: {cause}"))
        })?;
        check_len(&raw).map(|()| raw)
    }

    fn check_len(raw: &[u8]) -> Result<()> {
        if raw.len() > MAX_LEN {
            return Err(Error::new(ErrorKind::LimitExceeded, "a compressed field exceeds 1 GiB"));
        }
        Ok(())
    }
}
