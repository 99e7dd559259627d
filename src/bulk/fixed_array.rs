//! Recognising an array of a primitive, such as a hash or a point, so as to read it in one piece.

use core::any::TypeId;
use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::slice;

use serde::de::Visitor;

use super::packed::swap_width;
use super::primitive::{Kind, for_each_kind};
use super::{name_after, swap};

/// Proof that `A` is an array of primitives, of a length that serde knows.
pub(crate) struct FixedArray<A>(Kind, PhantomData<A>);

impl<A> FixedArray<A> {
    /// A constant once optimised.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn new() -> Option<Self> {
        macro_rules! lengths {
            ($($len:literal)*) => {$(
                if const { size_of::<A>() == $len * align_of::<A>() } {
                    return Some(Self(Self::kind_at_len::<$len>()?, PhantomData));
                }
            )*};
        }
        lengths!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32);
        None
    }

    /// `Some` if `V` is serde's own visitor for such an array: a user's might do anything. If serde
    /// ever renames it, the elements go one by one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn built_by<'de, V: Visitor<'de, Value = A>>() -> Option<Self> {
        name_after::<V>("serde_core::de::impls::ArrayVisitor<")?;
        Self::new()
    }

    #[inline]
    fn kind_at_len<const LEN: usize>() -> Option<Kind> {
        let id = typeid::of::<A>();
        macro_rules! compare {
            ($type:ty, $kind:ident) => {
                if id == TypeId::of::<[$type; LEN]>() {
                    return Kind::of_scalar::<$type>();
                }
            };
        }
        for_each_kind!(compare);
        None
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn kind(&self) -> Kind {
        self.0
    }

    /// Panics unless `wire` has the size of the array.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn unpack(self, wire: &[u8], little_endian: bool) -> A {
        let mut array = MaybeUninit::<A>::uninit();
        // SAFETY: the same memory, as bytes that may be uninitialised.
        let out = unsafe { slice::from_raw_parts_mut(array.as_mut_ptr().cast(), size_of::<A>()) };
        match self.0 {
            Kind::Bool => swap::copy_booleans(wire, out),
            kind => swap::copy_fixed(wire, out, swap_width(kind, little_endian)),
        }
        // SAFETY: it is all initialised. Any bytes are a valid number, and a `bool` got 0 or 1.
        unsafe { array.assume_init() }
    }
}
