//! Joining blocks into one sparse matrix.
//!
//! For each row of blocks (a stripe) the non-zeros of every row are counted first, which tells
//! where each block's share of a row belongs. A stripe that is too large to hold is read twice.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::fetcher::changed;
use super::index::Index;
use super::queue::Entry;
use super::records::batch_len;
use crate::systemds::matrix::Sparse;
use crate::systemds::{MatrixBlock, SparseRows, memory};
use crate::{Error, Result};

pub(super) fn whole(
    index: &Index,
    entries: &[Entry],
    rows: usize,
    cols: usize,
) -> Result<MatrixBlock> {
    let mut joined = Joined::new(0, rows, index.expected_non_zeros())?;
    for stripes in counted_stripes(index, entries) {
        joined.add(index, stripes?)?;
    }
    Ok(joined.finish(cols))
}

/// Hands `take` the rows of `entries`, which are whole stripes.
pub(super) fn for_each_run<E: From<Error>>(
    index: &Index,
    entries: &[Entry],
    mut take: impl FnMut(u64, &SparseRows) -> Result<(), E>,
) -> Result<(), E> {
    let join = |stripe: Stripe<'_>| {
        let (first_row, (height, _)) =
            (stripe.first_row(index), index.grid.shape(stripe.entries[0].0));
        let mut joined = Joined::new(first_row, height, stripe.non_zeros as u64)?;
        joined.add(index, vec![stripe])?;
        Ok((first_row, joined.finish(index.grid.cols as usize)))
    };
    for stripes in counted_stripes(index, entries) {
        for (first_row, band) in stripes?.into_par_iter().map(join).collect::<Result<Vec<_>>>()? {
            if band.non_zero_count() >= band.rows() as u64 {
                take(first_row, &band.into_csr()?)?;
                continue;
            }
            // Most rows are empty, and must cost nothing.
            for (row, cells) in band.stored_rows(0..band.rows()) {
                let pairs = cells.non_zeros().map(|(col, value)| (col as i32, value));
                take(first_row + row as u64, &SparseRows::from_iter([pairs]))?;
            }
        }
    }
    Ok(())
}

/// The stripes that hold something, in order, as many at a time as make a batch.
fn counted_stripes<'a>(
    index: &Index,
    mut rest: &'a [Entry],
) -> impl Iterator<Item = Result<Vec<Stripe<'a>>>> {
    std::iter::from_fn(move || {
        let last_row = rest[..batch_len(rest)].last()?.0.row;
        let batch = rest.split_off(..rest.partition_point(|(square, _)| square.row <= last_row))?;
        let stripes = batch.par_chunk_by(|a, b| a.0.row == b.0.row);
        Some(stripes.map(|entries| Stripe::count(index, entries)).collect())
    })
}

fn batches(mut entries: &[Entry]) -> impl Iterator<Item = &[Entry]> {
    std::iter::from_fn(move || {
        entries.split_off(..batch_len(entries)).filter(|batch| !batch.is_empty())
    })
}

/// Some rows of the matrix, as far as they are read. `columns` and `values` are zero from `len` on.
struct Joined {
    first_row: u64,
    rows: usize,
    /// The rows that `starts` is for, if most are empty.
    numbers: Option<Vec<u32>>,
    starts: Vec<usize>,
    columns: Vec<i32>,
    values: Vec<f64>,
    len: usize,
}

impl Joined {
    fn new(first_row: u64, rows: usize, expected_non_zeros: u64) -> Result<Self> {
        Ok(Self {
            first_row,
            rows,
            numbers: (expected_non_zeros < rows as u64).then(Vec::new),
            starts: memory::with_room(1 + expected_non_zeros.min(rows as u64) as usize)?,
            columns: memory::zeroed_to_fill(expected_non_zeros)?,
            values: memory::zeroed_to_fill(expected_non_zeros)?,
            len: 0,
        })
    }

