//! Finding the records of a file in order: sync marks, record lengths and blocks.

mod seek;

use std::io::Read;
use std::ops::Range;

pub use seek::{KeyEntry, Position};

use super::block::{Block, Parts};
use super::codec::{Decoded, Decoder};
use super::source::Source;
use super::{
    Compression, DEFAULT_MAX_DECOMPRESSED_LEN, Header, LARGE_VALUE_LEN, RECORD_PREFIX_LEN,
    RawRecord, SYNC_ESCAPE, SYNC_MARK_LEN,
};
use crate::io::{DataInput, Writable};
use crate::{Error, ErrorKind, Result};

pub(super) struct Scanner<R> {
    pub(super) header: Header,
    pub(super) max_decompressed_len: usize,
    source: Source<R>,
    header_len: u64,
    /// A sync mark at or after this offset ends the reading.
    range_end: u64,
    state: State,
    mode: Mode,
    current: Spans,
    /// The offset of the current compressed value or block.
    stream_offset: u64,
}

#[derive(PartialEq)]
enum State {
    Reading,
    Ended,
    Failed,
}

enum Mode {
    Plain,
    Record(Box<dyn Decoder>, Decoded),
    Block(Box<dyn Decoder>, Box<Block>),
}

/// Where the current record lies, in the buffers that the mode uses.
#[derive(Default)]
struct Spans {
    key: Range<usize>,
    value: Range<usize>,
}

#[derive(Clone, Copy)]
pub(super) enum Part {
    Key,
    Value,
}

#[derive(Clone, Copy)]
pub(super) struct Lengths {
    key: usize,
    value: usize,
}

impl Lengths {
    #[inline]
    fn parse(&[a, b, c, d, e, f, g, h]: &[u8; RECORD_PREFIX_LEN]) -> Option<Self> {
        let record = usize::try_from(i32::from_be_bytes([a, b, c, d])).ok()?;
        let key = u32::from_be_bytes([e, f, g, h]) as usize;
        Some(Self { key, value: record.checked_sub(key)? })
    }

    #[inline]
    fn with_prefix(self) -> usize {
        RECORD_PREFIX_LEN + self.key + self.value
    }
}

impl<R: Read> Scanner<R> {
    pub(super) fn new(inner: R, file_len: Option<u64>) -> Result<Self> {
        let mut source = Source::new(inner);
        source.file_len = file_len;
        let header = Header::read(&mut DataInput::from_reader(&mut source))
            .map_err(|error| error.in_field("header"))?;
        let mode = match header.compression() {
            Compression::None => Mode::Plain,
            Compression::Record(codec) => Mode::Record(codec.decoder()?, Decoded::default()),
            Compression::Block(codec) => Mode::Block(codec.decoder()?, Box::default()),
        };
        Ok(Self {
            header,
            max_decompressed_len: DEFAULT_MAX_DECOMPRESSED_LEN,
            header_len: source.position(),
            source,
            range_end: u64::MAX,
            state: State::Reading,
            mode,
            current: Spans::default(),
            stream_offset: 0,
        })
    }

    /// Moves to the next record, if there is one.
    #[inline(always)]
    pub(super) fn advance(&mut self) -> Result<bool> {
        if self.advance_in_buffer() { Ok(true) } else { self.advance_in_file() }
    }

    /// Moves to the next record, if that takes no reading and no decompressing.
    #[inline(always)]
    fn advance_in_buffer(&mut self) -> bool {
        let next = match &mut self.mode {
            Mode::Plain => {
                let buffered = self.source.buffered();
                let lengths = buffered.first_chunk().and_then(Lengths::parse);
                let lengths = lengths.filter(|lengths| lengths.with_prefix() <= buffered.len());
                lengths.map(|lengths| self.consume_record(lengths))
            }
            Mode::Record(..) => None,
            Mode::Block(_, block) => block.next().map(|(key, value)| Spans { key, value }),
        };
        next.map(|spans| self.current = spans).is_some()
    }

