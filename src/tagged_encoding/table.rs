//! The texts of a value's names, by number.

use alloc::string::String;
use alloc::vec::Vec;

/// A small value has no more names than this, and needs no vector for them.
const INLINE: usize = 16;
/// Bytes that spare the copies of a small value's names any doubling.
const USUAL_COPIES: usize = 256;

#[derive(Default)]
pub(super) struct Table<'a> {
    len: usize,
    inline: [Entry<'a>; INLINE],
    rest: Vec<Entry<'a>>,
    /// The names that could not be borrowed, end to end.
    copies: String,
}

#[derive(Clone, Copy, Default)]
enum Entry<'a> {
    #[default]
    Vacant,
    Borrowed(&'a str),
    Copied {
        start: usize,
        end: usize,
    },
}

impl<'a> Table<'a> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// Whether one more borrowed name takes no allocation.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn has_inline_room(&self) -> bool {
        self.len < INLINE
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn push_borrowed(&mut self, text: &'a str) {
        self.push(Entry::Borrowed(text));
    }

    #[inline]
    pub(super) fn push_copy(&mut self, text: &str) {
        let start = self.copies.len();
        if start == 0 {
            self.copies = String::with_capacity(USUAL_COPIES);
        }
        self.copies.push_str(text);
        self.push(Entry::Copied { start, end: self.copies.len() });
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn push(&mut self, entry: Entry<'a>) {
        let number = self.len;
        self.len += 1;
        match self.inline.get_mut(number) {
            Some(vacant) => *vacant = entry,
            None => self.rest.push(entry),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn entry(&self, number: usize) -> Option<&Entry<'a>> {
        /// Keeps this a branch. Choosing between two addresses would cost every field more.
        #[cold]
        #[inline]
        fn unusual() {}

        if let Some(entry) = self.inline.get(number) {
            return Some(entry);
        }
        unusual();
        self.rest.get(number - INLINE)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn get(&self, number: usize) -> Option<&str> {
        match *self.entry(number)? {
            Entry::Vacant => None,
            Entry::Borrowed(text) => Some(text),
            Entry::Copied { start, end } => self.copies.get(start..end),
        }
    }

    /// The name, if it outlives the table.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn borrowed(&self, number: usize) -> Option<&'a str> {
        match *self.entry(number)? {
            Entry::Borrowed(text) => Some(text),
            _ => None,
        }
    }
}
