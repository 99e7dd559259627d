//! Writes a UI log.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufReader, Write};
use std::path::Path;
use std::sync::Arc;

use super::event::{self, EventHeader, event_type};
use super::frames::{self, Frames, LogState};
use super::{EventSubtype, UiEvent};
use crate::nd4j::file;
use crate::{Error, ErrorKind, Result};

/// Adds events to a UI log, as ND4J's `LogFileWriter` does. Each event is one write.
///
/// ```
/// use serde_dataoutput::nd4j::{NdArray, UiEvent, UiLog, UiLogWriter, UiValue};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("ui.log");
/// let mut writer = UiLogWriter::append(&path)?;
/// let loss = UiValue::Scalar(NdArray::scalar(0.25));
/// writer.write(&UiEvent { iteration: 7, ..UiEvent::new("loss", loss) })?;
/// assert_eq!(UiLog::read_file(&path)?.events[0].iteration, 7);
/// # Ok::<(), serde_dataoutput::Error>(())
/// ```
#[derive(Debug)]
pub struct UiLogWriter<W> {
    writer: W,
    /// A second handle on the log, if it is a file, to check and to restore its length.
    file: Option<File>,
    len: u64,
    is_beta4: bool,
    indices: HashMap<Arc<str>, i32>,
    next_index: Option<i32>,
    /// A failed write has left part of a frame, after which nothing could be read.
    broken: bool,
}

impl UiLogWriter<File> {
    /// Opens a log to add to it, or creates one. The names that it has are used again, and so is
    /// the layout of a 1.0.0-beta4 log. A write that fails leaves the file as it was.
    ///
    /// # Errors
    ///
    /// If the file is not a UI log. `UnexpectedEnd` if its last frame is unfinished: a trainer may
    /// still be writing that. If none is, cut the file to the error's offset.
    pub fn append(path: impl AsRef<Path>) -> Result<Self> {
        file::naming(path.as_ref(), || {
            let file = File::options().read(true).append(true).create(true).open(&path)?;
            let mut frames = Frames::new(BufReader::new(&file));
            while frames.next_event()?.is_some() {}
            let state = frames.state;
            if let Some(unfinished) = state.unfinished {
                let message = format!("{unfinished}; if nothing is writing it, cut the file there");
                return Err(Error::new(ErrorKind::UnexpectedEnd, message).at(unfinished.offset));
            }
            Self::resume(file.try_clone()?, Some(file), state)
        })
    }
}

impl<W: Write> UiLogWriter<W> {
    /// Starts a new log.
    ///
    /// # Errors
    ///
    /// Those of `writer`.
    pub fn new(writer: W) -> Result<Self> {
        Self::resume(writer, None, LogState::default())
    }

    fn resume(writer: W, file: Option<File>, state: LogState) -> Result<Self> {
        let LogState { len, events_started, is_beta4, names, .. } = state;
        let next_index = names.keys().max().map_or(Some(0), |last| last.checked_add(1));
        let indices = names.into_iter().map(|(index, name)| (name, index)).collect();
        let mut log = Self { writer, file, len, is_beta4, indices, next_index, broken: false };
        if !events_started {
            let mut marker = Vec::new();
            frames::append_start_marker(&mut marker)?;
            log.send(&marker)?;
        }
        Ok(log)
    }

    /// Adds an event, and before it its name if that is new.
    ///
    /// # Errors
    ///
    /// Those of the writer; unless it is a file from [`append`](Self::append), later calls then
    /// fail too. `Io` if something else has changed that file. `InvalidValue` for a scalar that is
    /// not one, and `LimitExceeded` for a name over
    /// [`MAX_NAME_BYTES`](crate::nd4j::limits::MAX_NAME_BYTES).
    pub fn write(&mut self, event: &UiEvent) -> Result<()> {
        let &UiEvent { ref name, subtype, timestamp, iteration, epoch, ref value } = event;
        let (event_type, content) = value.to_bytes()?;
        let mut bytes = Vec::new();
        let name_index = self.index_of(name, timestamp, &mut bytes)?;
        let is_beta4 = self.is_beta4;
        let header =
            EventHeader { event_type, subtype, name_index, timestamp, iteration, epoch, is_beta4 };
        frames::append_frame(&mut bytes, &header.to_bytes(), &content)?;
        self.send(&bytes)?;
        self.remember(name, name_index);
        Ok(())
    }

    /// Adds a name ahead of its first event, as `registerEventName` does. One that the log has
    /// already is left alone.
    ///
    /// # Errors
    ///
    /// As [`write`](Self::write).
    pub fn register_name(&mut self, name: &str, timestamp: i64) -> Result<()> {
        let mut bytes = Vec::new();
        let index = self.index_of(name, timestamp, &mut bytes)?;
        self.send(&bytes)?;
        self.remember(name, index);
        Ok(())
    }

    /// Gives the writer back. Everything has been flushed.
    pub fn into_inner(self) -> W {
        self.writer
    }

    /// The index of `name`. If it is new, the frame that registers it is added to `bytes`.
    fn index_of(&self, name: &str, timestamp: i64, bytes: &mut Vec<u8>) -> Result<i32> {
        if let Some(&index) = self.indices.get(name) {
            return Ok(index);
        }
        let index = self.next_index.ok_or_else(|| {
            Error::new(ErrorKind::LimitExceeded, "the log has used the last index for a name")
        })?;
        let header = EventHeader {
            event_type: event_type::ADD_NAME,
            subtype: EventSubtype::None,
            name_index: -1,
            timestamp,
            iteration: 0,
            epoch: 0,
            is_beta4: self.is_beta4,
        };
        frames::append_frame(bytes, &header.to_bytes(), &event::name_to_bytes(index, name)?)?;
        Ok(index)
    }

    fn remember(&mut self, name: &str, index: i32) {
        if self.next_index == Some(index) {
            self.indices.insert(name.into(), index);
            self.next_index = index.checked_add(1);
        }
    }

    fn send(&mut self, frames: &[u8]) -> Result<()> {
        if self.broken {
            return Err(Error::new(ErrorKind::Io, "an earlier write left the log unfinished"));
        }
        // Another writer may have registered names, whose indices ours would then clash with.
        if let Some(file) = &self.file
            && file.metadata()?.len() != self.len
        {
            let message = "another writer has changed the log; open it again";
            return Err(Error::new(ErrorKind::Io, message));
        }
        if let Err(error) = self.writer.write_all(frames).and_then(|()| self.writer.flush()) {
            self.broken = self.file.as_ref().is_none_or(|file| file.set_len(self.len).is_err());
            return Err(Error::from(error).at(self.len));
        }
        self.len += frames.len() as u64;
        Ok(())
    }
}
