//! Reads one array a piece at a time.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use super::header::{Data, Header};
use crate::io::DataInput;
use crate::nd4j::array::PlainElements;
use crate::nd4j::{
    ByteOrder, Codec, DataType, Elements, FileKind, FlatArray, Generation, Layout, NdArray,
};
use crate::nd4j::{binary_serde, file, flat};
use crate::{Error, ErrorKind, Result};

/// Small enough to stay in the processor's cache between being read and being used.
const PIECE_BYTES: usize = 256 << 10;

/// Reads an input that holds one array: first its header, then its elements in pieces, in constant
/// memory. [`new`](Self::new) takes the stream form, and [`open`](Self::open) a file of any form.
///
/// The pieces always follow one another in the order of [`layout`](Self::layout). To keep that
/// promise, an array that is compressed, has gaps or holds strings is held whole and comes as one
/// piece.
///
/// ```
/// use serde_dataoutput::nd4j::{NdArray, stream};
///
/// let bytes = serde_dataoutput::to_vec(&NdArray::vector(vec![0.5f32; 1_000_000]))?;
/// let mut reader = stream::Reader::new(&bytes[..])?;
/// assert_eq!(reader.layout().shape(), [1_000_000]);
///
/// let mut sum = 0.0;
/// while let Some(piece) = reader.next_piece()? {
///     sum += piece.as_slice::<f32>().unwrap().iter().sum::<f32>();
/// }
/// assert_eq!(sum, 500_000.0);
/// # Ok::<(), serde_dataoutput::Error>(())
/// ```
#[derive(Debug)]
pub struct Reader<R> {
    source: Source<R>,
    layout: Layout,
    generation: Generation,
    codec: Option<Codec>,
    piece: Elements,
    /// Whether `piece` holds every element and has yet to be given out.
    preloaded: bool,
    /// Elements not given out yet.
    left: usize,
}

#[derive(Debug)]
struct Source<R> {
    reader: R,
    position: u64,
    len: Option<u64>,
    little_endian: bool,
    /// Whether the input must end with the elements.
    ends_there: bool,
    failed: bool,
}

impl<R: Read> Source<R> {
    fn new(reader: R, len: Option<u64>) -> Self {
        Self { reader, position: 0, len, little_endian: false, ends_there: true, failed: false }
    }

    fn read<T>(&mut self, read: impl FnOnce(&mut DataInput<'_>) -> Result<T>) -> Result<T> {
        // After a failure the position is unknown, so reading on would give wrong elements.
        if std::mem::replace(&mut self.failed, true) {
            return Err(Error::new(ErrorKind::Io, "an earlier read of this array failed"));
        }
        let left = self.len.map(|len| len.saturating_sub(self.position));
        let mut input =
            file::input(&mut self.reader, self.position, left).little_endian(self.little_endian);
        let value = read(&mut input)?;
        self.position = input.position();
        self.failed = false;
        Ok(value)
    }

    /// Asks the reader itself, whatever the length says, so that a zip entry checks its CRC.
    fn expect_end(&mut self) -> Result<()> {
        self.len = None;
        if self.ends_there { self.read(|input| input.expect_end()) } else { Ok(()) }
    }
}

impl Reader<BufReader<File>> {
    /// Opens a file in the stream form, a BinarySerde record or a FlatArray, and reads its header.
    ///
    /// # Errors
    ///
    /// As [`new`](Self::new), and `UnexpectedEnd` at once if the file is too short for its shape.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        file::naming(path, || {
            let (file, len) = file::open(path)?;
            // A pipe cannot be looked at and then read again.
            match len.map(|_| FileKind::of_file(path)).transpose()?.flatten() {
                Some(FileKind::BinarySerde) => Self::open_binary_serde(path, file, len),
                Some(FileKind::FlatArray) => Self::open_flat_array(path, file, len),
                _ => Self::with_len(BufReader::new(file), len),
            }
        })
    }

    /// The offset in the file of the next element, and its byte order, if all that are left lie
    /// there one after another. Several threads can then read them, in any order.
    ///
    /// `None` for an array that is held whole or has been read, for a pipe, and for a file with
    /// stray bytes at its end.
    ///
    /// ```
    /// use serde_dataoutput::nd4j::{ByteOrder, stream};
    ///
    /// let path = "tests/vectors/nd4j/stream_float.bin";
    /// let place = stream::Reader::open(path)?.place_of_elements();
    /// assert_eq!(place, Some((std::fs::metadata(path)?.len() - 6 * 4, ByteOrder::BigEndian)));
    /// # Ok::<(), serde_dataoutput::Error>(())
    /// ```
    pub fn place_of_elements(&self) -> Option<(u64, ByteOrder)> {
        let Source { position, len, little_endian, ends_there, failed, .. } = self.source;
        let is_exact = len? - position == self.left as u64 * self.element_size() as u64;
        let order = if little_endian { ByteOrder::LittleEndian } else { ByteOrder::BigEndian };
        let is_there = !self.preloaded && !failed && self.left > 0;
        (is_there && (is_exact || !ends_there)).then_some((position, order))
    }

    fn open_binary_serde(path: &Path, file: File, len: Option<u64>) -> Result<Self> {
        let mut source = Source::new(BufReader::new(file), len);
        if let Some(plain) = source.read(binary_serde::read_header_of_pieces)? {
            return Self::in_pieces(source, plain);
        }
        let binary_serde::Record { array, generation, descriptor } = binary_serde::read_file(path)?;
        let codec = descriptor.and_then(|it| Codec::from_algorithm(it.compression_algorithm));
        Ok(Self::whole(Source { ends_there: false, ..source }, array, generation, codec))
    }

    fn open_flat_array(path: &Path, mut file: File, len: Option<u64>) -> Result<Self> {
        let pieces = flat::seek_to_pieces(&mut file, len)?;
        let source = Source { ends_there: false, ..Source::new(BufReader::new(file), len) };
        if let Some((plain, position)) = pieces {
            return Self::in_pieces(Source { position, ..source }, plain);
        }
        let flat = FlatArray::read_file(path)?;
        let generation = flat.generation();
        Ok(Self::whole(source, flat.into_array(), generation, None))
    }
}

