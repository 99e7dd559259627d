//! Rows of `(column, value)` pairs, held as CSR.

use serde::{Deserializer, Serializer};
use serde_derive::{Deserialize, Serialize};

use crate::io::{DataInput, DataOutput, Writable};
use crate::{Error, ErrorKind, Result, with};

/// The rows of SystemDS's `CacheDataOutput.writeSparseRows`, in three flat arrays (CSR).
///
/// Each row is an `i32` count and that many `(i32 column, f64 value)` pairs. Java does not write
/// how many rows there are, so the serde form puts an `i32` row count first, and
/// [`write_bare`](Self::write_bare) and [`read_bare`](Self::read_bare) are Java's bytes alone.
/// Pairs are kept as given, in any order, zeros included.
///
/// ```
/// use serde_dataoutput::systemds::SparseRows;
///
/// let rows: SparseRows = [vec![(0, 1.5), (7, -2.0)], vec![], vec![(3, 4.0)]].into_iter().collect();
/// assert_eq!(rows.row_starts(), [0, 2, 2, 3]);
///
/// let bytes = serde_dataoutput::to_vec(&rows)?;
/// assert_eq!(bytes.len(), 4 + 3 * 4 + 3 * 12);
/// assert_eq!(serde_dataoutput::from_slice::<SparseRows>(&bytes)?, rows);
/// # Ok::<(), serde_dataoutput::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct SparseRows {
    /// Begins with 0, never falls, and ends with the length of the other two.
    row_starts: Vec<usize>,
    columns: Vec<i32>,
    values: Vec<f64>,
}

/// One row of [`SparseRows`]: two slices of the same length.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SparseRow<'a> {
    /// The column of each entry, counted from 0.
    pub columns: &'a [i32],
    /// The value of each entry.
    pub values: &'a [f64],
}

impl<'a> SparseRow<'a> {
    /// The row's `(column, value)` pairs.
    pub fn pairs(self) -> impl ExactSizeIterator<Item = (i32, f64)> + 'a {
        self.columns.iter().copied().zip(self.values.iter().copied())
    }
}

impl SparseRows {
    /// No rows.
    pub fn new() -> Self {
        Self::with_capacity(0, 0)
    }

    /// No rows, with room for `rows` rows of `entries` pairs in all.
    pub fn with_capacity(rows: usize, entries: usize) -> Self {
        let mut row_starts = Vec::with_capacity(rows.saturating_add(1));
        row_starts.push(0);
        Self {
            row_starts,
            columns: Vec::with_capacity(entries),
            values: Vec::with_capacity(entries),
        }
    }

    /// Takes the three arrays that SciPy calls `indptr`, `indices` and `data`.
    ///
    /// # Errors
    /// `InvalidValue` unless `columns` and `values` have one length and `row_starts` goes from 0 to
    /// that length without falling.
    pub fn from_csr(row_starts: Vec<usize>, columns: Vec<i32>, values: Vec<f64>) -> Result<Self> {
        let entries = columns.len();
        let fault = if entries != values.len() {
            format!("{entries} columns for {} values", values.len())
        } else if row_starts.first() != Some(&0)
            || row_starts.last() != Some(&entries)
            || !row_starts.is_sorted()
        {
            format!(
                "row starts must go from 0 to {entries}, the number of entries, without falling"
            )
        } else {
            return Ok(Self { row_starts, columns, values });
        };
        Err(Error::new(ErrorKind::InvalidValue, fault))
    }

    /// As `from_csr`, for arrays that are right by construction.
    pub(super) fn from_valid(row_starts: Vec<usize>, columns: Vec<i32>, values: Vec<f64>) -> Self {
        Self { row_starts, columns, values }
    }

    /// Gives up the row starts, the columns and the values.
    pub fn into_csr(self) -> (Vec<usize>, Vec<i32>, Vec<f64>) {
        (self.row_starts, self.columns, self.values)
    }

