//! A column's strings, in one buffer.

use std::collections::BTreeMap;
use std::ops::Range;

use serde_derive::{Deserialize, Serialize};

use super::Cell;
use crate::io::{DataInput, DataOutput};
use crate::systemds::memory;
use crate::{Error, JavaString, Result, mutf8};

/// A list of strings with no allocation for each. An empty one is a null, as their bytes are the
/// same.
///
/// ```
/// use serde_dataoutput::systemds::Strings;
///
/// let strings: Strings = ["a", "", "bc"].into_iter().collect();
/// assert_eq!(strings.get(2), Some("bc"));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Vec<JavaString>", into = "Vec<JavaString>")]
pub struct Strings {
    text: String,
    ends: Vec<usize>,
    /// The exact form of the strings in which `text` has U+FFFD for a lone surrogate.
    ill_formed: BTreeMap<usize, JavaString>,
}

impl Strings {
    /// The number of strings.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there are no strings.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// String `index`. A lone surrogate shows as U+FFFD here, and exactly in the column's [`Cell`].
    pub fn get(&self, index: usize) -> Option<&str> {
        (index < self.len()).then(|| self.at(index))
    }

    /// The strings in order, as [`get`](Self::get) gives them.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        (0..self.len()).map(|index| self.at(index))
    }

    /// Adds a string.
    pub fn push(&mut self, text: &str) {
        self.text.push_str(text);
        self.ends.push(self.text.len());
    }

    /// Adds a string that may hold lone surrogates.
    pub fn push_java_string(&mut self, text: &JavaString) {
        if char::decode_utf16(text.units().iter().copied()).any(|unit| unit.is_err()) {
            self.ill_formed.insert(self.len(), text.clone());
        }
        self.push(&text.to_string_lossy());
    }

    fn start(&self, index: usize) -> usize {
        index.checked_sub(1).map_or(0, |previous| self.ends[previous])
    }

    fn at(&self, index: usize) -> &str {
        &self.text[self.start(index)..self.ends[index]]
    }

    pub(super) fn cell(&self, index: usize) -> Cell<'_> {
        match (self.ill_formed.get(&index), self.at(index)) {
            (Some(exact), _) => Cell::JavaString(exact),
            (None, "") => Cell::Null,
            (None, text) => Cell::String(text),
        }
    }

    pub(super) fn with_room(len: usize) -> Result<Self> {
        Ok(Self { ends: memory::with_room(len)?, ..Self::default() })
    }

    /// Gives an empty list room for a little more than `times` the text of `sample`, if the system
    /// has it.
    #[cfg(feature = "systemds-files")]
    pub(super) fn make_room_for_text_of(&mut self, sample: &Self, times: usize) {
        let room =
            memory::with_room((sample.text.len() + sample.text.len() / 16).saturating_mul(times));
        self.text = String::from_utf8(room.unwrap_or_default()).unwrap_or_default();
    }

    pub(super) fn extend_from(&mut self, other: &Self, range: Range<usize>) {
        let (first, base, from) = (self.len(), self.text.len(), other.start(range.start));
        self.text.push_str(&other.text[from..other.start(range.end)]);
        self.ends.extend(other.ends[range.clone()].iter().map(|end| end - from + base));
        for (index, exact) in other.ill_formed.range(range.clone()) {
            self.ill_formed.insert(index - range.start + first, exact.clone());
        }
    }

    /// What Java estimates that these strings take on its heap. It writes that before them.
    pub(super) fn java_heap_size(&self) -> i64 {
        let nulls = (0..self.len()).filter(|&index| self.start(index) == self.ends[index]).count();
        let units =
            if self.text.is_ascii() { self.text.len() } else { self.text.encode_utf16().count() };
        40 + 24 * nulls as i64 + 60 * (self.len() - nulls) as i64 + 2 * units as i64
    }

    pub(super) fn write(&self, out: &mut DataOutput<'_>) -> Result<()> {
        for (index, text) in self.iter().enumerate() {
            match self.ill_formed.get(&index) {
                None => out.write_utf(text),
                Some(exact) => out.write_java_string(exact),
            }
            .map_err(|error| error.in_element(index))?;
        }
        Ok(())
    }

    pub(super) fn read(input: &mut DataInput<'_>, len: usize) -> Result<Self> {
        let most = input.remaining().unwrap_or(0) / 2;
        let mut strings = Self::with_room(most.min(len as u64) as usize)?;
        for index in 0..len {
            strings.read_one(input).map_err(|error| error.in_element(index))?;
        }
        Ok(strings)
    }

    #[inline]
    fn read_one(&mut self, input: &mut DataInput<'_>) -> Result<()> {
        let len = input.read_unsigned_short()?;
        let at = input.position();
        let body = input.read_slice(len.into())?;
        if let Some(text) = mutf8::as_str(body) {
            self.push(text);
        } else if let Ok(text) = mutf8::decode(body) {
            self.push(&text);
        } else if let Ok(units) = mutf8::decode_units(body) {
            self.push_java_string(&units.into());
        } else {
            return Err(Error::invalid_data("a string is not modified UTF-8").at(at));
        }
        Ok(())
    }
}

impl<Text: AsRef<str>> FromIterator<Text> for Strings {
    fn from_iter<Texts: IntoIterator<Item = Text>>(texts: Texts) -> Self {
        let mut strings = Self::default();
        texts.into_iter().for_each(|text| strings.push(text.as_ref()));
        strings
    }
}

impl From<Vec<JavaString>> for Strings {
    fn from(texts: Vec<JavaString>) -> Self {
        let mut strings = Self::default();
        texts.iter().for_each(|text| strings.push_java_string(text));
        strings
    }
}

impl From<Strings> for Vec<JavaString> {
    fn from(strings: Strings) -> Self {
        let exact = |index| strings.ill_formed.get(&index).cloned();
        (0..strings.len())
            .map(|index| exact(index).unwrap_or_else(|| strings.at(index).into()))
            .collect()
    }
}
