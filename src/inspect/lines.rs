//! Gathering the lines of an explanation. Long runs are folded as they go by, so memory stays small.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::{self, Write};
use core::ops::Range;

use crate::bulk::Kind;
use crate::error::{Path, Step};
use crate::io::Observer;

/// How many elements of a sequence are shown before the fold. The last one is shown too.
const ELEMENTS_SHOWN: usize = 4;
/// The same for the calls of one `Writable`, and the keys of one tagged map.
const ITEMS_SHOWN: usize = 64;
const MEANING_CHARS: usize = 60;

pub(super) struct Line {
    pub(super) bytes: Range<usize>,
    pub(super) meaning: Meaning,
    place: Option<usize>,
}

pub(super) enum Meaning {
    Text(String),
    Array(Kind),
    Folded,
}

/// One step of a path. A struct's field has its name only once the struct has closed.
struct Place {
    parent: Option<usize>,
    step: Step,
}

/// What has been seen directly inside a place.
#[derive(Default)]
struct Level {
    place: Option<usize>,
    items: usize,
    element: Option<usize>,
    /// The folded line, and how many places there were before it.
    fold: Option<(usize, usize)>,
}

#[derive(Default)]
pub(super) struct Lines {
    pub(super) lines: Vec<Line>,
    pub(super) end: usize,
    places: Vec<Place>,
    level: Level,
    outer_levels: Vec<Level>,
    /// The names of each open struct, and the places of its fields.
    structs: Vec<(&'static [&'static str], Vec<usize>)>,
}

impl Lines {
    pub(super) fn path(&self, line: &Line) -> String {
        let mut path = Path::default();
        let places = core::iter::successors(line.place, |&place| self.places[place].parent);
        places.for_each(|place| path.prepend(self.places[place].step.clone()));
        format!("{path:#}")
    }

    fn push(&mut self, end: u64, meaning: Meaning) {
        self.level.items += 1;
        if self.level.items > ITEMS_SHOWN {
            self.fold();
        }
        self.lines.push(Line { bytes: self.end..end as usize, meaning, place: self.level.place });
        self.end = end as usize;
    }

    /// Folds all since the first call. What comes next is kept until the next call, as it may fail.
    fn fold(&mut self) {
        let Some((line, places)) = self.level.fold else {
            self.level.fold = Some((self.lines.len(), self.places.len()));
            return;
        };
        let Some(start) = self.lines.get(line).map(|line| line.bytes.start) else { return };
        self.lines.truncate(line);
        self.places.truncate(places);
        self.lines.push(Line {
            bytes: start..self.end,
            meaning: Meaning::Folded,
            place: self.level.place,
        });
    }
}

impl Observer for Lines {
    fn item(&mut self, end: u64, meaning: fmt::Arguments<'_>) {
        let mut text = Clipped { text: String::new(), chars_left: MEANING_CHARS };
        let ellipsis = if text.write_fmt(meaning).is_err() { "…" } else { "" };
        self.push(end, Meaning::Text(text.text + ellipsis));
    }

    fn array(&mut self, end: u64, kind: Kind) {
        if end as usize > self.end {
            self.push(end, Meaning::Array(kind));
        }
    }

    fn enter(&mut self, step: Step) {
        if let Step::Element(index) = step {
            let is_new = self.level.element.replace(index) != Some(index);
            if index == 0 {
                self.level.fold = None;
            } else if is_new && index >= ELEMENTS_SHOWN {
                self.fold();
            }
        }
        self.places.push(Place { parent: self.level.place, step });
        let inner = Level { place: Some(self.places.len() - 1), ..Level::default() };
        self.outer_levels.push(core::mem::replace(&mut self.level, inner));
    }

    fn enter_field(&mut self, position: usize, is_named: bool) {
        self.enter(Step::Position(position));
        if let Some((_, fields)) = self.structs.last_mut().filter(|_| is_named) {
            fields.extend(self.level.place);
        }
    }

    fn leave(&mut self) {
        self.level = self.outer_levels.pop().unwrap_or_default();
    }

    fn open_struct(&mut self, _: &'static str, names: &'static [&'static str]) {
        self.structs.push((names, Vec::new()));
    }

    fn close_struct(&mut self, count: Option<usize>) {
        let Some((names, fields)) =
            self.structs.pop().filter(|(names, _)| count == Some(names.len()))
        else {
            return;
        };
        for (&name, field) in names.iter().zip(fields) {
            if let Some(place) = self.places.get_mut(field) {
                place.step = Step::Name(name.into());
            }
        }
    }
}

/// Takes so many characters, and then fails.
struct Clipped {
    text: String,
    chars_left: usize,
}

impl Write for Clipped {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.chars().try_for_each(|character| {
            self.chars_left = self.chars_left.checked_sub(1).ok_or(fmt::Error)?;
            self.text.write_char(character)
        })
    }
}
