//! Writing records, sync marks and blocks.

use std::fmt;
use std::fs::File;
use std::io::Write;
use std::path::Path;

use serde::Serialize;

use super::block::BlockBuilder;
use super::codec::{Encoder, over_limit};
use super::pending_file::PendingFile;
use super::sink::Sink;
use super::{
    Compression, DEFAULT_MAX_DECOMPRESSED_LEN, Header, LARGE_VALUE_LEN, RECORD_PREFIX_LEN,
    SYNC_ESCAPE, typed,
};
use crate::hadoop::class::Class;
use crate::hadoop::text::java_len;
use crate::io::{DataOutput, Writable};
use crate::{Error, ErrorKind, Result};

/// Writes a SequenceFile. It has its own buffer, so end with [`finish`](Self::finish).
///
/// Sync marks and blocks fall where Hadoop puts them. A record that cannot be encoded is left out
/// whole, and the writer goes on. Once the output itself has failed, every later call fails.
#[must_use = "the file is incomplete until `finish` is called"]
pub struct Writer<W> {
    sink: Sink<W>,
    last_mark_end: u64,
    sync_value: [u8; 16],
    sync_interval: u64,
    block_size: usize,
    max_decompressed_len: usize,
    key_class: Option<Class>,
    value_class: Option<Class>,
    mode: Mode,
    failed: bool,
    pending: Option<PendingFile>,
}

enum Mode {
    Plain,
    /// With room for one value before it is compressed.
    Record(Box<dyn Encoder>, Vec<u8>),
    Block(Box<dyn Encoder>, BlockBuilder),
}

impl Writer<File> {
    /// Starts a file under a temporary name, which [`finish`](Self::finish) renames to `path`.
    ///
    /// Until then a file that is at `path` stays as it is, and dropping the writer deletes the new
    /// one. The old file's `.crc` side file goes with it, or Hadoop would refuse the new one. The
    /// [module's example](super) shows it in use.
    ///
    /// Past the first 4 MiB a second thread does the writing, while yours encodes.
    /// [`new`](Self::new) starts none.
    ///
    /// # Errors
    /// If the file cannot be created, if `path` is a folder or a device, and as for [`new`](Self::new).
    pub fn create(path: impl AsRef<Path>, header: &Header) -> Result<Self> {
        let path = path.as_ref();
        let create = || {
            let (file, pending) = PendingFile::create(path)?;
            let mut writer = Self { pending: Some(pending), ..Self::new(file, header)? };
            writer.sink.twin = writer.sink.inner.try_clone().ok();
            Ok(writer)
        };
        create().map_err(|error: Error| error.in_file(path))
    }
}

impl<W: Write> Writer<W> {
    /// Starts a file on `inner`.
    ///
    /// ```
    /// use serde_dataoutput::hadoop::sequence_file::{Header, Writer};
    /// use serde_dataoutput::hadoop::{IntWritable, Text};
    ///
    /// let mut writer = Writer::new(Vec::new(), &Header::new(IntWritable::CLASS, Text::CLASS))?;
    /// writer.append(&1, "one")?;
    /// writer.append_raw(b"\0\0\0\x02", b"\x03two")?;
    /// writer.append_with(b"\0\0\0\x03", 6, |out| out.write_all(b"\x05three"))?;
    /// let file = writer.finish()?;
    /// assert!(file.starts_with(b"SEQ\x06") && file.ends_with(b"three"));
    /// # Ok::<(), serde_dataoutput::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Unsupported`](ErrorKind::Unsupported) if the feature of the header's codec is off.
    pub fn new(inner: W, header: &Header) -> Result<Self> {
        let mode = match header.compression() {
            Compression::None => Mode::Plain,
            Compression::Record(codec) => Mode::Record(codec.encoder()?, Vec::new()),
            Compression::Block(codec) => Mode::Block(codec.encoder()?, BlockBuilder::default()),
        };
        let mut sink = Sink::new(inner);
        DataOutput::append_to_vec(&mut sink.buffer, |out| header.write(out))?;
        Ok(Self {
            sink,
            last_mark_end: 0,
            sync_value: header.sync_value(),
            sync_interval: 102_400,
            block_size: 1_000_000,
            max_decompressed_len: DEFAULT_MAX_DECOMPRESSED_LEN,
            key_class: Class::from_name(header.key_class()),
            value_class: Class::from_name(header.value_class()),
            mode,
            failed: false,
            pending: None,
        })
    }

