//! Recognising the visitors of `Vec<T>` and `VecDeque<T>`, so as to build the vector ourselves.
//!
//! A visitor's result type proves nothing: a user's own visitor may return a `Vec<T>` too. So the
//! visitor itself is compared with the one that serde hands to a probe. If serde ever changes how
//! it reads a vector, nothing matches and the elements go one by one.

use alloc::collections::VecDeque;
use alloc::vec::Vec;
use core::any::TypeId;
use core::fmt;
use core::marker::PhantomData;
use core::mem::{ManuallyDrop, transmute_copy};

use serde::de::{Deserialize, DeserializeSeed, Deserializer, SeqAccess, Visitor};

use super::name_after;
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
        if const { could_build::<V, Vec<u8>>() } && is_visitor_of::<V, Vec<T>>() {
            // SAFETY: just checked.
            *self.whole = Some(unsafe { as_value::<V, Vec<T>>(self.elements.all()?) });
        } else if const { could_build::<V, VecDeque<u8>>() } && is_visitor_of::<V, VecDeque<T>>() {
            // SAFETY: just checked.
            *self.whole = Some(unsafe { as_value::<V, VecDeque<T>>(self.elements.all()?.into()) });
        } else {
            return self.elements.next(PhantomData);
        }
        Ok(None)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn size_hint(&self) -> Option<usize> {
        wants_hint::<V>().then(|| self.elements.size_hint())
    }
}

/// False for the visitors whose own collection is to stay empty.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn wants_hint<'de, V: Visitor<'de>>() -> bool {
    let is_vec = name_after::<V::Value>("alloc::vec::Vec<").is_some();
    let is_deque = name_after::<V::Value>("alloc::collections::vec_deque::VecDeque<").is_some();
    size_of::<V>() > 0 || !(is_vec || is_deque)
}

const fn could_build<'de, V: Visitor<'de>, C>() -> bool {
    size_of::<V>() == 0 && size_of::<V::Value>() == size_of::<C>()
}

/// A constant once optimised.
#[cfg_attr(not(debug_assertions), inline(always))]
fn is_visitor_of<'de, V: Visitor<'de>, C: Deserialize<'de>>() -> bool {
    typeid::of::<V::Value>() == typeid::of::<C>()
        && matches!(C::deserialize(Probe), Err(Seen(Some(id))) if id == typeid::of::<V>())
}

/// # Safety
/// `V` must be serde's visitor for `C`, and `C` must hold the type that `V` asked for.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn as_value<'de, V: Visitor<'de>, C>(collection: C) -> V::Value {
    // SAFETY: `V::Value` is `C` but for lifetimes. Those agree as well: only `V` has the access, and
    // serde's visitor for a collection of `U` asks it for a `U`.
    unsafe { transmute_copy::<C, V::Value>(&ManuallyDrop::new(collection)) }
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
