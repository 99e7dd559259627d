//! Tells a failure of the output from a fault in the input.

use std::io::{self, Seek, SeekFrom, Write};

/// A writer that keeps its first error, which the layers above it would wrap beyond recognition.
pub struct Watched<W> {
    inner: W,
    failure: Option<io::Error>,
}

impl<W> Watched<W> {
    pub fn new(inner: W) -> Self {
        Self { inner, failure: None }
    }

    pub fn into_failure(self) -> Option<io::Error> {
        self.failure
    }

    fn watch<T>(&mut self, work: impl FnOnce(&mut W) -> io::Result<T>) -> io::Result<T> {
        work(&mut self.inner).map_err(|error| {
            let kind = error.kind();
            if kind != io::ErrorKind::Interrupted {
                self.failure.get_or_insert(error);
            }
            kind.into()
        })
    }
}

impl<W: Write> Write for Watched<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.watch(|inner| inner.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.watch(W::flush)
    }
}

impl<W: Seek> Seek for Watched<W> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.watch(|inner| inner.seek(to))
    }
}
