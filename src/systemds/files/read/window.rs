//! A file that is read here and there. Small reads that follow each other share a system call.

use std::io::{self, Read, Seek, SeekFrom};

use crate::Result;

/// Reads begin at this length, and double while they follow each other.
const MIN_READ_LEN: usize = 512;
const MAX_READ_AHEAD: usize = 128 << 10;
/// Passing over this much, such as a key or a few empty blocks, still counts as following.
const MAX_GAP: u64 = 4 << 10;

pub(super) struct Window<F> {
    pub file: F,
    buffer: Vec<u8>,
    /// The buffer begins with `len` bytes from this offset, and the file is at their end. `None`
    /// at first, and after a failure.
    start: Option<u64>,
    len: usize,
}

impl<F: Read + Seek> Window<F> {
    pub fn new(file: F) -> Self {
        Self { file, buffer: Vec::new(), start: None, len: 0 }
    }

    pub fn read_at(&mut self, offset: u64, len: usize) -> Result<&[u8]> {
        let skipped = self.start.and_then(|start| offset.checked_sub(start));
        let skipped = skipped.filter(|&skipped| skipped <= self.len as u64 + MAX_GAP);
        let goal = match skipped.map(|skipped| skipped as usize) {
            Some(skipped) if skipped + len <= self.len => return Ok(&self.buffer[skipped..][..len]),
            // What is read ahead of a long piece would mostly have to be read again.
            Some(_) if len <= MAX_READ_AHEAD / 4 => MAX_READ_AHEAD.min(2 * self.len),
            _ => 0,
        };
        let goal = goal.max(len).max(MIN_READ_LEN);
        self.start = None;
        if skipped != Some(self.len as u64) {
            self.file.seek(SeekFrom::Start(offset))?;
        }
        self.buffer.resize(goal.max(self.buffer.len()), 0);
        self.len = 0;
        while self.len < len {
            match self.file.read(&mut self.buffer[self.len..goal]) {
                Ok(0) => return Err(io::Error::from(io::ErrorKind::UnexpectedEof).into()),
                Ok(count) => self.len += count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error.into()),
            }
        }
        self.start = Some(offset);
        Ok(&self.buffer[..len])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_reads_give_the_files_bytes() {
        let mut rng = fastrand::Rng::with_seed(0);
        let bytes: Vec<u8> = (0..400_000).map(|_| rng.u8(..)).collect();
        let (mut window, mut end) = (Window::new(io::Cursor::new(&bytes)), 0);
        for _ in 0..2000 {
            let start = [end, end + rng.usize(..40), rng.usize(..bytes.len())][rng.usize(..3)];
            end = start + (rng.usize(1..1 << 17) >> rng.usize(..17)).max(1);
            assert!(window.read_at(start as u64, end - start).ok() == bytes.get(start..end));
        }
    }
}
