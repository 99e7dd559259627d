//! Recognising the visitor behind `Vec<T>::deserialize`, so as to build the vector ourselves.
//!
//! A visitor's result type proves nothing: a user's own visitor may return a `Vec<T>` too. So the
//! visitor itself is compared with the one that serde hands to a probe. If serde ever changes how
//! it reads a vector, nothing matches and the elements go one by one.

use alloc::vec::Vec;
use core::any::TypeId;
use core::fmt;
use core::marker::PhantomData;
use core::mem::{ManuallyDrop, transmute_copy};

use serde::de::{Deserialize, DeserializeSeed, Deserializer, SeqAccess, Visitor};

use crate::error::{Error, Result};

/// The elements of one sequence, in either encoding.
pub(crate) trait Elements<'de> {
    fn next<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>>;

    /// Every element; called in place of `next`.
    fn all<T: Deserialize<'de>>(&mut self) -> Result<Vec<T>>;

    /// How many elements it is safe to allocate for.
    fn size_hint(&self) -> usize;
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn visit_elements<'de, V: Visitor<'de>>(
    visitor: V,
    elements: &mut impl Elements<'de>,
) -> Result<V::Value> {
    let mut whole = None;
    let visited = visitor.visit_seq(Access::<_, V> { elements, whole: &mut whole })?;
    Ok(whole.unwrap_or(visited))
}

struct Access<'a, 'de, E, V: Visitor<'de>> {
    elements: &'a mut E,
    whole: &'a mut Option<V::Value>,
}

impl<'de, E: Elements<'de>, V: Visitor<'de>> SeqAccess<'de> for Access<'_, 'de, E, V> {
    type Error = Error;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>> {
        self.elements.next(seed)
    }

    /// The first place where the element type has a name.
    #[inline]
    fn next_element<T: Deserialize<'de>>(&mut self) -> Result<Option<T>> {
        if !(const { could_build_vec::<V>() } && is_vec_visitor::<V, T>()) {
            return self.elements.next(PhantomData);
        }
        let values = ManuallyDrop::new(self.elements.all::<T>()?);
        // SAFETY: `V::Value` is `Vec<T>` but for lifetimes, as just checked. Those agree as well:
        // only `V` has this access, and serde's visitor for `Vec<U>` asks it for a `U`.
        *self.whole = Some(unsafe { transmute_copy::<Vec<T>, V::Value>(&values) });
        Ok(None)
    }

    /// None for a `Vec`'s visitor, whose own vector is to stay empty.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn size_hint(&self) -> Option<usize> {
        if const { could_build_vec::<V>() } { None } else { Some(self.elements.size_hint()) }
    }
}

const fn could_build_vec<'de, V: Visitor<'de>>() -> bool {
    size_of::<V>() == 0 && size_of::<V::Value>() == size_of::<Vec<u8>>()
}

/// A constant once optimised.
#[cfg_attr(not(debug_assertions), inline(always))]
fn is_vec_visitor<'de, V: Visitor<'de>, T: Deserialize<'de>>() -> bool {
    typeid::of::<V::Value>() == typeid::of::<Vec<T>>()
        && matches!(Vec::<T>::deserialize(Probe), Err(Seen(Some(id))) if id == typeid::of::<V>())
}

struct Probe;

#[derive(Debug, thiserror::Error)]
#[error("the probe reads nothing")]
struct Seen(Option<TypeId>);

impl serde::de::Error for Seen {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self(None)
    }
}

impl<'de> Deserializer<'de> for Probe {
    type Error = Seen;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deserialize_seq<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Seen> {
        Err(Seen(Some(typeid::of::<V>())))
    }

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Seen> {
        Err(Seen(None))
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option
        unit unit_struct newtype_struct tuple tuple_struct map struct enum identifier ignored_any
    }
}
