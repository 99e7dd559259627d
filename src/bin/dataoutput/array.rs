//! An array from any kind of file, read a piece at a time.

use std::io::Read;
use std::path::Path;

use indicatif::DecimalBytes;
use serde_dataoutput::nd4j::{
    ByteOrder, Codec, DataType, Elements, Generation, Layout, NdArray, Order, RawString, stream,
};
use serde_dataoutput::systemds::DataSet;
use serde_dataoutput::{Error, ErrorKind, Result};

use crate::number::{Scalar, with_scalar};
use crate::numpy::{Csr, NpyReader};
use crate::plain_file::PlainFile;
use crate::progress::Progress;
use crate::refuse;

/// Elements in a piece: they stay in the processor's cache between being read and being written.
pub const PIECE_LEN: usize = 32 << 10;

/// Up to this many bytes, a dense form may be as empty as it likes.
const FREE_DENSE_BYTES: u128 = 1 << 30;
/// Above that, one cell in this many must be in use.
const MAX_CELLS_PER_NON_ZERO: u128 = 10;

pub struct Array<'a> {
    pub shape: Vec<usize>,
    /// The order in which the pieces come.
    pub order: Order,
    pub data_type: DataType,
    pub generation: Option<Generation>,
    pub codec: Option<Codec>,
    pub source: Source<'a>,
    /// Another way to the elements, if there is one.
    pub plain_file: Option<PlainFile>,
}

