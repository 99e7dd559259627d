//! The writer's table of names: each is spelled once in a value, and goes by number afterwards.

use alloc::borrow::Cow;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::tag;
use crate::error::Result;
use crate::io::DataOutput;

/// So many names are searched in order, which beats a tree and allocates less.
const SCANNED: usize = 32;
/// Map keys are added only to a table smaller than this: beyond it they are data, not names.
const MAX_FOR_KEYS: usize = 1024;
/// Few enough to clear for each value, and enough that a struct's names seldom share one.
const SLOTS: usize = 128;

pub struct Names {
    entries: Vec<Entry>,
    unscanned: BTreeMap<Cow<'static, str>, usize>,
    /// Guesses at the numbers of fields and variants, by the address of their names.
    by_address: [u16; SLOTS],
    /// The number of the map key written last.
    last_key: usize,
}

struct Entry {
    text: Cow<'static, str>,
    /// The key that followed this one last time. In a list of records it nearly always does again.
    successor: usize,
}

impl Default for Names {
    #[inline]
    fn default() -> Self {
        Self {
            entries: Vec::new(),
            unscanned: BTreeMap::new(),
            by_address: [0; SLOTS],
            last_key: 0,
        }
    }
}

impl Names {
    /// The one byte that stands for this field or variant, if that is known without a search.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn guess_tag(&self, name: &'static str) -> Option<u8> {
        let number = usize::from(self.by_address[slot(name)]);
        // Not by address, as one name can have several. The length is a constant, so this is no call.
        self.entries.get(number).filter(|entry| entry.text == name)?;
        tag::short(tag::SHORT_NAME, tag::LAST_SHORT_NAME, number)
    }

    /// Writes the name of a field or variant. Returns false, with nothing written, if it is too long.
    pub(super) fn write_static(
        &mut self,
        out: &mut DataOutput<'_>,
        name: &'static str,
    ) -> Result<bool> {
        let guess = self.by_address[slot(name)].into();
        let Some(number) = self.write(out, name, guess, || Some(name.into()))? else {
            return Ok(false);
        };
        // A number that does not fit only makes a wrong guess.
        self.by_address[slot(name)] = number as u16;
        Ok(true)
    }

    /// Writes a map's key as a name and returns its number, or `None` with nothing written.
    #[inline(never)]
    pub(super) fn write_key(
        &mut self,
        out: &mut DataOutput<'_>,
        key: &str,
    ) -> Result<Option<usize>> {
        let has_room = self.entries.len() < MAX_FOR_KEYS;
        let guess = self.entries.get(self.last_key).map_or(0, |last| last.successor);
        let number = self.write(out, key, guess, || has_room.then(|| Cow::Owned(key.into())))?;
        if let Some(number) = number {
            self.entries[self.last_key].successor = number;
            self.last_key = number;
        }
        Ok(number)
    }

    pub(super) fn text(&self, number: usize) -> Cow<'static, str> {
        self.entries[number].text.clone()
    }

    /// Refers to the name, or spells it if it is new and `keep` gives the table a copy.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(
        &mut self,
        out: &mut DataOutput<'_>,
        name: &str,
        guess: usize,
        keep: impl FnOnce() -> Option<Cow<'static, str>>,
    ) -> Result<Option<usize>> {
        if let Some(number) = self.find(name, guess) {
            return refer(out, number).map(|()| Some(number));
        }
        let Ok(len) = u8::try_from(name.len()) else { return Ok(None) };
        let Some(text) = keep() else { return Ok(None) };
        let number = self.entries.len();
        match number {
            0 => self.entries = Vec::with_capacity(SCANNED / 2),
            SCANNED.. => _ = self.unscanned.insert(text.clone(), number),
            _ => {}
        }
        self.entries.push(Entry { text, successor: 0 });
        out.put(&[tag::NEW_NAME, len])?;
        out.put_utf8(name).map(|()| Some(number))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn find(&self, name: &str, guess: usize) -> Option<usize> {
        // The first byte tells most names apart without a call to `memcmp`.
        let is_it =
            |entry: &Entry| entry.text.bytes().next() == name.bytes().next() && entry.text == name;
        if self.entries.get(guess).is_some_and(is_it) {
            return Some(guess);
        }
        let scanned = self.entries.iter().take(SCANNED).position(is_it);
        scanned.or_else(|| self.unscanned.get(name).copied())
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn slot(name: &'static str) -> usize {
    // Names lie side by side, or aligned in pools of one length; this spreads both.
    let address = name.as_ptr().addr();
    (address ^ address >> SLOTS.ilog2()) % SLOTS
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn refer(out: &mut DataOutput<'_>, number: usize) -> Result<()> {
    match tag::short(tag::SHORT_NAME, tag::LAST_SHORT_NAME, number) {
        Some(tag) => out.put(&[tag]),
        None => out.put(&[tag::NAME]).and_then(|()| out.write_varint(number as u64)),
    }
}
