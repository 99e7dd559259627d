//! Reads an `.npy` of numbers in bulk.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use npyz::{DType, Endianness, NpyHeader, TypeChar, TypeStr};
use serde_dataoutput::io::DataInput;
use serde_dataoutput::nd4j::{DataType, Layout, Order};
use serde_dataoutput::{Error, ErrorKind, Result};

use crate::array::PIECE_LEN;
use crate::number::{NUMPY_TYPES, Scalar};
use crate::plain_file::PlainFile;
use crate::refuse;

/// NumPy's own limit.
const MAX_HEADER_LEN: usize = 10_000;

#[derive(Clone)]
pub struct Header {
    pub layout: Layout,
    pub data_type: DataType,
    little_endian: bool,
    /// Where the elements start.
    start: u64,
}

impl Header {
    fn read(reader: &mut impl Read) -> Result<Self> {
        let (header, start) = read_any_header(reader)?;
        let DType::Plain(dtype) = header.dtype() else { return refuse(STRUCTURED) };
        let shape: Vec<usize> = header.shape().iter().map(|&size| size as usize).collect();
        let order =
            if header.order() == npyz::Order::C { Order::RowMajor } else { Order::ColumnMajor };
        Ok(Self {
            layout: Layout::new(&shape, order)?,
            data_type: data_type(&dtype)?,
            little_endian: dtype.endianness() != Endianness::Big,
            start,
        })
    }

    /// Where the element at `position` starts.
    fn offset(&self, position: usize) -> u64 {
        let size = self.data_type.size().unwrap_or(0) as u64;
        self.start.saturating_add(size.saturating_mul(position as u64))
    }
}

const STRUCTURED: &str = "the array has named fields; save each field as an array of its own";

/// The header of an array of any plain type, and its length.
///
/// npyz believes a length, multiplies a shape and recurses into brackets without any limit, so
/// those are looked at first.
pub(super) fn read_any_header(reader: &mut impl Read) -> Result<(NpyHeader, u64)> {
    let malformed = |cause: &str| Error::invalid_data(format!("the .npy header {cause}"));
    let mut input = DataInput::from_reader(reader).little_endian(true);
    let mut bytes = input.read_array::<u8>(8)?;
    let len_bytes = input.read_slice(if bytes[6] == 1 { 2 } else { 4 })?;
    let len = len_bytes.iter().rev().fold(0, |len, &byte| len << 8 | usize::from(byte));
    bytes.extend(len_bytes);
    if len > MAX_HEADER_LEN {
        return Err(malformed(&format!("has {len} bytes, over NumPy's limit of {MAX_HEADER_LEN}")));
    }
    let text = input.read_slice(len)?;
    bytes.extend(text);

    let text = String::from_utf8_lossy(text);
    if text.contains('[') {
        // Brackets also hold the unit of a date.
        return refuse(if text.contains("[(") { STRUCTURED } else { NOT_NUMBERS });
    }
    let shape = text.split(['(', ')']).nth(1).unwrap_or_default();
    let mut sizes = shape.split(',').map(str::trim).filter(|size| !size.is_empty());
    let product =
        sizes.try_fold(1usize, |all, size| all.checked_mul(size.parse::<usize>().ok()?.max(1)));
    if text.matches(['(', '{']).count() != 2 || product.is_none() {
        return Err(malformed("has no valid shape"));
    }
    match NpyHeader::from_reader(&bytes[..]) {
        Ok(header) => Ok((header, bytes.len() as u64)),
        Err(error) => {
            let cause = error.to_string();
            Err(malformed(&format!("is not valid: {}", cause.lines().next().unwrap_or_default())))
        }
    }
}

const NOT_NUMBERS: &str = "the array holds text, dates or Python objects, and not numbers";

