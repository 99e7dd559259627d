//! The way from a value down to one of its fields.

use alloc::borrow::Cow;
use alloc::collections::VecDeque;
use core::fmt::{self, Display, Write};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    Name(Cow<'static, str>),
    /// A field of a tuple, or of a struct whose names are in doubt.
    Position(usize),
    Element(usize),
}

/// Prints as `orders[3].customer.name`; `{:#}` leaves out the middle of a very long one.
#[derive(Clone, Debug, Default)]
pub(crate) struct Path(VecDeque<Step>);

impl Path {
    pub(crate) fn prepend(&mut self, step: Step) {
        self.0.push_front(step);
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const ENDS: usize = 8;
        let left_out = if f.alternate() { ENDS..self.0.len().saturating_sub(ENDS) } else { 0..0 };
        for (index, step) in self.0.iter().enumerate() {
            let dot = if index == 0 { "" } else { "." };
            match step {
                _ if left_out.contains(&index) && index > ENDS => {}
                _ if left_out.contains(&index) => write!(f, ".({} more)", left_out.len())?,
                Step::Name(name) => write!(f, "{dot}{}", Inert(name))?,
                Step::Position(position) if f.alternate() => write!(f, ".{position}")?,
                Step::Position(position) => write!(f, "{dot}{position}")?,
                Step::Element(element) => write!(f, "[{element}]")?,
            }
        }
        Ok(())
    }
}

/// Text that may come from the input, printed so that it cannot steer a terminal.
pub(crate) struct Inert<'a>(pub(crate) &'a str);

impl Display for Inert<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| {
            let reorders = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
            if c.is_control() || reorders { c.escape_default().fmt(f) } else { f.write_char(c) }
        })
    }
}
