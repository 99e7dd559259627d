//! The codes of a dictionary-coded column (Java's `AMapToData`), and the bit sets they share with
//! booleans.

use crate::io::{DataInput, DataOutput};
use crate::{Error, Result};

/// How wide a code is on the wire. The discriminant is Java's `MAP_TYPE`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Width {
    Zero,
    Bit,
    SevenBits,
    Byte,
    TwoBytes,
    ThreeBytes,
    FourBytes,
}

#[derive(Clone, Debug)]
pub(super) struct Codes {
    width: Width,
    /// The length of the dictionary that these codes were written for.
    distinct: usize,
    len: usize,
    /// Empty for [`Width::Zero`].
    codes: Vec<u32>,
}

impl Codes {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn distinct(&self) -> usize {
        self.distinct
    }

    pub fn get(&self, row: usize) -> usize {
        self.codes.get(row).map_or(0, |&code| code as usize)
    }

    /// The shortest dictionary that has an entry for every code.
    pub fn entries_needed(&self) -> u64 {
        self.codes.iter().max().map_or(self.len.min(1) as u64, |&code| u64::from(code) + 1)
    }

    pub fn read(input: &mut DataInput<'_>, len: usize) -> Result<Self> {
        use Width::*;
        let at = input.position();
        let byte = input.read_unsigned_byte()?;
        let width = *[Zero, Bit, SevenBits, Byte, TwoBytes, ThreeBytes, FourBytes]
            .get(usize::from(byte))
            .ok_or_else(|| {
                Error::invalid_data(format_args!("{byte} is not a width of dictionary code")).at(at)
            })?;
        let distinct = match width {
            Zero => 1,
            Bit => 2,
            _ => input.read_count()?,
        };
        expect_len(input, len)?;
        let mut codes = match width {
            Zero => Vec::new(),
            Bit => widen(read_bits(input, len)?),
            SevenBits | Byte => widen(input.read_array::<u8>(len)?),
            TwoBytes | ThreeBytes => widen(input.read_array::<u16>(len)?),
            FourBytes => input.read_array(len)?,
        };
        if width == ThreeBytes {
            let high_bytes = input.read_slice(len)?;
            codes
                .iter_mut()
                .zip(high_bytes)
                .for_each(|(code, &high)| *code |= u32::from(high) << 16);
        }
        Ok(Self { width, distinct, len, codes })
    }

    pub fn write(&self, out: &mut DataOutput<'_>) -> Result<()> {
        use Width::*;
        out.write_unsigned_byte(self.width as u8)?;
        if !matches!(self.width, Zero | Bit) {
            out.write_count(self.distinct)?;
        }
        out.write_count(self.len)?;
        match self.width {
            Zero => Ok(()),
            Bit => write_bits(&self.narrow(|code| code != 0), out),
            SevenBits | Byte => out.write_all(&self.narrow(|code| code as u8)),
            TwoBytes => out.write_array(&self.narrow(|code| code as u16)),
            ThreeBytes => {
                out.write_array(&self.narrow(|code| code as u16))?;
                out.write_all(&self.narrow(|code| (code >> 16) as u8))
            }
            FourBytes => out.write_array(&self.codes),
        }
    }

    fn narrow<T>(&self, narrow: impl Fn(u32) -> T) -> Vec<T> {
        self.codes.iter().copied().map(narrow).collect()
    }
}

fn widen<T: Into<u32>>(codes: Vec<T>) -> Vec<u32> {
    codes.into_iter().map(T::into).collect()
}

/// Reads a length that an array repeats.
pub(super) fn expect_len(input: &mut DataInput<'_>, len: usize) -> Result<()> {
    let at = input.position();
    match input.read_count()? {
        stated if stated == len => Ok(()),
        stated => {
            Err(Error::invalid_data(format_args!("an array of {len} cells states {stated}")).at(at))
        }
    }
}

/// Reads a count of words and the words, whose least significant bits come first.
pub(super) fn read_bits(input: &mut DataInput<'_>, len: usize) -> Result<Vec<bool>> {
    let at = input.position();
    let count = input.read_count()?;
    if count < len.div_ceil(64) {
        return Err(
            Error::invalid_data(format_args!("{count} words cannot hold {len} bits")).at(at)
        );
    }
    let words = input.read_array::<u64>(count)?;
    let mut bits = vec![false; len];
    for (bits, word) in bits.chunks_mut(64).zip(words) {
        bits.iter_mut().enumerate().for_each(|(place, bit)| *bit = word >> place & 1 == 1);
    }
    Ok(bits)
}

pub(super) fn write_bits(bits: &[bool], out: &mut DataOutput<'_>) -> Result<()> {
    let pack = |bits: &[bool]| bits.iter().rfold(0, |word, &bit| word << 1 | u64::from(bit));
    let mut words: Vec<u64> = bits.chunks(64).map(pack).collect();
    // Java has a spare word when the last one is full.
    words.resize(bits.len() / 64 + 1, 0);
    out.write_count(words.len())?;
    out.write_array(&words)
}
