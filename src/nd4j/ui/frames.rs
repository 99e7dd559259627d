//! The framing of a UI log: two big-endian `i32` lengths, a header and a content.
//!
//! Static frames come first, up to a marker. All the rest are events.

use std::collections::HashMap;
use std::fmt;
use std::io::Read;
use std::sync::Arc;

use flatbuffers::FlatBufferBuilder;

use super::event::{self, EventHeader, event_type};
use crate::io::DataOutput;
use crate::nd4j::flat::table::{FlatBuffer, slot_offset};
use crate::{Error, Result};

const PREFIX_LEN: usize = 8;
/// ND4J's headers are under 64 bytes. A longer one is damage, not a frame still being written.
const MAX_HEADER_LEN: usize = 4096;
/// The `UIInfoType` of the last static frame.
const START_EVENTS: u8 = 2;

/// The last frame of a log, which its writer has not finished, or never did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnfinishedFrame {
    /// Where it starts, which is the length of the log without it.
    pub offset: u64,
    /// How many of its bytes are there.
    pub len: u64,
}

impl fmt::Display for UnfinishedFrame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "the log ends with {} bytes of an unfinished frame at offset {}",
            self.len, self.offset
        )
    }
}

/// What the frames so far have established.
#[derive(Debug, Default)]
pub(super) struct LogState {
    /// Bytes in whole frames.
    pub(super) len: u64,
    pub(super) events_started: bool,
    pub(super) is_beta4: bool,
    pub(super) names: HashMap<i32, Arc<str>>,
    pub(super) unfinished: Option<UnfinishedFrame>,
}

#[derive(Debug)]
pub(super) struct Frames<R> {
    reader: R,
    frame: Vec<u8>,
    pub(super) state: LogState,
}

/// An event whose content has not been looked at.
pub(super) struct RawEvent<'a> {
    pub(super) header: EventHeader,
    pub(super) name: Arc<str>,
    pub(super) content: &'a [u8],
    pub(super) content_offset: u64,
}

impl<R: Read> Frames<R> {
    pub(super) fn new(reader: R) -> Self {
        Self { reader, frame: Vec::new(), state: LogState::default() }
    }

    /// Passes over static frames and names, which only change the state.
    pub(super) fn next_event(&mut self) -> Result<Option<RawEvent<'_>>> {
        loop {
            let offset = self.state.len;
            let Some(content_start) = self.next_frame()? else { return Ok(None) };
            let header = &self.frame[PREFIX_LEN..content_start];
            let in_header = |error: Error| error.at(0).shifted(offset + PREFIX_LEN as u64);
            if !self.state.events_started {
                self.state.events_started = info_type(header).map_err(in_header)? == START_EVENTS;
                continue;
            }
            let header = EventHeader::read(header).map_err(in_header)?;
            self.state.is_beta4 = header.is_beta4;
            let content_offset = offset + content_start as u64;
            if header.event_type == event_type::ADD_NAME {
                let (index, name) = event::read_name(&self.frame[content_start..])
                    .map_err(|error| error.at(0).shifted(content_offset))?;
                self.state.names.insert(index, name);
                continue;
            }
            let name = self.state.names.get(&header.name_index).cloned().ok_or_else(|| {
                let message =
                    format!("an event uses name {} before it is registered", header.name_index);
                Error::invalid_data(message).at(offset)
            })?;
            let content = &self.frame[content_start..];
            return Ok(Some(RawEvent { header, name, content, content_offset }));
        }
    }

    /// Completes `frame`, and gives the place of its content. What arrives of an unfinished frame
    /// is kept, so that a later call can go on from there.
    fn next_frame(&mut self) -> Result<Option<usize>> {
        if self.state.unfinished.take().is_none() {
            self.frame.clear();
        }
        if !self.fill(PREFIX_LEN)? {
            return Ok(None);
        }
        let (header_len, content_len) = lengths(&self.frame).map_err(|e| e.at(self.state.len))?;
        if !self.fill(PREFIX_LEN + header_len + content_len)? {
            return Ok(None);
        }
        self.state.len += self.frame.len() as u64;
        Ok(Some(PREFIX_LEN + header_len))
    }

    /// Whether the frame could be read up to `len` bytes. Memory grows only as they arrive.
    fn fill(&mut self, len: usize) -> Result<bool> {
        let missing = len.saturating_sub(self.frame.len()) as u64;
        let read = self.reader.by_ref().take(missing).read_to_end(&mut self.frame);
        let (offset, present) = (self.state.len, self.frame.len());
        read.map_err(|error| Error::from(error).at(offset + present as u64))?;
        if (1..len).contains(&present) {
            self.state.unfinished = Some(UnfinishedFrame { offset, len: present as u64 });
        }
        Ok(present >= len)
    }
}

fn lengths(frame: &[u8]) -> Result<(usize, usize)> {
    let ((header, content), _) = crate::take_from_slice::<(i32, i32)>(frame)?;
    match (usize::try_from(header), usize::try_from(content)) {
        (Ok(header @ 1..=MAX_HEADER_LEN), Ok(content)) => Ok((header, content)),
        _ => Err(Error::invalid_data(format!(
            "a UI log frame cannot have a header of {header} bytes and a content of {content}"
        ))),
    }
}

fn info_type(static_header: &[u8]) -> Result<u8> {
    match FlatBuffer::new(static_header).root()? {
        table if table.has_any_from(1) => {
            Err(Error::invalid_data("an event comes before the marker that ends the static frames"))
        }
        table => table.scalar(0),
    }
}

/// Whether `head` begins with a static frame.
pub(in crate::nd4j) fn has_signature(head: &[u8]) -> bool {
    let header = lengths(head).ok().and_then(|(len, _)| head[PREFIX_LEN..].get(..len));
    header.is_some_and(|header| info_type(header).is_ok_and(|found| found <= START_EVENTS))
}

pub(super) fn append_frame(log: &mut Vec<u8>, header: &[u8], content: &[u8]) -> Result<()> {
    DataOutput::append_to_vec(log, |out| {
        out.write_count(header.len())?;
        out.write_count(content.len())?;
        out.write_all(header)?;
        out.write_all(content)
    })
}

pub(super) fn append_start_marker(log: &mut Vec<u8>) -> Result<()> {
    let header = event::finish_table(FlatBufferBuilder::new(), |table| {
        table.push_slot_always(slot_offset(0), START_EVENTS);
    });
    append_frame(log, &header, &[])
}
