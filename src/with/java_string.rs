//! [`JavaString`] as a serde type.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use serde::de::value::SeqAccessDeserializer;
use serde::de::{self, Deserialize, Deserializer, SeqAccess, Visitor};
use serde::{Serialize, Serializer};

use super::writable;
use crate::io::{DataInput, DataOutput, Writable};
use crate::mutf8::JavaString;

impl Writable for JavaString {
    fn write(&self, out: &mut DataOutput<'_>) -> crate::Result<()> {
        out.write_java_string(self)
    }

    fn read(input: &mut DataInput<'_>) -> crate::Result<Self> {
        input.read_java_string()
    }
}

/// `writeUTF`. In human-readable formats it is a string or, with a lone surrogate, a list of units.
impl Serialize for JavaString {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !serializer.is_human_readable() {
            return writable::serialize(self, serializer);
        }
        match String::from_utf16(self.units()) {
            Ok(text) => serializer.serialize_str(&text),
            Err(_) => self.units().serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for JavaString {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            deserializer.deserialize_any(Readable)
        } else {
            writable::deserialize(deserializer)
        }
    }
}

struct Readable;

impl<'de> Visitor<'de> for Readable {
    type Value = JavaString;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string or a list of UTF-16 units")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<JavaString, E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, units: A) -> Result<JavaString, A::Error> {
        Vec::<u16>::deserialize(SeqAccessDeserializer::new(units)).map(JavaString::from)
    }
}
