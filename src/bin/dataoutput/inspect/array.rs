//! What is worth saying about one array.

use serde_dataoutput::Result;
use serde_dataoutput::nd4j::{Generation, Layout, Order};
use serde_dataoutput::systemds::{DataSet, PlacedBlock};
use serde_derive::Serialize;

use super::statistics::{Statistics, Tally};
use super::{CORNER_COLS, CORNER_ROWS};
use crate::array::{Array, PIECE_LEN, Source};
use crate::json::Value;
use crate::number::{Scalar, type_name, with_scalar};
use crate::numpy::{Band, Csr};
use crate::progress::Progress;

#[derive(Serialize)]
pub struct Summary {
    pub name: String,
    pub dtype: &'static str,
    pub shape: Vec<usize>,
    pub order: Order,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compression: Option<&'static str>,
    #[serde(flatten)]
    pub statistics: Option<Statistics>,
    /// The first rows and columns of the last two axes, where the other indices are 0.
    pub corner: Vec<Vec<Value>>,
    #[serde(skip)]
    pub generation: Option<Generation>,
}

impl Summary {
    pub fn of(name: String, array: Array<'_>) -> Result<Self> {
        let mut summary = Self {
            name,
            dtype: type_name(array.data_type),
            shape: array.shape.clone(),
            order: array.order,
            compression: array.codec.map(|codec| codec.name()),
            statistics: None,
            corner: Vec::new(),
            generation: array.generation,
        };
        with_scalar!(array.data_type, T => summary.add_numbers::<T>(array), else summary.add_strings(array))?;
        Ok(summary)
    }

    /// The number of rows and of columns that the corner is cut from.
    pub fn plane(&self) -> [usize; 2] {
        let mut sides = self.shape.iter().rev().copied();
        let cols = sides.next().unwrap_or(1);
        [sides.next().unwrap_or(1), cols]
    }

    fn fill_corner(&mut self, value: Value) {
        let [rows, cols] = self.plane();
        if !self.shape.contains(&0) {
            self.corner = vec![vec![value; cols.min(CORNER_COLS)]; rows.min(CORNER_ROWS)];
        }
    }

    /// The position in `layout`, the row and the column of each cell of the corner.
    fn corner_cells(&self, layout: &Layout) -> Vec<(usize, usize, usize)> {
        let mut strides = layout.strides().iter().rev().map(|&stride| stride as usize);
        let (across, down) = (strides.next().unwrap_or(0), strides.next().unwrap_or(0));
        let rows = self.corner.iter().enumerate();
        let cells = rows.flat_map(|(row, cells)| (0..cells.len()).map(move |col| (row, col)));
        cells.map(|(row, col)| (row * down + col * across, row, col)).collect()
    }

    fn set(&mut self, row: usize, col: usize, value: impl Scalar) {
        if let Some(cell) = self.corner.get_mut(row).and_then(|cells| cells.get_mut(col)) {
            *cell = Value::Number(value.number());
        }
    }

    fn add_strings(&mut self, array: Array<'_>) -> Result<()> {
        let array = array.load()?;
        self.fill_corner(Value::Null);
        for (at, row, col) in self.corner_cells(array.layout()) {
            self.corner[row][col] = Value::at(array.stored_elements(), at);
        }
        Ok(())
    }

    fn add_numbers<T: Scalar>(&mut self, array: Array<'_>) -> Result<()> {
        self.fill_corner(Value::Number(T::default().number()));
        let (cells, mut tally) = (array.cells(), Tally::default());
        match array.source {
            Source::SystemDs(data) => self.add_blocks(data, &mut tally, &array.progress()),
            Source::Csr(csr) => self.add_csr::<T>(csr, &mut tally),
            _ => self.add_dense::<T>(array, &mut tally),
        }?;
        self.statistics = Some(tally.finish_with_zeros::<T>(cells));
        Ok(())
    }

    fn add_dense<T: Scalar>(&mut self, array: Array<'_>, tally: &mut Tally) -> Result<()> {
        let corner = self.corner_cells(&Layout::new(&array.shape, array.order)?);
        let (progress, mut start) = (array.progress(), 0);
        array.for_each_piece::<T>(&progress, &mut |piece| {
            tally.add_all(piece);
            for &(at, row, col) in &corner {
                if let Some(&value) = at.checked_sub(start).and_then(|at| piece.get(at)) {
                    self.set(row, col, value);
                }
            }
            start += piece.len();
            Ok(())
        })
    }

    fn add_csr<T: Scalar>(&mut self, csr: &Csr, tally: &mut Tally) -> Result<()> {
        let progress = Progress::new(csr.rows as u64);
        csr.for_each_band(1, &mut |band: &Band<T>| {
            tally.add_all(&band.values);
            let top = band.entries().take_while(|&(row, ..)| row < CORNER_ROWS);
            top.for_each(|(row, col, value)| self.set(row, col, value));
            progress.advance(band.rows() as u64)
        })
    }

    fn add_blocks(&mut self, data: &DataSet, tally: &mut Tally, progress: &Progress) -> Result<()> {
        let mut piece = Vec::new();
        data.matrix_blocks()?.try_for_each(|placed| {
            let PlacedBlock { row: top, col: left, block } = placed?;
            for row in top..CORNER_ROWS as u64 {
                for col in left..CORNER_COLS as u64 {
                    if let Some(value) = block.get((row - top) as usize, (col - left) as usize) {
                        self.set(row as usize, col as usize, value);
                    }
                }
            }
            if let Some(cells) = block.as_dense() {
                cells.chunks(PIECE_LEN).for_each(|piece| tally.add_all(piece));
            } else {
                let mut values = block.non_zeros().map(|(.., value)| value).peekable();
                while values.peek().is_some() {
                    piece.clear();
                    piece.extend(values.by_ref().take(PIECE_LEN));
                    tally.add_all(&piece);
                }
            }
            progress.advance(block.rows() as u64 * block.cols() as u64)
        })
    }
}
