//! The count in front of a sequence, map or string, in each of the ways that Java code writes it.

use super::{DataOutput, Source, varint};
use crate::bulk::Packed;
use crate::config::NumberStyle;
use crate::error::{Fault, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Count {
    U8,
    U16,
    /// As `U8`, with the last value standing for -1.
    NullableU8,
    NullableU16,
    I16,
    I32,
    I64,
    /// Hadoop's.
    VInt,
    /// Seven bits to a byte, of a Java `int`.
    Varint,
    /// Not written: the layout gives the length.
    Shared(u64),
}

impl Count {
    pub(crate) const INT: Self = Self::I32;
    pub(crate) const UTF: Self = Self::U16;
    const U8_NULL: i64 = u8::MAX as i64;
    const U16_NULL: i64 = u16::MAX as i64;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn max(self) -> i64 {
        match self {
            Self::U8 => u8::MAX.into(),
            Self::U16 => u16::MAX.into(),
            Self::NullableU8 => Self::U8_NULL - 1,
            Self::NullableU16 => Self::U16_NULL - 1,
            Self::I16 => i16::MAX.into(),
            Self::I32 | Self::VInt | Self::Varint => i32::MAX.into(),
            Self::I64 | Self::Shared(_) => i64::MAX,
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn most_bytes(self) -> usize {
        match self {
            Self::Shared(_) => 0,
            Self::U8 | Self::NullableU8 => 1,
            Self::U16 | Self::NullableU16 | Self::I16 => 2,
            Self::I32 => 4,
            Self::VInt | Self::Varint => 5,
            Self::I64 => 8,
        }
    }

    /// The same count, with room made for Java's -1.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn nullable(self) -> Self {
        match self {
            Self::U8 => Self::NullableU8,
            Self::U16 => Self::NullableU16,
            signed => signed,
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn write(
        self,
        out: &mut DataOutput<'_>,
        len: usize,
        style: NumberStyle,
    ) -> Result<()> {
        match self {
            Self::Shared(shared) if shared != len as u64 => {
                Err(Fault::LengthMismatch { len, shared }.into())
            }
            _ if len as u64 > self.max() as u64 => {
                Err(Fault::CountOverflow { len, max: self.max() }.into())
            }
            _ => self.write_raw(out, len as i64, style),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn write_raw(
        self,
        out: &mut DataOutput<'_>,
        count: i64,
        style: NumberStyle,
    ) -> Result<()> {
        match self {
            Self::U8 | Self::NullableU8 => out.write_styled(count as u8, style),
            Self::U16 | Self::NullableU16 | Self::I16 => out.write_styled(count as u16, style),
            Self::I32 => out.write_styled(count as i32, style),
            Self::I64 => out.write_styled(count, style),
            Self::VInt => varint::write_vlong(out, count),
            Self::Varint => varint::write_varint(out, (count as u32).into()),
            Self::Shared(_) => Ok(()),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn read<'de, S: Source<'de>>(self, source: &mut S) -> Result<usize> {
        let start = source.position();
        let count = self.read_raw(source)?;
        Self::to_len::<S>(count, start)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn read_raw<'de>(self, source: &mut impl Source<'de>) -> Result<i64> {
        let or_minus_one = |count: i64, null: i64| if count == null { -1 } else { count };
        Ok(match self {
            Self::U8 => source.number::<u8>()?.into(),
            Self::U16 => source.number::<u16>()?.into(),
            Self::NullableU8 => or_minus_one(source.number::<u8>()?.into(), Self::U8_NULL),
            Self::NullableU16 => or_minus_one(source.number::<u16>()?.into(), Self::U16_NULL),
            Self::I16 => source.number::<i16>()?.into(),
            Self::I32 => source.number::<i32>()?.into(),
            Self::I64 => source.number()?,
            Self::VInt => varint::read_vlong(source)?,
            Self::Varint => (varint::read_varint(source, u32::BITS)? as i32).into(),
            Self::Shared(len) => len as i64,
        })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn to_len<'de, S: Source<'de>>(count: i64, start: u64) -> Result<usize> {
        usize::try_from(count).map_err(|_| match count {
            ..0 => S::fault(Fault::NegativeCount(count), start),
            _ => S::fault(Fault::IntegerRange(count.into(), "usize"), start),
        })
    }
}

impl DataOutput<'_> {
    /// Writes one count for all the parts, and then their elements.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn put_counted<const N: usize>(
        &mut self,
        count: Count,
        parts: [Packed<'_>; N],
        style: NumberStyle,
    ) -> Result<()> {
        let len = Packed::total_len(parts);
        let size = count.most_bytes() + len * parts[0].kind().width();
        // One allocation for the count and the elements.
        self.reserve(size)?;
        if size > self.room() {
            return self.locally(|out| out.put_counted_pieces(count, parts));
        }
        count.write(self, len, style)?;
        for part in parts {
            self.put_whole(part, style)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn put_counted_pieces<const N: usize>(
        &mut self,
        count: Count,
        parts: [Packed<'_>; N],
    ) -> Result<()> {
        count.write(self, Packed::total_len(parts), self.config.numbers)?;
        parts.into_iter().try_for_each(|part| self.put_packed(part))
    }
}

/// A count that is on the wire before its elements have been counted.
#[derive(Clone, Copy)]
pub(crate) struct OpenCount {
    form: Count,
    start: u64,
    size: u8,
    announced: Option<usize>,
}

impl OpenCount {
    /// With nothing announced, a writer's bytes are held back until [`OpenCount::close`].
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn open(
        out: &mut DataOutput<'_>,
        form: Count,
        announced: Option<usize>,
        style: NumberStyle,
    ) -> Result<Self> {
        let start = out.position();
        let announced = match (announced, form) {
            (Some(len), _) => form.write(out, len, style).map(|()| announced)?,
            (None, Count::Shared(len)) => Some(usize::try_from(len).unwrap_or(usize::MAX)),
            (None, _) => out.hold().and_then(|()| form.write(out, 0, style)).map(|()| None)?,
        };
        Ok(Self { form, start, size: (out.position() - start) as u8, announced })
    }

    /// [`OpenCount::open`] for an output that only measures, which an `int` need not be written to.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn measure(
        out: &mut DataOutput<'_>,
        form: Count,
        announced: Option<usize>,
    ) -> Result<Self> {
        if form != Count::INT || announced.is_none_or(|len| i32::try_from(len).is_err()) {
            return Self::open(out, form, announced, out.config.numbers);
        }
        let start = out.position();
        out.count_only(size_of::<i32>());
        Ok(Self { form, start, size: size_of::<i32>() as u8, announced })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn close(self, out: &mut DataOutput<'_>, given: usize) -> Result<()> {
        if self.announced == Some(given) {
            Ok(())
        } else {
            out.locally(|out| self.correct(out, given))
        }
    }

    #[inline(never)]
    fn correct(self, out: &mut DataOutput<'_>, given: usize) -> Result<()> {
        let (mut count, style) = ([0; 16], out.config.numbers);
        let size = DataOutput::to_slice(&mut count, |count| self.form.write(count, given, style))?;
        let old = self.start..self.start + u64::from(self.size);
        match (out.replace(old, &count[..size], self.announced.is_none())?, self.announced) {
            (false, Some(announced)) => Err(Fault::FalseLength { announced, given }.into()),
            _ => Ok(()),
        }
    }
}