impl<R: Read> Reader<R> {
    /// Reads the header.
    ///
    /// # Errors
    ///
    /// Those of `reader`, and any fault in the header.
    pub fn new(reader: R) -> Result<Self> {
        Self::with_len(reader, None)
    }

    pub(in crate::nd4j) fn with_len(reader: R, len: Option<u64>) -> Result<Self> {
        let mut source = Source::new(reader, len);
        let header = source.read(Header::read)?;
        let Header { ref layout, generation, .. } = header;
        let codec = match header.data {
            Data::Plain { data_type, count }
                if count == layout.len() && layout.is_contiguous(layout.order()) =>
            {
                let (layout, little_endian) = (header.layout, false);
                let plain = PlainElements { layout, data_type, generation, little_endian };
                return Self::in_pieces(source, plain);
            }
            Data::Plain { .. } => None,
            Data::Compressed(ref payload) => Some(payload.codec),
        };
        let array = source.read(|input| header.read_array(input))?;
        Ok(Self::whole(source, array, generation, codec))
    }

    fn in_pieces(source: Source<R>, plain: PlainElements) -> Result<Self> {
        let PlainElements { layout, data_type, generation, little_endian } = plain;
        let (source, left) = (Source { little_endian, ..source }, layout.len());
        let piece = Elements::new(data_type)?;
        let reader =
            Self { source, layout, generation, codec: None, piece, preloaded: false, left };
        reader.check_len().map(|()| reader)
    }

    fn whole(
        source: Source<R>,
        array: NdArray,
        generation: Generation,
        codec: Option<Codec>,
    ) -> Self {
        let layout = Layout::contiguous(array.shape(), array.layout().order());
        let (left, piece) = (layout.len(), array.into_elements(layout.order()));
        Self { source, layout, generation, codec, piece, preloaded: true, left }
    }

    fn element_size(&self) -> usize {
        self.data_type().size().unwrap_or(1)
    }

    fn check_len(&self) -> Result<()> {
        let needed = self.left as u128 * self.element_size() as u128;
        match self.source.len.map(|len| (len, len.saturating_sub(self.source.position))) {
            Some((len, present)) if u128::from(present) < needed => {
                let shape = self.layout.shape();
                let message = format!("shape {shape:?} needs {needed} bytes, but {present} follow");
                Err(Error::new(ErrorKind::UnexpectedEnd, message).at(len))
            }
            _ => Ok(()),
        }
    }

    /// The array's shape and order. It is contiguous in that order.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The type of every piece.
    pub fn data_type(&self) -> DataType {
        self.piece.data_type()
    }

    /// The releases that write what was read.
    pub fn generation(&self) -> Generation {
        self.generation
    }

    /// How the array was compressed, if it was.
    pub fn codec(&self) -> Option<Codec> {
        self.codec
    }

    /// The next elements, or `None` once all have been given and the input has ended.
    ///
    /// # Errors
    ///
    /// Those of the reader, `UnexpectedEnd` if it ends early, and `TrailingBytes` if it goes on
    /// after the array. Every call after an error fails too.
    pub fn next_piece(&mut self) -> Result<Option<&Elements>> {
        if self.left == 0 {
            return self.source.expect_end().map(|()| None);
        }
        if !std::mem::take(&mut self.preloaded) {
            let count = self.left.min(PIECE_BYTES / self.element_size());
            self.source.read(|input| self.piece.refill(input, count))?;
        }
        self.left -= self.piece.len();
        Ok(Some(&self.piece))
    }

    /// Reads the whole array.
    ///
    /// # Errors
    ///
    /// As [`next_piece`](Self::next_piece), and `InvalidValue` if that has given any elements.
    pub fn into_array(mut self) -> Result<NdArray> {
        if self.left != self.layout.len() {
            let message = "part of this array has already been read";
            return Err(Error::new(ErrorKind::InvalidValue, message));
        }
        if !self.preloaded {
            let (data_type, count) = (self.data_type(), self.left);
            self.piece = self.source.read(|input| Elements::read(input, data_type, count))?;
        }
        self.source.expect_end()?;
        Ok(NdArray::from_checked(self.layout, self.piece))
    }
}
