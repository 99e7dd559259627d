//! A Writable whose class is known only at run time.

use std::cmp::Ordering;
use std::collections::HashSet;

use serde::ser::{SerializeMap, Serializer};
use serde_derive::Serialize;

use super::class::Class;
use super::map::{self, MapWritable, SortedMapWritable};
use super::scalars::{
    BooleanWritable, ByteWritable, BytesWritable, DoubleWritable, FloatWritable, IntWritable,
    LongWritable, Md5Hash, NullWritable, ShortWritable, VIntWritable, VLongWritable,
};
use super::text::{Text, Utf8};
use crate::Result;
use crate::io::{DataInput, DataOutput, Writable};

macro_rules! any_writable {
    ($($variant:ident($writable:ident),)*) => {
        /// A value of any of Hadoop's own classes that can be read given only the class name.
        /// `ArrayWritable` cannot: it does not record the class of its elements.
        ///
        /// `Serialize` is for showing the value, and gives the JSON that one would expect:
        ///
        /// | Value | Serialized as |
        /// |---|---|
        /// | `NullWritable` | `null` |
        /// | a boolean or number | itself; `"NaN"`, `"Infinity"` or `"-Infinity"` if not finite |
        /// | `Text`, `UTF8` | a string, or `{"not_utf8": bytes}` |
        /// | `BytesWritable`, `MD5Hash` | bytes |
        /// | a map | an object if its keys are distinct strings, else `[{"key": …, "value": …}]` |
        ///
        /// That form leaves out the class, so there is no `Deserialize`. For Hadoop's bytes, use
        /// [`write`](Self::write) and [`from_class`](Self::from_class).
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub enum AnyWritable {
            $(
                #[doc = concat!("A [`", stringify!($writable), "`].")]
                $variant($writable),
            )*
        }

        /// The form of an [`AnyWritable`] that names its class, and so can be read back.
        #[derive(serde_derive::Serialize, serde_derive::Deserialize)]
        #[serde(remote = "AnyWritable")]
        pub(super) enum WithClass {
            $($variant($writable),)*
        }

        impl AnyWritable {
            pub(super) fn class(&self) -> Class {
                match self {
                    $(Self::$variant(_) => Class::$variant,)*
                }
            }

            /// Writes the value's bytes, which do not include its class.
            ///
            /// # Errors
            /// Those of the value's own [`Writable::write`].
            pub fn write(&self, out: &mut DataOutput<'_>) -> Result<()> {
                match self {
                    $(Self::$variant(value) => value.write(out),)*
                }
            }

            pub(super) fn read(class: Class, input: &mut DataInput<'_>) -> Result<Self> {
                match class {
                    $(Class::$variant => $writable::read(input).map(Self::$variant),)*
                }
            }
        }

        $(impl From<$writable> for AnyWritable {
            fn from(value: $writable) -> Self {
                Self::$variant(value)
            }
        })*
    };
}

any_writable! {
    Null(NullWritable),
    Boolean(BooleanWritable),
    Byte(ByteWritable),
    Short(ShortWritable),
    Int(IntWritable),
    Long(LongWritable),
    Float(FloatWritable),
    Double(DoubleWritable),
    VInt(VIntWritable),
    VLong(VLongWritable),
    Text(Text),
    Utf8(Utf8),
    Bytes(BytesWritable),
    Md5Hash(Md5Hash),
    Map(MapWritable),
    SortedMap(SortedMapWritable),
}

impl AnyWritable {
    /// Decodes `bytes` as one value of the Java class `class_name`, or gives `None` if that class
    /// is not one of the variants.
    ///
    /// ```
    /// use serde_dataoutput::hadoop::AnyWritable;
    ///
    /// let value = AnyWritable::from_class("org.apache.hadoop.io.Text", b"\x02hi")?;
    /// assert_eq!(serde_json::to_string(&value).unwrap(), r#""hi""#);
    /// assert_eq!(AnyWritable::from_class("com.example.Visit", b"\x02hi")?, None);
    /// # Ok::<(), serde_dataoutput::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the bytes are not exactly one value of the class. A map that holds a value of an unknown
    /// class is [`Unsupported`](crate::ErrorKind::Unsupported).
    pub fn from_class(class_name: &str, bytes: &[u8]) -> Result<Option<Self>> {
        Class::from_name(class_name).map(|class| Self::from_slice(class, bytes)).transpose()
    }

