//! Arrays of Writables. The class of the elements is not in the bytes, so it is a type parameter.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{DeserializeSeed, Error as _, SeqAccess, Visitor};
use serde::ser::SerializeTuple;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Result;
use crate::io::{DataInput, DataOutput, Writable};

/// `ArrayWritable`: an i32 count, then the elements. Those are also the bytes of a plain `Vec`.
///
/// ```
/// use serde_dataoutput::hadoop::{ArrayWritable, Text};
///
/// let words = ArrayWritable(vec![Text::from("a"), Text::from("")]);
/// assert_eq!(serde_dataoutput::to_vec(&words)?, b"\0\0\0\x02\x01a\0");
/// # Ok::<(), serde_dataoutput::Error>(())
/// ```
#[derive(
    Clone, Debug, Default, PartialEq, Eq, Hash, serde_derive::Serialize, serde_derive::Deserialize,
)]
pub struct ArrayWritable<T>(pub Vec<T>);

/// `TwoDArrayWritable`: an i32 count of rows, an i32 length for each, then the elements row by row.
///
/// ```
/// use serde_dataoutput::hadoop::{ByteWritable, TwoDArrayWritable};
///
/// let rows = TwoDArrayWritable(vec![vec![ByteWritable(7)], vec![]]);
/// assert_eq!(serde_dataoutput::to_vec(&rows)?, [0, 0, 0, 2, 0, 0, 0, 1, 0, 0, 0, 0, 7]);
/// # Ok::<(), serde_dataoutput::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct TwoDArrayWritable<T>(pub Vec<Vec<T>>);

impl<T: Writable> Writable for ArrayWritable<T> {
    fn write(&self, out: &mut DataOutput<'_>) -> Result<()> {
        out.write_count(self.0.len())?;
        out.write_elements(&self.0, T::write)
    }

    fn read(input: &mut DataInput<'_>) -> Result<Self> {
        let len = input.read_count()?;
        input.read_elements(len, T::read).map(Self)
    }
}

impl<T: Writable> Writable for TwoDArrayWritable<T> {
    fn write(&self, out: &mut DataOutput<'_>) -> Result<()> {
        out.write_count(self.0.len())?;
        self.0.iter().try_for_each(|row| out.write_count(row.len()))?;
        self.0.iter().enumerate().try_for_each(|(index, row)| {
            out.write_elements(row, T::write).map_err(|error| error.in_element(index))
        })
    }

    fn read(input: &mut DataInput<'_>) -> Result<Self> {
        let lengths: Vec<usize> =
            (0..input.read_count()?).map(|_| input.read_count()).collect::<Result<_>>()?;

        let rows = lengths.into_iter().enumerate().map(|(row, len)| {
            input.read_elements(len, T::read).map_err(|error| error.in_element(row))
        });
        rows.collect::<Result<_>>().map(Self)
    }
}

impl<T: Serialize> Serialize for TwoDArrayWritable<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            return self.0.serialize(serializer);
        }
        let lengths = self.0.iter().map(|row| super::text::java_len(row.len()));
        let lengths: Vec<i32> =
            lengths.collect::<Result<_>>().map_err(serde::ser::Error::custom)?;
        (lengths, Elements(&self.0)).serialize(serializer)
    }
}

/// The elements of all rows, with no count.
struct Elements<'a, T>(&'a [Vec<T>]);

impl<T: Serialize> Serialize for Elements<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut tuple = serializer.serialize_tuple(self.0.iter().map(Vec::len).sum())?;
        self.0.iter().flatten().try_for_each(|element| tuple.serialize_element(element))?;
        tuple.end()
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for TwoDArrayWritable<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            return Vec::deserialize(deserializer).map(Self);
        }
        deserializer.deserialize_tuple(2, LengthsThenRows(PhantomData)).map(Self)
    }
}

struct LengthsThenRows<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for LengthsThenRows<T> {
    type Value = Vec<Vec<T>>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the lengths of the rows, then their elements")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut parts: A) -> Result<Self::Value, A::Error> {
        let lengths: Vec<i32> =
            parts.next_element()?.ok_or_else(|| A::Error::invalid_length(0, &self))?;
        let lengths = lengths.into_iter().map(|len| {
            usize::try_from(len).map_err(|_| A::Error::custom(super::text::negative_len(len)))
        });
        let rows = Rows { lengths: lengths.collect::<Result<_, _>>()?, element: PhantomData };
        parts.next_element_seed(rows)?.ok_or_else(|| A::Error::invalid_length(1, &self))
    }
}

struct Rows<T> {
    lengths: Vec<usize>,
    element: PhantomData<T>,
}

impl<'de, T: Deserialize<'de>> DeserializeSeed<'de> for Rows<T> {
    type Value = Vec<Vec<T>>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        let total = self.lengths.iter().fold(0, |total, &len| len.saturating_add(total));
        deserializer.deserialize_tuple(total, self)
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for Rows<T> {
    type Value = Vec<Vec<T>>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("as many elements as the lengths of the rows add up to")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut elements: A) -> Result<Self::Value, A::Error> {
        let mut next =
            |index| elements.next_element()?.ok_or_else(|| A::Error::invalid_length(index, &self));
        self.lengths.iter().map(|&len| (0..len).map(&mut next).collect()).collect()
    }
}