fn data_type(dtype: &TypeStr) -> Result<DataType> {
    let bits = dtype.size_field().saturating_mul(8);
    let name = match dtype.type_char() {
        TypeChar::Bool => "bool".into(),
        TypeChar::Int => format!("int{bits}"),
        TypeChar::Uint => format!("uint{bits}"),
        TypeChar::Float => format!("float{bits}"),
        TypeChar::Complex => {
            return refuse(format!(
                "the array holds complex numbers (complex{bits}), which neither ND4J nor SystemDS \
                 has; save its .real and .imag apart"
            ));
        }
        _ => return refuse(format!("{NOT_NUMBERS} (dtype {dtype})")),
    };
    match NUMPY_TYPES.iter().find(|row| row.1 == name) {
        Some(&(data_type, _)) => Ok(data_type),
        None => refuse(format!(
            "the array holds {name}, whose bits mean different numbers on different machines; \
             save it with .astype(float)"
        )),
    }
}

pub struct NpyReader<R> {
    pub header: Header,
    reader: R,
    /// The number of the next element.
    position: usize,
    pub plain_file: Option<PlainFile>,
}

impl NpyReader<File> {
    /// Fails at once if the file is not as long as its header says.
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::open(path)?;
        let len = file.metadata()?.len();
        Ok(Self::new(file, len)?.lying_in(path, 0))
    }
}

impl<R: Read> NpyReader<R> {
    pub(super) fn new(mut reader: R, len: u64) -> Result<Self> {
        let header = Header::read(&mut reader)?;
        let needed = header.offset(header.layout.len());
        if needed != len {
            let kind =
                if needed > len { ErrorKind::UnexpectedEnd } else { ErrorKind::TrailingBytes };
            let shape = header.layout.shape();
            let message =
                format!("an .npy of shape {shape:?} has {needed} bytes, but this has {len}");
            return Err(Error::new(kind, message));
        }
        Ok(Self { header, reader, position: 0, plain_file: None })
    }

    /// Notes that the `.npy` is in the file at `path` as it is, from `offset` on.
    pub(super) fn lying_in(self, path: &Path, offset: u64) -> Self {
        let Header { start, little_endian, .. } = self.header;
        let (start, is_in_archive) = (offset + start, offset > 0);
        let plain = PlainFile { path: path.into(), start, little_endian, is_in_archive };
        Self { plain_file: Some(plain), ..self }
    }

    pub fn boxed<'a>(self) -> NpyReader<Box<dyn Read + 'a>>
    where
        R: 'a,
    {
        let Self { header, reader, position, plain_file } = self;
        NpyReader { header, reader: Box::new(reader), position, plain_file }
    }

    pub fn remaining(&self) -> usize {
        self.header.layout.len() - self.position
    }

    fn input(&mut self, count: usize) -> DataInput<'_> {
        let start = self.header.offset(self.position);
        self.position += count;
        let input = DataInput::from_reader(&mut self.reader);
        input.starting_at(start).little_endian(self.header.little_endian)
    }

    /// Fills `target` with the next elements, which must be of type `T`.
    pub fn read_into<T: Scalar>(&mut self, target: &mut [T]) -> Result<()> {
        self.input(target.len()).read_into(target)
    }

    /// As `read_into`, in memory that follows the bytes that really come.
    pub fn read_onto<T: Scalar>(&mut self, count: usize, target: &mut Vec<T>) -> Result<()> {
        self.input(count).read_array_onto(count, target)
    }

    /// Passes over what is left. Only at its end is a zip entry's checksum compared.
    pub fn finish(mut self) -> Result<()> {
        std::io::copy(&mut self.reader, &mut std::io::sink())?;
        Ok(())
    }

    pub fn for_each_piece<T: Scalar>(
        mut self,
        take: &mut dyn FnMut(&[T]) -> Result<()>,
    ) -> Result<()> {
        let mut buffer = vec![T::default(); PIECE_LEN.min(self.remaining())];
        while self.remaining() > 0 {
            let piece = &mut buffer[..PIECE_LEN.min(self.remaining())];
            self.read_into(piece)?;
            take(piece)?;
        }
        self.finish()
    }
}
