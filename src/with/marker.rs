//! How an adapter wraps a value in its reserved newtype, and how adapters nest.

use core::fmt;
use core::marker::PhantomData;

use serde::de::{Deserialize, DeserializeSeed, Deserializer, Visitor};
use serde::ser::{Serialize, Serializer};

use crate::layout::{Adapter, Marked};

/// What can be an adapter's parameter in `#[serde(with = "...")]`: another adapter, or [`Plain`].
///
/// It is not meant to be implemented outside this crate.
pub trait Adapt<T: ?Sized> {
    #[doc(hidden)]
    fn write<S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error>
    where
        T: Serialize;

    #[doc(hidden)]
    fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error>
    where
        T: Deserialize<'de>;
}

/// No further adapter: the default parameter of every adapter type.
#[derive(Debug)]
pub enum Plain {}

impl<T: ?Sized> Adapt<T> for Plain {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write<S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error>
    where
        T: Serialize,
    {
        value.serialize(serializer)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error>
    where
        T: Deserialize<'de>,
    {
        T::deserialize(deserializer)
    }
}

#[cfg(feature = "serde_with")]
impl<T: Serialize + ?Sized> serde_with::SerializeAs<T> for Plain {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_as<S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error> {
        value.serialize(serializer)
    }
}

#[cfg(feature = "serde_with")]
impl<'de, T: Deserialize<'de>> serde_with::DeserializeAs<'de, T> for Plain {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deserialize_as<D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
        T::deserialize(deserializer)
    }
}

/// A value under the adapter `A`.
pub(super) struct Under<'a, A, T: ?Sized>(&'a T, PhantomData<A>);

impl<'a, A, T: ?Sized> Under<'a, A, T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn new(value: &'a T) -> Self {
        Self(value, PhantomData)
    }
}

impl<A: Adapt<T>, T: Serialize + ?Sized> Serialize for Under<'_, A, T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        A::write(self.0, serializer)
    }
}

/// Reads a `T` under the adapter `A`.
pub(super) struct Seed<A, T>(PhantomData<(A, T)>);

impl<A, T> Seed<A, T> {
    pub(super) const NEW: Self = Self(PhantomData);
}

impl<'de, A: Adapt<T>, T: Deserialize<'de>> DeserializeSeed<'de> for Seed<A, T> {
    type Value = T;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<T, D::Error> {
        A::read(deserializer)
    }
}

/// Human-readable formats are spared the newtype, which some of them would show.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn mark<const KEY: char, S: Serializer>(
    value: impl Serialize,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    if serializer.is_human_readable() {
        value.serialize(serializer)
    } else {
        wrap::<KEY, S>(value, serializer)
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn wrap<const KEY: char, S: Serializer>(
    value: impl Serialize,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.serialize_newtype_struct(
        const { Adapter::from_key(KEY).marker() },
        &Marked::<KEY, _>(value),
    )
}

impl<const KEY: char, T: Serialize> Serialize for Marked<KEY, T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn unmark<'de, const KEY: char, D: Deserializer<'de>, T: DeserializeSeed<'de>>(
    seed: T,
    deserializer: D,
) -> Result<T::Value, D::Error> {
    if deserializer.is_human_readable() {
        seed.deserialize(deserializer)
    } else {
        unwrap::<KEY, D, T>(seed, deserializer)
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn unwrap<'de, const KEY: char, D: Deserializer<'de>, T: DeserializeSeed<'de>>(
    seed: T,
    deserializer: D,
) -> Result<T::Value, D::Error> {
    deserializer.deserialize_newtype_struct(
        const { Adapter::from_key(KEY).marker() },
        Marked::<KEY, T>(seed),
    )
}

impl<'de, const KEY: char, T: DeserializeSeed<'de>> Visitor<'de> for Marked<KEY, T> {
    type Value = T::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a newtype")
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn visit_newtype_struct<D: Deserializer<'de>>(
        self,
        deserializer: D,
    ) -> Result<T::Value, D::Error> {
        self.0.deserialize(deserializer)
    }
}