    /// The name of the value's Java class.
    pub fn class_name(&self) -> &'static str {
        self.class().name()
    }

    pub(super) fn from_slice(class: Class, bytes: &[u8]) -> Result<Self> {
        let mut input = DataInput::new(bytes);
        let value = Self::read(class, &mut input)?;
        input.expect_end()?;
        Ok(value)
    }

    /// Java's `compareTo`, or `None` where that would throw.
    pub(super) fn compare(&self, other: &Self) -> Option<Ordering> {
        Some(match (self, other) {
            (Self::Null(_), Self::Null(_)) => Ordering::Equal,
            (Self::Boolean(a), Self::Boolean(b)) => a.cmp(b),
            (Self::Byte(a), Self::Byte(b)) => a.cmp(b),
            (Self::Short(a), Self::Short(b)) => a.cmp(b),
            (Self::Int(a), Self::Int(b)) => a.cmp(b),
            (Self::Long(a), Self::Long(b)) => a.cmp(b),
            (Self::Float(a), Self::Float(b)) => compare_doubles(a.0.into(), b.0.into()),
            (Self::Double(a), Self::Double(b)) => compare_doubles(a.0, b.0),
            (Self::VInt(a), Self::VInt(b)) => a.cmp(b),
            (Self::VLong(a), Self::VLong(b)) => a.cmp(b),
            (Self::Text(a), Self::Text(b)) => a.cmp(b),
            (Self::Utf8(a), Self::Utf8(b)) => a.0.encode_utf16().cmp(b.0.encode_utf16()),
            (Self::Bytes(a), Self::Bytes(b)) => a.cmp(b),
            (Self::Md5Hash(a), Self::Md5Hash(b)) => a.cmp(b),
            _ => return None,
        })
    }

    fn as_str(&self) -> Option<&str> {
        match self {
            Self::Text(text) => text.as_str(),
            Self::Utf8(text) => Some(&text.0),
            _ => None,
        }
    }
}

/// `Double.compare`: every NaN is the same value, and the greatest.
fn compare_doubles(a: f64, b: f64) -> Ordering {
    if a.is_nan() || b.is_nan() { a.is_nan().cmp(&b.is_nan()) } else { a.total_cmp(&b) }
}

impl From<&str> for AnyWritable {
    fn from(string: &str) -> Self {
        Self::Text(string.into())
    }
}

impl serde::Serialize for AnyWritable {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null(_) => serializer.serialize_unit(),
            Self::Boolean(value) => serializer.serialize_bool(value.0),
            Self::Byte(value) => serializer.serialize_i8(value.0),
            Self::Short(value) => serializer.serialize_i16(value.0),
            Self::Int(IntWritable(value)) | Self::VInt(VIntWritable(value)) => {
                serializer.serialize_i32(*value)
            }
            Self::Long(LongWritable(value)) | Self::VLong(VLongWritable(value)) => {
                serializer.serialize_i64(*value)
            }
            Self::Float(value) if value.0.is_finite() => serializer.serialize_f32(value.0),
            Self::Float(value) => serializer.serialize_str(non_finite_name(value.0.into())),
            Self::Double(value) if value.0.is_finite() => serializer.serialize_f64(value.0),
            Self::Double(value) => serializer.serialize_str(non_finite_name(value.0)),
            Self::Text(text) => match text.as_str() {
                Some(string) => serializer.serialize_str(string),
                None => {
                    let mut object = serializer.serialize_map(Some(1))?;
                    object.serialize_entry("not_utf8", text)?;
                    object.end()
                }
            },
            Self::Utf8(text) => serializer.serialize_str(&text.0),
            Self::Bytes(bytes) => serializer.serialize_bytes(&bytes.0),
            Self::Md5Hash(digest) => serializer.serialize_bytes(&digest.0),
            Self::Map(map) => serialize_entries(map.entries(), serializer),
            Self::SortedMap(map) => serialize_entries(map.entries(), serializer),
        }
    }
}

fn non_finite_name(value: f64) -> &'static str {
    match value {
        f64::INFINITY => "Infinity",
        f64::NEG_INFINITY => "-Infinity",
        _ => "NaN",
    }
}

fn serialize_entries<S: Serializer>(
    entries: &[map::Entry],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Entry<'a> {
        key: &'a AnyWritable,
        value: &'a AnyWritable,
    }

    let mut names = HashSet::new();
    if entries.iter().all(|(key, _)| key.as_str().is_some_and(|name| names.insert(name))) {
        serializer.collect_map(entries.iter().map(|(key, value)| (key, value)))
    } else {
        serializer.collect_seq(entries.iter().map(|(key, value)| Entry { key, value }))
    }
}