    /// Adds a row of `(column, value)` pairs.
    pub fn push_row(&mut self, pairs: impl IntoIterator<Item = (i32, f64)>) {
        for (column, value) in pairs {
            self.columns.push(column);
            self.values.push(value);
        }
        self.row_starts.push(self.columns.len());
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.row_starts.len() - 1
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The number of pairs in all rows.
    pub fn entry_count(&self) -> usize {
        self.row_starts[self.len()]
    }

    /// Row `index`, or `None` past the end.
    pub fn row(&self, index: usize) -> Option<SparseRow<'_>> {
        (index < self.len())
            .then(|| self.between(self.row_starts[index], self.row_starts[index + 1]))
    }

    /// The rows in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = SparseRow<'_>> {
        self.row_starts.windows(2).map(|bounds| self.between(bounds[0], bounds[1]))
    }

    /// Where each row starts in [`columns`](Self::columns) and [`values`](Self::values), and then
    /// where the last one ends.
    pub fn row_starts(&self) -> &[usize] {
        &self.row_starts
    }

    /// The columns of all rows.
    pub fn columns(&self) -> &[i32] {
        &self.columns
    }

    /// The values of all rows.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// Writes exactly what `writeSparseRows` does: the rows, without their count.
    ///
    /// ```
    /// use serde_dataoutput::io::{DataInput, DataOutput};
    /// use serde_dataoutput::systemds::SparseRows;
    ///
    /// let rows: SparseRows = [[(3, 4.0)]].into_iter().collect();
    /// let mut bytes = Vec::new();
    /// DataOutput::append_to_vec(&mut bytes, |out| rows.write_bare(out))?;
    /// assert_eq!(bytes, [0, 0, 0, 1, 0, 0, 0, 3, 0x40, 0x10, 0, 0, 0, 0, 0, 0]);
    /// assert_eq!(SparseRows::read_bare(&mut DataInput::new(&bytes), 1)?, rows);
    /// # Ok::<(), serde_dataoutput::Error>(())
    /// ```
    ///
    /// # Errors
    /// `InvalidValue` for a row of more than `i32::MAX` pairs, and those of the output.
    pub fn write_bare(&self, out: &mut DataOutput<'_>) -> Result<()> {
        out.write_pair_rows(&self.row_starts, &self.columns, &self.values)
    }

    /// Reads `rows` rows as `readSparseRows` does.
    ///
    /// # Errors
    /// `InvalidData` for a negative count, `UnexpectedEnd` for cut input, and those of the input.
    pub fn read_bare(input: &mut DataInput<'_>, rows: usize) -> Result<Self> {
        let (row_starts, columns, values) = input.read_pair_rows(rows)?;
        Ok(Self { row_starts, columns, values })
    }

    fn between(&self, start: usize, end: usize) -> SparseRow<'_> {
        SparseRow { columns: &self.columns[start..end], values: &self.values[start..end] }
    }
}

impl Default for SparseRows {
    fn default() -> Self {
        Self::new()
    }
}

impl<Row: IntoIterator<Item = (i32, f64)>> FromIterator<Row> for SparseRows {
    fn from_iter<Rows: IntoIterator<Item = Row>>(rows: Rows) -> Self {
        let mut all = Self::new();
        rows.into_iter().for_each(|row| all.push_row(row));
        all
    }
}

impl Writable for SparseRows {
    fn write(&self, out: &mut DataOutput<'_>) -> Result<()> {
        out.write_count(self.len())?;
        self.write_bare(out)
    }

    fn read(input: &mut DataInput<'_>) -> Result<Self> {
        let rows = input.read_count()?;
        Self::read_bare(input, rows)
    }
}

/// The shape in human-readable formats: a list of rows, each a list of pairs.
#[derive(Serialize, Deserialize)]
#[serde(transparent)]
struct Readable(Vec<Vec<(i32, f64)>>);

impl serde::Serialize for SparseRows {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !serializer.is_human_readable() {
            return with::writable::serialize(self, serializer);
        }
        Readable(self.iter().map(|row| row.pairs().collect()).collect()).serialize(serializer)
    }
}

impl<'de> serde::Deserialize<'de> for SparseRows {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if !deserializer.is_human_readable() {
            return with::writable::deserialize(deserializer);
        }
        Ok(Readable::deserialize(deserializer)?.0.into_iter().collect())
    }
}
