//! What a layout means for each kind of value. Writing and reading stand side by side.

use core::any::type_name;

use super::{Adapter, Aspect, Frame, Layout};
use crate::config::NumberStyle;
use crate::error::{Fault, Result};
use crate::io::{Count, DataOutput, Primitive, Source, Text, read_varint, read_vlong};

pub(crate) trait Integer: Primitive + TryInto<i128> + TryFrom<i128> {
    /// The width at which Java holds it in a variable, and so in a varint.
    const JAVA_BITS: u32 = if size_of::<Self>() <= 4 { 32 } else { 64 };
}

impl<T: Primitive + TryInto<i128> + TryFrom<i128>> Integer for T {}

/// How an enum says which variant it is.
#[derive(Clone, Copy)]
pub(crate) enum Variant {
    Int,
    Byte,
    Name(Count, Text),
}

impl Layout {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn count(self, default: Count) -> Count {
        let form = match self.of(Aspect::Count) {
            Some(Adapter::LenU8) => Count::U8,
            Some(Adapter::LenU16) => Count::U16,
            Some(Adapter::LenI16) => Count::I16,
            Some(Adapter::LenI32) => Count::I32,
            Some(Adapter::LenI64) => Count::I64,
            Some(Adapter::LenVInt) => Count::VInt,
            Some(Adapter::LenVarint) => Count::Varint,
            Some(Adapter::Uuid) => Count::Shared(16),
            _ => default,
        };
        match self.known_len {
            Some(len) => Count::Shared(len),
            None if self.is(Adapter::NullAsMinusOne) => form.nullable(),
            None => form,
        }
    }

    /// Refuses all but `allowed`, and a null aspect that its option has used.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn allow_counted(self, allowed: &[Aspect], found: &'static str) -> Result<()> {
        if self.in_option { self.without(Aspect::Null) } else { self }.allow(allowed, found)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn is_uuid(self) -> bool {
        self.is(Adapter::Uuid)
    }

