//! Slices of primitives seen as bytes, and bytes turned into primitives.

use alloc::collections::{VecDeque, vec_deque};
use alloc::vec::Vec;
use core::any::TypeId;
use core::mem::MaybeUninit;
use core::{ptr, slice};

use super::primitive::{Kind, Primitive, Sealed, for_each_kind};
use super::{FixedArray, swap};
use crate::config::NumberStyle;

/// A slice of primitives with its type moved to run time, so that one routine serves them all.
#[derive(Clone, Copy)]
pub(crate) struct Packed<'a> {
    kind: Kind,
    /// In the machine's order, and a whole number of elements.
    bytes: &'a [u8],
}

impl<'a> Packed<'a> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn new<T: Primitive>(values: &'a [T]) -> Self {
        Self::of(values)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn of<T>(values: &'a [T]) -> Self {
        let kind = kind_of::<T>();
        // SAFETY: a type with a `Kind` has no padding, so every byte of the slice is initialised.
        let bytes = unsafe { slice::from_raw_parts(values.as_ptr().cast(), size_of_val(values)) };
        Self { kind, bytes }
    }

    /// `value` alone, if it is a primitive to serde.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn one<T: ?Sized>(value: &'a T) -> Option<Self> {
        let kind = Kind::of_scalar::<T>()?;
        // SAFETY: a type with a `Kind` is that wide and has no padding.
        let bytes = unsafe { slice::from_raw_parts(ptr::from_ref(value).cast(), kind.width()) };
        Some(Self { kind, bytes })
    }

    /// What is left in `iterator`, if it is a slice iterator over a primitive.
    #[inline]
    pub(crate) fn behind<I>(iterator: &'a I) -> Option<Self> {
        let id = typeid::of::<I>();
        macro_rules! compare {
            ($type:ty, $kind:ident) => {
                if id == TypeId::of::<slice::Iter<'static, $type>>() {
                    let pointer = ptr::from_ref(iterator).cast::<slice::Iter<'a, $type>>();
                    // SAFETY: `I` is this iterator, with a lifetime that outlives `'a`, and the
                    // iterator is covariant in it.
                    return Some(Self::of(unsafe { &*pointer }.as_slice()));
                }
            };
        }
        for_each_kind!(compare);
        None
    }

    /// The two runs of `items`, if it is a reference to a `VecDeque` of a primitive.
    #[inline]
    pub(crate) fn in_deque<I: IntoIterator>(items: &'a I) -> Option<[Self; 2]> {
        if const { size_of::<I::IntoIter>() != size_of::<vec_deque::Iter<'_, u8>>() } {
            return None;
        }
        let id = typeid::of::<I>();
        macro_rules! compare {
            ($type:ty, $kind:ident) => {
                if id == TypeId::of::<&'static VecDeque<$type>>() {
                    // SAFETY: `I` is this reference, with a lifetime that outlives `'a`.
                    let deque = unsafe { *ptr::from_ref(items).cast::<&'a VecDeque<$type>>() };
                    let (front, back) = deque.as_slices();
                    return Some([Self::of(front), Self::of(back)]);
                }
            };
        }
        for_each_kind!(compare);
        None
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn kind(self) -> Kind {
        self.kind
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn len(self) -> usize {
        self.bytes.len() / self.kind.width()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn total_len<const N: usize>(parts: [Self; N]) -> usize {
        parts.iter().map(|part| part.len()).sum()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn native_bytes(self) -> &'a [u8] {
        self.bytes
    }

    /// The longest start that takes at most `size` bytes, and the rest.
    pub(crate) fn split_within(self, size: usize) -> (Self, Self) {
        let size = self.bytes.len().min(size - size % self.kind.width());
        let (start, rest) = self.bytes.split_at(size);
        (Self { bytes: start, ..self }, Self { bytes: rest, ..self })
    }

    /// [`Packed::encode`] in Java's order, for a length that the compiler knows.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn encode_fixed(self, out: &mut [MaybeUninit<u8>]) {
        swap::copy_fixed(self.bytes, out, swap_width(self.kind, false));
    }

    /// Initialises all of `out`, which must have the size of the slice.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn encode(self, out: &mut [MaybeUninit<u8>], style: NumberStyle) {
        match self.kind {
            Kind::F32 if style.canonical_nan => encode_canonical::<f32>(self.bytes, out, style),
            Kind::F64 if style.canonical_nan => encode_canonical::<f64>(self.bytes, out, style),
            kind => swap::copy(self.bytes, out, swap_width(kind, style.little_endian)),
        }
    }
}

fn encode_canonical<T: Primitive>(native: &[u8], out: &mut [MaybeUninit<u8>], style: NumberStyle) {
    assert_eq!(native.len(), out.len());
    for (from, to) in native.chunks_exact(size_of::<T>()).zip(out.chunks_exact_mut(size_of::<T>()))
    {
        let mut bytes = <T as Sealed>::Bytes::default();
        bytes.as_mut().copy_from_slice(from);
        let value = T::from_wire(bytes, cfg!(target_endian = "little")).canonical();
        swap::copy_fixed(value.to_wire(style.little_endian).as_ref(), to, 1);
    }
}

/// That of a primitive, or of the elements of an array of them.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn kind_of<T>() -> Kind {
    Kind::of::<T>()
        .or(FixedArray::<T>::new().map(|array| array.kind()))
        .expect("only primitives are moved in bulk")
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn swap_width(kind: Kind, little_endian: bool) -> usize {
    if little_endian == cfg!(target_endian = "little") { 1 } else { kind.width() }
}

/// Appends the primitives that `wire` holds. Panics unless `T` is one, or an array of them.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn unpack_onto<T>(wire: &[u8], values: &mut Vec<T>, little_endian: bool) {
    let count = wire.len() / size_of::<T>();
    unpack(wire, &mut values.spare_capacity_mut()[..count], little_endian);
    // SAFETY: `unpack` initialised the next `count` elements.
    unsafe { values.set_len(values.len() + count) };
}

/// Overwrites `values`, which must have the size of `wire`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn unpack_into<T: Primitive>(wire: &[u8], values: &mut [T], little_endian: bool) {
    // SAFETY: the layouts agree, and `unpack` stores only valid values.
    let values = unsafe { &mut *(ptr::from_mut(values) as *mut [MaybeUninit<T>]) };
    unpack(wire, values, little_endian);
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn unpack<T>(wire: &[u8], values: &mut [MaybeUninit<T>], little_endian: bool) {
    let kind = kind_of::<T>();
    // SAFETY: the same memory, as bytes that may be uninitialised. Any bytes are a valid number,
    // and a `bool` gets only 0 or 1.
    let out = unsafe { slice::from_raw_parts_mut(values.as_mut_ptr().cast(), size_of_val(values)) };
    match kind {
        Kind::Bool => swap::copy_booleans(wire, out),
        _ => swap::copy(wire, out, swap_width(kind, little_endian)),
    }
}
