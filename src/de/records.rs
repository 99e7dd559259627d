//! A stream of values, one after another.

use core::fmt;
use core::iter::FusedIterator;
use core::marker::PhantomData;
use std::io::{self, BufRead, BufReader, Read};

use serde::de::DeserializeOwned;

use super::entry::{read, read_quickly};
use crate::config::Config;
use crate::error::{Error, Fault, Result};
use crate::io::DataInput;

const BUFFER: usize = 64 << 10;

/// Iterates over the values in a stream until it ends between two of them.
///
/// It buffers `reader` itself, and waits for no more bytes than the next value needs.
///
/// ```
/// let stream: &[u8] = &[1, 2, 3, 4, 5];
/// let mut pairs = serde_dataoutput::records::<(u8, u8), _>(stream);
/// assert_eq!(pairs.next().transpose()?, Some((1, 2)));
/// assert_eq!(pairs.next().transpose()?, Some((3, 4)));
/// assert_eq!(pairs.next().unwrap().unwrap_err().offset(), Some(5));
/// assert!(pairs.next().is_none());
/// # Ok::<(), serde_dataoutput::Error>(())
/// ```
///
/// # Errors
/// Those of [`from_reader`](crate::from_reader), with offsets from the start of the stream. A cut
/// record is one. An error is the last item.
pub fn records<T: DeserializeOwned, R: Read>(reader: R) -> Records<T, R> {
    Config::new().records(reader)
}

impl Config {
    /// [`records`] with these options, and these limits for each record.
    pub fn records<T: DeserializeOwned, R: Read>(&self, reader: R) -> Records<T, R> {
        let reader = BufReader::with_capacity(BUFFER, reader);
        Records {
            reader,
            config: *self,
            position: 0,
            least_buffered: 1,
            is_done: false,
            item: PhantomData,
        }
    }
}

/// The iterator that [`records`] returns.
pub struct Records<T, R> {
    reader: BufReader<R>,
    config: Config,
    position: u64,
    /// With fewer bytes than this in the buffer, the next record is unlikely to be all there.
    least_buffered: usize,
    is_done: bool,
    item: PhantomData<fn() -> T>,
}

impl<T, R> Records<T, R> {
    /// Where the next record begins.
    pub fn position(&self) -> u64 {
        self.position
    }

    /// The rest of the stream, with what was read ahead of the last record.
    pub fn into_inner(self) -> BufReader<R> {
        self.reader
    }
}

impl<T: DeserializeOwned, R: Read> Records<T, R> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_in_buffer(&mut self) -> Option<T> {
        let buffered = self.reader.buffer();
        if buffered.len() < self.least_buffered {
            return None;
        }
        let (value, rest) = read_quickly(buffered, self.config)?;
        let size = Some(buffered.len() - rest.len()).filter(|&size| size > 0)?;
        self.reader.consume(size);
        self.position += size as u64;
        self.least_buffered = size;
        Some(value)
    }

    #[inline(never)]
    fn next_from_stream(&mut self) -> Option<Result<T>> {
        if self.is_done {
            return None;
        }
        let next = self.read_from_stream().transpose();
        if !matches!(next, Some(Ok(_))) {
            (self.is_done, self.least_buffered) = (true, usize::MAX);
        }
        next
    }

    fn read_from_stream(&mut self) -> Result<Option<T>> {
        let start = self.position;
        loop {
            match self.reader.fill_buf() {
                Ok([]) => return Ok(None),
                Ok(_) => break,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(Error::from(error).at(start)),
            }
        }
        let mut input =
            DataInput::from_reader(&mut self.reader).with_config(self.config).starting_at(start);
        let value = read(&mut input)?;
        self.position = input.position();
        self.least_buffered = usize::try_from(self.position - start).unwrap_or(usize::MAX);
        if self.position == start { Err(Fault::EmptyRecord.at(start)) } else { Ok(Some(value)) }
    }
}

impl<T: DeserializeOwned, R: Read> Iterator for Records<T, R> {
    type Item = Result<T>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next(&mut self) -> Option<Result<T>> {
        match self.next_in_buffer() {
            Some(value) => Some(Ok(value)),
            None => self.next_from_stream(),
        }
    }
}

impl<T: DeserializeOwned, R: Read> FusedIterator for Records<T, R> {}

impl<T, R> fmt::Debug for Records<T, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Records").field("position", &self.position).finish_non_exhaustive()
    }
}
