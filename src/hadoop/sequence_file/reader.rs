//! The public face of reading.

use std::fmt;
use std::io::{Read, Seek};
use std::iter::FusedIterator;
use std::marker::PhantomData;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::de::{Deserialize, DeserializeOwned};

use super::scanner::{Part, Scanner};
use super::{CheckedFile, Header, KeyEntry, Position, typed};
use crate::hadoop::class::Class;
use crate::io::DataInput;
use crate::{Error, ErrorKind, Result};

/// Reads the records of a SequenceFile, in any compression mode. It has its own buffer.
///
/// | To get | Call |
/// |---|---|
/// | owned keys and values | [`records`](Self::records) |
/// | keys and values that borrow, such as `&str` | [`read`](Self::read) |
/// | their bytes | [`read_raw`](Self::read_raw) |
/// | a very large value without holding its bytes | [`read_with`](Self::read_with) |
///
/// A file that ends inside a record, a block or a sync mark is an
/// [`UnexpectedEnd`](ErrorKind::UnexpectedEnd). The format has no trailer, so one that was
/// cut exactly between two of them looks complete. Once the file has proved to be damaged or
/// unreadable, every later read fails.
pub struct Reader<R> {
    scanner: Scanner<R>,
    key_class: Option<Class>,
    value_class: Option<Class>,
    path: Option<PathBuf>,
}

/// The bytes of one record, decompressed, lent by a [`Reader`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RawRecord<'a> {
    /// What the key's `write` method wrote.
    pub key: &'a [u8],
    /// What the value's `write` method wrote.
    pub value: &'a [u8],
}

impl Reader<CheckedFile> {
    /// Opens the file at `path` and reads its header. Errors will name the file.
    ///
    /// If Hadoop left a `.crc` side file, all that is read is checked against it, and a difference
    /// is [`InvalidData`](ErrorKind::InvalidData). To do without, give [`new`](Self::new) a `File`.
    ///
    /// The [module's example](super) shows it in use.
    ///
    /// # Errors
    /// As for [`CheckedFile::open`] and [`new`](Self::new).
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let open = || {
            let file = CheckedFile::open(path)?;
            let metadata = file.metadata();
            if metadata.is_dir() {
                let message = "this is a folder: open each of its parts, or a MapFile's `data`";
                return Err(Error::new(ErrorKind::Io, message));
            }
            let len = metadata.is_file().then_some(metadata.len());
            Scanner::new(file, len)
        };
        let scanner = open().map_err(|error| error.in_file(path))?;
        Ok(Self::from_scanner(scanner, Some(path.to_owned())))
    }
}

impl<R: Read> Reader<R> {
    /// Reads the header from `inner`, which must be at the start of the file.
    ///
    /// ```
    /// # use serde_dataoutput::hadoop::{IntWritable, Text, sequence_file::*};
    /// # let file = Writer::new(Vec::new(), &Header::new(IntWritable::CLASS, Text::CLASS))?.finish()?;
    /// let reader = Reader::new(file.as_slice())?;
    /// assert_eq!(reader.header().key_class(), "org.apache.hadoop.io.IntWritable");
    /// # Ok::<(), serde_dataoutput::Error>(())
    /// ```
    ///
    /// # Errors
    /// If this is no SequenceFile or its header is damaged. A version or codec that is unknown,
    /// or a codec whose feature is off, is [`Unsupported`](ErrorKind::Unsupported).
    pub fn new(inner: R) -> Result<Self> {
        Ok(Self::from_scanner(Scanner::new(inner, None)?, None))
    }

    fn from_scanner(scanner: Scanner<R>, path: Option<PathBuf>) -> Self {
        let key_class = Class::from_name(scanner.header.key_class());
        let value_class = Class::from_name(scanner.header.value_class());
        Self { scanner, key_class, value_class, path }
    }

    /// Sets the most bytes that one compressed value, or the keys or the values of one block, may
    /// decompress to. The default is 1 GiB.
    #[must_use]
    pub fn max_decompressed_len(mut self, len: usize) -> Self {
        self.scanner.max_decompressed_len = len;
        self
    }

    /// The file's header.
    pub fn header(&self) -> &Header {
        &self.scanner.header
    }

    /// Turns the reader into an iterator of keys and values, which ends after its first error.
    ///
    /// The [module's example](super) shows it in use, and [`read`](Self::read) lists the errors.
    pub fn records<K: DeserializeOwned, V: DeserializeOwned>(self) -> Records<R, K, V> {
        Records { reader: self, failed: false, types: PhantomData }
    }

