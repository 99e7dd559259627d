//! The variations on writing, as types, so that the usual one pays for none of the others.

use alloc::vec::Vec;
use core::cell::RefCell;

use crate::config::NumberStyle;
use crate::io::DataOutput;

pub(crate) trait Mode: Copy {
    /// The output only measures, so numbers need not be written.
    const COUNTS_ONLY: bool = false;
    /// The output is known to have the default byte order and NaN option.
    const IS_JAVA: bool = false;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn style(out: &DataOutput<'_>) -> NumberStyle {
        if Self::IS_JAVA { NumberStyle::JAVA } else { out.config.numbers }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn journal(&self) -> Option<&RefCell<Journal>> {
        None
    }
}

#[derive(Clone, Copy)]
pub(super) struct Java;

impl Mode for Java {
    const IS_JAVA: bool = true;
}

#[derive(Clone, Copy, Debug)]
pub struct Configured;

impl Mode for Configured {}

#[derive(Clone, Copy)]
pub(super) struct Counting;

impl Mode for Counting {
    const COUNTS_ONLY: bool = true;
}

/// Notes every struct's fields, and lets skipped ones pass: a reader will say what belongs there.
#[derive(Clone, Copy)]
pub(crate) struct Journaling<'a>(pub(crate) &'a RefCell<Journal>);

impl Mode for Journaling<'_> {
    fn journal(&self) -> Option<&RefCell<Journal>> {
        Some(self.0)
    }
}

/// The structs and variants that were written, in the order in which they began.
pub(crate) type Journal = Vec<WrittenStruct>;

pub(crate) struct WrittenStruct {
    pub(crate) name: &'static str,
    pub(crate) fields: Vec<WrittenField>,
}

pub(crate) struct WrittenField {
    pub(crate) name: Option<&'static str>,
    pub(crate) is_omitted: bool,
}
