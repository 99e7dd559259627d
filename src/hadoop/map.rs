//! `MapWritable` and `SortedMapWritable`, which share a layout.

use std::cmp::Ordering;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::any::{AnyWritable, WithClass};
use super::class::Class;
use crate::io::{DataInput, DataOutput, Writable};
use crate::{Error, ErrorKind, Result, with};

pub(super) type Entry = (AnyWritable, AnyWritable);

/// How deep maps may lie within maps.
const MAX_DEPTH: usize = 64;

/// The classes that need no declaration, in the order of their ids.
const PREDEFINED: [&str; 15] = [
    "org.apache.hadoop.io.ArrayWritable",
    Class::Boolean.name(),
    Class::Bytes.name(),
    Class::Float.name(),
    Class::Int.name(),
    Class::Long.name(),
    Class::Map.name(),
    Class::Md5Hash.name(),
    Class::Null.name(),
    "org.apache.hadoop.io.ObjectWritable",
    Class::SortedMap.name(),
    Class::Text.name(),
    "org.apache.hadoop.io.TwoDArrayWritable",
    Class::VInt.name(),
    Class::VLong.name(),
];
const FIRST_PREDEFINED_ID: u8 = 0x81;

/// `MapWritable`: keys and values of mixed classes, here in the order of the bytes.
///
/// The layout is a one-byte count of declared classes, each an id byte and a `writeUTF` name; an
/// i32 count of entries; and each key and value after the id of its class. Hadoop's most common
/// classes have fixed ids and are not declared.
///
/// Entries have no length, so reading one whose class is not an [`AnyWritable`] is an error that
/// names the class. Maps nest at most 64 deep.
///
/// ```
/// use serde_dataoutput::hadoop::{IntWritable, MapWritable};
///
/// let map = MapWritable::from_iter([("n", IntWritable(7))]);
/// let bytes = serde_dataoutput::to_vec(&map)?;
/// assert_eq!(bytes, b"\0\0\0\0\x01\x8c\x01n\x85\0\0\0\x07");
/// assert_eq!(map.get("n"), Some(&IntWritable(7).into()));
/// # Ok::<(), serde_dataoutput::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MapWritable(Vec<Entry>);

/// `SortedMapWritable`: the layout of a [`MapWritable`], with keys of one class in ascending order.
///
/// ```
/// use serde_dataoutput::hadoop::{IntWritable, SortedMapWritable};
///
/// let map = SortedMapWritable::new([("b", IntWritable(2)), ("a", IntWritable(1))])?;
/// assert_eq!(map.entries()[0].0, "a".into());
/// # Ok::<(), serde_dataoutput::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SortedMapWritable(Vec<Entry>);

impl MapWritable {
    /// Adds an entry at the end. If the key is there already, the new entry is the one that
    /// [`get`](Self::get) finds and that Java keeps.
    pub fn push(&mut self, key: impl Into<AnyWritable>, value: impl Into<AnyWritable>) {
        self.0.push((key.into(), value.into()));
    }
}

impl<K: Into<AnyWritable>, V: Into<AnyWritable>> FromIterator<(K, V)> for MapWritable {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        Self(entries.into_iter().map(|(key, value)| (key.into(), value.into())).collect())
    }
}

impl SortedMapWritable {
    /// Sorts `entries` by key as Java does.
    ///
    /// # Errors
    /// If the keys are of more than one class, or are maps, which Java cannot compare.
    pub fn new<K: Into<AnyWritable>, V: Into<AnyWritable>>(
        entries: impl IntoIterator<Item = (K, V)>,
    ) -> Result<Self> {
        Self::sort(MapWritable::from_iter(entries).0, ErrorKind::InvalidValue)
    }

    fn sort(mut entries: Vec<Entry>, fault: ErrorKind) -> Result<Self> {
        if let Some((first, _)) = entries.first()
            && let Some((key, _)) = entries.iter().find(|(key, _)| first.compare(key).is_none())
        {
            let (first, other) = (first.class(), key.class());
            let message = format!("a SortedMapWritable cannot compare keys of {first} and {other}");
            return Err(Error::new(fault, message));
        }
        entries.sort_by(|(a, _), (b, _)| a.compare(b).unwrap_or(Ordering::Equal));
        Ok(Self(entries))
    }
}

macro_rules! map_impls {
    ($name:ident, $class:ident, $from_entries:expr) => {
        impl $name {
            /// The name of the Java class.
            pub const CLASS: &'static str = Class::$class.name();

            /// The keys and their values.
            pub fn entries(&self) -> &[(AnyWritable, AnyWritable)] {
                &self.0
            }

            /// The keys and their values.
            pub fn into_entries(self) -> Vec<(AnyWritable, AnyWritable)> {
                self.0
            }

            /// The value of `key`, found by a linear search. A `&str` stands for a `Text`.
            pub fn get(&self, key: impl Into<AnyWritable>) -> Option<&AnyWritable> {
                let key = key.into();
                self.0.iter().rfind(|entry| entry.0 == key).map(|entry| &entry.1)
            }

            fn from_entries(entries: Vec<Entry>) -> Result<Self> {
                $from_entries(entries)
            }
        }

        impl Writable for $name {
            fn write(&self, out: &mut DataOutput<'_>) -> Result<()> {
                write_entries(&self.0, out, 1)
            }

            fn read(input: &mut DataInput<'_>) -> Result<Self> {
                Self::from_entries(read_entries(input, 1)?)
            }
        }

        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                if !serializer.is_human_readable() {
                    return with::writable::serialize(self, serializer);
                }
                serializer.collect_seq(self.0.iter().map(|(key, value)| EntryRef { key, value }))
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                if !deserializer.is_human_readable() {
                    return with::writable::deserialize(deserializer);
                }
                let entries = Vec::<OwnedEntry>::deserialize(deserializer)?;
                Self::from_entries(entries.into_iter().map(|it| (it.key, it.value)).collect())
                    .map_err(serde::de::Error::custom)
            }
        }
    };
}

