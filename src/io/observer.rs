//! Watching a read, for `explain` and `to_vec_checked`.

use core::fmt;
use core::mem::discriminant;

use serde::de::Deserialize;
use serde::de::value::StrDeserializer;

use crate::bulk::Kind;
use crate::error::{Error, Step};

/// Hears what a read finds. Each item starts where the one before it ended.
#[allow(unused_variables)]
pub(crate) trait Observer {
    fn item(&mut self, end: u64, meaning: fmt::Arguments<'_>) {}
    fn array(&mut self, end: u64, kind: Kind) {}

    fn enter(&mut self, step: Step) {}
    /// Enters a field, of the open struct if it `is_named`: its name is known once that closes.
    fn enter_field(&mut self, position: usize, is_named: bool) {}
    /// Not called for a field that fails.
    fn leave(&mut self) {}

    /// A struct or variant in the plain encoding begins. `names` has aliases too, and is empty if
    /// the fields go by position.
    fn open_struct(&mut self, name: &'static str, names: &'static [&'static str]) {}
    /// Called after a failure too, with the number of fields if that could be learned.
    fn close_struct(&mut self, fields: Option<usize>) {}

    /// Whether the writer left out this field of the open struct.
    fn is_omitted(&mut self, position: usize) -> bool {
        false
    }
    /// The bytes that Java would have for the omitted field, which belongs at `offset`.
    fn fill(&mut self, offset: u64, bytes: &[u8]) {}

    /// A struct in the tagged encoding has a field that goes by these names, and the bytes do not.
    /// A tuple struct's field has no name.
    fn absent_field(&mut self, names: &[&'static str]) {}
}

/// What a derived field or variant identifier `K` makes of `name`.
pub(crate) fn identifier<'de, K: Deserialize<'de>>(name: &str) -> Option<K> {
    K::deserialize(StrDeserializer::<Error>::new(name)).ok()
}

/// Those of `names` that stand for `key`: its own, and its aliases.
pub(crate) fn spellings<'de, K: Deserialize<'de>>(
    key: &K,
    names: &'static [&'static str],
) -> impl Iterator<Item = &'static str> {
    let is_key = move |other: K| discriminant(&other) == discriminant(key);
    names.iter().copied().filter(move |name| identifier(name).is_some_and(is_key))
}
