//! A stream of values, one after another.

use core::fmt;
use core::iter::FusedIterator;
use core::mem::{needs_drop, take};

use std::io::{self, BufRead, BufReader, Read};
use std::vec::Vec;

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
            ready: Vec::new(),
            taken: 0,
            position: 0,
            consumed: 0,
            last_size: 1,
            is_done: false,
        }
    }
}

/// A record and the position of its end, until it is taken.
type Ready<T> = Option<(T, u64)>;

/// The iterator that [`records`] returns.
pub struct Records<T, R> {
    reader: BufReader<R>,
    config: Config,
    ready: Vec<Ready<T>>,
    /// How many of the ready records have been given out.
    taken: usize,
    position: u64,
    /// The reader's position. It catches up when the ready records run out.
    consumed: u64,
    /// With fewer bytes than this in the buffer, the next record is unlikely to be all there.
    last_size: usize,
    is_done: bool,
}

impl<T, R> Records<T, R> {
    /// Where the next record begins.
    pub fn position(&self) -> u64 {
        self.position
    }
}

impl<T, R: Read> Records<T, R> {
    /// The rest of the stream, with what was read ahead of the last record.
    pub fn into_inner(mut self) -> BufReader<R> {
        self.catch_up();
        self.reader
    }

    fn catch_up(&mut self) {
        self.reader.consume((self.position - self.consumed) as usize);
        self.consumed = self.position;
    }
}

/// A trait, for the reason that `layout::NoLayout` gives.
trait Record: DeserializeOwned {
    /// Reads records that are wholly in `bytes`, from `position` on. Returns the last one's size.
    #[inline(never)]
    fn read_ahead(
        mut bytes: &[u8],
        mut position: u64,
        config: Config,
        ready: &mut Vec<Ready<Self>>,
    ) -> usize {
        // Values that allocate go singly, so that each can reuse the memory of the one before.
        let most = if needs_drop::<Self>() { 1 } else { (BATCH / size_of::<Ready<Self>>()).max(1) };
        let mut size = 0;
        for _ in 0..most {
            match read_quickly(bytes, config, site::STREAM) {
                Some((value, rest)) if rest.len() < bytes.len() => {
                    (size, bytes) = (bytes.len() - rest.len(), rest);
                    position += size as u64;
                    ready.push(Some((value, position)));
                }
                _ => break,
            }
        }
        size
    }
}

impl<T: DeserializeOwned> Record for T {}

impl<T: DeserializeOwned, R: Read> Records<T, R> {
    /// Makes the next record ready, unless the stream ends.
    #[inline(never)]
    fn advance(&mut self) -> Result<()> {
        self.ready.clear();
        self.taken = 0;
        if self.is_done {
            return Ok(());
        }
        self.catch_up();
        if self.reader.buffer().len() >= self.last_size {
            self.last_size =
                T::read_ahead(self.reader.buffer(), self.position, self.config, &mut self.ready);
        }
        if self.ready.is_empty() {
            self.is_done = true;
            if let Some(value) = self.read_from_stream()? {
                self.ready.push(Some((value, self.position)));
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
        let (value, size) =
            read_stream(Buffered { reader: &mut self.reader, used: 0 }, self.config)
                .map_err(|error| error.shifted(start))?;
        self.position += size;
        self.consumed = self.position;
        self.last_size = usize::try_from(size).unwrap_or(usize::MAX);
        if self.position == start { Err(Fault::EmptyRecord.at(start)) } else { Ok(Some(value)) }
    }
}

impl<T: DeserializeOwned, R: Read> Iterator for Records<T, R> {
    type Item = Result<T>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next(&mut self) -> Option<Result<T>> {
        if self.taken == self.ready.len()
            && let Err(error) = self.advance()
        {
            return Some(Err(error));
        }
        let (value, end) = self.ready.get_mut(self.taken)?.take()?;
        (self.taken, self.position) = (self.taken + 1, end);
        Some(Ok(value))
    }
}

/// A `BufReader` whose reads of a few bytes are inlined.
struct Buffered<'a, R: Read> {
    reader: &'a mut BufReader<R>,
    /// Read, but not yet consumed. Counting here spares each read a wait for the one before.
    used: usize,
}

impl<R: Read> Buffered<'_, R> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn caught_up(&mut self) -> &mut BufReader<R> {
        self.reader.consume(take(&mut self.used));
        self.reader
    }
}

impl<R: Read> Read for Buffered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.caught_up().read(buffer)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_exact(&mut self, buffer: &mut [u8]) -> io::Result<()> {
        let end = self.used + buffer.len();
        let Some(buffered) = self.reader.buffer().get(self.used..end) else {
            return self.caught_up().read_exact(buffer);
        };
        buffer.copy_from_slice(buffered);
        self.used = end;
        Ok(())
    }
}

impl<R: Read> Drop for Buffered<'_, R> {
    fn drop(&mut self) {
        self.caught_up();
    }
}

impl<T: DeserializeOwned, R: Read> FusedIterator for Records<T, R> {}

impl<T, R> fmt::Debug for Records<T, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Records").field("position", &self.position).finish_non_exhaustive()
    }
}
