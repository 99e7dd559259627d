//! Learning what belongs where `skip_serializing_if` left a field out, from what its type asks for.

use core::iter;

use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{Deserializer, Visitor};

use crate::config::Config;
use crate::error::{Error, Fault, Result};
use crate::io::{Count, DataOutput, Source};
use crate::layout::{Adapter, Frame, Layout};

/// Answers with `None` or an empty value, and tells the observer what Java writes for that.
pub(super) struct Omitted<'a, S> {
    source: &'a mut S,
    frame: &'a mut Frame,
    layout: Layout,
}

impl<'a, 'de, S: Source<'de>> Omitted<'a, S> {
    pub(super) fn new(source: &'a mut S, frame: &'a mut Frame) -> Self {
        Self { source, frame, layout: Layout::default() }
    }

    fn fill<T>(&mut self, write: impl FnOnce(&mut DataOutput<'_>) -> Result<T>) -> Result<T> {
        let (mut bytes, config, offset) = (
            alloc::vec::Vec::new(),
            Config::new().little_endian(self.source.little_endian()),
            self.source.position(),
        );
        let value = DataOutput::append_to_vec(&mut bytes, |out| {
            out.set_config(config);
            write(out)
        })?;
        self.source.observe(|observer| observer.fill(offset, &bytes));
        Ok(value)
    }

    fn fill_count(&mut self, count: Count) -> Result<()> {
        self.fill(|out| count.write(out, 0, out.config.numbers))
    }

    fn fill_sequence(&mut self, found: &'static str) -> Result<()> {
        self.frame.note_sequence(0);
        self.fill_count(self.layout.collection(found)?)
    }
}

impl<'de, S: Source<'de>> Deserializer<'de> for Omitted<'_, S> {
    type Error = Error;

    fn is_human_readable(&self) -> bool {
        self.layout.is_asked
    }

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value> {
        Err(Fault::Unfillable.into())
    }

    fn deserialize_option<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value> {
        let layout = self.layout;
        let content = self.fill(|out| layout.write_presence(out, false, out.config.numbers))?;
        if !layout.is_always_present() {
            return visitor.visit_none();
        }
        visitor.visit_some(Omitted {
            source: self.source,
            frame: &mut self.frame.nested()?,
            layout: content,
        })
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value> {
        let Self { source, frame, layout } = self;
        match Adapter::from_marker(name) {
            Some(Adapter::Tagged | Adapter::Writable) => Err(Fault::Unfillable.into()),
            Some(adapter) => visitor.visit_newtype_struct(Omitted {
                layout: layout.with(adapter, frame)?,
                source,
                frame,
            }),
            None => visitor.visit_newtype_struct(Omitted {
                source,
                frame: &mut frame.nested()?,
                layout,
            }),
        }
    }

    fn deserialize_str<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value> {
        self.fill_count(self.layout.string()?.0)?;
        visitor.visit_borrowed_str("")
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_str(visitor)
    }

    fn deserialize_bytes<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value> {
        self.fill_sequence("bytes")?;
        visitor.visit_borrowed_bytes(&[])
    }

    fn deserialize_byte_buf<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_bytes(visitor)
    }

    fn deserialize_seq<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value> {
        self.fill_sequence("a sequence")?;
        visitor.visit_seq(SeqDeserializer::new(iter::empty::<()>()))
    }

    fn deserialize_map<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value> {
        self.fill_count(self.layout.collection("a map")?)?;
        visitor.visit_map(MapDeserializer::new(iter::empty::<((), ())>()))
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char unit unit_struct tuple tuple_struct
        struct enum identifier ignored_any
    }
}