    fn add(&mut self, index: &Index, mut stripes: Vec<Stripe<'_>>) -> Result<()> {
        let start = self.len;
        for stripe in &mut stripes {
            let first_row = (stripe.first_row(index) - self.first_row) as usize;
            let stripe_start = self.len;
            stripe.rows.for_each_non_zero(|row, count| {
                match &mut self.numbers {
                    Some(numbers) => numbers.push((first_row + row) as u32),
                    None => self.starts.resize(first_row + row, self.len),
                }
                self.starts.push(self.len);
                self.len += std::mem::replace(count, self.len - stripe_start);
            });
        }
        memory::extend_with_zeros(&mut self.columns, self.len)?;
        memory::extend_with_zeros(&mut self.values, self.len)?;

        let (mut columns, mut values) = (&mut self.columns[start..], &mut self.values[start..]);
        let tasks = stripes.into_iter().filter_map(|stripe| {
            Some((
                columns.split_off_mut(..stripe.non_zeros)?,
                values.split_off_mut(..stripe.non_zeros)?,
                stripe,
            ))
        });
        let tasks: Vec<_> = tasks.collect();
        tasks
            .into_par_iter()
            .try_for_each(|(columns, values, stripe)| stripe.copy(index, columns, values))
    }

    fn finish(self, cols: usize) -> MatrixBlock {
        let Self { rows, numbers, mut starts, mut columns, mut values, len, .. } = self;
        starts.resize(numbers.as_ref().map_or(rows, Vec::len) + 1, len);
        columns.truncate(len);
        values.truncate(len);
        starts.shrink_to_fit();
        columns.shrink_to_fit();
        values.shrink_to_fit();
        let stored = SparseRows::from_valid(starts, columns, values);
        MatrixBlock::from_sparse(rows, cols, Sparse::from_valid(numbers, stored))
    }
}

struct Stripe<'a> {
    entries: &'a [Entry],
    /// The blocks of the first batch, which are usually all of them.
    first_blocks: Vec<MatrixBlock>,
    /// At first how many non-zeros each row has, later where in the stripe its next one goes.
    rows: PerRow,
    non_zeros: usize,
}

impl<'a> Stripe<'a> {
    fn count(index: &Index, entries: &'a [Entry]) -> Result<Self> {
        let (height, _) = index.grid.shape(entries[0].0);
        let bytes: u64 = entries.iter().map(|(_, record)| record.stored_len).sum();
        let rows = if height as u64 <= bytes {
            PerRow::All(vec![0; height])
        } else {
            PerRow::Some(BTreeMap::new())
        };
        let mut stripe = Self { entries, first_blocks: Vec::new(), rows, non_zeros: 0 };
        for batch in batches(entries) {
            let blocks: Vec<_> =
                batch.par_iter().map(|entry| index.load_counting(entry)).collect::<Result<_>>()?;
            for block in &blocks {
                block.stored_rows(0..height).for_each(|(row, cells)| {
                    let count = cells.non_zero_count();
                    *stripe.rows.get(row) += count;
                    stripe.non_zeros += count;
                });
            }
            if stripe.first_blocks.is_empty() {
                stripe.first_blocks = blocks;
            }
        }
        Ok(stripe)
    }

    fn first_row(&self, index: &Index) -> u64 {
        self.entries[0].0.row * index.grid.side
    }

    fn copy(mut self, index: &Index, columns: &mut [i32], values: &mut [f64]) -> Result<()> {
        for batch in batches(self.entries) {
            let mut blocks = std::mem::take(&mut self.first_blocks);
            if blocks.is_empty() {
                blocks = batch.par_iter().map(|entry| index.load(entry)).collect::<Result<_>>()?;
            }
            for ((square, _), block) in batch.iter().zip(blocks) {
                let shift = (square.col * index.grid.side) as i32;
                for (row, cells) in block.stored_rows(0..block.rows()) {
                    let next = self.rows.get(row);
                    if *next + cells.non_zero_count() > values.len() {
                        return Err(changed());
                    }
                    *next +=
                        cells.copy_non_zeros(shift, &mut columns[*next..], &mut values[*next..]);
                }
            }
        }
        Ok(())
    }
}

/// A number for each row of a stripe, at first 0. A tall stripe may have few rows that matter.
enum PerRow {
    All(Vec<usize>),
    Some(BTreeMap<usize, usize>),
}

impl PerRow {
    #[inline]
    fn get(&mut self, row: usize) -> &mut usize {
        match self {
            Self::All(numbers) => &mut numbers[row],
            Self::Some(numbers) => numbers.entry(row).or_default(),
        }
    }

    fn for_each_non_zero(&mut self, mut visit: impl FnMut(usize, &mut usize)) {
        let mut visit = |row, number: &mut usize| {
            if *number > 0 {
                visit(row, number);
            }
        };
        match self {
            Self::All(numbers) => {
                numbers.iter_mut().enumerate().for_each(|(row, number)| visit(row, number))
            }
            Self::Some(numbers) => numbers.iter_mut().for_each(|(&row, number)| visit(row, number)),
        }
    }
}