map_impls!(MapWritable, Map, |entries| Ok(Self(entries)));
map_impls!(SortedMapWritable, SortedMap, |entries| Self::sort(entries, ErrorKind::InvalidData));

#[derive(serde_derive::Serialize)]
#[serde(rename = "Entry")]
struct EntryRef<'a> {
    #[serde(with = "WithClass")]
    key: &'a AnyWritable,
    #[serde(with = "WithClass")]
    value: &'a AnyWritable,
}

#[derive(serde_derive::Deserialize)]
#[serde(rename = "Entry")]
struct OwnedEntry {
    #[serde(with = "WithClass")]
    key: AnyWritable,
    #[serde(with = "WithClass")]
    value: AnyWritable,
}

fn write_entries(entries: &[Entry], out: &mut DataOutput<'_>, depth: usize) -> Result<()> {
    check_depth(depth)?;
    let items = || entries.iter().flat_map(|(key, value)| [key, value]);
    let mut declared = Vec::new();
    let ids: Vec<u8> = items().map(|item| class_id(item.class(), &mut declared)).collect();

    out.write_unsigned_byte(declared.len() as u8)?;
    for (id, class) in (1..).zip(declared) {
        out.write_unsigned_byte(id)?;
        out.write_utf(class.name())?;
    }
    out.write_count(entries.len())?;
    for (id, item) in ids.into_iter().zip(items()) {
        out.write_unsigned_byte(id)?;
        match item {
            AnyWritable::Map(map) => write_entries(&map.0, out, depth + 1)?,
            AnyWritable::SortedMap(map) => write_entries(&map.0, out, depth + 1)?,
            _ => item.write(out)?,
        }
    }
    Ok(())
}

/// The id of `class`, which is added to `declared` if it has none yet.
fn class_id(class: Class, declared: &mut Vec<Class>) -> u8 {
    if let Some(index) = PREDEFINED.iter().position(|&name| name == class.name()) {
        return FIRST_PREDEFINED_ID + index as u8;
    }
    let index = declared.iter().position(|&known| known == class).unwrap_or_else(|| {
        declared.push(class);
        declared.len() - 1
    });
    index as u8 + 1
}

fn read_entries(input: &mut DataInput<'_>, depth: usize) -> Result<Vec<Entry>> {
    check_depth(depth).map_err(|error| error.at(input.position()))?;
    let mut declared = Vec::new();
    for _ in 0..input.read_byte()? {
        declared.push((input.read_unsigned_byte()?, input.read_utf()?.into_owned()));
    }
    let mut entries = Vec::new();
    for index in 0..input.read_count()? {
        let mut read = |part: &str| {
            read_item(input, &declared, depth).map_err(|e| e.in_field(part).in_element(index))
        };
        entries.push((read("key")?, read("value")?));
    }
    Ok(entries)
}

fn read_item(
    input: &mut DataInput<'_>,
    declared: &[(u8, String)],
    depth: usize,
) -> Result<AnyWritable> {
    let offset = input.position();
    let class = class_of(input.read_unsigned_byte()?, declared).map_err(|e| e.at(offset))?;
    match class {
        Class::Map => Ok(MapWritable(read_entries(input, depth + 1)?).into()),
        Class::SortedMap => {
            let sorted = SortedMapWritable::from_entries(read_entries(input, depth + 1)?);
            Ok(sorted.map_err(|error| error.at(offset))?.into())
        }
        _ => AnyWritable::read(class, input),
    }
}

fn class_of(id: u8, declared: &[(u8, String)]) -> Result<Class> {
    let predefined = PREDEFINED.get(usize::from(id.wrapping_sub(FIRST_PREDEFINED_ID))).copied();
    let name = predefined
        .or_else(|| declared.iter().find(|class| class.0 == id).map(|class| class.1.as_str()))
        .ok_or_else(|| Error::invalid_data(format_args!("the map declares no class {id:#04x}")))?;
    Class::from_name(name).ok_or_else(|| {
        let message = format!("the map holds a value of class {name:?}, whose layout is not known");
        Error::new(ErrorKind::Unsupported, message)
    })
}

fn check_depth(depth: usize) -> Result<()> {
    if depth > MAX_DEPTH {
        let message = format!("maps are nested more than {MAX_DEPTH} deep");
        return Err(Error::new(ErrorKind::LimitExceeded, message));
    }
    Ok(())
}
