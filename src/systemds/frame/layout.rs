//! The five layouts that a `FrameBlock` has had.

use serde::Deserializer;

use super::read::Dictionaries;
use super::{FrameBlock, ValueType};
use crate::io::{DataInput, DataOutput, Writable};
use crate::{Result, with};

/// The releases whose frames are laid out alike. A block does not say which wrote it, so reading an
/// old one starts here. Files do say, and need none of this.
///
/// ```
/// use serde_dataoutput::systemds::{Cell, FrameLayout};
///
/// // One row, one column, default names, SystemML's type byte for BOOLEAN, true.
/// let frame = FrameLayout::SystemMl.from_slice(&[0, 0, 0, 1, 0, 0, 0, 1, 1, 3, 1])?;
/// assert_eq!(frame.get(0, 0), Some(Cell::Boolean(true)));
/// # Ok::<(), serde_dataoutput::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum FrameLayout {
    /// SystemML 0.11 to 1.2: four types, and no encoding tags.
    SystemMl,
    /// SystemDS 2.0 to 3.0: other type bytes, and `INT32` cells of eight bytes.
    V2,
    /// SystemDS 3.1: encoding tags, with `OPTIONAL` under another number.
    V3_1,
    /// SystemDS 3.2: no `HASH32`, and arrays even in a block without rows.
    V3_2,
    /// SystemDS 3.3 and 3.4: the layout that is written.
    #[default]
    V3_3,
}

impl FrameLayout {
    /// Reads a block in this layout.
    ///
    /// # Errors
    /// `InvalidData` or `UnexpectedEnd` for bytes that are no such block, and those of the input.
    pub fn read(self, input: &mut DataInput<'_>) -> Result<FrameBlock> {
        FrameBlock::read_in(self, &Dictionaries::default(), input)
    }

    /// Reads a block in this layout that fills `bytes`.
    ///
    /// # Errors
    /// As for [`read`](Self::read), and `TrailingBytes`.
    pub fn from_slice(self, bytes: &[u8]) -> Result<FrameBlock> {
        let mut input = DataInput::new(bytes);
        let frame = self.read(&mut input)?;
        input.expect_end()?;
        Ok(frame)
    }

    /// Reads a field in this layout, in a function for `#[serde(deserialize_with)]`.
    ///
    /// # Errors
    /// As for [`read`](Self::read).
    pub fn deserialize<'de, D: Deserializer<'de>>(
        self,
        deserializer: D,
    ) -> Result<FrameBlock, D::Error> {
        fn read<'de, const LAYOUT: usize, D: Deserializer<'de>>(
            from: D,
        ) -> Result<FrameBlock, D::Error> {
            with::writable::deserialize(from).map(|Earlier::<LAYOUT>(frame)| frame)
        }
        match self {
            Self::SystemMl if !deserializer.is_human_readable() => read::<0, D>(deserializer),
            Self::V2 if !deserializer.is_human_readable() => read::<1, D>(deserializer),
            Self::V3_1 if !deserializer.is_human_readable() => read::<2, D>(deserializer),
            Self::V3_2 if !deserializer.is_human_readable() => read::<3, D>(deserializer),
            _ => serde::Deserialize::deserialize(deserializer),
        }
    }

    /// The type that a column's type byte stands for. A negative byte is a column without storage.
    pub(super) fn value_type(self, byte: i8) -> Option<ValueType> {
        use ValueType::*;
        let number = usize::from(byte.unsigned_abs());
        match (self, number) {
            (Self::SystemMl, _) => {
                [Int64, Fp64, String, Boolean].get(usize::try_from(byte).ok()?).copied()
            }
            (Self::V2, _) => ValueType::ALL[1..9].get(number).copied(),
            (Self::V3_1, 10) | (Self::V3_2, 11) => Some(Character),
            (Self::V3_1, 11..) | (Self::V3_2, 12..) => None,
            _ => ValueType::ALL.get(number.checked_sub(1)?).copied(),
        }
    }
}

/// A frame that is read in an earlier layout, which a `Writable` can only know from its type.
struct Earlier<const LAYOUT: usize>(FrameBlock);

impl<const LAYOUT: usize> Writable for Earlier<LAYOUT> {
    fn write(&self, out: &mut DataOutput<'_>) -> Result<()> {
        self.0.write(out)
    }

    fn read(input: &mut DataInput<'_>) -> Result<Self> {
        use FrameLayout::*;
        [SystemMl, V2, V3_1, V3_2][LAYOUT].read(input).map(Self)
    }
}
