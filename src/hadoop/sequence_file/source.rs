//! A read buffer that lends whole records and knows its place in the file.

use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;

use crate::{Error, Result};

// Reads start short, for a small file or a single record, and grow while they follow one another.
const FIRST_READ_LEN: usize = 4 << 10;
const READ_LEN_AFTER_JUMP: usize = 512;
/// Few system calls, and still within the processor's cache.
const MAX_READ_LEN: usize = 64 << 10;

/// Passing over less than this is no reason to shorten the reads.
const SHORT_SKIP: u64 = 4 << 10;

pub(super) struct Source<R> {
    inner: R,
    buffer: Vec<u8>,
    /// The part of `buffer` that has been read from `inner` and not yet consumed.
    start: usize,
    end: usize,
    /// The offset in the file of `buffer[0]`.
    origin: u64,
    read_len: usize,
    pub(super) file_len: Option<u64>,
}

impl<R> Source<R> {
    pub(super) fn new(inner: R) -> Self {
        Self {
            inner,
            buffer: Vec::new(),
            start: 0,
            end: 0,
            origin: 0,
            read_len: FIRST_READ_LEN,
            file_len: None,
        }
    }

    #[inline]
    pub(super) fn position(&self) -> u64 {
        self.origin + self.start as u64
    }

    #[inline]
    pub(super) fn buffered(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    /// Moves past `len` buffered bytes, and tells where [`consumed`](Self::consumed) finds them.
    #[inline]
    pub(super) fn consume(&mut self, len: usize) -> Range<usize> {
        self.start += len;
        self.start - len..self.start
    }

    /// Bytes that were consumed since the last read from the file.
    #[inline]
    pub(super) fn consumed(&self, span: Range<usize>) -> &[u8] {
        &self.buffer[span]
    }

    pub(super) fn offset_of(&self, span: &Range<usize>) -> u64 {
        self.origin + span.start as u64
    }

    pub(super) fn discard_buffered(&mut self) {
        self.start = self.end;
    }

    /// Whether the file is known to hold `len` more bytes.
    pub(super) fn surely_holds(&self, len: usize) -> bool {
        self.file_len.is_some_and(|file_len| self.position() + len as u64 <= file_len)
    }

    fn move_to_front(&mut self) {
        self.buffer.copy_within(self.start..self.end, 0);
        self.origin += self.start as u64;
        self.end -= self.start;
        self.start = 0;
    }
}

impl<R: Read> Source<R> {
    /// Buffers at least `len` bytes, or gives false if the file ends first.
    #[inline]
    pub(super) fn fill(&mut self, len: usize) -> Result<bool> {
        if self.end - self.start >= len {
            return Ok(true);
        }
        self.refill(len).map_err(|error| Error::from(error).at(self.origin + self.end as u64))
    }

    fn refill(&mut self, len: usize) -> io::Result<bool> {
        self.move_to_front();
        if self.buffer.len() < self.read_len {
            self.buffer.resize(self.read_len, 0);
        }
        // Reading far past a large record would only leave more to move to the front.
        let goal = len.max(self.read_len);
        self.read_len = MAX_READ_LEN.min(self.read_len * 4);
        while self.end < len {
            if self.end == self.buffer.len() {
                // `len` is the file's claim, so grow only in step with what has arrived.
                self.buffer.resize(goal.min(self.end.saturating_mul(2)), 0);
            }
            let stop = goal.min(self.buffer.len());
            match self.inner.read(&mut self.buffer[self.end..stop]) {
                Ok(0) => return Ok(false),
                Ok(count) => self.end += count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(true)
    }
}

impl<R: Seek> Source<R> {
    /// The file's length, which is known from now on.
    pub(super) fn measure(&mut self) -> io::Result<u64> {
        if let Some(len) = self.file_len {
            return Ok(len);
        }
        let len = self.inner.seek(SeekFrom::End(0))?;
        self.inner.seek(SeekFrom::Start(self.origin + self.end as u64))?;
        Ok(*self.file_len.insert(len))
    }

    pub(super) fn seek(&mut self, position: u64) -> io::Result<()> {
        if (self.origin..=self.origin + self.end as u64).contains(&position) {
            self.start = (position - self.origin) as usize;
        } else {
            if position.abs_diff(self.position()) > SHORT_SKIP {
                self.read_len = READ_LEN_AFTER_JUMP;
            }
            self.inner.seek(SeekFrom::Start(position))?;
            (self.origin, self.start, self.end) = (position, 0, 0);
        }
        Ok(())
    }
}

impl<R: Read> Read for Source<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if self.start == self.end {
            if out.len() >= MAX_READ_LEN / 2 {
                self.move_to_front();
                let count = self.inner.read(out)?;
                self.origin += count as u64;
                return Ok(count);
            }
            self.refill(1)?;
        }
        let count = self.buffered().read(out)?;
        self.start += count;
        Ok(count)
    }
}