/// A value that has one form under the adapter `KEY` in the plain encoding, and another everywhere else.
/// To read one, give it two seeds.
pub(super) struct TwoForms<const KEY: char, J, O> {
    pub(super) java: J,
    pub(super) other: O,
}

impl<const KEY: char, J: Serialize, O: Serialize> TwoForms<KEY, J, O> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn write<S: Serializer>(self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            self.other.serialize(serializer)
        } else {
            wrap::<{ Adapter::Ask.key() }, S>(self, serializer)
        }
    }
}

/// Inside [`Adapter::Ask`].
impl<const KEY: char, J: Serialize, O: Serialize> Serialize for TwoForms<KEY, J, O> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let is_ours = serializer.is_human_readable();
        if is_ours {
            wrap::<KEY, S>(&self.java, serializer)
        } else {
            self.other.serialize(serializer)
        }
    }
}

/// Which of the two forms was read.
pub(super) enum Form<J, O> {
    Java(J),
    Other(O),
}

impl<'de, const KEY: char, J: DeserializeSeed<'de>, O: DeserializeSeed<'de>> TwoForms<KEY, J, O> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn read<D: Deserializer<'de>>(
        self,
        deserializer: D,
    ) -> Result<Form<J::Value, O::Value>, D::Error> {
        if deserializer.is_human_readable() {
            self.other.deserialize(deserializer).map(Form::Other)
        } else {
            unwrap::<{ Adapter::Ask.key() }, D, _>(self, deserializer)
        }
    }
}

/// Inside [`Adapter::Ask`].
impl<'de, const KEY: char, J: DeserializeSeed<'de>, O: DeserializeSeed<'de>> DeserializeSeed<'de>
    for TwoForms<KEY, J, O>
{
    type Value = Form<J::Value, O::Value>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        let is_ours = deserializer.is_human_readable();
        if is_ours {
            unwrap::<KEY, D, J>(self.java, deserializer).map(Form::Java)
        } else {
            self.other.deserialize(deserializer).map(Form::Other)
        }
    }
}

/// Reads a `T` under the `serde_as` type `A`.
#[cfg(feature = "serde_with")]
pub(super) struct SeedAs<A, T>(PhantomData<(A, T)>);

#[cfg(feature = "serde_with")]
impl<A, T> SeedAs<A, T> {
    pub(super) const NEW: Self = Self(PhantomData);
}

#[cfg(feature = "serde_with")]
impl<'de, A: serde_with::DeserializeAs<'de, T>, T> DeserializeSeed<'de> for SeedAs<A, T> {
    type Value = T;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<T, D::Error> {
        A::deserialize_as(deserializer)
    }
}

/// Declares an adapter's type, and its module for use alone. The type must implement [`Adapt`].
macro_rules! declare {
    ($(#[$doc:meta])* $module:ident $type:ident) => {
        #[doc = concat!("[`", stringify!($module), "`] as a type, to combine with the adapter `A`.")]
        #[derive(Debug)]
        pub struct $type<A = $crate::with::Plain>(core::marker::PhantomData<A>);

        impl<A> $type<A> {
            $crate::with::marker::functions!(Self);
        }

        $(#[$doc])*
        pub mod $module {
            $crate::with::marker::functions!(super::$type);
        }
    };
}

/// The two functions that `#[serde(with = "...")]` calls.
macro_rules! functions {
    ($adapter:ty) => {
        /// Writes the field.
        #[cfg_attr(not(debug_assertions), inline(always))]
        pub fn serialize<T: serde::Serialize + ?Sized, S: serde::Serializer>(
            value: &T,
            serializer: S,
        ) -> Result<S::Ok, S::Error>
        where
            $adapter: $crate::with::Adapt<T>,
        {
            <$adapter as $crate::with::Adapt<T>>::write(value, serializer)
        }

        /// Reads the field.
        #[cfg_attr(not(debug_assertions), inline(always))]
        pub fn deserialize<'de, T: serde::Deserialize<'de>, D: serde::Deserializer<'de>>(
            deserializer: D,
        ) -> Result<T, D::Error>
        where
            $adapter: $crate::with::Adapt<T>,
        {
            <$adapter as $crate::with::Adapt<T>>::read(deserializer)
        }
    };
}

pub(super) use {declare, functions};
