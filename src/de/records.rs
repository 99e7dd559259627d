//! A stream of values, one after another.

use core::fmt;
use core::iter::FusedIterator;
use core::mem::needs_drop;
use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};

use serde::de::DeserializeOwned;

use super::entry::{read_quickly, read_stream};
use crate::config::Config;
use crate::error::{Error, Fault, Result};
use crate::layout::site;

const BUFFER: usize = 64 << 10;
/// The bytes of small records that are decoded in one go, which is faster than one at a time.
const BATCH: usize = 4 << 10;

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
            ready: VecDeque::new(),
            position: 0,
            last_size: 1,
            is_done: false,
        }
    }
}

/// The iterator that [`records`] returns.
pub struct Records<T, R> {
    reader: BufReader<R>,
    config: Config,
    /// Records from the front of the buffer, with their sizes. Their bytes are not yet consumed.
    ready: VecDeque<(T, usize)>,
    position: u64,
    /// With fewer bytes than this in the buffer, the next record is unlikely to be all there.
    last_size: usize,
    is_done: bool,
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

/// A trait, for the reason that `layout::NoLayout` gives.
trait Record: DeserializeOwned {
    /// Reads records that are wholly in `bytes`.
    #[inline(never)]
    fn read_ahead(mut bytes: &[u8], config: Config, ready: &mut VecDeque<(Self, usize)>) {
        // Values that allocate go singly, so that each can reuse the memory of the one before.
        let most =
            if needs_drop::<Self>() { 1 } else { (BATCH / size_of::<(Self, usize)>()).max(1) };
        for _ in 0..most {
            match read_quickly(bytes, config, site::STREAM) {
                Some((value, rest)) if rest.len() < bytes.len() => {
                    ready.push_back((value, bytes.len() - rest.len()));
                    bytes = rest;
                }
                _ => break,
            }
        }
    }
}

impl<T: DeserializeOwned> Record for T {}

impl<T: DeserializeOwned, R: Read> Records<T, R> {
    /// Makes the next record ready, unless the stream ends.
    #[inline(never)]
    fn advance(&mut self) -> Result<()> {
        if self.is_done {
            return Ok(());
        }
        if self.reader.buffer().len() >= self.last_size {
            T::read_ahead(self.reader.buffer(), self.config, &mut self.ready);
        }
        if self.ready.is_empty() {
            self.is_done = true;
            if let Some(value) = self.read_from_stream()? {
                self.ready.push_back((value, 0));
                self.is_done = false;
            }
        }
        Ok(())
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
        let (value, size) = read_stream(Buffered(&mut self.reader), self.config)
            .map_err(|error| error.shifted(start))?;
        self.position += size;
        self.last_size = usize::try_from(size).unwrap_or(usize::MAX);
        if self.position == start { Err(Fault::EmptyRecord.at(start)) } else { Ok(Some(value)) }
    }
}

impl<T: DeserializeOwned, R: Read> Iterator for Records<T, R> {
    type Item = Result<T>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next(&mut self) -> Option<Result<T>> {
        if self.ready.is_empty()
            && let Err(error) = self.advance()
        {
            return Some(Err(error));
        }
        let (value, size) = self.ready.pop_front()?;
        if size > 0 {
            self.reader.consume(size);
            (self.position, self.last_size) = (self.position + size as u64, size);
        }
        Some(Ok(value))
    }
}

/// A `BufReader` whose reads of a few bytes are inlined.
struct Buffered<'a, R>(&'a mut BufReader<R>);

impl<R: Read> Read for Buffered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_exact(&mut self, buffer: &mut [u8]) -> io::Result<()> {
        let Some(buffered) = self.0.buffer().get(..buffer.len()) else {
            return self.0.read_exact(buffer);
        };
        buffer.copy_from_slice(buffered);
        self.0.consume(buffer.len());
        Ok(())
    }
}

impl<T: DeserializeOwned, R: Read> FusedIterator for Records<T, R> {}

impl<T, R> fmt::Debug for Records<T, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Records").field("position", &self.position).finish_non_exhaustive()
    }
}
