//! The writer's table of names: each is spelled once in a value, and goes by number afterwards.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::table::Table;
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
    texts: Table<'static>,
    /// The [`fingerprint`]s of all the names, which show most new ones to be new without a search.
    fingerprints: u64,
    /// Guesses at the numbers of fields and variants, by the address of their names.
    by_address: [u16; SLOTS],
    /// Boxed, so that a small value has nothing to set up or drop.
    extras: Option<Box<Extras>>,
}

/// What only map keys and large tables need.
#[derive(Default)]
struct Extras {
    unscanned: BTreeMap<Box<str>, usize>,
    /// By number, the key that came next last time. In a list of records it nearly always does again.
    successors: Vec<usize>,
    /// The number of the map key written last.
    last_key: usize,
}

impl Default for Names {
    #[inline]
    fn default() -> Self {
        Self { texts: Table::default(), fingerprints: 0, by_address: [0; SLOTS], extras: None }
    }
}

impl Names {
    /// The one byte that stands for this field or variant, if that is known without a search.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn guess_tag(&self, name: &'static str) -> Option<u8> {
        let number = usize::from(self.by_address[slot(name)]);
        let tag = tag::short_name(number)?;
        // Not by address, as one name can have several. The length is a constant, so this is no call.
        (self.texts.borrowed(number)? == name).then_some(tag)
    }

    /// Adds a field or variant, if it is plainly new and can be a name. The caller must spell it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn add_if_new(&mut self, name: &'static str) -> bool {
        let is_added = !self.may_have(name)
            && self.texts.has_inline_room()
            && u8::try_from(name.len()).is_ok();
        if is_added {
            self.by_address[slot(name)] = self.texts.len() as u16;
            self.texts.push_borrowed(name);
            self.fingerprints |= fingerprint(name);
        }
        is_added
    }

    /// Writes the name of a field or variant. Returns false, with nothing written, if it is too long.
    pub(super) fn write_static(
        &mut self,
        out: &mut DataOutput<'_>,
        name: &'static str,
    ) -> Result<bool> {
        let guess = usize::from(self.by_address[slot(name)]);
        let is_guessed = self.texts.get(guess) == Some(name);
        let number = match is_guessed.then_some(guess).or_else(|| self.find(name)) {
            Some(number) => refer(out, number).map(|()| number)?,
            None if u8::try_from(name.len()).is_err() => return Ok(false),
            None => self.spell(out, name, Table::push_borrowed)?,
        };
        // A number that does not fit only makes a wrong guess.
        self.by_address[slot(name)] = number as u16;
        Ok(true)
    }

    /// Writes a map's key as a name and returns its number, or `None` with nothing written.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn write_key(
        &mut self,
        out: &mut DataOutput<'_>,
        key: &str,
    ) -> Result<Option<usize>> {
        if let Some(extras) = &mut self.extras
            && let Some(&guess) = extras.successors.get(extras.last_key)
            && self.texts.get(guess) == Some(key)
        {
            extras.last_key = guess;
            return refer(out, guess).map(|()| Some(guess));
        }
        self.write_unforeseen_key(out, key)
    }

    #[inline(never)]
    fn write_unforeseen_key(
        &mut self,
        out: &mut DataOutput<'_>,
        key: &str,
    ) -> Result<Option<usize>> {
        let Some(number) = self.find(key) else {
            let is_kept = self.texts.len() < MAX_FOR_KEYS && u8::try_from(key.len()).is_ok();
            return is_kept.then(|| self.spell(out, key, Table::push_copy)).transpose();
        };
        let Extras { successors, last_key, .. } = &mut **self.extras.get_or_insert_default();
        if successors.len() <= *last_key {
            successors.resize(self.texts.len(), 0);
        }
        successors[*last_key] = number;
        *last_key = number;
        refer(out, number).map(|()| Some(number))
    }

    pub(super) fn text(&self, number: usize) -> Option<&str> {
        self.texts.get(number)
    }

    /// Writes a new name of at most 255 bytes, which `keep` puts in the table. Returns its number.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn spell<'n>(
        &mut self,
        out: &mut DataOutput<'_>,
        name: &'n str,
        keep: impl FnOnce(&mut Table<'static>, &'n str),
    ) -> Result<usize> {
        let number = self.texts.len();
        keep(&mut self.texts, name);
        self.fingerprints |= fingerprint(name);
        if number >= SCANNED {
            self.extras.get_or_insert_default().unscanned.insert(name.into(), number);
        }
        out.put(&[tag::NEW_NAME, name.len() as u8])?;
        out.put_utf8(name).map(|()| number)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn may_have(&self, name: &str) -> bool {
        self.fingerprints & fingerprint(name) != 0
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn find(&self, name: &str) -> Option<usize> {
        if !self.may_have(name) {
            return None;
        }
        // The first byte tells most names apart without a call to `memcmp`.
        let is_it = |text: &str| text.bytes().next() == name.bytes().next() && text == name;
        (0..self.texts.len().min(SCANNED))
            .find(|&number| self.texts.get(number).is_some_and(is_it))
            .or_else(|| self.extras.as_ref()?.unscanned.get(name).copied())
    }
}

/// One bit, chosen by the name's length and its two ends.
#[cfg_attr(not(debug_assertions), inline(always))]
fn fingerprint(name: &str) -> u64 {
    let end = |byte: Option<&u8>| byte.map_or(0, |&byte| usize::from(byte));
    let (first, last) = (end(name.as_bytes().first()), end(name.as_bytes().last()));
    1 << ((first + 5 * last + 9 * name.len()) % 64)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn slot(name: &'static str) -> usize {
    // Names lie side by side, or aligned in pools of one length; this spreads both.
    let address = name.as_ptr().addr();
    (address ^ address >> SLOTS.ilog2()) % SLOTS
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn refer(out: &mut DataOutput<'_>, number: usize) -> Result<()> {
    match tag::short_name(number) {
        Some(tag) => out.put(&[tag]),
        None => out.put(&[tag::NAME]).and_then(|()| out.write_varint(number as u64)),
    }
}