pub enum Source<'a> {
    Memory(&'a NdArray),
    Nd4j(Box<dyn Pieces + 'a>),
    Npy(NpyReader<Box<dyn Read + 'a>>),
    SystemDs(&'a DataSet),
    Csr(&'a Csr),
}

/// A [`stream::Reader`] over any input.
pub trait Pieces {
    fn next_piece(&mut self) -> Result<Option<&Elements>>;
}

impl<R: Read> Pieces for stream::Reader<R> {
    fn next_piece(&mut self) -> Result<Option<&Elements>> {
        self.next_piece()
    }
}

impl<'a> Array<'a> {
    fn new(shape: &[usize], order: Order, data_type: DataType, source: Source<'a>) -> Self {
        Self {
            shape: shape.to_vec(),
            order,
            data_type,
            generation: None,
            codec: None,
            source,
            plain_file: None,
        }
    }

    pub fn in_memory(array: &'a NdArray) -> Self {
        Self::new(array.shape(), array.layout().order(), array.data_type(), Source::Memory(array))
    }

    pub fn open_nd4j(path: &Path) -> Result<Self> {
        let reader = stream::Reader::open(path)?;
        let plain_file = reader.place_of_elements().map(|(start, order)| PlainFile {
            path: path.into(),
            start,
            little_endian: order == ByteOrder::LittleEndian,
            is_in_archive: false,
        });
        Ok(Self { plain_file, ..Self::from_nd4j(reader) })
    }

    pub fn open_npy(path: &Path) -> Result<Self> {
        Ok(Self::from_npy(NpyReader::open(path)?.boxed()))
    }

    pub fn from_nd4j(reader: stream::Reader<impl Read + 'a>) -> Self {
        Self {
            shape: reader.layout().shape().to_vec(),
            order: reader.layout().order(),
            data_type: reader.data_type(),
            generation: Some(reader.generation()),
            codec: reader.codec(),
            source: Source::Nd4j(Box::new(reader)),
            plain_file: None,
        }
    }

    pub fn from_npy(reader: NpyReader<Box<dyn Read + 'a>>) -> Self {
        let (layout, data_type) = (reader.header.layout.clone(), reader.header.data_type);
        let plain_file = reader.plain_file.clone();
        Self {
            plain_file,
            ..Self::new(layout.shape(), layout.order(), data_type, Source::Npy(reader))
        }
    }

    pub fn from_matrix(data: &'a DataSet) -> Result<Self> {
        let sides = [data.metadata().rows, data.metadata().cols].map(usize::try_from);
        let [Ok(rows), Ok(cols)] = sides else {
            return refuse("the matrix is too large for a 32-bit machine");
        };
        Ok(Self::new(&[rows, cols], Order::RowMajor, DataType::Double, Source::SystemDs(data)))
    }

    pub fn from_csr(csr: &'a Csr) -> Self {
        Self::new(&[csr.rows, csr.cols], Order::RowMajor, csr.data_type, Source::Csr(csr))
    }

    /// The number of elements, which for a sparse matrix can pass 64 bits.
    pub fn cells(&self) -> u128 {
        self.shape.iter().map(|&size| size as u128).product()
    }

    /// Whether the pieces come in row-major order, as those of a vector do in either.
    pub fn is_in_rows(&self) -> bool {
        self.order == Order::RowMajor || self.shape.iter().filter(|&&size| size > 1).count() <= 1
    }

    /// A bar for [`for_each_piece`](Self::for_each_piece).
    pub fn progress(&self) -> Progress {
        Progress::new(self.cells().try_into().unwrap_or(u64::MAX))
    }

    /// Refuses to go on with a sparse matrix that would be huge with all its zeros written out.
    pub fn check_dense_size(&self) -> Result<()> {
        let bytes = self.cells().saturating_mul(self.data_type.size().unwrap_or(0) as u128);
        let enough = self.cells() / MAX_CELLS_PER_NON_ZERO;
        let (non_zeros, remedy) = match self.source {
            _ if bytes <= FREE_DENSE_BYTES => return Ok(()),
            Source::SystemDs(data) => (count_non_zeros(data, enough)?, "to an .npz"),
            Source::Csr(csr) => (csr.count_entries()?, "with --to systemds"),
            _ => return Ok(()),
        };
        if u128::from(non_zeros) >= enough {
            return Ok(());
        }
        let size =
            u64::try_from(bytes).map_or("over 18 EB".into(), |n| DecimalBytes(n).to_string());
        let message = format!(
            "this {} x {} matrix has {non_zeros} non-zeros and would take {size} dense; \
             convert it {remedy}, which keeps it sparse",
            self.shape[0], self.shape[1],
        );
        Err(Error::new(ErrorKind::LimitExceeded, message))
    }

    /// Hands every element to `take`. `T` must be the array's type.
    pub fn for_each_piece<T: Scalar>(
        self,
        progress: &Progress,
        take: &mut dyn FnMut(&[T]) -> Result<()>,
    ) -> Result<()> {
        let take: &mut dyn FnMut(&[T]) -> Result<()> = &mut |piece| {
            take(piece)?;
            progress.advance(piece.len() as u64)
        };
        let mut take_elements = |elements: &Elements| {
            let elements = elements.as_slice().expect("the caller chose T by the array's type");
            elements.chunks(PIECE_LEN).try_for_each(&mut *take)
        };
        match self.source {
            Source::Memory(array) => take_elements(&array.elements_in(self.order)),
            Source::Nd4j(mut reader) => {
                while let Some(piece) = reader.next_piece()? {
                    take_elements(piece)?;
                }
                Ok(())
            }
            Source::Npy(reader) => reader.for_each_piece(take),
            Source::SystemDs(data) => {
                for_each_band(data, &mut |cells| take(bytemuck::checked::cast_slice(cells)))
            }
            Source::Csr(csr) => csr.for_each_dense_piece(take),
        }
    }

    /// Reads all of it. Strings are only ever read this way.
    pub fn load(self) -> Result<NdArray> {
        if let Source::Memory(array) = self.source {
            return Ok(array.clone());
        }
        let layout = Layout::new(&self.shape, self.order)?;
        let elements = with_scalar!(self.data_type, T => {
            let (mut all, progress) = (Vec::<T>::new(), self.progress().only_if(false));
            self.for_each_piece(&progress, &mut |piece| {
                all.extend_from_slice(piece);
                Ok(())
            })?;
            Elements::from(all)
        }, else {
            let Source::Nd4j(mut reader) = self.source else { unreachable!("only ND4J has strings") };
            let mut all = Vec::<RawString>::new();
            while let Some(piece) = reader.next_piece()? {
                all.extend_from_slice(piece.as_slice().unwrap_or_default());
            }
            Elements::from(all)
        });
        NdArray::with_layout(layout, elements)
    }
}

/// Not generic, so that the reader is compiled once.
fn for_each_band(data: &DataSet, take: &mut dyn FnMut(&[f64]) -> Result<()>) -> Result<()> {
    data.for_each_dense_rows(|_, cells| take(cells))
}

/// Counts as far as `enough`. The `.mtd` is not asked: it need not say, or be right.
fn count_non_zeros(data: &DataSet, enough: u128) -> Result<u64> {
    if u128::from(crate::input::total_len(data.parts())? / 8) >= enough {
        return Ok(u64::MAX);
    }
    let mut count = 0u64;
    for placed in data.matrix_blocks()? {
        count = count.saturating_add(placed?.block.non_zero_count());
        crate::progress::check_signals()?;
    }
    Ok(count)
}
