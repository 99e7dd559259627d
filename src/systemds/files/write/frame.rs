//! Cutting a frame into blocks.

use std::path::Path;

use super::WriteOptions;
use super::parts::{Parts, for_each_task};
use crate::systemds::files::{DataType, Metadata};
use crate::systemds::{Column, FrameBlock};
use crate::{ErrorKind, Result, to_vec};

/// Writes a frame some rows at a time, in constant memory.
///
/// The first rows give the frame its names, types and metadata. Nothing appears at the path until
/// [`finish`](Self::finish), and dropping the writer leaves what was there.
///
/// ```
/// use serde_dataoutput::systemds::{Column, FrameBlock, FrameWriter, read_frame};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("F");
/// let mut writer = FrameWriter::create(&path)?;
/// for batch in 0..3 {
///     writer.write(&FrameBlock::new(vec![Column::new("batch", vec![batch; 700])])?)?;
/// }
/// writer.finish()?;
/// assert_eq!(read_frame(&path)?.rows(), 2100);
/// # Ok::<(), serde_dataoutput::Error>(())
/// ```
#[derive(Debug)]
pub struct FrameWriter {
    parts: Parts,
    block_size: usize,
    rows_written: u64,
    /// The rows that do not fill a block yet. Even without rows, it describes the columns.
    pending: Option<FrameBlock>,
}

impl FrameWriter {
    /// Begins a frame with the default options. See [`WriteOptions::create_frame`].
    ///
    /// # Errors
    /// Those of [every write](WriteOptions#errors).
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        WriteOptions::new().create_frame(path)
    }

    pub(super) fn new(path: &Path, options: WriteOptions) -> Result<Self> {
        let block_size = options.block_size;
        Metadata { block_size, ..Metadata::new(DataType::Frame, 0, 0) }
            .check(ErrorKind::InvalidValue)?;
        Ok(Self {
            parts: Parts::new(path, DataType::Frame, options)?,
            block_size,
            rows_written: 0,
            pending: None,
        })
    }

    /// Adds any number of rows.
    ///
    /// # Errors
    /// `InvalidValue` if the columns differ in number or type from those of the first rows, or a
    /// string takes more than 65,535 bytes; and those of [every write](WriteOptions#errors). After
    /// any of them, `finish` fails too.
    pub fn write(&mut self, rows: &FrameBlock) -> Result<()> {
        let outcome = self.write_full_blocks(rows);
        self.parts.note(outcome)
    }

    fn write_full_blocks(&mut self, rows: &FrameBlock) -> Result<()> {
        let size = self.block_size;
        let mut pending = self.pending.take().map_or_else(|| rows.slice(0..0), Ok)?;
        let head = rows.rows().min(size - pending.rows());
        pending.append(rows.slice(0..head)?)?;
        if pending.rows() == size {
            let blocks = 1 + (rows.rows() - head) / size;
            for_each_task(blocks, size.saturating_mul(rows.cols()), |index| {
                let first_row = self.rows_written + (index * size) as u64;
                let Some(before) = index.checked_sub(1) else {
                    return self.write_block(first_row, &pending);
                };
                let mut block = rows.slice(head + before * size..head + index * size)?;
                block.describe_as(&pending);
                self.write_block(first_row, &block)
            })?;
            self.rows_written += (blocks * size) as u64;
            pending = pending.slice(0..0)?;
            pending.append(rows.slice(head + (blocks - 1) * size..rows.rows())?)?;
        }
        self.pending = Some(pending);
        Ok(())
    }

    fn write_block(&self, first_row: u64, block: &FrameBlock) -> Result<()> {
        let bytes = to_vec(block)
            .map_err(|error| error.in_field(format_args!("the block at row {first_row}")))?;
        self.parts.append(&(first_row + 1).to_be_bytes(), bytes.len(), |out| out.write_all(&bytes))
    }

    /// Writes the last rows and the `.mtd`, and moves the frame into place.
    ///
    /// # Errors
    /// As for [`write`](Self::write). What was at the path is then still there.
    pub fn finish(mut self) -> Result<()> {
        let last = self.pending.take().map_or_else(|| FrameBlock::new(Vec::new()), Ok)?;
        // A block without rows is all that tells the names of a frame without rows.
        if last.rows() > 0 || self.rows_written == 0 {
            self.parts.note(self.write_block(self.rows_written, &last))?;
        }
        let mut metadata = Metadata::new(
            DataType::Frame,
            self.rows_written + last.rows() as u64,
            last.cols() as u64,
        );
        metadata.schema = Some(last.columns().iter().map(Column::value_type).collect());
        self.parts.commit(&metadata)
    }
}
