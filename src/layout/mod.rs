//! What the field adapters ask for, and the state that the fields of one struct share.
//!
//! An adapter reaches the format as a newtype with a reserved name. Each one sets one aspect of a
//! [`Layout`], which the value inside either uses or refuses, so nothing leaks to the next field.

mod adapter;
mod frame;
mod hint;
mod leaves;

pub(crate) use adapter::Adapter;
use adapter::Aspect;
pub(crate) use frame::{Frame, one_deeper};
pub(crate) use hint::{Hinted, Marked};
pub(crate) use leaves::{Integer, Variant};

use crate::error::{Error, Fault, Result};

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Layout {
    /// A set of [`Adapter::bit`]s, with at most one of each aspect.
    adapters: u32,
    /// The length, if it is shared or was read in place of a null flag.
    known_len: Option<u64>,
    /// The option that the null aspect is about has been entered.
    in_option: bool,
    /// See [`Adapter::Ask`].
    pub(crate) is_asked: bool,
}

/// A [`Layout`], or at no cost the lack of one.
pub(crate) trait MaybeLayout: Copy {
    const PRESENT: bool;
    /// The value is all that a fixed buffer is to hold.
    const FILLS_SLICE: bool = false;
    /// The type that names the latest adapter: see [`Hinted`].
    type Latest: ?Sized;

    fn get(self) -> Layout;
    fn from(layout: Layout) -> Self;

    /// Refuses every adapter.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn refuse(self, found: &'static str) -> Result<()> {
        if Self::PRESENT { self.get().allow(&[], found) } else { Ok(()) }
    }
}

/// `SITE` changes no bytes. It gives a type's `serialize` or `deserialize` an instance of its own
/// for each kind of caller. The compiler inlines a function of any size that has one caller in its
/// own codegen unit, and it puts a trait's method in the unit of the implementing type. So the hot
/// callers are methods of traits that every type implements, and each names a [`site`].
#[derive(Clone, Copy)]
pub(crate) struct NoLayout<const SITE: u8 = 0>;

/// Calls such a method through a pointer, or rustc would inline a short one into its caller's unit.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn in_own_unit<A, R>(method: fn(A) -> R, argument: A) -> R {
    method(argument)
}

/// See [`NoLayout`].
pub(crate) mod site {
    use super::NoLayout;

    pub(crate) const ANY: NoLayout = NoLayout;
    pub(crate) const ELEMENT: NoLayout<1> = NoLayout;
    pub(crate) const WHOLE: NoLayout<2> = NoLayout;
    pub(crate) const PART: NoLayout<3> = NoLayout;
    #[cfg(feature = "std")]
    pub(crate) const STREAM: NoLayout<4> = NoLayout;
    pub(crate) const FIXED_BUFFER: NoLayout<FIXED_BUFFER_NUMBER> = NoLayout;
    pub(super) const FIXED_BUFFER_NUMBER: u8 = 5;
}

impl<const SITE: u8> MaybeLayout for NoLayout<SITE> {
    const PRESENT: bool = false;
    const FILLS_SLICE: bool = SITE == site::FIXED_BUFFER_NUMBER;
    type Latest = ();

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn get(self) -> Layout {
        Layout::EMPTY
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn from(_: Layout) -> Self {
        Self
    }
}

impl MaybeLayout for Layout {
    const PRESENT: bool = true;
    type Latest = ();

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn get(self) -> Layout {
        self
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn from(layout: Layout) -> Self {
        layout
    }
}

impl Layout {
    const EMPTY: Self = Self { adapters: 0, known_len: None, in_option: false, is_asked: false };

    /// Adds `adapter`, on a field of the struct that `frame` belongs to.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn with(mut self, adapter: Adapter, frame: &Frame) -> Result<Self> {
        self.is_asked = adapter == Adapter::Ask;
        let Some(aspect) = adapter.aspect() else { return Ok(self) };
        if let Some(earlier) = self.of(aspect) {
            return Err(Fault::Contradiction(earlier.name(), adapter.name()).into());
        }
        if aspect == Aspect::Count && self.in_option && self.is(Adapter::NullAsMinusOne) {
            let found = "the inside of an option whose null is a count; put it around the option";
            return Err(Fault::Misapplied { adapter: adapter.name(), found }.into());
        }
        self.adapters |= adapter.bit();
        self.known_len = match adapter {
            Adapter::SameLen => Some(frame.sequence_len()?),
            Adapter::Product => Some(frame.product()?),

            _ => self.known_len,
        };
        Ok(self)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn of(self, aspect: Aspect) -> Option<Adapter> {
        Adapter::first_of(self.adapters & aspect.adapters())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn without(self, aspect: Aspect) -> Self {
        Self { adapters: self.adapters & !aspect.adapters(), ..self }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is(self, adapter: Adapter) -> bool {
        self.adapters & adapter.bit() != 0
    }

    /// Refuses any adapter whose aspect is not `allowed`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn allow(self, allowed: &[Aspect], found: &'static str) -> Result<()> {
        let mut stray = self;
        for &aspect in allowed {
            stray = stray.without(aspect);
        }
        if stray.adapters == 0 { Ok(()) } else { Err(first_misapplied(stray.adapters, found)) }
    }

    /// The layout of a newtype's or an option's content.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn pass_into(self, found: &'static str) -> Result<Self> {
        self.of(Aspect::Dim).map_or(Ok(self), |dim| Err(dim.misapplied(found)))
    }
}

#[cold]
fn first_misapplied(adapters: u32, found: &'static str) -> Error {
    Adapter::first_of(adapters).expect("the set is not empty").misapplied(found)
}

/// The count that no collection has. It says that a map in the tagged encoding follows, which is
/// how a struct with `flatten` is written.
pub(crate) const TAGGED_MAP: i32 = i32::MIN;

/// A longer tuple may have its length from the data, so the limits treat it as a sequence.
pub(crate) const LONG_TUPLE: usize = 1 << 10;
