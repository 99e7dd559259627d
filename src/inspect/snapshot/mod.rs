//! A value as the calls that its `Serialize` makes, so that two values compare without `PartialEq`.

mod recorder;

use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::vec::Vec;
use core::cmp::Ordering;
use core::fmt::{self, Display};

use serde::Serialize;

use crate::bulk::Kind;
use crate::error::Step;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Snapshot {
    pub(super) call: Call,
    /// Sorted, where their order may be an accident of hashing.
    parts: Vec<Part>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Call {
    Signed(&'static str, i128),
    Unsigned(&'static str, u128),
    /// The bits as an `f64`, with every NaN alike.
    Float(&'static str, u64),
    Text(String),
    Array(Kind, Vec<u8>),
    Variant(&'static str),
    /// A struct or newtype of this name.
    Named(&'static str),
    Omitted(&'static str),
    Other(&'static str),
}

/// Where a part is does not count in comparisons, except for a field's name.
struct Part {
    step: Option<Step>,
    value: Snapshot,
}

impl Part {
    fn key(&self) -> (Option<&str>, &Snapshot) {
        (if let Some(Step::Name(name)) = &self.step { Some(name) } else { None }, &self.value)
    }
}

impl Ord for Part {
    fn cmp(&self, other: &Self) -> Ordering {
        self.key().cmp(&other.key())
    }
}

impl PartialOrd for Part {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Part {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Part {}

pub(super) struct Difference<'a> {
    /// Outermost first.
    pub(super) path: Vec<Step>,
    pub(super) written: &'a Snapshot,
    pub(super) read: &'a Snapshot,
}

impl Snapshot {
    pub(super) fn of<T: Serialize + ?Sized>(value: &T) -> Self {
        recorder::Recorder { is_tagged: false }.record(value)
    }

    /// Adds the names of the fields that `skip_serializing_if` left out.
    pub(super) fn gather_omitted(&self, names: &mut BTreeSet<&'static str>) {
        if let Call::Omitted(name) = self.call {
            names.insert(name);
        }
        self.parts.iter().for_each(|part| part.value.gather_omitted(names));
    }

    /// The first place at which `read` departs from this.
    pub(super) fn difference<'a>(&'a self, read: &'a Self) -> Option<Difference<'a>> {
        let mut found = Difference { path: Vec::new(), written: self, read };
        while found.written.call == found.read.call
            && found.written.parts.len() == found.read.parts.len()
        {
            let (written, read) =
                found.written.parts.iter().zip(&found.read.parts).find(|(a, b)| a != b)?;
            if written.key().0 != read.key().0 {
                break;
            }
            found.path.extend(written.step.clone());
            (found.written, found.read) = (&written.value, &read.value);
        }
        Some(found)
    }
}

impl Display for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.call {
            Call::Signed(kind, value) => write!(f, "the {kind} {value}"),
            Call::Unsigned(kind, value) => write!(f, "the {kind} {value}"),
            Call::Float(kind, bits) => write!(f, "the {kind} {:?}", f64::from_bits(*bits)),
            Call::Text(text) => {
                write!(f, "the string {:?}", text.chars().take(40).collect::<String>())
            }
            Call::Array(kind, bytes) => write!(f, "an array of {}", bytes.len() / kind.width()),
            Call::Variant(name) => write!(f, "the variant `{name}`"),
            Call::Omitted(_) => f.write_str("a skipped field"),
            Call::Named(what) | Call::Other(what) if self.parts.len() < 2 => write!(f, "`{what}`"),
            Call::Named(what) | Call::Other(what) => {
                write!(f, "`{what}` with {} parts", self.parts.len())
            }
        }
    }
}
