//! The writer's table of names: each is spelled once in a value, and goes by number afterwards.

use alloc::borrow::Cow;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::ptr;

use super::tag;
use crate::error::Result;
use crate::io::DataOutput;

/// So many names are searched in order, which beats a tree and allocates less.
const SCANNED: usize = 32;
/// Map keys are added only to a table smaller than this: beyond it they are data, not names.
const MAX_FOR_KEYS: usize = 1024;

#[derive(Default)]
pub struct Names {
    entries: Vec<Entry>,
    unscanned: BTreeMap<Cow<'static, str>, usize>,
    /// The number of the name written last.
    last: usize,
}

struct Entry {
    text: Cow<'static, str>,
    /// The name that followed this one last time. In a list of records it nearly always does again.
    successor: usize,
}

impl Names {
    /// Writes the name of a field or variant. Returns false, with nothing written, if it is too long.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn write_static(
        &mut self,
        out: &mut DataOutput<'_>,
        name: &'static str,
    ) -> Result<bool> {
        match self.expected() {
            Some((number, text)) if ptr::eq(text, name) => self.refer(out, number),
            _ => self.write_unexpected(out, name, || Some(name.into())),
        }
    }

    /// Writes a map's key as a name, or returns false with nothing written.
    #[inline]
    pub(super) fn write_key(&mut self, out: &mut DataOutput<'_>, key: &str) -> Result<bool> {
        let has_room = self.entries.len() < MAX_FOR_KEYS;
        match self.expected() {
            Some((number, text)) if text == key => self.refer(out, number),
            _ => self.write_unexpected(out, key, || has_room.then(|| Cow::Owned(key.into()))),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn last(&self) -> usize {
        self.last
    }

    pub(super) fn text(&self, number: usize) -> Cow<'static, str> {
        self.entries[number].text.clone()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn expected(&self) -> Option<(usize, &str)> {
        let number = self.entries.get(self.last)?.successor;
        Some((number, &self.entries.get(number)?.text))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn refer(&mut self, out: &mut DataOutput<'_>, number: usize) -> Result<bool> {
        self.last = number;
        match tag::short(tag::SHORT_NAME, tag::LAST_SHORT_NAME, number) {
            Some(tag) => out.put(&[tag])?,
            None => refer_at_length(out, number)?,
        }
        Ok(true)
    }

    #[inline(never)]
    fn write_unexpected(
        &mut self,
        out: &mut DataOutput<'_>,
        name: &str,
        keep: impl FnOnce() -> Option<Cow<'static, str>>,
    ) -> Result<bool> {
        let scanned = self.entries.iter().take(SCANNED).position(|entry| entry.text == name);
        if let Some(number) = scanned.or_else(|| self.unscanned.get(name).copied()) {
            self.entries[self.last].successor = number;
            return self.refer(out, number);
        }
        let Ok(len) = u8::try_from(name.len()) else { return Ok(false) };
        let Some(text) = keep() else { return Ok(false) };
        let number = self.entries.len();
        match self.entries.get_mut(self.last) {
            Some(last) => last.successor = number,
            None => self.entries.reserve(SCANNED / 2),
        }
        if number >= SCANNED {
            self.unscanned.insert(text.clone(), number);
        }
        self.entries.push(Entry { text, successor: 0 });
        self.last = number;
        out.put(&[tag::NEW_NAME, len])?;
        out.write_all(name.as_bytes()).map(|()| true)
    }
}

#[inline(never)]
fn refer_at_length(out: &mut DataOutput<'_>, number: usize) -> Result<()> {
    out.put(&[tag::NAME])?;
    out.write_varint(number as u64)
}
