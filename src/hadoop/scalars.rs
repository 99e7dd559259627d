//! The Writables that hold one number, one run of bytes or nothing.

use serde_derive::{Deserialize, Serialize};

use super::class::Class;
use crate::Result;
use crate::io::{DataInput, DataOutput, Writable};

macro_rules! newtypes {
    ($(
        $(#[$attribute:meta])*
        $name:ident($(#[$adapter:meta])? $inner:ty) = $class:ident,
        |$out:ident, $value:ident| $write:expr,
        |$input:ident| $read:expr;
    )*) => {$(
        $(#[$attribute])*
        #[derive(Clone, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
        pub struct $name($(#[$adapter])? pub $inner);

        impl $name {
            /// The name of the Java class.
            pub const CLASS: &'static str = Class::$class.name();
        }

        impl Writable for $name {
            #[inline]
            fn write(&self, $out: &mut DataOutput<'_>) -> Result<()> {
                let $value = &self.0;
                $write
            }

            #[inline]
            fn read($input: &mut DataInput<'_>) -> Result<Self> {
                $read.map(Self)
            }
        }

        impl From<$inner> for $name {
            fn from(value: $inner) -> Self {
                Self(value)
            }
        }

        impl From<$name> for $inner {
            fn from(writable: $name) -> Self {
                writable.0
            }
        }
    )*};
}

newtypes! {
    /// `BooleanWritable`: one byte, true unless it is zero.
    #[derive(Copy, Eq, Ord, Hash)]
    BooleanWritable(bool) = Boolean,
    |out, value| out.write_boolean(*value),
    |input| input.read_boolean();

    /// `ByteWritable`: one byte.
    #[derive(Copy, Eq, Ord, Hash)]
    ByteWritable(i8) = Byte,
    |out, value| out.write_byte(*value),
    |input| input.read_byte();

    /// `ShortWritable`: two bytes.
    #[derive(Copy, Eq, Ord, Hash)]
    ShortWritable(i16) = Short,
    |out, value| out.write_short(*value),
    |input| input.read_short();

    /// `IntWritable`: four bytes.
    #[derive(Copy, Eq, Ord, Hash)]
    IntWritable(i32) = Int,
    |out, value| out.write_int(*value),
    |input| input.read_int();

    /// `LongWritable`: eight bytes.
    #[derive(Copy, Eq, Ord, Hash)]
    LongWritable(i64) = Long,
    |out, value| out.write_long(*value),
    |input| input.read_long();

    /// `FloatWritable`: four bytes.
    #[derive(Copy)]
    FloatWritable(f32) = Float,
    |out, value| out.write_float(*value),
    |input| input.read_float();

    /// `DoubleWritable`: eight bytes.
    #[derive(Copy)]
    DoubleWritable(f64) = Double,
    |out, value| out.write_double(*value),
    |input| input.read_double();

    /// `VIntWritable`: one to five bytes, laid out as a [`VLongWritable`].
    #[derive(Copy, Eq, Ord, Hash)]
    VIntWritable(#[serde(with = "crate::with::vint")] i32) = VInt,
    |out, value| out.write_vlong(i64::from(*value)),
    |input| input.read_vint();

    /// `VLongWritable`: one byte from -112 to 127; otherwise a byte that gives the sign and a
    /// length, then up to eight bytes of magnitude.
    #[derive(Copy, Eq, Ord, Hash)]
    VLongWritable(#[serde(with = "crate::with::vint")] i64) = VLong,
    |out, value| out.write_vlong(*value),
    |input| input.read_vlong();

    /// `BytesWritable`: an i32 length, then the bytes.
    #[derive(Eq, Ord, Hash)]
    BytesWritable(Vec<u8>) = Bytes,
    |out, value| out.write_count(value.len()).and_then(|()| out.write_all(value)),
    |input| input.read_count().and_then(|len| input.read_array(len));

    /// `MD5Hash`: the 16 bytes of a digest.
    #[derive(Copy, Eq, Ord, Hash)]
    Md5Hash([u8; 16]) = Md5Hash,
    |out, value| out.write_all(value),
    |input| read_sixteen_bytes(input);
}

pub(super) fn read_sixteen_bytes(input: &mut DataInput<'_>) -> Result<[u8; 16]> {
    let mut bytes = [0; 16];
    input.read_into(&mut bytes)?;
    Ok(bytes)
}

/// `NullWritable`: no bytes. It stands for the key or value that a file does not need.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct NullWritable;

impl NullWritable {
    /// The name of the Java class.
    pub const CLASS: &'static str = Class::Null.name();
}

impl Writable for NullWritable {
    fn write(&self, _: &mut DataOutput<'_>) -> Result<()> {
        Ok(())
    }

    fn read(_: &mut DataInput<'_>) -> Result<Self> {
        Ok(Self)
    }
}
