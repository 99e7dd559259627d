//! Columns and values that are apart in memory and interleaved on the wire.

use alloc::vec;
use alloc::vec::Vec;

use super::{DataInput, DataOutput, Source};
use crate::bulk::pairs::{self, COUNT, PAIR};
use crate::error::{Fault, Result};

/// The most pairs and rows to encode at a time, so that a writer's buffer need not grow.
const BATCH: usize = 2048;
const TRIPLE: usize = size_of::<i32>() + PAIR;

impl DataOutput<'_> {
    /// An `int` and a `double` for each pair, with no count, as in a row of `writeSparseRows`.
    ///
    /// # Errors
    /// [`InvalidValue`](crate::ErrorKind::InvalidValue) if the two lengths differ.
    pub fn write_pairs(&mut self, columns: &[i32], values: &[f64]) -> Result<()> {
        if columns.len() != values.len() {
            return Err(
                Fault::LengthMismatch { len: values.len(), shared: columns.len() as u64 }.into()
            );
        }
        if !self.writes_plain_numbers() {
            return columns.iter().zip(values).try_for_each(|(&column, &value)| {
                self.write_int(column)?;
                self.write_double(value)
            });
        }
        let mut batches = columns.chunks(BATCH).zip(values.chunks(BATCH));
        batches.try_for_each(|(columns, values)| {
            self.put_rows::<false>(&[0, columns.len()], columns, values)
        })
    }

    /// The rows of a CSR matrix, each as its count and its pairs.
    #[cfg_attr(not(feature = "std"), allow(dead_code))]
    pub(crate) fn write_pair_rows(
        &mut self,
        mut starts: &[usize],
        columns: &[i32],
        values: &[f64],
    ) -> Result<()> {
        self.reserve(encoded_len::<true>(starts))?;
        while let [start, end, ..] = *starts {
            let ends = &starts[1..starts.len().min(BATCH)];
            let rows = if self.writes_plain_numbers() {
                ends.partition_point(|end| end - start <= BATCH)
            } else {
                0
            };
            if rows > 0 {
                self.put_rows::<true>(&starts[..=rows], columns, values)?;
            } else {
                self.write_count(end - start)?;
                self.write_pairs(&columns[start..end], &values[start..end])?;
            }
            starts = &starts[rows.max(1)..];
        }
        Ok(())
    }

    /// A row, a column and a value for each place in three slices of one length.
    #[cfg_attr(not(feature = "std"), allow(dead_code))]
    pub(crate) fn write_triples(
        &mut self,
        rows: &[i32],
        columns: &[i32],
        values: &[f64],
    ) -> Result<()> {
        if !self.writes_plain_numbers() {
            return rows.iter().zip(columns).zip(values).try_for_each(
                |((&row, &column), &value)| {
                    self.write_int(row)?;
                    self.write_int(column)?;
                    self.write_double(value)
                },
            );
        }
        const STAGED: usize = 128;
        let mut staged = [[0; 2]; STAGED];
        for ((rows, columns), values) in
            rows.chunks(STAGED).zip(columns.chunks(STAGED)).zip(values.chunks(STAGED))
        {
            for (((to, &row), &column), value) in
                staged.iter_mut().zip(rows).zip(columns).zip(values)
            {
                *to = [u64::from(row as u32) << 32 | u64::from(column as u32), value.to_bits()];
            }
            self.write_array(staged[..rows.len()].as_flattened())?;
        }
        Ok(())
    }

    fn writes_plain_numbers(&self) -> bool {
        !self.config.numbers.little_endian && !self.config.numbers.canonical_nan
    }

    fn put_rows<const COUNTED: bool>(
        &mut self,
        starts: &[usize],
        columns: &[i32],
        values: &[f64],
    ) -> Result<()> {
        let len = encoded_len::<COUNTED>(starts);
        if self.is_measuring() {
            self.count_only(len);
            return Ok(());
        }
        let encode = |window: &mut [_]| {
            pairs::encode::<COUNTED>(starts, columns, values, window);
            true
        };
        // SAFETY: `pairs::encode` makes the promises that `fill` asks for.
        unsafe { self.fill(len, encode) }.map(drop)
    }
}

