//! A thread that writes full buffers to a file while the next one is being filled.

use std::io::{self, Write};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};

/// With this many buffers on their way, the thread never has to wait for the next.
const MAX_UNWRITTEN: usize = 3;

/// After an error nothing more is written. Dropping this waits for the thread.
pub(super) struct WriteBehind {
    full: Sender<Vec<u8>>,
    written: Receiver<io::Result<Vec<u8>>>,
    unwritten: usize,
    /// After `full`, whose end is what ends the thread.
    _thread: Joined,
}

impl WriteBehind {
    pub(super) fn start(mut out: impl Write + Send + 'static) -> io::Result<Self> {
        let ((full, to_write), (done, written)) = (mpsc::channel::<Vec<u8>>(), mpsc::channel());
        let thread = thread::Builder::new().name("sequence-file".into()).spawn(move || {
            for buffer in to_write {
                let outcome = out.write_all(&buffer).map(|()| buffer);
                let has_failed = outcome.is_err();
                if done.send(outcome).is_err() || has_failed {
                    return;
                }
            }
        })?;
        Ok(Self { full, written, unwritten: 0, _thread: Joined(Some(thread)) })
    }

    /// Takes the first `len` bytes out of `buffer`, to be written. An error is an earlier write's.
    pub(super) fn send(&mut self, buffer: &mut Vec<u8>, len: usize) -> io::Result<()> {
        let mut rest = match self.unwritten {
            MAX_UNWRITTEN => self.wait_for_one()?,
            _ => Vec::new(),
        };
        rest.clear();
        rest.extend_from_slice(&buffer[len..]);
        buffer.truncate(len);
        // If the thread has ended, its error is waiting to be received.
        _ = self.full.send(std::mem::replace(buffer, rest));
        self.unwritten += 1;
        Ok(())
    }

    /// Returns once all that was sent has been written.
    pub(super) fn wait(&mut self) -> io::Result<()> {
        (0..self.unwritten).try_for_each(|_| self.wait_for_one().map(drop))
    }

    fn wait_for_one(&mut self) -> io::Result<Vec<u8>> {
        self.unwritten -= 1;
        self.written.recv().map_err(io::Error::other)?
    }
}

struct Joined(Option<JoinHandle<()>>);

impl Drop for Joined {
    fn drop(&mut self) {
        _ = self.0.take().map(JoinHandle::join);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_is_reported_wherever_it_comes() {
        for room in 0..=20 {
            let mut behind =
                WriteBehind::start(io::Cursor::new(Box::<[u8]>::from(vec![0; room]))).unwrap();
            let sent = (0..10).try_for_each(|_| behind.send(&mut vec![1, 2, 3], 2));
            let failure = sent.and_then(|()| behind.wait()).err().map(|error| error.kind());
            assert_eq!(failure, (room < 20).then_some(io::ErrorKind::WriteZero));
        }
    }
}