    /// Sets the distance between sync marks in a file without blocks. The default is Hadoop's
    /// 102,400 bytes.
    pub fn sync_interval(mut self, bytes: u64) -> Self {
        self.sync_interval = bytes;
        self
    }

    /// Sets how many bytes of keys and values end a block. The default is Hadoop's 1,000,000.
    pub fn block_size(mut self, bytes: usize) -> Self {
        self.block_size = bytes;
        self
    }

    /// Sets the limit of [`Reader::max_decompressed_len`](super::Reader::max_decompressed_len)
    /// that the file keeps to. The default is the reader's.
    pub fn max_decompressed_len(mut self, len: usize) -> Self {
        self.max_decompressed_len = len.min(i32::MAX as usize);
        self
    }

    /// Adds a record. See [`new`](Self::new) for an example.
    ///
    /// # Errors
    /// If the key or value cannot be encoded, or is not a value of the class of Hadoop's that the
    /// header names, and as for [`append_raw`](Self::append_raw).
    #[inline]
    pub fn append<K, V>(&mut self, key: &K, value: &V) -> Result<()>
    where
        K: Serialize + ?Sized,
        V: Serialize + ?Sized,
    {
        let (key_class, value_class) = (self.key_class, self.value_class);
        self.push(
            |out| typed::encode(key_class, key, out).map_err(|error| error.in_field("key")),
            |out| typed::encode(value_class, value, out).map_err(|error| error.in_field("value")),
        )
    }

    /// Adds a record given as the bytes of its two Writables. See [`new`](Self::new) for an example.
    ///
    /// # Errors
    /// If the output fails, or the record exceeds 2 GiB or, in a compressed file,
    /// [`max_decompressed_len`](Self::max_decompressed_len).
    #[inline]
    pub fn append_raw(&mut self, key: &[u8], value: &[u8]) -> Result<()> {
        if self.streams(value.len()) {
            return self.stream(key, value.len(), |out| out.write_all(value));
        }
        self.push(copy_of(key), copy_of(value))
    }

