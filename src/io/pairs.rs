//! Columns and values that are apart in memory and interleaved on the wire.

use alloc::vec::Vec;

use super::{DataInput, DataOutput, Source};
use crate::error::{Fault, Result};

const PAIR: usize = size_of::<i32>() + size_of::<f64>();

impl DataOutput<'_> {
    /// An `int` and a `double` for each pair, with no count, as in a row of `writeSparseRows`.
    ///
    /// # Errors
    /// [`InvalidValue`](crate::ErrorKind::InvalidValue) if the two lengths differ.
    #[inline]
    pub fn write_pairs(&mut self, columns: &[i32], values: &[f64]) -> Result<()> {
        if columns.len() != values.len() {
            return Err(
                Fault::LengthMismatch { len: values.len(), shared: columns.len() as u64 }.into()
            );
        }
        columns.iter().zip(values).try_for_each(|(&column, &value)| {
            self.write_int(column)?;
            self.write_double(value)
        })
    }
}

impl DataInput<'_> {
    /// Appends the `count` pairs that [`DataOutput::write_pairs`] wrote.
    #[inline]
    pub fn read_pairs_onto(
        &mut self,
        count: usize,
        columns: &mut Vec<i32>,
        values: &mut Vec<f64>,
    ) -> Result<()> {
        let little_endian = Source::little_endian(self);
        self.pieces(count, PAIR, |piece| {
            let mut pairs = DataInput::new(piece).little_endian(little_endian);
            for _ in 0..piece.len() / PAIR {
                columns.push(pairs.read_int()?);
                values.push(pairs.read_double()?);
            }
            Ok(())
        })?;
        self.note(format_args!("{count} pairs"));
        Ok(())
    }
}