    /// The next key and value, which may borrow from the reader, or `None` at the end.
    ///
    /// ```
    /// # use serde_dataoutput::hadoop::{IntWritable, Text, sequence_file::*};
    /// # let mut writer = Writer::new(Vec::new(), &Header::new(IntWritable::CLASS, Text::CLASS))?;
    /// # writer.append(&1, "one")?;
    /// # let file = writer.finish()?;
    /// let mut reader = Reader::new(file.as_slice())?;
    /// while let Some((number, name)) = reader.read::<i32, &str>()? {
    ///     assert_eq!((number, name), (1, "one"));
    /// }
    /// # Ok::<(), serde_dataoutput::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`read_raw`](Self::read_raw); if `K` or `V` is the type of another of Hadoop's classes
    /// than the header names; or if it does not take up exactly the key's or value's bytes. After
    /// an error of the last two kinds, the next call goes on with the next record.
    #[inline]
    pub fn read<'a, K: Deserialize<'a>, V: Deserialize<'a>>(
        &'a mut self,
    ) -> Result<Option<(K, V)>> {
        if !self.advance()? {
            return Ok(None);
        }
        let record = self.scanner.record();
        let key = typed::decode(self.key_class, record.key)
            .map_err(|error| self.locate(error, Part::Key))?;
        let value = typed::decode(self.value_class, record.value)
            .map_err(|error| self.locate(error, Part::Value))?;
        Ok(Some((key, value)))
    }

    /// The bytes of the next record, or `None` at the end.
    ///
    /// ```
    /// # use serde_dataoutput::hadoop::{IntWritable, Text, sequence_file::*};
    /// # let mut writer = Writer::new(Vec::new(), &Header::new(IntWritable::CLASS, Text::CLASS))?;
    /// # writer.append(&1, "one")?;
    /// # let file = writer.finish()?;
    /// let mut reader = Reader::new(file.as_slice())?;
    /// assert_eq!(reader.read_raw()?, Some(RawRecord { key: b"\0\0\0\x01", value: b"\x03one" }));
    /// # Ok::<(), serde_dataoutput::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the file is cut, damaged or unreadable, or exceeds
    /// [`max_decompressed_len`](Self::max_decompressed_len).
    #[inline]
    pub fn read_raw(&mut self) -> Result<Option<RawRecord<'_>>> {
        Ok(self.advance()?.then(|| self.scanner.record()))
    }

    /// Calls `read` with the next key's bytes and an input that holds exactly the value, or gives
    /// `None` at the end.
    ///
    /// An uncompressed value of over 1 MiB comes straight from the file, provided that the reader
    /// knows the file's length: it does after [`open`](Self::open) or [`range`](Self::range).
    ///
    /// ```
    /// # use serde_dataoutput::hadoop::{IntWritable, sequence_file::*};
    /// # let mut writer = Writer::new(Vec::new(), &Header::new(IntWritable::CLASS, "com.example.Row"))?;
    /// # writer.append(&1, &vec![0.5, 1.5])?;
    /// # let file = writer.finish()?;
    /// let mut reader = Reader::new(file.as_slice())?;
    /// let row = reader.read_with(|_key, value| {
    ///     let len = value.read_count()?;
    ///     value.read_array::<f64>(len)
    /// })?;
    /// assert_eq!(row, Some(vec![0.5, 1.5]));
    /// # Ok::<(), serde_dataoutput::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`read_raw`](Self::read_raw); if `read` fails; or if it leaves part of the value unread.
    pub fn read_with<T>(
        &mut self,
        read: impl FnOnce(&[u8], &mut DataInput<'_>) -> Result<T>,
    ) -> Result<Option<T>> {
        if let Some(lengths) = self.scanner.peek_large().map_err(|error| self.in_file(error))? {
            return self.scanner.stream(lengths, read).map_err(|error| self.in_file(error));
        }
        if !self.advance()? {
            return Ok(None);
        }
        let record = self.scanner.record();
        let mut input = DataInput::new(record.value);
        read(record.key, &mut input)
            .and_then(|outcome| input.expect_end().map(|()| Some(outcome)))
            .map_err(|error| self.locate(error, Part::Value))
    }

    #[inline(always)]
    fn advance(&mut self) -> Result<bool> {
        self.scanner.advance().map_err(|error| self.in_file(error))
    }

    #[cold]
    fn locate(&self, error: Error, part: Part) -> Error {
        self.in_file(self.scanner.locate(error, part))
    }

    #[cold]
    fn in_file(&self, error: Error) -> Error {
        match &self.path {
            Some(path) => error.in_file(path),
            None => error,
        }
    }
}

