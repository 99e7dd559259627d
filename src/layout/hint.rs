//! Bringing an adapter from run time to compile time.
//!
//! serde gives the format an adapter only as a string, so a type's `serialize` would be compiled
//! once for all adapters, and look each of them up for every value. But the format also learns the
//! type that holds the value. That type names the adapter, and the optimiser can read its name.

use core::marker::PhantomData;

use super::{Adapter, Aspect, Layout, MaybeLayout};
use crate::bulk::name_after;

/// Holds a value or a seed under the adapter whose [`Adapter::key`] is `KEY`.
pub(crate) struct Marked<const KEY: char, T>(pub(crate) T);

/// The bit of the adapter that `T` names, or none. A constant once optimised.
#[inline]
fn bit_of<T: ?Sized>() -> u32 {
    match name_after::<T>(concat!(module_path!(), "::Marked<'")) {
        Some([key, ..]) => Adapter::bit_of_key(*key),
        _ => 0,
    }
}

/// A layout that has only the adapters which `Inner` and `Outer` name.
pub(crate) struct Hinted<Inner: ?Sized, Outer: ?Sized> {
    layout: Layout,
    names: PhantomData<(*const Inner, *const Outer)>,
}

impl<Inner: ?Sized, Outer: ?Sized> Hinted<Inner, Outer> {
    /// `None` where the names do not tell all: under three adapters, or behind a wrapping serializer.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn new(layout: Layout) -> Option<Self> {
        Some(Self { layout, names: PhantomData }).filter(|hinted| hinted.get() == layout)
    }
}

impl<Inner: ?Sized, Outer: ?Sized> MaybeLayout for Hinted<Inner, Outer> {
    const PRESENT: bool = true;
    type Latest = Inner;

    /// The same layout, with all that the names fix turned into constants.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn get(self) -> Layout {
        let (ask, inverted) = (Adapter::Ask.bit(), Adapter::NullInverted.bit());
        let named = (bit_of::<Inner>() | bit_of::<Outer>()) & !ask;
        let has = |adapters: u32| named & adapters != 0;
        Layout {
            // The one adapter that is taken off on the way into a value.
            adapters: named & (self.layout.adapters | !inverted),
            known_len: self.layout.known_len.filter(|_| has(Adapter::KNOWING_A_LENGTH)),
            in_option: self.layout.in_option && has(Aspect::Null.adapters()),
            is_asked: bit_of::<Inner>() == ask,
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn from(layout: Layout) -> Self {
        debug_assert!(Self::new(layout).is_some());
        Self { layout, names: PhantomData }
    }
}

impl<Inner: ?Sized, Outer: ?Sized> Clone for Hinted<Inner, Outer> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Inner: ?Sized, Outer: ?Sized> Copy for Hinted<Inner, Outer> {}

#[cfg(test)]
mod tests {
    use super::{Adapter, Marked, bit_of};

    #[test]
    fn a_marked_type_names_its_adapter() {
        assert_eq!(bit_of::<Marked<{ Adapter::LenU8.key() }, &str>>(), Adapter::LenU8.bit());
        assert_eq!(bit_of::<Marked<{ Adapter::Ask.key() }, ()>>(), Adapter::Ask.bit());
        assert_eq!(bit_of::<Option<Marked<{ Adapter::Ask.key() }, ()>>>(), 0);
    }
}
