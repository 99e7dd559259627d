//! What a user of the peers would write to get the job of an adapter done.

use std::fmt;

use serde::de::{Error, IntoDeserializer, Visitor};
use serde::ser::SerializeSeq;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::data::Level;

/// A string as UTF-16 units.
#[derive(Clone, PartialEq)]
pub struct Utf16(pub String);

impl Serialize for Utf16 {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut units = serializer.serialize_seq(Some(self.0.encode_utf16().count()))?;
        self.0.encode_utf16().try_for_each(|unit| units.serialize_element(&unit))?;
        units.end()
    }
}

impl<'de> Deserialize<'de> for Utf16 {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::from_utf16(&Vec::deserialize(deserializer)?).map(Self).map_err(D::Error::custom)
    }
}

/// A variant as its name.
#[derive(Clone, PartialEq)]
pub struct LevelByName(pub Level);

impl Serialize for LevelByName {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(["Debug", "Info", "Warning", "Error"][self.0 as usize])
    }
}

impl<'de> Deserialize<'de> for LevelByName {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Name;

        impl Visitor<'_> for Name {
            type Value = Level;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a level's name")
            }

            fn visit_str<E: Error>(self, name: &str) -> Result<Level, E> {
                Level::deserialize(name.into_deserializer())
            }
        }

        deserializer.deserialize_str(Name).map(Self)
    }
}