    /// Adds a record whose value of `value_len` bytes is written by `write`. An uncompressed value
    /// of over 1 MiB goes straight to the output. See [`new`](Self::new) for an example.
    ///
    /// # Errors
    /// If `write` fails or writes another length, and as for [`append_raw`](Self::append_raw).
    /// What went straight to the output cannot be taken back, so then every later call fails too.
    pub fn append_with(
        &mut self,
        key: &[u8],
        value_len: usize,
        write: impl FnOnce(&mut DataOutput<'_>) -> Result<()>,
    ) -> Result<()> {
        if self.streams(value_len) {
            return self.stream(key, value_len, write);
        }
        self.push(copy_of(key), |buffer| {
            DataOutput::append_to_vec(buffer, |out| write_exactly(value_len, write, out))
        })
    }

    /// Makes this a place where a byte range can start: adds a sync mark, or ends the block.
    ///
    /// # Errors
    /// If the output fails.
    pub fn sync(&mut self) -> Result<()> {
        if !matches!(self.mode, Mode::Block(..)) {
            self.add_mark();
        }
        self.drain()
    }

    /// Hands every record so far to the output and flushes it. This ends the current block.
    ///
    /// # Errors
    /// If the output fails.
    pub fn flush(&mut self) -> Result<()> {
        self.drain()?;
        self.guarded(|writer| Ok(writer.sink.flush()?))
    }

    /// Completes the file and returns the output.
    ///
    /// # Errors
    /// If the output fails, or the file from [`create`](Self::create) cannot be renamed.
    pub fn finish(mut self) -> Result<W> {
        self.flush()?;
        self.pending.map(PendingFile::commit).transpose()?;
        Ok(self.sink.inner)
    }

    /// Adds the record that `key` and `value` append to the buffers they are given.
    #[inline(always)]
    fn push(
        &mut self,
        key: impl FnOnce(&mut Vec<u8>) -> Result<()>,
        value: impl FnOnce(&mut Vec<u8>) -> Result<()>,
    ) -> Result<()> {
        let limit = self.max_decompressed_len;
        if !matches!(self.mode, Mode::Block(..)) {
            self.add_mark_if_due();
        }
        let is_full = match &mut self.mode {
            Mode::Plain => {
                push_record(&mut self.sink.buffer, key, value)?;
                self.sink.is_full()
            }
            Mode::Record(encoder, raw) => {
                push_record(&mut self.sink.buffer, key, |stored| {
                    raw.clear();
                    value(raw)?;
                    if raw.len() > limit {
                        Err(over_limit(limit))
                    } else {
                        encoder.encode(raw, stored)
                    }
                })?;
                self.sink.is_full()
            }
            Mode::Block(_, block) => {
                block.push(key, value, limit)?;
                // Half the limit is left for the record that ends the block.
                block.size() >= self.block_size.min(limit / 2)
            }
        };
        if is_full || self.failed { self.drain() } else { Ok(()) }
    }

    #[inline]
    fn streams(&self, value_len: usize) -> bool {
        value_len > LARGE_VALUE_LEN && matches!(self.mode, Mode::Plain)
    }

    fn stream(
        &mut self,
        key: &[u8],
        value_len: usize,
        write: impl FnOnce(&mut DataOutput<'_>) -> Result<()>,
    ) -> Result<()> {
        let prefix = record_prefix(key.len(), value_len)?;
        self.add_mark_if_due();
        self.sink.buffer.extend_from_slice(&prefix);
        self.sink.buffer.extend_from_slice(key);
        let offset = self.sink.position();
        self.guarded(|writer| {
            DataOutput::to_writer(&mut writer.sink, |out| write_exactly(value_len, write, out))
                .map_err(|error| error.shifted(offset))
        })
    }

    #[inline]
    fn add_mark_if_due(&mut self) {
        if self.sink.position() - self.last_mark_end >= self.sync_interval {
            self.add_mark();
        }
    }

    fn add_mark(&mut self) {
        if self.sink.position() != self.last_mark_end {
            self.sink.buffer.extend_from_slice(&SYNC_ESCAPE);
            self.sink.buffer.extend_from_slice(&self.sync_value);
            self.last_mark_end = self.sink.position();
        }
    }

    /// Ends the current block, if there is one, and writes out most of the buffer.
    fn drain(&mut self) -> Result<()> {
        self.guarded(|writer| {
            if matches!(&writer.mode, Mode::Block(_, block) if !block.is_empty()) {
                writer.add_mark();
                if let Mode::Block(encoder, block) = &mut writer.mode {
                    block.finish(encoder.as_mut(), &mut writer.sink.buffer)?;
                }
            }
            Ok(writer.sink.spill()?)
        })
    }

    /// Runs a step that may leave the output incomplete, unless an earlier one did.
    fn guarded(&mut self, step: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let outcome = if std::mem::replace(&mut self.failed, true) {
            Err(Error::new(ErrorKind::Io, "the file is incomplete, as an earlier write failed"))
        } else {
            step(self)
        };
        self.failed = outcome.is_err();
        outcome.map_err(|error| match &self.pending {
            Some(pending) => error.in_file(pending.path()),
            None => error,
        })
    }
}

impl<W> fmt::Debug for Writer<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Writer").field("position", &self.sink.position()).finish_non_exhaustive()
    }
}

/// Appends a record's lengths, key and value to `buffer`, or nothing if one of them fails.
#[inline(always)]
fn push_record(
    buffer: &mut Vec<u8>,
    key: impl FnOnce(&mut Vec<u8>) -> Result<()>,
    value: impl FnOnce(&mut Vec<u8>) -> Result<()>,
) -> Result<()> {
    let start = buffer.len();
    buffer.extend_from_slice(&[0; RECORD_PREFIX_LEN]);
    let key_start = buffer.len();
    let outcome = key(buffer).and_then(|()| {
        let value_start = buffer.len();
        value(buffer)?;
        let prefix = record_prefix(value_start - key_start, buffer.len() - value_start)?;
        buffer[start..key_start].copy_from_slice(&prefix);
        Ok(())
    });
    outcome.inspect_err(|_| buffer.truncate(start))
}

#[inline]
fn record_prefix(key_len: usize, value_len: usize) -> Result<[u8; RECORD_PREFIX_LEN]> {
    let record_len = java_len(key_len.saturating_add(value_len))?;
    Ok(((record_len as u64) << 32 | key_len as u64).to_be_bytes())
}

#[inline]
fn copy_of(bytes: &[u8]) -> impl FnOnce(&mut Vec<u8>) -> Result<()> {
    move |buffer| {
        buffer.extend_from_slice(bytes);
        Ok(())
    }
}

fn write_exactly(
    len: usize,
    write: impl FnOnce(&mut DataOutput<'_>) -> Result<()>,
    out: &mut DataOutput<'_>,
) -> Result<()> {
    let start = out.position();
    write(out).map_err(|error| error.in_field("value"))?;
    let written = out.position() - start;
    if written != len as u64 {
        let message = format!("a value was announced as {len} bytes, but {written} were written");
        return Err(Error::new(ErrorKind::InvalidValue, message));
    }
    Ok(())
}
