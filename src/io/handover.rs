//! Passing a [`DataOutput`] or [`DataInput`] through serde's generic calls to a
//! [`Writable`](super::Writable). Any other format sees the `Writable` as one byte string.

use alloc::vec::Vec;
use core::any::TypeId;
use core::mem::{ManuallyDrop, transmute_copy};
use core::{fmt, ptr};

use serde::de::{self, Deserializer, SeqAccess, Visitor};
use serde::ser::{self, Serialize, Serializer};

use super::{DataInput, DataOutput};
use crate::error::{Fault, Result};

pub(crate) struct RawWrite<'a>(pub(crate) &'a dyn Fn(&mut DataOutput<'_>) -> Result<()>);

impl<'a> RawWrite<'a> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn behind<T: ?Sized>(value: &'a T) -> Option<&'a Self> {
        // SAFETY: `T` is this type, with a lifetime that outlives `'a`, and it is covariant.
        (typeid::of::<T>() == TypeId::of::<RawWrite<'static>>())
            .then(|| unsafe { &*ptr::from_ref(value).cast() })
    }
}

impl Serialize for RawWrite<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut bytes = Vec::new();
        DataOutput::append_to_vec(&mut bytes, self.0).map_err(ser::Error::custom)?;
        serializer.serialize_bytes(&bytes)
    }
}

type Read<'a> = dyn FnMut(&mut DataInput<'_>) -> Result<()> + 'a;

pub(crate) struct RawRead<'a>(pub(crate) &'a mut Read<'a>);

impl RawRead<'_> {
    /// Gives `lend` the read that `visitor` stands for.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn run<'de, V: Visitor<'de>>(
        visitor: V,
        lend: impl FnOnce(&mut Read<'_>) -> Result<()>,
    ) -> Result<V::Value> {
        if typeid::of::<V>() != TypeId::of::<RawRead<'static>>() {
            return Err(Fault::WrappedWritable.into());
        }
        // SAFETY: `V` is this type, with a lifetime that outlives this call, which `lend` cannot
        // stretch. The original is not used or dropped again.
        let raw = unsafe { transmute_copy::<V, RawRead<'_>>(&ManuallyDrop::new(visitor)) };
        lend(raw.0)?;
        // SAFETY: this visitor's `Value` is `()`.
        Ok(unsafe { transmute_copy::<(), V::Value>(&()) })
    }
}

impl<'de> Visitor<'de> for RawRead<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the bytes of a Writable")
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_byte_buf(self)
    }

    fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<(), E> {
        let mut input = DataInput::new(bytes);
        self.0(&mut input).and_then(|()| input.expect_end()).map_err(E::custom)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, elements: A) -> Result<(), A::Error> {
        let bytes: Vec<u8> =
            de::Deserialize::deserialize(de::value::SeqAccessDeserializer::new(elements))?;
        self.visit_bytes(&bytes)
    }
}