    /// Lets a later `same_len` share this length, unless these bytes are a UUID.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn note_sequence(self, frame: &mut Frame, len: usize) {
        if !self.is_uuid() {
            frame.note_sequence(len);
        }
    }

    /// The count of a sequence, a map or bytes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn collection(self, found: &'static str) -> Result<Count> {
        self.allow_counted(&[Aspect::Count], found)?;
        Ok(self.count(Count::INT))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn string(self) -> Result<(Count, Text)> {
        self.allow_counted(&[Aspect::Count, Aspect::Text], "a string")?;
        match (self.of(Aspect::Text), self.of(Aspect::Count)) {
            (_, Some(Adapter::Uuid)) => Err(Adapter::Uuid.misapplied("a string")),
            (Some(Adapter::Utf8), _) => Ok((self.count(Count::INT), Text::Standard)),
            (Some(_), _) => Ok((self.count(Count::INT), Text::Chars)),
            (None, Some(shared @ (Adapter::SameLen | Adapter::Product))) => {
                Err(shared.misapplied("a `writeUTF` string"))
            }
            (None, None) if self.is(Adapter::NullAsMinusOne) => Err(Fault::NullUtf.into()),
            (None, _) => Ok((self.count(Count::UTF), Text::Modified)),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn variant(self) -> Result<Variant> {
        let rest = self.without(Aspect::Form);
        match self.of(Aspect::Form) {
            Some(Adapter::ByName) => rest.string().map(|(count, text)| Variant::Name(count, text)),
            Some(Adapter::TagU8) => rest.allow(&[], "an enum").map(|()| Variant::Byte),
            Some(other) => Err(other.misapplied("an enum")),
            None => rest.allow(&[], "an enum").map(|()| Variant::Int),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn is_code_point(self) -> Result<bool> {
        let is_code_point = self.is(Adapter::CodePoint);
        self.allow(if is_code_point { &[Aspect::Form] } else { &[] }, "a `char`")?;
        Ok(is_code_point)
    }

    /// The variable-length form of an integer, if it has one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn varying<T>(self) -> Result<Option<Adapter>> {
        self.allow(&[Aspect::Form, Aspect::Dim], "an integer")?;
        match self.of(Aspect::Form) {
            None | Some(Adapter::EpochMillis) => Ok(None),
            Some(form) if size_of::<T>() > 8 => Err(form.misapplied("a 128-bit integer")),
            form @ Some(Adapter::VInt | Adapter::Varint | Adapter::ZigZag) => Ok(form),
            Some(other) => Err(other.misapplied("an integer")),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn note_dim<T: Integer>(self, frame: &mut Frame, value: T) -> Result<(), Fault> {
        if self.is(Adapter::Dim) {
            frame.note_dim(value.try_into().unwrap_or(i128::MAX))
        } else {
            Ok(())
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn write_integer<T: Integer>(
        self,
        out: &mut DataOutput<'_>,
        frame: &mut Frame,
        value: T,
        style: NumberStyle,
    ) -> Result<()> {
        let form = self.varying::<T>()?;
        self.note_dim(frame, value)?;
        let wide = value.try_into().unwrap_or(i128::MAX);
        let long = || i64::try_from(wide).map_err(|_| Fault::IntegerRange(wide, "i64"));
        match form {
            None => out.write_styled(value, style),
            Some(Adapter::VInt) => out.write_vlong(long()?),
            Some(Adapter::ZigZag) => {
                out.write_varint(long().map(|long| (long << 1 ^ long >> 63) as u64)?)
            }
            Some(_) => out.write_varint(wide as u64 & u64::MAX >> (64 - T::JAVA_BITS)),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn read_integer<'de, T: Integer, S: Source<'de>>(
        self,
        source: &mut S,
        frame: &mut Frame,
    ) -> Result<T> {
        let start = source.position();
        let narrow = |wide: i128| {
            T::try_from(wide)
                .map_err(|_| S::fault(Fault::IntegerRange(wide, type_name::<T>()), start))
        };
        let value = match self.varying::<T>()? {
            None => source.number()?,
            Some(Adapter::VInt) => narrow(read_vlong(source)?.into())?,
            Some(Adapter::ZigZag) => {
                let folded = read_varint(source, u64::BITS)?;
                narrow(((folded >> 1) as i64 ^ -((folded & 1) as i64)).into())?
            }
            Some(_) => {
                let (bits, unused) = (read_varint(source, T::JAVA_BITS)?, 64 - T::JAVA_BITS);
                let is_signed = T::try_from(-1).is_ok();
                narrow(if is_signed {
                    ((bits << unused) as i64 >> unused).into()
                } else {
                    bits.into()
                })?
            }
        };
        self.note_dim(frame, value).map_err(|fault| S::fault(fault, start))?;
        Ok(value)
    }

    /// How null is told, and the layout of the option's content.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn option(self) -> Result<(Option<Adapter>, Self)> {
        let mut content = self.pass_into("an option")?;
        match (self.of(Aspect::Null), self.of(Aspect::Count)) {
            (Some(null), _) if self.in_option => {
                return Err(null.misapplied("an option in an option"));
            }
            (Some(Adapter::NullAsMinusOne), Some(count))
                if self.known_len.is_some() || count == Adapter::Uuid =>
            {
                return Err(
                    Fault::Contradiction(Adapter::NullAsMinusOne.name(), count.name()).into()
                );
            }
            (Some(Adapter::NullInverted), _) => content = content.without(Aspect::Null),
            (null, _) => content.in_option = null.is_some(),
        }
        Ok((self.of(Aspect::Null), content))
    }

    /// Writes what stands in front of an option's content, and returns the content's layout.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn write_presence(
        self,
        out: &mut DataOutput<'_>,
        is_some: bool,
        style: NumberStyle,
    ) -> Result<Self> {
        let (null, content) = self.option()?;
        match null {
            None | Some(Adapter::NullInverted) => {
                out.write_styled(is_some == null.is_none(), style)?
            }
            Some(Adapter::NullAsMinusOne) if !is_some => {
                self.count(Count::INT).write_raw(out, -1, style)?
            }
            Some(_) => {}
        }
        Ok(content)
    }

    /// The content's layout, or `None` for null.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn read_presence<'de, S: Source<'de>>(self, source: &mut S) -> Result<Option<Self>> {
        let (null, content) = self.option()?;
        match null {
            None | Some(Adapter::NullInverted) => {
                Ok((source.number::<bool>()? == null.is_none()).then_some(content))
            }
            Some(Adapter::NullAsMinusOne) => {
                let start = source.position();
                let count = self.count(Count::INT).read_raw(source)?;
                if count == -1 {
                    return Ok(None);
                }
                Ok(Some(Self {
                    known_len: Some(Count::to_len::<S>(count, start)? as u64),
                    ..content
                }))
            }
            Some(_) => Ok(Some(content)),
        }
    }

    /// Whether an option's content is there even when it is null.
    pub(crate) fn is_always_present(self) -> bool {
        self.is(Adapter::NullAsEmpty)
    }
}