fn encoded_len<const COUNTED: bool>(starts: &[usize]) -> usize {
    let rows = starts.len() - 1;
    (starts[rows] - starts[0]) * PAIR + if COUNTED { rows * COUNT } else { 0 }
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
            let first = (columns.len(), values.len());
            pairs::decode::<false>(&[0, piece.len() / PAIR], piece, columns, values);
            if little_endian {
                swap_pairs(&mut columns[first.0..], &mut values[first.1..]);
            }
            Ok(())
        })?;
        self.note(format_args!("{count} pairs"));
        Ok(())
    }

    /// Appends the `count` triples that [`DataOutput::write_triples`] wrote.
    #[cfg_attr(not(feature = "std"), allow(dead_code))]
    pub(crate) fn read_triples_onto(
        &mut self,
        count: usize,
        rows: &mut Vec<i32>,
        columns: &mut Vec<i32>,
        values: &mut Vec<f64>,
    ) -> Result<()> {
        let little_endian = Source::little_endian(self);
        self.pieces(count, TRIPLE, |piece| {
            let triples = || piece.as_chunks::<TRIPLE>().0.iter();
            let first = (rows.len(), columns.len(), values.len());
            rows.extend(triples().map(|&[a, b, c, d, ..]| i32::from_be_bytes([a, b, c, d])));
            columns.extend(
                triples().map(|&[_, _, _, _, a, b, c, d, ..]| i32::from_be_bytes([a, b, c, d])),
            );
            values.extend(
                triples().map(|&[_, _, _, _, _, _, _, _, value @ ..]| f64::from_be_bytes(value)),
            );
            if little_endian {
                rows[first.0..].iter_mut().for_each(|row| *row = row.swap_bytes());
                swap_pairs(&mut columns[first.1..], &mut values[first.2..]);
            }
            Ok(())
        })?;
        self.note(format_args!("{count} triples"));
        Ok(())
    }

    /// The row starts, columns and values of `rows` rows that [`DataOutput::write_pair_rows`]
    /// wrote.
    #[cfg_attr(not(feature = "std"), allow(dead_code))]
    pub(crate) fn read_pair_rows(
        &mut self,
        rows: usize,
    ) -> Result<(Vec<usize>, Vec<i32>, Vec<f64>)> {
        let (mut columns, mut values) = (Vec::new(), Vec::new());
        if let Some(bytes) = self.unobserved_rest().filter(|_| !Source::little_endian(self))
            && let Some(starts) = find_row_starts(bytes, rows)
        {
            pairs::decode::<true>(
                &starts,
                self.read_slice(encoded_len::<true>(&starts))?,
                &mut columns,
                &mut values,
            );
            return Ok((starts, columns, values));
        }
        // This way also finds what is wrong with a slice that the quick way declined.
        let mut starts = vec![0];
        for row in 0..rows {
            (self
                .read_count()
                .and_then(|count| self.read_pairs_onto(count, &mut columns, &mut values)))
            .map_err(|error| error.in_element(row))?;
            starts.push(columns.len());
        }
        Ok((starts, columns, values))
    }
}

fn swap_pairs(columns: &mut [i32], values: &mut [f64]) {
    columns.iter_mut().for_each(|column| *column = column.swap_bytes());
    values.iter_mut().for_each(|value| *value = f64::from_bits(value.to_bits().swap_bytes()));
}

/// Follows the counts, so that the pairs can be allocated once. `None` unless all the rows are
/// there.
fn find_row_starts(bytes: &[u8], rows: usize) -> Option<Vec<usize>> {
    let mut starts = (rows <= bytes.len() / COUNT).then(|| vec![0; rows + 1])?;
    let (mut rest, mut entries) = (bytes, 0);
    for end in &mut starts[1..] {
        let count = usize::try_from(i32::from_be_bytes(*rest.first_chunk()?)).ok()?;
        rest = rest[COUNT..].get(count.checked_mul(PAIR)?..)?;
        entries += count;
        *end = entries;
    }
    Some(starts)
}
