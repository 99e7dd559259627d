//! An opened matrix or frame.

use std::path::{Path, PathBuf};

use super::location::{InFile, Location};
use super::read::{self, FrameBlocks, MatrixBlocks};
use super::{DataType, Metadata, Releases, classes};
use crate::hadoop::sequence_file::{Compression, Header};
use crate::systemds::{FrameBlock, MatrixBlock, SparseRows};
use crate::{Error, ErrorKind, Result};

/// A matrix or frame on disk: a SequenceFile or a folder of them, and the `.mtd` beside it.
///
/// Opening reads only the metadata and one header. Each way of reading then checks the data against
/// the `.mtd`, and against any `.crc` files.
///
/// ```
/// use serde_dataoutput::systemds::{DataSet, MatrixBlock, write_matrix};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("X");
/// # write_matrix(&path, &MatrixBlock::from_entries(5000, 5000, [(1, 2, 3.0), (4000, 4999, 4.0)])?)?;
/// let data = DataSet::open(&path)?;
/// assert_eq!(data.metadata().rows, 5000);
///
/// let mut sum = 0.0;
/// for placed in data.matrix_blocks()? {
///     sum += placed?.block.non_zeros().map(|(_, _, value)| value).sum::<f64>();
/// }
/// assert_eq!(sum, 7.0);
/// # Ok::<(), serde_dataoutput::Error>(())
/// ```
///
/// # Errors
/// Every read fails with `InvalidData` on a block that is outside the dimensions, has the wrong
/// size or comes twice, on missing data that the `.mtd` gives away, and on a wrong checksum; with
/// `UnexpectedEnd` on a cut file; with `Unsupported` if the data set is of the other [`DataType`]
/// or its codec's feature is off; and with `Io`. The error names the file.
#[derive(Clone, Debug)]
pub struct DataSet {
    pub(super) location: Location,
    metadata: Metadata,
    parts: Vec<PathBuf>,
    releases: Releases,
    compression: Compression,
}

