//! Readers and writers that misbehave in the ways real ones may.

use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};

/// The kind of the error that [`failing`] streams give.
pub const FAILURE: ErrorKind = ErrorKind::ConnectionReset;

/// A stream with a fault. It reads, writes and seeks if the stream inside does.
#[derive(Debug)]
pub struct Flaky<S> {
    pub inner: S,
    fault: Fault,
    passed: usize,
    was_interrupted: bool,
}

#[derive(Debug, Clone, Copy)]
enum Fault {
    FailsAfter(usize),
    InterruptedAt(usize),
    Short(usize),
    Stutters(usize),
}

/// Passes `bytes` bytes, then fails on every call.
pub fn failing<S>(inner: S, bytes: usize) -> Flaky<S> {
    Flaky::new(inner, Fault::FailsAfter(bytes))
}

/// Stops short at `position` and is interrupted once there, then carries on.
pub fn interrupted<S>(inner: S, position: usize) -> Flaky<S> {
    Flaky::new(inner, Fault::InterruptedAt(position))
}

/// Passes at most `step` bytes a call.
pub fn short<S>(inner: S, step: usize) -> Flaky<S> {
    Flaky::new(inner, Fault::Short(step))
}

/// Passes at most `step` bytes a call, and is interrupted on every other call.
pub fn stuttering<S>(inner: S, step: usize) -> Flaky<S> {
    Flaky::new(inner, Fault::Stutters(step))
}

impl<S> Flaky<S> {
    fn new(inner: S, fault: Fault) -> Self {
        Self { inner, fault, passed: 0, was_interrupted: false }
    }

    /// How many of the `wanted` bytes this call may pass.
    fn allowance(&mut self, wanted: usize) -> io::Result<usize> {
        let limit = match self.fault {
            _ if wanted == 0 => 0,
            Fault::FailsAfter(at) | Fault::InterruptedAt(at) if self.passed < at => {
                at - self.passed
            }
            Fault::FailsAfter(_) => return Err(io::Error::new(FAILURE, "the stream failed")),
            Fault::InterruptedAt(_) | Fault::Stutters(_) if !self.was_interrupted => {
                self.was_interrupted = true;
                return Err(ErrorKind::Interrupted.into());
            }
            Fault::InterruptedAt(_) => wanted,
            Fault::Short(step) | Fault::Stutters(step) => {
                self.was_interrupted = false;
                step
            }
        };
        Ok(wanted.min(limit))
    }
}

impl<R: Read> Read for Flaky<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let allowed = self.allowance(buffer.len())?;
        self.inner.read(&mut buffer[..allowed]).inspect(|count| self.passed += count)
    }
}

impl<W: Write> Write for Flaky<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let allowed = self.allowance(bytes.len())?;
        self.inner.write(&bytes[..allowed]).inspect(|count| self.passed += count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}

impl<S: Seek> Seek for Flaky<S> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.inner.seek(to)
    }
}