impl<R: Read + Seek> Reader<R> {
    /// Narrows the reader to the records that Hadoop and Spark give to a split of these bytes.
    ///
    /// A record belongs to the range that holds the start of the last sync mark before it, or the
    /// end of the header if there is no such mark. Ranges that tile the file therefore yield every
    /// record exactly once, wherever they are cut. Some may yield none.
    ///
    /// ```
    /// # use serde_dataoutput::hadoop::{IntWritable, sequence_file::*};
    /// # let folder = tempfile::tempdir()?;
    /// # let path = &folder.path().join("numbers.seq");
    /// # let mut writer = Writer::create(path, &Header::new(IntWritable::CLASS, IntWritable::CLASS))?;
    /// # (0..20_000).try_for_each(|number| writer.append(&number, &1))?;
    /// # writer.finish()?;
    /// let sum = |bytes| -> serde_dataoutput::Result<i32> {
    ///     Reader::open(path)?.range(bytes)?.records::<i32, i32>().map(|it| Ok(it?.1)).sum()
    /// };
    /// let len = std::fs::metadata(path)?.len();
    /// let (first, second) = std::thread::scope(|scope| {
    ///     let worker = scope.spawn(|| sum(0..len / 2));
    ///     (sum(len / 2..len), worker.join().unwrap())
    /// });
    /// assert_eq!(first? + second?, 20_000);
    /// # Ok::<(), serde_dataoutput::Error>(())
    /// ```
    ///
    /// # Errors
    /// If seeking or reading fails.
    pub fn range(mut self, bytes: Range<u64>) -> Result<Self> {
        self.scanner.select(bytes).map_err(|error| self.in_file(error))?;
        Ok(self)
    }

    /// Calls `visit` with the key and position of every remaining record, without decoding or
    /// decompressing any value. With [`seek`](Self::seek) this gives records in any order.
    ///
    /// ```
    /// # use serde_dataoutput::hadoop::{IntWritable, Text, sequence_file::*};
    /// # let mut writer = Writer::new(Vec::new(), &Header::new(IntWritable::CLASS, Text::CLASS))?;
    /// # writer.append(&1, "one")?;
    /// # writer.append(&2, "two")?;
    /// # let file = std::io::Cursor::new(writer.finish()?);
    /// let mut reader = Reader::new(file)?;
    /// let mut index = std::collections::HashMap::<i32, Position>::new();
    /// reader.scan_keys(|entry| {
    ///     index.insert(serde_dataoutput::from_slice(entry.key)?, entry.position);
    ///     Ok(())
    /// })?;
    /// reader.seek(index[&2])?;
    /// assert_eq!(reader.read()?, Some((2, "two")));
    /// # Ok::<(), serde_dataoutput::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `visit` or seeking fails, and as for [`read_raw`](Self::read_raw).
    pub fn scan_keys(&mut self, mut visit: impl FnMut(KeyEntry<'_>) -> Result<()>) -> Result<()> {
        self.scanner.scan_keys(&mut visit).map_err(|error| self.in_file(error))
    }

    /// Makes the record at `position` the next one, even after the end or an error.
    /// [`scan_keys`](Self::scan_keys) has an example.
    ///
    /// # Errors
    /// If seeking or reading fails, or the position lies outside the file or the range.
    pub fn seek(&mut self, position: Position) -> Result<()> {
        self.scanner.seek(position).map_err(|error| self.in_file(error))
    }
}

impl<R> fmt::Debug for Reader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").field("header", &self.scanner.header).finish_non_exhaustive()
    }
}

/// The iterator that [`Reader::records`] returns.
#[derive(Debug)]
pub struct Records<R, K, V> {
    reader: Reader<R>,
    failed: bool,
    types: PhantomData<fn() -> (K, V)>,
}

impl<R: Read, K: DeserializeOwned, V: DeserializeOwned> Iterator for Records<R, K, V> {
    type Item = Result<(K, V)>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        if self.failed {
            return None;
        }
        self.reader.read().inspect_err(|_| self.failed = true).transpose()
    }
}

impl<R: Read, K: DeserializeOwned, V: DeserializeOwned> FusedIterator for Records<R, K, V> {}