    fn advance_in_file(&mut self) -> Result<bool> {
        let found = self.guarded(|scanner| match scanner.mode {
            Mode::Block(..) => scanner.advance_in_blocks(),
            _ => scanner.advance_in_records(),
        });
        Ok(found?.is_some())
    }

    #[inline(always)]
    pub(super) fn record(&self) -> RawRecord<'_> {
        let (key, value) = (self.current.key.clone(), self.current.value.clone());
        let (key, value) = match &self.mode {
            Mode::Plain => (self.source.consumed(key), self.source.consumed(value)),
            Mode::Record(_, decoded) => (self.source.consumed(key), decoded.bytes()),
            Mode::Block(_, block) => (block.keys.item(key), block.values.item(value)),
        };
        RawRecord { key, value }
    }

    /// Moves an error from within a key or value to its place in the file.
    #[cold]
    pub(super) fn locate(&self, error: Error, part: Part) -> Error {
        let (name, span) = match part {
            Part::Key => ("key", &self.current.key),
            Part::Value => ("value", &self.current.value),
        };
        let error = error.in_field(name);
        match (&self.mode, part) {
            (Mode::Plain, _) | (Mode::Record(..), Part::Key) => {
                error.shifted(self.source.offset_of(span))
            }
            _ => {
                // An offset into decompressed bytes would mislead, so give that of their stream.
                Error::new(error.kind(), error.message())
                    .in_field(error.path())
                    .at(self.stream_offset)
            }
        }
    }

    /// The lengths of the next record, if its value is large and can be streamed. A length is
    /// only a claim, and the caller may allocate by it, so the file must be known to bear it out.
    pub(super) fn peek_large(&mut self) -> Result<Option<Lengths>> {
        if !matches!(self.mode, Mode::Plain) {
            return Ok(None);
        }
        let next = self.guarded(Self::peek_lengths)?;
        Ok(next
            .filter(|it| it.value > LARGE_VALUE_LEN && self.source.surely_holds(it.with_prefix())))
    }

    /// Lets `read` take the value that [`peek_large`](Self::peek_large) found from the file itself.
    pub(super) fn stream<T>(
        &mut self,
        lengths: Lengths,
        read: impl FnOnce(&[u8], &mut DataInput<'_>) -> Result<T>,
    ) -> Result<Option<T>> {
        self.guarded(|scanner| {
            let key = scanner.consume_key(lengths)?;
            let key = scanner.source.consumed(key).to_vec();
            let offset = scanner.source.position();
            let mut value = (&mut scanner.source).take(lengths.value as u64);
            let mut input = DataInput::from_reader(&mut value).with_len(lengths.value as u64);
            read(&key, &mut input)
                .and_then(|outcome| input.expect_end().map(|()| Some(outcome)))
                .map_err(|error| error.in_field("value").shifted(offset))
        })
    }

    /// Runs `step` unless the reading is over, and ends the reading if `step` finds nothing or fails.
    fn guarded<T>(
        &mut self,
        step: impl FnOnce(&mut Self) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        match self.state {
            State::Reading => {}
            State::Ended => return Ok(None),
            State::Failed => return Err(Error::invalid_data("the reader has already failed")),
        }
        let outcome = step(self);
        match outcome {
            Ok(Some(_)) => {}
            Ok(None) => self.reset(State::Ended),
            Err(_) => self.reset(State::Failed),
        }
        outcome
    }

    /// Leaves nothing for [`advance_in_buffer`](Self::advance_in_buffer) to find.
    fn reset(&mut self, state: State) {
        self.state = state;
        self.source.discard_buffered();
        if let Mode::Block(_, block) = &mut self.mode {
            block.clear();
        }
    }

    fn advance_in_records(&mut self) -> Result<Option<()>> {
        let Some(lengths) = self.peek_lengths()? else { return Ok(None) };
        self.require(lengths.with_prefix(), "a record")?;
        self.current = self.consume_record(lengths);
        if let Mode::Record(decoder, decoded) = &mut self.mode {
            self.stream_offset = self.source.offset_of(&self.current.value);
            let stored = self.source.consumed(self.current.value.clone());
            decoder
                .decode(stored, decoded, self.max_decompressed_len)
                .map_err(|error| error.at(self.stream_offset))?;
        }
        Ok(Some(()))
    }

    fn advance_in_blocks(&mut self) -> Result<Option<()>> {
        while !self.advance_in_buffer() {
            if !self.load_block(Parts::KeysAndValues)? {
                return Ok(None);
            }
        }
        Ok(Some(()))
    }

    /// Reads the next block, if the range has one.
    fn load_block(&mut self, parts: Parts) -> Result<bool> {
        self.stream_offset = self.source.position();
        if self.is_at_end()? || !self.pass_mark()? || self.is_at_end()? {
            return Ok(false);
        }
        if let Mode::Block(decoder, block) = &mut self.mode {
            block.load(parts, &mut self.source, decoder.as_mut(), self.max_decompressed_len)?;
        }
        Ok(true)
    }

    /// Moves to the start of the next record, past any sync marks, and reads its lengths.
    fn peek_lengths(&mut self) -> Result<Option<Lengths>> {
        while !self.is_at_end()? {
            self.source.fill(RECORD_PREFIX_LEN)?;
            let buffered = self.source.buffered();
            if buffered[0] == SYNC_ESCAPE[0] {
                if !self.pass_mark()? {
                    break;
                }
                continue;
            }
            let prefix = buffered.first_chunk().ok_or_else(|| self.cut("a record"))?;
            return Lengths::parse(prefix).map(Some).ok_or_else(|| {
                let message = "a record's length is negative, or less than the length of its key";
                Error::invalid_data(message).at(self.source.position())
            });
        }
        Ok(None)
    }

    /// Checks the sync mark that comes next, and tells whether what follows it is within the range.
    ///
    /// The mark that ends a range is checked too: if it is cut or damaged, the reader of the next
    /// range does not find it, and nobody else would notice.
    fn pass_mark(&mut self) -> Result<bool> {
        let offset = self.source.position();
        self.require(SYNC_MARK_LEN, "a sync mark")?;
        let mark = self.source.consume(SYNC_MARK_LEN);
        if self.source.consumed(mark).strip_prefix(&SYNC_ESCAPE) != Some(&self.header.sync_value())
        {
            let message = "a sync mark differs from the header's: the file is damaged";
            return Err(Error::invalid_data(message).at(offset));
        }
        Ok(offset < self.range_end)
    }

    #[inline(always)]
    fn consume_record(&mut self, lengths: Lengths) -> Spans {
        let record = self.source.consume(lengths.with_prefix());
        let value_start = record.end - lengths.value;
        Spans { key: record.start + RECORD_PREFIX_LEN..value_start, value: value_start..record.end }
    }

    /// Moves past a record's lengths and key, to the start of its value.
    fn consume_key(&mut self, lengths: Lengths) -> Result<Range<usize>> {
        self.require(RECORD_PREFIX_LEN + lengths.key, "a record")?;
        Ok(self.consume_record(Lengths { value: 0, ..lengths }).key)
    }

    fn is_at_end(&mut self) -> Result<bool> {
        Ok(self.source.file_len == Some(self.source.position()) || !self.source.fill(1)?)
    }

    fn require(&mut self, len: usize, what: &str) -> Result<()> {
        if self.source.fill(len)? { Ok(()) } else { Err(self.cut(what)) }
    }

    #[cold]
    fn cut(&self, what: &str) -> Error {
        Error::new(ErrorKind::UnexpectedEnd, format_args!("the file ends inside {what}"))
            .at(self.source.position())
    }
}
