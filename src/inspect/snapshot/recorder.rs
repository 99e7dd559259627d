//! The serializer that takes a [`Snapshot`].

use alloc::vec::Vec;
use core::any::type_name;

use serde::ser::{self, Serialize, SerializeSeq, Serializer};

use super::{Call, Part, Snapshot};
use crate::bulk::{Kind, Packed};
use crate::config::Config;
use crate::error::{Error, Result, Step};
use crate::io::DataOutput;
use crate::layout::Adapter;

/// Adapters take it for a foreign format, so it sees values as they are and not as Java has them.
#[derive(Clone, Copy)]
pub(super) struct Recorder {
    pub(super) is_tagged: bool,
}

impl Recorder {
    /// A part may refuse a foreign format, as a `SystemTime` before 1970 does. It goes uncompared.
    pub(super) fn record<T: Serialize + ?Sized>(self, value: &T) -> Snapshot {
        value
            .serialize(self)
            .unwrap_or(Snapshot { call: Call::Other("unknown"), parts: Vec::new() })
    }

    fn open(self, call: Call, is_ordered: bool) -> Result<Parts> {
        Ok(Parts { recorder: self, snapshot: Snapshot { call, parts: Vec::new() }, is_ordered })
    }

    fn leaf(self, call: Call) -> Result<Snapshot> {
        self.open(call, true)?.close()
    }

    fn around<T: Serialize + ?Sized>(self, call: Call, value: &T) -> Result<Snapshot> {
        Ok(Snapshot { call, parts: alloc::vec![Part { step: None, value: self.record(value) }] })
    }

    fn float(self, kind: &'static str, value: f64) -> Result<Snapshot> {
        self.leaf(Call::Float(kind, if value.is_nan() { f64::NAN } else { value }.to_bits()))
    }

    fn array(self, values: Packed<'_>) -> Result<Snapshot> {
        let mut bytes = Vec::new();
        DataOutput::append_to_vec(&mut bytes, |out| {
            out.set_config(Config::new().canonical_nan(true));
            out.put_packed(values)
        })?;
        self.leaf(Call::Array(values.kind(), bytes))
    }
}

macro_rules! integers {
    ($call:ident: $($method:ident($type:ident)),*) => {$(
        fn $method(self, value: $type) -> Result<Snapshot> {
            self.leaf(Call::$call(stringify!($type), value.into()))
        }
    )*};
}

type Name = &'static str;

impl Serializer for Recorder {
    type Ok = Snapshot;
    type Error = Error;
    type SerializeSeq = Parts;
    type SerializeTuple = Parts;
    type SerializeTupleStruct = Parts;
    type SerializeTupleVariant = Parts;
    type SerializeMap = Parts;
    type SerializeStruct = Parts;
    type SerializeStructVariant = Parts;

    fn is_human_readable(&self) -> bool {
        self.is_tagged
    }

    integers!(Signed: serialize_i8(i8), serialize_i16(i16), serialize_i32(i32), serialize_i64(i64), serialize_i128(i128));
    integers!(Unsigned: serialize_u8(u8), serialize_u16(u16), serialize_u32(u32), serialize_u64(u64), serialize_u128(u128));

    fn serialize_bool(self, value: bool) -> Result<Snapshot> {
        self.leaf(Call::Other(if value { "true" } else { "false" }))
    }

    fn serialize_f32(self, value: f32) -> Result<Snapshot> {
        self.float("f32", value.into())
    }

    fn serialize_f64(self, value: f64) -> Result<Snapshot> {
        self.float("f64", value)
    }

    fn serialize_char(self, value: char) -> Result<Snapshot> {
        self.leaf(Call::Unsigned("char", u32::from(value).into()))
    }

    fn serialize_str(self, value: &str) -> Result<Snapshot> {
        self.leaf(Call::Text(value.into()))
    }

    fn serialize_bytes(self, value: &[u8]) -> Result<Snapshot> {
        self.leaf(Call::Array(Kind::U8, value.into()))
    }

