//! A write buffer that records are encoded straight into.

use std::fs::File;
use std::io::{self, Write};

use super::write_behind::WriteBehind;

/// Writes end at multiples of this in the file. The kernel can then give each one a single large
/// page, which takes a quarter off its time.
const WRITE_LEN: usize = 256 << 10;
/// A shorter file is not worth a thread.
const LONG_FILE_LEN: u64 = 4 << 20;

pub(super) struct Sink<W> {
    pub(super) inner: W,
    pub(super) buffer: Vec<u8>,
    /// The offset in the file of `buffer[0]`.
    origin: u64,
    /// A second handle on `inner`, with which a thread can take over the writing.
    pub(super) twin: Option<File>,
    behind: Option<WriteBehind>,
}

impl<W> Sink<W> {
    pub(super) fn new(inner: W) -> Self {
        Self { inner, buffer: Vec::new(), origin: 0, twin: None, behind: None }
    }

    #[inline]
    pub(super) fn position(&self) -> u64 {
        self.origin + self.buffer.len() as u64
    }

    #[inline]
    pub(super) fn is_full(&self) -> bool {
        self.buffer.len() >= WRITE_LEN
    }

    fn past_boundary(&self) -> usize {
        (self.position() % WRITE_LEN as u64) as usize
    }
}

impl<W: Write> Sink<W> {
    /// Writes out the buffer up to the last boundary in it.
    pub(super) fn spill(&mut self) -> io::Result<()> {
        self.send(self.buffer.len().saturating_sub(self.past_boundary()))
    }

    fn send(&mut self, len: usize) -> io::Result<()> {
        if let Some(twin) = self.twin.take_if(|_| self.origin >= LONG_FILE_LEN)
            && std::thread::available_parallelism().is_ok_and(|cores| cores.get() > 1)
        {
            self.behind = WriteBehind::start(twin).ok();
        }
        match &mut self.behind {
            _ if len == 0 => {}
            Some(behind) => behind.send(&mut self.buffer, len)?,
            None => {
                self.inner.write_all(&self.buffer[..len])?;
                self.buffer.drain(..len);
            }
        }
        self.origin += len as u64;
        Ok(())
    }

    /// The output, once all that was sent has reached it.
    fn settled(&mut self) -> io::Result<&mut W> {
        self.behind.as_mut().map(WriteBehind::wait).transpose()?;
        Ok(&mut self.inner)
    }
}

impl<W: Write> Write for Sink<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.spill()?;
        let room = WRITE_LEN - self.past_boundary();
        if room == WRITE_LEN && bytes.len() >= WRITE_LEN {
            let len = bytes.len() - bytes.len() % WRITE_LEN;
            self.settled()?.write_all(&bytes[..len])?;
            self.origin += len as u64;
            return Ok(len);
        }
        self.buffer.write(&bytes[..bytes.len().min(room)])
    }

    fn flush(&mut self) -> io::Result<()> {
        self.send(self.buffer.len())?;
        self.settled()?.flush()
    }
}
