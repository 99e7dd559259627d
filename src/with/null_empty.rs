//! Null written as an empty value.

use serde::de::DeserializeSeed;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::marker::{Adapt, Form, Seed, TwoForms, Under, declare};
use crate::layout::Adapter;

declare! {
    /// An `Option` of a collection or string with no flag: null is written as an empty one.
    ///
    /// As in Java, `Some` of an empty value has the same bytes, and so reads back as `None`.
    null_as_empty NullAsEmpty
}

type Forms<U> = TwoForms<{ Adapter::NullAsEmpty.key() }, U, U>;

#[cfg_attr(not(debug_assertions), inline(always))]
fn write<'a, T: Default, U: Serialize, S: Serializer>(
    value: &'a Option<T>,
    empty: &'a mut Option<T>,
    under: impl Fn(&'a Option<T>) -> U,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    *empty = value.is_none().then(T::default);
    let present = if value.is_some() { value } else { empty };
    Forms { java: under(present), other: under(value) }.write(serializer)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn read<
    'de,
    T: Default + PartialEq,
    U: DeserializeSeed<'de, Value = Option<T>>,
    D: Deserializer<'de>,
>(
    seed: impl Fn() -> U,
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    Ok(match (Forms { java: seed(), other: seed() }).read(deserializer)? {
        Form::Java(value) => value.filter(|value| *value != T::default()),
        Form::Other(value) => value,
    })
}

impl<T: Default + PartialEq, A: Adapt<Option<T>>> Adapt<Option<T>> for NullAsEmpty<A> {
    #[inline]
    fn write<S: Serializer>(value: &Option<T>, serializer: S) -> Result<S::Ok, S::Error>
    where
        Option<T>: Serialize,
    {
        write(value, &mut None, Under::<A, _>::new, serializer)
    }

    #[inline]
    fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<T>, D::Error>
    where
        Option<T>: Deserialize<'de>,
    {
        read(|| Seed::<A, _>::NEW, deserializer)
    }
}

#[cfg(feature = "serde_with")]
impl<T: Default, A: serde_with::SerializeAs<Option<T>>> serde_with::SerializeAs<Option<T>>
    for NullAsEmpty<A>
{
    #[inline]
    fn serialize_as<S: Serializer>(value: &Option<T>, serializer: S) -> Result<S::Ok, S::Error> {
        write(value, &mut None, serde_with::ser::SerializeAsWrap::<_, A>::new, serializer)
    }
}

#[cfg(feature = "serde_with")]
impl<'de, T: Default + PartialEq, A: serde_with::DeserializeAs<'de, Option<T>>>
    serde_with::DeserializeAs<'de, Option<T>> for NullAsEmpty<A>
{
    #[inline]
    fn deserialize_as<D: Deserializer<'de>>(deserializer: D) -> Result<Option<T>, D::Error> {
        read(|| super::marker::SeedAs::<A, _>::NEW, deserializer)
    }
}
