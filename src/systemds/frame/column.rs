//! One column of a frame.

use std::borrow::Cow;
use std::ops::Range;

use super::array::Array;
use super::{Cell, ValueType, Values};
use crate::{Error, ErrorKind, Result};

/// A frame's column: a name, a type, cells that may be null, and SystemDS's `ColumnMetadata`.
///
/// ```
/// use serde_dataoutput::systemds::{Cell, Column, Values};
///
/// let column = Column::nullable("age", [Some(31), None, Some(45)]);
/// assert_eq!(column.get(1), Some(Cell::Null));
/// assert_eq!(*column.values()?, Values::Int32(vec![31, 0, 45]));
/// # Ok::<(), serde_dataoutput::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Column {
    pub(super) name: String,
    pub(super) value_type: ValueType,
    pub(super) num_distinct: i64,
    /// Empty if there is none.
    pub(super) missing_value: String,
    pub(super) array: Array,
}

impl Column {
    /// What [`num_distinct`](Self::num_distinct) is until someone counts.
    pub(super) const NOT_COUNTED: i64 = -1;

    /// A column from a `Vec` of `bool`, `i32`, `i64`, `f32`, `f64`, `String` or `&str`, or from any
    /// [`Values`]. Empty strings are its only nulls.
    pub fn new(name: impl Into<String>, values: impl Into<Values>) -> Self {
        Self::from_flat(name.into(), values.into(), None)
    }

    /// A column in which `None` is a null.
    pub fn nullable<T: Default>(
        name: impl Into<String>,
        cells: impl IntoIterator<Item = Option<T>>,
    ) -> Self
    where
        Vec<T>: Into<Values>,
    {
        let (present, values): (Vec<bool>, Vec<T>) =
            cells.into_iter().map(|cell| (cell.is_some(), cell.unwrap_or_default())).unzip();
        Self::from_flat(name.into(), values.into(), Some(present))
    }

    /// A column that is null wherever `present` is false.
    ///
    /// # Errors
    /// `InvalidValue` if there are not as many flags as values.
    pub fn masked(
        name: impl Into<String>,
        values: impl Into<Values>,
        present: Vec<bool>,
    ) -> Result<Self> {
        let values = values.into();
        if values.len() != present.len() {
            let message = format!("{} flags for {} values", present.len(), values.len());
            return Err(Error::new(ErrorKind::InvalidValue, message));
        }
        Ok(Self::from_flat(name.into(), values, Some(present)))
    }

    /// A column of `len` nulls that takes no memory: one that Java has not allocated.
    pub fn unallocated(name: impl Into<String>, value_type: ValueType, len: usize) -> Self {
        Self::from_array(name.into(), value_type, Array::Unallocated(len))
    }

    fn from_flat(name: String, mut values: Values, mut present: Option<Vec<bool>>) -> Self {
        // Java refuses a mask on strings.
        if let Values::String(strings) = &values
            && let Some(present) = present.take()
        {
            let mut masked = Values::String(Default::default());
            for (row, &is_present) in present.iter().enumerate() {
                masked.push(if is_present { strings.cell(row) } else { Cell::Null });
            }
            values = masked;
        }
        Self::from_array(name, values.value_type(), Array::Flat { values, present })
    }

    pub(super) fn from_array(name: String, value_type: ValueType, array: Array) -> Self {
        Self {
            name,
            value_type,
            num_distinct: Self::NOT_COUNTED,
            missing_value: String::new(),
            array,
        }
    }

    /// Declares a type that is held as this column's is: `UInt8` for `i32` values, say.
    ///
    /// # Errors
    /// `InvalidValue` for a type that is held differently.
    pub fn with_value_type(self, value_type: ValueType) -> Result<Self> {
        if value_type.stored_as() != self.value_type.stored_as() {
            let message =
                format!("a column of {} cannot be declared {value_type}", self.value_type);
            return Err(Error::new(ErrorKind::InvalidValue, message));
        }
        Ok(Self { value_type, ..self })
    }

    /// Sets [`num_distinct`](Self::num_distinct).
    pub fn with_num_distinct(self, num_distinct: i64) -> Self {
        Self { num_distinct, ..self }
    }

    /// Sets [`missing_value`](Self::missing_value).
    pub fn with_missing_value(self, text: impl Into<String>) -> Self {
        Self { missing_value: text.into(), ..self }
    }

    /// The name. Java's default is `C1`, `C2` and so on.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The type.
    pub fn value_type(&self) -> ValueType {
        self.value_type
    }

    /// The count of distinct values that `transformencode` records. If nobody has counted it is -1,
    /// or 0 before SystemDS 3.1.
    pub fn num_distinct(&self) -> i64 {
        self.num_distinct
    }

    /// The text that `transformencode` records as the replacement for a missing value.
    pub fn missing_value(&self) -> Option<&str> {
        (!self.missing_value.is_empty()).then_some(&self.missing_value)
    }

    /// The number of cells.
    pub fn len(&self) -> usize {
        self.array.len()
    }

    /// Whether there are no cells.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The cell in `row`, or `None` past the end.
    pub fn get(&self, row: usize) -> Option<Cell<'_>> {
        (row < self.len()).then(|| self.cell(row))
    }

    /// The cells in order.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = Cell<'_>> {
        (0..self.len()).map(|row| self.cell(row))
    }

    /// The values as one vector. They are borrowed, unless the column is dictionary-coded, ragged
    /// or unallocated. [`cells`](Self::cells) tells which are null.
    ///
    /// # Errors
    /// `LimitExceeded` if the system has no room to expand them.
    pub fn values(&self) -> Result<Cow<'_, Values>> {
        match &self.array {
            Array::Flat { values, .. } => Ok(Cow::Borrowed(values)),
            array => Ok(Cow::Owned(array.flatten(0..self.len(), self.value_type)?.0)),
        }
    }

    pub(super) fn cell(&self, row: usize) -> Cell<'_> {
        self.array.cell(row)
    }

    pub(super) fn slice(&self, rows: Range<usize>) -> Result<Self> {
        let (values, present) = self.array.flatten(rows, self.value_type)?;
        let (name, missing_value) = (self.name.clone(), self.missing_value.clone());
        Ok(Self { name, missing_value, array: Array::Flat { values, present }, ..*self })
    }

    pub(super) fn append(&mut self, other: Self) {
        self.array.append(other.array);
    }

    /// Takes the name, declared type and metadata of a column whose cells are held the same way.
    #[cfg(feature = "systemds-files")]
    pub(super) fn describe_as(&mut self, other: &Self) {
        self.name.clone_from(&other.name);
        self.missing_value.clone_from(&other.missing_value);
        (self.value_type, self.num_distinct) = (other.value_type, other.num_distinct);
    }
}

impl PartialEq for Column {
    fn eq(&self, other: &Self) -> bool {
        (&self.name, self.value_type, self.num_distinct, &self.missing_value)
            == (&other.name, other.value_type, other.num_distinct, &other.missing_value)
            && self.cells().eq(other.cells())
    }
}