    fn serialize_none(self) -> Result<Snapshot> {
        self.leaf(Call::Other("None"))
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<Snapshot> {
        self.around(Call::Other("Some"), value)
    }

    fn serialize_unit(self) -> Result<Snapshot> {
        self.leaf(Call::Other("()"))
    }

    fn serialize_unit_struct(self, name: Name) -> Result<Snapshot> {
        self.leaf(Call::Named(name))
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        name: Name,
        value: &T,
    ) -> Result<Snapshot> {
        match Adapter::from_marker(name) {
            Some(adapter) => value.serialize(Self { is_tagged: adapter == Adapter::Tagged }),
            None => self.around(Call::Named(name), value),
        }
    }

    fn serialize_unit_variant(self, _: Name, _: u32, variant: Name) -> Result<Snapshot> {
        self.leaf(Call::Variant(variant))
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: Name,
        _: u32,
        variant: Name,
        value: &T,
    ) -> Result<Snapshot> {
        self.around(Call::Variant(variant), value)
    }

    fn serialize_tuple_variant(self, _: Name, _: u32, variant: Name, _: usize) -> Result<Parts> {
        self.open(Call::Variant(variant), true)
    }

    fn serialize_struct_variant(self, _: Name, _: u32, variant: Name, _: usize) -> Result<Parts> {
        self.open(Call::Variant(variant), true)
    }

    fn serialize_tuple(self, _: usize) -> Result<Parts> {
        self.open(Call::Other("tuple"), true)
    }

    fn serialize_tuple_struct(self, name: Name, _: usize) -> Result<Parts> {
        self.open(Call::Named(name), true)
    }

    fn serialize_struct(self, name: Name, _: usize) -> Result<Parts> {
        self.open(Call::Named(name), true)
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Parts> {
        self.open(Call::Other("sequence"), false)
    }

    /// Only a slice is known to have an order that means something.
    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, items: I) -> Result<Snapshot> {
        let mut items = items.into_iter();
        if let Some(values) = Packed::behind(&items) {
            return self.array(values);
        }
        let mut parts = self.open(
            Call::Other("sequence"),
            type_name::<I::IntoIter>().starts_with("core::slice::"),
        )?;
        items.try_for_each(|item| parts.serialize_element(&item))?;
        parts.close()
    }

    fn serialize_map(self, len: Option<usize>) -> Result<Parts> {
        Self { is_tagged: self.is_tagged || len.is_none() }.open(Call::Other("map"), false)
    }
}

pub(super) struct Parts {
    recorder: Recorder,
    snapshot: Snapshot,
    is_ordered: bool,
}

impl Parts {
    fn push(&mut self, step: impl FnOnce(usize) -> Step, value: Snapshot) -> Result<()> {
        self.snapshot.parts.push(Part { step: Some(step(self.snapshot.parts.len())), value });
        Ok(())
    }

    fn close(mut self) -> Result<Snapshot> {
        if !self.is_ordered {
            self.snapshot.parts.sort_unstable();
        }
        Ok(self.snapshot)
    }
}

macro_rules! parts {
    ($($trait:ident { $($methods:tt)* })*) => {$(
        impl ser::$trait for Parts {
            type Ok = Snapshot;
            type Error = Error;

            $($methods)*

            fn end(self) -> Result<Snapshot> {
                self.close()
            }
        }
    )*};
}

macro_rules! numbered {
    ($method:ident, $step:ident) => {
        fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
            self.push(Step::$step, self.recorder.record(value))
        }
    };
}

macro_rules! named {
    () => {
        fn serialize_field<T: Serialize + ?Sized>(&mut self, name: Name, value: &T) -> Result<()> {
            self.push(|_| Step::Name(name.into()), self.recorder.record(value))
        }

        fn skip_field(&mut self, name: Name) -> Result<()> {
            self.push(|_| Step::Name(name.into()), self.recorder.leaf(Call::Omitted(name))?)
        }
    };
}

parts! {
    SerializeSeq { numbered!(serialize_element, Element); }
    SerializeTuple { numbered!(serialize_element, Position); }
    SerializeTupleStruct { numbered!(serialize_field, Position); }
    SerializeTupleVariant { numbered!(serialize_field, Position); }
    SerializeStruct { named!(); }
    SerializeStructVariant { named!(); }
    SerializeMap {
        fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
            let entry = self.recorder.around(Call::Other("entry"), key)?;
            match &entry.parts[0].value.call {
                Call::Text(name) => {
                    let name = Step::Name(name.clone().into());
                    self.push(|_| name, entry)
                }
                _ => self.push(Step::Element, entry),
            }
        }

        fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
            if let Some(entry) = self.snapshot.parts.last_mut() {
                entry.value.parts.push(Part { step: None, value: self.recorder.record(value) });
            }
            Ok(())
        }
    }
}
