//! Big-endian Rust without serde: speedy, loops over `to_be_bytes`, and simd_cesu8 for strings.

use std::borrow::Cow;

use half::f16;
use speedy::{BigEndian, Readable, Writable};

use crate::Codec;
use crate::data::{Labels, Log, Point, Trade};

/// A type for which the big-endian peers have been compiled.
pub trait Native: Sized {
    fn native_codecs() -> Vec<Codec<Self>>;
}

macro_rules! speedy {
    () => {
        Codec {
            name: "speedy",
            to_vec: |value: &Self| value.write_to_vec_with_ctx(BigEndian {}).unwrap(),
            append: Some(|value, out| value.write_to_stream_with_ctx(BigEndian {}, out).unwrap()),
            to_slice: Some(|value, out| value.write_to_buffer_with_ctx(BigEndian {}, out).unwrap()),
            size: None,
            from_slice: |bytes| Self::read_from_buffer_with_ctx(BigEndian {}, bytes).unwrap(),
        }
    };
}

/// The forms of the loop that the compiler vectorises.
macro_rules! by_hand {
    ($element:ty) => {{
        const SIZE: usize = size_of::<$element>();
        fn append(values: &[$element], out: &mut Vec<u8>) {
            out.reserve(4 + SIZE * values.len());
            out.extend((values.len() as i32).to_be_bytes());
            out.extend(values.iter().flat_map(|value| value.to_be_bytes()));
        }
        Codec::<Vec<$element>> {
            name: "to_be_bytes",
            to_vec: |values| {
                let mut out = Vec::new();
                append(values, &mut out);
                out
            },
            append: Some(|values, out| append(values, out)),
            to_slice: Some(|values, out| {
                out[..4].copy_from_slice(&(values.len() as i32).to_be_bytes());
                for (out, value) in out[4..].as_chunks_mut::<SIZE>().0.iter_mut().zip(values) {
                    *out = value.to_be_bytes();
                }
            }),
            size: None,
            from_slice: |bytes| {
                let (count, rest) = bytes.split_first_chunk().unwrap();
                let chunks = &rest.as_chunks::<SIZE>().0[..i32::from_be_bytes(*count) as usize];
                chunks.iter().map(|&chunk| <$element>::from_be_bytes(chunk)).collect()
            },
        }
    }};
}

macro_rules! natives {
    ($($type:ty => [$($codec:expr),*],)*) => {$(
        impl Native for $type {
            #[inline(never)]
            fn native_codecs() -> Vec<Codec<Self>> {
                vec![$($codec),*]
            }
        }
    )*};
}

natives! {
    Vec<u8> => [speedy!()],
    Vec<bool> => [speedy!()],
    Vec<i16> => [speedy!(), by_hand!(i16)],
    Vec<f16> => [by_hand!(f16)],
    Vec<i32> => [speedy!(), by_hand!(i32)],
    Vec<f32> => [speedy!(), by_hand!(f32)],
    Vec<i64> => [speedy!(), by_hand!(i64)],
    Vec<f64> => [speedy!(), by_hand!(f64)],
    Vec<i128> => [speedy!(), by_hand!(i128)],
    Vec<Trade> => [speedy!()],
    Vec<Point> => [speedy!()],
    Vec<Log> => [speedy!()],
    Labels => [speedy!()],
}

/// Java's layout of a list of strings, by simd_cesu8.
pub fn simd_cesu8() -> Codec<Vec<String>> {
    fn write(texts: &[String], mut out: impl std::io::Write) {
        out.write_all(&(texts.len() as i32).to_be_bytes()).unwrap();
        for text in texts {
            let body = simd_cesu8::mutf8::encode(text);
            out.write_all(&u16::try_from(body.len()).unwrap().to_be_bytes()).unwrap();
            out.write_all(&body).unwrap();
        }
    }
    Codec {
        name: "simd_cesu8",
        to_vec: |texts| {
            let unchanged: usize = texts.iter().map(|text| 2 + text.len()).sum();
            let mut out = Vec::with_capacity(4 + unchanged);
            write(texts, &mut out);
            out
        },
        append: Some(|texts, out| write(texts, out)),
        to_slice: Some(|texts, out| write(texts, out)),
        size: None,
        from_slice: |bytes| cesu8_texts(bytes).map(Cow::into_owned).collect(),
    }
}

/// Reads what [`simd_cesu8`] wrote, borrowing where it can.
#[inline(never)]
pub fn simd_cesu8_borrowing(bytes: &[u8]) -> Vec<Cow<'_, str>> {
    cesu8_texts(bytes).collect()
}

fn cesu8_texts(bytes: &[u8]) -> impl Iterator<Item = Cow<'_, str>> {
    let (count, mut rest) = bytes.split_first_chunk().unwrap();
    (0..i32::from_be_bytes(*count)).map(move |_| {
        let (len, body) = rest.split_first_chunk().unwrap();
        let (body, after) = body.split_at(u16::from_be_bytes(*len).into());
        rest = after;
        simd_cesu8::mutf8::decode(body).unwrap()
    })
}
