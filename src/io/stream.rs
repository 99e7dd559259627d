//! An `io::Read` as a source. It is asked for exactly the bytes that are needed.

use std::io::{self, Read};
use std::vec::Vec;

use super::DataInput;
use super::source::{Lent, PIECE, Source};
use crate::config::Limits;
use crate::error::{Error, Fault, Result};

/// Strings up to this long are read without an allocation.
const SHORT: usize = 128;

pub(crate) struct Stream<R> {
    reader: R,
    position: u64,
    /// Where the input ends, if that is known.
    pub(super) end: Option<u64>,
    short: [u8; SHORT],
    long: Vec<u8>,
    limits: Limits,
}

impl<R: Read> Stream<R> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn new(reader: R, limits: Limits) -> Self {
        Self { reader, position: 0, end: None, short: [0; SHORT], long: Vec::new(), limits }
    }

    pub(super) fn set_position(&mut self, position: u64) {
        self.end = self.end.map(|end| position.saturating_add(end - self.position));
        self.position = position;
    }

    pub(super) fn byte_or_end(&mut self) -> Result<Option<u8>> {
        if self.end.is_some() {
            return (self.remaining() != Some(0)).then(|| self.number()).transpose();
        }
        let mut byte = [0];
        loop {
            match self.reader.read(&mut byte) {
                Ok(0) => return Ok(None),
                Ok(_) => break,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(Error::from(error).at(self.position)),
            }
        }
        self.position += 1;
        Ok(Some(byte[0]))
    }

    /// Reads do not look at `end`: whoever sets it calls this first.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn check_remaining(&self, len: usize) -> Result<()> {
        match self.remaining() {
            Some(remaining) if remaining < len as u64 => {
                Err(Fault::UnexpectedEnd(len as u64).at(self.position))
            }
            _ => Ok(()),
        }
    }

    fn read_long(&mut self, len: usize) -> Result<()> {
        let mut filled = 0;
        while filled < len {
            let end =
                if self.end.is_some() { len } else { len.min(PIECE.max(filled.saturating_mul(2))) };
            if let Some(more) = end.checked_sub(self.long.len()) {
                self.long.try_reserve_exact(more).map_err(|_| Fault::OutOfMemory(more))?;
                self.long.resize(end, 0);
            }
            self.reader
                .read_exact(&mut self.long[filled..end])
                .map_err(|e| failure(e, len, self.position))?;
            filled = end;
        }
        Ok(())
    }
}

#[cold]
#[inline(never)]
fn failure(error: io::Error, len: usize, start: u64) -> Error {
    // `read_exact`'s own error has nothing inside; a decompressor's has more to say.
    if error.kind() == io::ErrorKind::UnexpectedEof && error.get_ref().is_none() {
        return Fault::UnexpectedEnd(len as u64).at(start);
    }
    Error::from(error).at(start)
}

impl<'de, R: Read> Source<'de> for Stream<R> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn position(&self) -> u64 {
        self.position
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn remaining(&self) -> Option<u64> {
        self.end.map(|end| end - self.position)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn limits(&mut self) -> &mut Limits {
        &mut self.limits
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fill(&mut self, buffer: &mut [u8]) -> Result<()> {
        self.reader
            .read_exact(buffer)
            .map_err(|error| failure(error, buffer.len(), self.position))?;
        self.position += buffer.len() as u64;
        Ok(())
    }

    #[inline]
    fn bytes(&mut self, len: usize) -> Result<Lent<'de, '_>> {
        if let Some(short) = self.short.get_mut(..len) {
            self.reader.read_exact(short).map_err(|error| failure(error, len, self.position))?;
        } else {
            self.read_long(len)?;
        }
        self.position += len as u64;
        Ok(Lent::Copy(self.short.get(..len).unwrap_or_else(|| &self.long[..len])))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_stream(&self) -> bool {
        true
    }

    fn lend(&mut self, read: &mut dyn FnMut(&mut DataInput<'_>) -> Result<()>) -> Result<()> {
        let mut input = DataInput::from_reader(&mut self.reader)
            .with_limits(self.limits)
            .starting_at(self.position);
        let outcome = read(&mut input);
        (self.position, self.limits) = (input.position(), *input.limits());
        outcome
    }
}
