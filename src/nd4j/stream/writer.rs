//! Writes one array a piece at a time.

use std::io::Write;

use super::header::write_shape_buffer;
use crate::io::{DataOutput, Primitive};
use crate::nd4j::buffer::BufferHeader;
use crate::nd4j::flat::build::frame_around;
use crate::nd4j::{ByteOrder, DataType, Element, Elements, Layout, Order};
use crate::{Error, ErrorKind, Result};

/// Writes one array, in the stream form or as a FlatArray: first its header, then its elements in
/// pieces, in constant memory.
///
/// ```
/// use serde_dataoutput::nd4j::{DataType, NdArray, Order, stream};
///
/// let mut writer = stream::Writer::new(Vec::new(), DataType::Int, &[2, 2], Order::RowMajor)?;
/// writer.write(&[1, 2])?;
/// writer.write(&[3, 4])?;
/// let bytes = writer.finish()?;
/// assert_eq!(bytes, serde_dataoutput::to_vec(&NdArray::new(&[2, 2], vec![1, 2, 3, 4])?)?);
/// # Ok::<(), serde_dataoutput::Error>(())
/// ```
#[derive(Debug)]
#[must_use = "only `finish` checks that every element was written"]
pub struct Writer<W> {
    writer: W,
    data_type: DataType,
    little_endian: bool,
    /// What follows the last element.
    trailer: Vec<u8>,
    /// Elements still to come. `None` after a failed write, which leaves the output incomplete.
    left: Option<usize>,
}

impl<W: Write> Writer<W> {
    /// Writes the header of an array whose elements will follow in `order`.
    ///
    /// # Errors
    ///
    /// Those of `writer` and of [`Layout::new`], and if `data_type` is not a number or `Bool`.
    pub fn new(mut writer: W, data_type: DataType, shape: &[usize], order: Order) -> Result<Self> {
        let layout = Layout::new(shape, order)?;
        Elements::new(data_type)?;
        let mut header = Vec::new();
        DataOutput::append_to_vec(&mut header, |out| {
            write_shape_buffer(out, &layout, data_type)?;
            BufferHeader::write(out, layout.len(), data_type)
        })?;
        writer.write_all(&header)?;
        let left = Some(layout.len());
        Ok(Self { writer, data_type, little_endian: false, trailer: Vec::new(), left })
    }

    /// As [`new`](Self::new), for the bytes of a [`FlatArray`](crate::nd4j::FlatArray).
    ///
    /// # Errors
    ///
    /// The same, and `InvalidValue`, with nothing written, past a FlatBuffer's 2 GiB.
    pub fn flat_array(
        mut writer: W,
        data_type: DataType,
        shape: &[usize],
        order: Order,
        byte_order: ByteOrder,
    ) -> Result<Self> {
        let layout = Layout::new(shape, order)?;
        let (header, trailer) = frame_around(&layout, data_type, byte_order)?;
        writer.write_all(&header)?;
        let little_endian = byte_order == ByteOrder::LittleEndian;
        Ok(Self { writer, data_type, little_endian, trailer, left: Some(layout.len()) })
    }

    /// Writes the next elements. Each call reaches the writer, so make the pieces large.
    ///
    /// # Errors
    ///
    /// Those of the writer, after which every call fails. `InvalidValue`, with nothing written, for
    /// the wrong type or more elements than the shape has room for.
    pub fn write<T: Element + Primitive>(&mut self, piece: &[T]) -> Result<()> {
        self.write_piece(T::DATA_TYPE, piece.len(), |out| out.write_array(piece))
    }

    /// As [`write`](Self::write), for elements whose type is known only at run time.
    ///
    /// # Errors
    ///
    /// The same.
    pub fn write_elements(&mut self, piece: &Elements) -> Result<()> {
        self.write_piece(piece.data_type(), piece.len(), |out| piece.write(out))
    }

    fn write_piece(
        &mut self,
        data_type: DataType,
        count: usize,
        write: impl FnOnce(&mut DataOutput<'_>) -> Result<()>,
    ) -> Result<()> {
        let left = self.left()?;
        if data_type != self.data_type || count > left {
            let room = format!("{left} more of type {}", self.data_type);
            let message = format!("got {count} {data_type} elements, with room for {room}");
            return Err(Error::new(ErrorKind::InvalidValue, message));
        }
        self.left = None;
        DataOutput::to_writer(&mut self.writer, |out| {
            out.with_little_endian(self.little_endian, write)
        })?;
        self.left = Some(left - count);
        Ok(())
    }

    fn left(&self) -> Result<usize> {
        self.left.ok_or_else(|| Error::new(ErrorKind::Io, "an earlier write of this array failed"))
    }

    /// Ends the array, flushes the writer and gives it back.
    ///
    /// # Errors
    ///
    /// Those of the writer, and `InvalidValue` if elements are missing.
    pub fn finish(mut self) -> Result<W> {
        let left = self.left()?;
        if left > 0 {
            let message = format!("the array still lacks {left} elements");
            return Err(Error::new(ErrorKind::InvalidValue, message));
        }
        self.writer.write_all(&self.trailer)?;
        self.writer.flush()?;
        Ok(self.writer)
    }
}