impl DataSet {
    /// Opens the data set whose file, folder or `.mtd` is at `path`.
    ///
    /// # Errors
    /// `Io` if the data or the `.mtd` is missing. `Unsupported` for tensors, compressed matrices
    /// and text formats. `InvalidData` if the `.mtd` is malformed or describes something else.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let location = Location::find(path.as_ref())?;
        let file = location.metadata();
        if !file.try_exists().in_file(&file)? {
            return Err(location.missing_metadata());
        }
        let metadata = Metadata::read(&file)?;
        metadata.check(ErrorKind::InvalidData).in_file(&file)?;
        Self::new(location, metadata)
    }

    /// Opens data that has no `.mtd`, or one that is wrong, as a script does that gives `rows` and
    /// `cols`.
    ///
    /// # Errors
    /// As for [`open`](Self::open), and `InvalidValue` for numbers that Java could not hold.
    pub fn open_with(path: impl AsRef<Path>, metadata: Metadata) -> Result<Self> {
        metadata.check(ErrorKind::InvalidValue)?;
        Self::new(Location::new(path.as_ref())?, metadata)
    }

    fn new(location: Location, metadata: Metadata) -> Result<Self> {
        let parts = location.parts()?;
        let first = read::open_part(&parts[0])?;
        let (found, releases) = classes::identify(first.header()).in_file(&parts[0])?;
        if found != metadata.data_type {
            let message = format!("this holds a {found}, but its .mtd says {}", metadata.data_type);
            return Err(Error::invalid_data(message).in_file(&parts[0]));
        }
        Ok(Self { location, metadata, parts, releases, compression: first.header().compression() })
    }

    /// Whether `path` is a `.mtd` or has one beside it, so that [`open`](Self::open) is the call
    /// for it.
    pub fn is_at(path: impl AsRef<Path>) -> bool {
        Location::find(path.as_ref()).is_ok_and(|location| location.metadata().exists())
    }

    /// The path of the file or folder.
    pub fn path(&self) -> &Path {
        self.location.data()
    }

    /// What the `.mtd` states.
    pub fn metadata(&self) -> &Metadata {
        &self.metadata
    }

    /// The SequenceFiles that hold the blocks.
    pub fn parts(&self) -> &[PathBuf] {
        &self.parts
    }

    /// The releases that write such files.
    pub fn releases(&self) -> Releases {
        self.releases
    }

    /// How the first part is compressed.
    pub fn compression(&self) -> Compression {
        self.compression
    }

    /// Reads the whole matrix, on all cores. It is held dense from 40 % non-zeros, as in Java, and
    /// otherwise in memory that follows the non-zeros.
    ///
    /// # Errors
    /// Those of [every read](Self#errors), and `LimitExceeded` if the matrix does not fit in memory
    /// or a side is above [`MatrixBlock::MAX_SIDE`]. [`matrix_blocks`](Self::matrix_blocks) has
    /// neither limit.
    pub fn read_matrix(&self) -> Result<MatrixBlock> {
        self.expect(DataType::Matrix)?;
        read::whole_matrix(self).in_file(self.path())
    }

    /// The matrix's blocks one at a time, in the order of the files. Absent blocks are all zero.
    ///
    /// # Errors
    /// Those of [every read](Self#errors). That a part is missing is known only at the end, so it
    /// is the last item.
    pub fn matrix_blocks(&self) -> Result<MatrixBlocks> {
        self.expect(DataType::Matrix)?;
        Ok(MatrixBlocks::new(self.clone()))
    }

    /// Hands `take` every cell of the matrix in row-major order, a few megabytes of whole rows at a
    /// time, with the number of the first row. Other cores read ahead meanwhile.
    ///
    /// Memory does not grow with the height. Sparse and compressed blocks are held for one row of
    /// blocks at a time; plain dense ones are not held at all.
    ///
    /// ```
    /// use serde_dataoutput::systemds::{DataSet, MatrixBlock, write_matrix};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("X");
    /// write_matrix(&path, &MatrixBlock::from_entries(2, 3, [(1, 0, 5.0)])?)?;
    /// let mut all = Vec::new();
    /// DataSet::open(&path)?.for_each_dense_rows(|_first_row, cells| {
    ///     all.extend_from_slice(cells);
    ///     Ok::<(), serde_dataoutput::Error>(())
    /// })?;
    /// assert_eq!(all, [0.0, 0.0, 0.0, 5.0, 0.0, 0.0]);
    /// # Ok::<(), serde_dataoutput::Error>(())
    /// ```
    ///
    /// # Errors
    /// The first error of `take`, those of [every read](Self#errors), and `LimitExceeded` if two
    /// rows do not fit in memory. That a part is missing is known only after the last row.
    pub fn for_each_dense_rows<E: From<Error>>(
        &self,
        take: impl FnMut(u64, &[f64]) -> Result<(), E>,
    ) -> Result<(), E> {
        self.expect(DataType::Matrix)?;
        read::dense_rows(self, take)
    }

    /// Hands `take` the non-zeros of the matrix as runs of whole rows, in order, each with the
    /// number of its first row. Columns ascend, and rows of zeros may be passed over.
    ///
    /// Time follows the non-zeros and the blocks that are there. Memory is that of a row of blocks,
    /// or a few megabytes for each core if that is more.
    ///
    /// ```
    /// use serde_dataoutput::systemds::{DataSet, MatrixBlock, write_matrix};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("X");
    /// write_matrix(&path, &MatrixBlock::from_entries(9000, 9000, [(8000, 3, 5.0)])?)?;
    /// DataSet::open(&path)?.for_each_sparse_rows(|first_row, rows| {
    ///     assert_eq!((first_row, rows.columns()), (8000, &[3][..]));
    ///     Ok::<(), serde_dataoutput::Error>(())
    /// })?;
    /// # Ok::<(), serde_dataoutput::Error>(())
    /// ```
    ///
    /// # Errors
    /// The first error of `take`, those of [every read](Self#errors), and `LimitExceeded` above
    /// `i32::MAX` columns. That a part is missing is known only after the last row.
    pub fn for_each_sparse_rows<E: From<Error>>(
        &self,
        take: impl FnMut(u64, &SparseRows) -> Result<(), E>,
    ) -> Result<(), E> {
        self.expect(DataType::Matrix)?;
        read::sparse_rows(self, take)
    }

    /// Reads the whole frame.
    ///
    /// # Errors
    /// Those of [every read](Self#errors).
    pub fn read_frame(&self) -> Result<FrameBlock> {
        self.frame_blocks()?.join()
    }

    /// The frame's blocks in the order of their rows, whatever their order in the files. Each has
    /// the frame's names and metadata, and a frame without rows gives one block. All cores decode,
    /// a few megabytes ahead.
    ///
    /// ```
    /// use serde_dataoutput::systemds::{Cell, Column, DataSet, FrameBlock, write_frame};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("F");
    /// write_frame(&path, &FrameBlock::new(vec![Column::new("id", vec![7, 7])])?)?;
    /// for block in DataSet::open(&path)?.frame_blocks()? {
    ///     for row in block?.iter_rows() {
    ///         assert_eq!(row.collect::<Vec<_>>(), [Cell::Int32(7)]);
    ///     }
    /// }
    /// # Ok::<(), serde_dataoutput::Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of [every read](Self#errors). Rows that no block holds are an error, never nulls.
    pub fn frame_blocks(&self) -> Result<FrameBlocks> {
        self.expect(DataType::Frame)?;
        FrameBlocks::new(self.clone())
    }

    fn expect(&self, wanted: DataType) -> Result<()> {
        match self.metadata.data_type {
            found if found == wanted => Ok(()),
            found => {
                let message = format!("this is a {found}, not a {wanted}; use read_{found}");
                Err(Error::new(ErrorKind::Unsupported, message).in_file(self.path()))
            }
        }
    }

    /// Checks that a part holds what the first one does.
    pub(super) fn check_part(&self, header: &Header) -> Result<()> {
        match classes::identify(header)? {
            found if found == (self.metadata.data_type, self.releases) => Ok(()),
            (data_type, releases) => Err(Error::invalid_data(format_args!(
                "this part holds a {data_type} of {releases}, unlike {:?}",
                self.parts[0].file_name().unwrap_or_default()
            ))),
        }
    }
}
