//! `FrameBlock`: a table of typed columns.

mod array;
mod cell;
mod codes;
mod column;
mod layout;
mod read;
mod readable;
mod strings;
mod values;
mod write;

use std::ops::Range;

use crate::{Error, ErrorKind, Result};
pub use cell::{Cell, ValueType};
pub use column::Column;
pub use layout::FrameLayout;
#[cfg(feature = "systemds-files")]
pub(super) use read::Dictionaries;
pub use strings::Strings;
pub use values::Values;

/// A table of named, typed columns with nulls: SystemDS's `FrameBlock`.
///
/// The bytes are `i32 rows`, `i32 cols` and a flag for default names; then for each column a type
/// byte, its name and metadata unless the flag is set, and its cells behind an encoding tag. This
/// is the layout of SystemDS 3.3 and 3.4. [`FrameLayout`] reads the earlier ones.
///
/// ```
/// use serde_dataoutput::systemds::{Cell, Column, FrameBlock};
///
/// let frame = FrameBlock::new(vec![
///     Column::new("city", vec!["Graz", "Berlin"]),
///     Column::nullable("rain", [Some(0.5), None]),
/// ])?;
/// let back: FrameBlock = serde_dataoutput::from_slice(&serde_dataoutput::to_vec(&frame)?)?;
/// assert_eq!(back.get(1, 0), Some(Cell::String("Berlin")));
/// assert_eq!(back.get(1, 1), Some(Cell::Null));
/// # Ok::<(), serde_dataoutput::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct FrameBlock {
    rows: usize,
    columns: Vec<Column>,
    /// Java may spell out default names. Remembering that it did gives the same bytes back.
    spells_out_defaults: bool,
}

impl FrameBlock {
    /// A frame of these columns.
    ///
    /// # Errors
    /// `InvalidValue` if their lengths differ.
    pub fn new(columns: Vec<Column>) -> Result<Self> {
        Self::with_rows(columns.first().map_or(0, Column::len), columns)
    }

    /// As `new`, for a frame that may have rows but no columns.
    pub(super) fn with_rows(rows: usize, columns: Vec<Column>) -> Result<Self> {
        if let Some(column) = columns.iter().find(|column| column.len() != rows) {
            let (name, len) = (column.name(), column.len());
            let message = format!("column {name:?} has {len} cells in a frame of {rows} rows");
            return Err(Error::new(ErrorKind::InvalidValue, message));
        }
        Ok(Self { rows, columns, spells_out_defaults: false })
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn cols(&self) -> usize {
        self.columns.len()
    }

    /// The columns in order.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// Gives up the columns.
    pub fn into_columns(self) -> Vec<Column> {
        self.columns
    }

    /// The first column of this name.
    pub fn column(&self, name: &str) -> Option<&Column> {
        self.columns.iter().find(|column| column.name() == name)
    }

    /// The cell at `row` and `col`, or `None` outside the frame.
    pub fn get(&self, row: usize, col: usize) -> Option<Cell<'_>> {
        self.columns.get(col)?.get(row)
    }

    /// The rows in order, each as its cells.
    pub fn iter_rows(
        &self,
    ) -> impl ExactSizeIterator<Item = impl ExactSizeIterator<Item = Cell<'_>>> {
        (0..self.rows).map(|row| self.columns.iter().map(move |column| column.cell(row)))
    }

    /// A copy of some rows, with the same names and metadata.
    ///
    /// # Errors
    /// `InvalidValue` if `rows` is not inside the frame.
    pub fn slice(&self, rows: Range<usize>) -> Result<Self> {
        if rows.start > rows.end || rows.end > self.rows {
            let message = format!("rows {rows:?} are not inside a frame of {} rows", self.rows);
            return Err(Error::new(ErrorKind::InvalidValue, message));
        }
        let columns =
            self.columns.iter().map(|column| column.slice(rows.clone())).collect::<Result<_>>()?;
        Ok(Self { rows: rows.len(), columns, ..*self })
    }

    /// Adds the rows of `other` below these. Names and metadata stay as they are.
    ///
    /// # Errors
    /// `InvalidValue` if the frames differ in the number or the types of their columns.
    pub fn append(&mut self, other: Self) -> Result<()> {
        self.check_same_types(&other, ErrorKind::InvalidValue)?;
        self.rows = (self.rows.checked_add(other.rows))
            .ok_or_else(|| Error::new(ErrorKind::LimitExceeded, "the number of rows overflows"))?;
        self.columns.iter_mut().zip(other.columns).for_each(|(column, more)| column.append(more));
        Ok(())
    }

    /// Makes room for `times` the rows that there are, if the system has it.
    #[cfg(feature = "systemds-files")]
    pub(super) fn make_room(&mut self, times: usize) {
        for column in self.columns.iter_mut().filter(|_| times > 1) {
            if let array::Array::Flat { values, .. } = &mut column.array
                && let Ok(mut roomy) =
                    Values::with_room(values.value_type(), values.len().saturating_mul(times))
            {
                if let (Values::String(roomy), Values::String(strings)) = (&mut roomy, &*values) {
                    roomy.make_room_for_text_of(strings, times);
                }
                roomy.extend_from(values, 0..values.len());
                *values = roomy;
            }
        }
    }

    /// Takes the names and metadata of a frame whose columns have the same types.
    #[cfg(feature = "systemds-files")]
    pub(super) fn describe_as(&mut self, other: &Self) {
        self.columns
            .iter_mut()
            .zip(&other.columns)
            .for_each(|(column, other)| column.describe_as(other));
    }

    pub(super) fn check_same_types(&self, later: &Self, kind: ErrorKind) -> Result<()> {
        if self.cols() != later.cols() {
            let message = format!("{} columns follow rows that have {}", later.cols(), self.cols());
            return Err(Error::new(kind, message));
        }
        for (column, later) in self.columns.iter().zip(&later.columns) {
            let (name, from, to) = (column.name(), column.value_type(), later.value_type());
            if from.stored_as() != to.stored_as() {
                return Err(Error::new(
                    kind,
                    format_args!("column {name:?} changes from {from} to {to}"),
                ));
            }
        }
        Ok(())
    }
}

/// Frames are equal if their columns are, however the cells are encoded.
impl PartialEq for FrameBlock {
    fn eq(&self, other: &Self) -> bool {
        self.rows == other.rows && self.columns == other.columns
    }
}

/// The name that Java gives a column that has none.
pub(super) fn default_name(index: usize) -> String {
    format!("C{}", index + 1)
}
