//! Writing a key or value.

use serde::ser::{Impossible, Serialize, Serializer};

use super::de::text_body;
use super::{Declined, mismatch};
use crate::hadoop::AnyWritable;
use crate::hadoop::class::Class;
use crate::hadoop::text::push_vint_len;
use crate::io::DataOutput;
use crate::{Error, ErrorKind, Result};

#[inline(always)]
pub(in super::super) fn encode<T: Serialize + ?Sized>(
    class: Option<Class>,
    value: &T,
    out: &mut Vec<u8>,
) -> Result<()> {
    if let Some(class) = class {
        match value.serialize(Outermost { class, out }) {
            Ok(()) => return Ok(()),
            Err(Declined::Plain) => {}
            Err(Declined::StandsFor(own)) => {
                return Err(mismatch(ErrorKind::InvalidValue, class, own));
            }
            Err(Declined::Failed(error)) => return Err(error),
        }
    }
    let start = out.len();
    crate::append_to_vec(out, value)?;
    match class {
        Some(class) if !is_one_value(class, &out[start..]) => Err(not_a_value_of(class)),
        _ => Ok(()),
    }
}

/// Whether Java would read all of `bytes`, and no more, as a value of `class`.
#[inline(always)]
fn is_one_value(class: Class, bytes: &[u8]) -> bool {
    match class {
        Class::Null => bytes.is_empty(),
        Class::Int | Class::Float => bytes.len() == 4,
        Class::Long | Class::Double => bytes.len() == 8,
        Class::Text => text_body(bytes).is_ok(),
        Class::Bytes => bytes
            .split_first_chunk()
            .is_some_and(|(len, body)| u32::from_be_bytes(*len) as usize == body.len()),
        _ => decodes(class, bytes),
    }
}

fn decodes(class: Class, bytes: &[u8]) -> bool {
    // A map may hold classes that only its author knows.
    AnyWritable::from_slice(class, bytes).err().is_none_or(|it| it.kind() == ErrorKind::Unsupported)
}

#[cold]
fn not_a_value_of(class: Class) -> Error {
    let message = format!("the file's class is {class}, but the Rust value has another layout");
    Error::new(ErrorKind::InvalidValue, message)
}

struct Outermost<'a> {
    class: Class,
    out: &'a mut Vec<u8>,
}

impl Outermost<'_> {
    #[inline(always)]
    fn integer(self, value: i128, own: Class) -> Result<(), Declined> {
        let fitted = match self.class {
            Class::VInt => i32::try_from(value).map(i64::from),
            Class::VLong => i64::try_from(value),
            class => return Err(Declined::unless_same(class, own)),
        };
        let fitted = fitted.map_err(|_| {
            Error::new(ErrorKind::InvalidValue, format_args!("{value} exceeds {}", self.class))
        })?;
        Ok(DataOutput::append_to_vec(self.out, |out| out.write_vlong(fitted))?)
    }
}

macro_rules! stand_for {
    ($($method:ident($($argument:ty)?): $own:ident,)*) => {$(
        #[inline(always)]
        fn $method(self $(, _: $argument)?) -> Result<(), Declined> {
            Err(Declined::unless_same(self.class, Class::$own))
        }
    )*};
}

macro_rules! integers {
    ($($method:ident($integer:ty): $own:ident,)*) => {$(
        #[inline(always)]
        fn $method(self, value: $integer) -> Result<(), Declined> {
            self.integer(value.into(), Class::$own)
        }
    )*};
}

macro_rules! leave_plain {
    ($($method:ident $(<$value:ident>)? ($($argument:ty),*) -> $ok:ty,)*) => {$(
        #[inline(always)]
        fn $method $(<$value: Serialize + ?Sized>)? (self $(, _: $argument)*) -> Result<$ok, Declined> {
            Err(Declined::Plain)
        }
    )*};
}

type Never = Impossible<(), Declined>;
type Name = &'static str;

impl Serializer for Outermost<'_> {
    type Ok = ();
    type Error = Declined;
    type SerializeSeq = Never;
    type SerializeTuple = Never;
    type SerializeTupleStruct = Never;
    type SerializeTupleVariant = Never;
    type SerializeMap = Never;
    type SerializeStruct = Never;
    type SerializeStructVariant = Never;

    #[inline(always)]
    fn is_human_readable(&self) -> bool {
        false
    }

    stand_for! {
        serialize_unit(): Null,
        serialize_unit_struct(Name): Null,
        serialize_bool(bool): Boolean,
        serialize_i8(i8): Byte,
        serialize_u8(u8): Byte,
        serialize_i16(i16): Short,
        serialize_u16(u16): Short,
        serialize_f32(f32): Float,
        serialize_f64(f64): Double,
    }

    integers! {
        serialize_i32(i32): Int,
        serialize_u32(u32): Int,
        serialize_i64(i64): Long,
        serialize_u64(u64): Long,
    }

    leave_plain! {
        serialize_i128(i128) -> (),
        serialize_u128(u128) -> (),
        serialize_char(char) -> (),
        serialize_none() -> (),
        serialize_some<T>(&T) -> (),
        serialize_unit_variant(Name, u32, Name) -> (),
        serialize_newtype_variant<T>(Name, u32, Name, &T) -> (),
        serialize_seq(Option<usize>) -> Never,
        serialize_tuple(usize) -> Never,
        serialize_tuple_struct(Name, usize) -> Never,
        serialize_tuple_variant(Name, u32, Name, usize) -> Never,
        serialize_map(Option<usize>) -> Never,
        serialize_struct(Name, usize) -> Never,
        serialize_struct_variant(Name, u32, Name, usize) -> Never,
    }

    #[inline(always)]
    fn serialize_str(self, string: &str) -> Result<(), Declined> {
        match self.class {
            Class::Text => self.serialize_bytes(string.as_bytes()),
            Class::Utf8 => Err(Declined::Plain),
            _ => Err(Declined::StandsFor(Class::Text)),
        }
    }

    #[inline(always)]
    fn serialize_bytes(self, bytes: &[u8]) -> Result<(), Declined> {
        match self.class {
            Class::Text => {
                push_vint_len(self.out, bytes.len())?;
                self.out.extend_from_slice(bytes);
                Ok(())
            }
            class => Err(Declined::unless_same(class, Class::Bytes)),
        }
    }

    #[inline(always)]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        name: Name,
        _: &T,
    ) -> Result<(), Declined> {
        Err(Declined::named(self.class, name))
    }
}
