//! Tells ND4J's files apart by their bytes.

use std::fmt;
use std::io::{Cursor, Read, Seek, SeekFrom};
use std::path::Path;

use super::flat::table::{FlatBuffer, MAX_LEN, Table};
use super::{CompressionDescriptor, DataType, UiHistogram};
use super::{binary_serde, file, flat, graph, stream, ui};
use crate::Result;

/// Holds any header, and the root table of any FlatBuffer.
const HEAD_LEN: u64 = 4096;
/// Holds a model zip's central directory.
const TAIL_LEN: u64 = 64 << 10;

/// What an ND4J or Deeplearning4j file holds. `Display` says it in a few words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FileKind {
    /// One array in the [`stream`] form.
    Stream,
    /// One [`binary_serde`] record.
    BinarySerde,
    /// One [`FlatArray`](super::FlatArray).
    FlatArray,
    /// One [`UiHistogram`].
    UiHistogram,
    /// A [`UiLog`](super::UiLog).
    UiLog,
    /// A [`SameDiffGraph`](super::SameDiffGraph).
    SameDiffGraph,
    /// A Deeplearning4j model, for `ModelZip`.
    ModelZip,
    /// One [`CompressionDescriptor`] in this machine's byte order.
    CompressionDescriptor,
    /// A `DataSet`: a byte of flags, then arrays in the stream form.
    DataSet,
    /// A normalizer: a header, then arrays in the stream form.
    Normalizer,
}

impl FileKind {
    /// Recognises a file's bytes. Whether all of it is sound shows only when it is read.
    ///
    /// ```
    /// use serde_dataoutput::nd4j::FileKind;
    ///
    /// let bytes = std::fs::read("tests/vectors/nd4j/uilog_current.bin")?;
    /// assert_eq!(FileKind::of_bytes(&bytes), Some(FileKind::UiLog));
    /// assert_eq!(FileKind::of_bytes(b"a,b\n1,2\n"), None);
    /// # Ok::<(), std::io::Error>(())
    /// ```
    pub fn of_bytes(bytes: &[u8]) -> Option<Self> {
        let head = &bytes[..bytes.len().min(HEAD_LEN as usize)];
        match Self::of_head(head) {
            Verdict::Is(kind) => Some(kind),
            Verdict::Zip => Self::of_zip(head, &mut Cursor::new(bytes)).ok()?,
            Verdict::FlatBuffer => Self::of_flat_buffer(bytes),
            Verdict::Unknown => None,
        }
    }

    /// As [`of_bytes`](Self::of_bytes), reading only the ends of all but graphs and histograms.
    ///
    /// # Errors
    ///
    /// If the file cannot be read.
    pub fn of_file(path: impl AsRef<Path>) -> Result<Option<Self>> {
        file::naming(path.as_ref(), || {
            let (mut file, len) = file::open(path.as_ref())?;
            let mut head = Vec::new();
            file.by_ref().take(HEAD_LEN).read_to_end(&mut head)?;
            Ok(match Self::of_head(&head) {
                Verdict::Is(kind) => Some(kind),
                Verdict::Zip => Self::of_zip(&head, &mut file)?,
                Verdict::FlatBuffer if len <= Some(MAX_LEN as u64) => {
                    Self::of_flat_buffer(&flat::read_to_end(head.chain(file), len)?)
                }
                _ => None,
            })
        })
    }

    fn of_head(head: &[u8]) -> Verdict {
        let is_data_set = matches!(head, [1..128, rest @ ..] if super::buffer::has_signature(rest));
        let signatures = [
            (stream::has_signature(head), Self::Stream),
            (is_data_set, Self::DataSet),
            (head.starts_with(b"\0\x0aNORMALIZER"), Self::Normalizer),
            (head.starts_with(graph::SDNB_MAGIC), Self::SameDiffGraph),
            (ui::has_signature(head), Self::UiLog),
            (binary_serde::has_signature(head), Self::BinarySerde),
            (is_descriptor(head), Self::CompressionDescriptor),
        ];
        if let Some((_, kind)) = signatures.into_iter().find(|&(matches, _)| matches) {
            return Verdict::Is(kind);
        }
        match FlatBuffer::new(head).root() {
            _ if head.starts_with(b"PK\x03\x04") => Verdict::Zip,
            Ok(root) if has_element_type(root) => Verdict::Is(Self::FlatArray),
            Ok(root) if root.position() > 0 => Verdict::FlatBuffer,
            _ => Verdict::Unknown,
        }
    }

    /// Entry names are stored as plain text at both ends, and a cut zip has only the first.
    fn of_zip(head: &[u8], zip: &mut (impl Read + Seek)) -> Result<Option<Self>> {
        let (len, mut tail) = (zip.seek(SeekFrom::End(0))?, Vec::new());
        zip.seek(SeekFrom::Start(len.saturating_sub(TAIL_LEN)))?;
        zip.read_to_end(&mut tail)?;
        let mentions = |bytes: &[u8], name: &[u8]| bytes.windows(name.len()).any(|w| w == name);
        let is_model =
            mentions(&tail, b"coefficients.bin") || mentions(head, b"configuration.json");
        Ok(is_model.then_some(Self::ModelZip))
    }

    fn of_flat_buffer(bytes: &[u8]) -> Option<Self> {
        let buffer = FlatBuffer::new(bytes);
        let root = buffer.root().ok()?;
        let is_array = |table| flat::read_shape(table).is_ok();
        let variables = root.tables(graph::slot::VARIABLES, |_| Ok(()));
        if is_array(root) {
            Some(Self::FlatArray)
        } else if root.table(ui::HISTOGRAM_Y_SLOT).is_ok_and(|y| y.is_some_and(is_array)) {
            Some(Self::UiHistogram)
        } else if root.field(graph::slot::VARIABLES).is_some() && variables.is_ok() {
            Some(Self::SameDiffGraph)
        } else {
            // One with no bins has nothing to know it by, so it must be as short as ND4J makes it.
            let is_bare = bytes.len() <= 64 && UiHistogram::from_bytes(bytes).is_ok();
            is_bare.then_some(Self::UiHistogram)
        }
    }
}

enum Verdict {
    Is(FileKind),
    Zip,
    FlatBuffer,
    Unknown,
}

/// Slot 2 of a histogram or a graph is an offset, and so aligned. A FlatArray's is a byte.
fn has_element_type(root: Table<'_, '_>) -> bool {
    root.field(flat::slot::SHAPE).is_some()
        && root.field(flat::slot::DATA_TYPE).is_some_and(|position| position % 4 != 0)
        && root
            .scalar(flat::slot::DATA_TYPE)
            .is_ok_and(|code| DataType::from_flat_code(code).is_some())
}

fn is_descriptor(bytes: &[u8]) -> bool {
    CompressionDescriptor::from_native_bytes(bytes)
        .is_ok_and(|descriptor| [1, 2, 4, 8].contains(&descriptor.original_element_size))
}

impl fmt::Display for FileKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Stream => "ND4J array (stream form)",
            Self::BinarySerde => "ND4J array (BinarySerde)",
            Self::FlatArray => "ND4J array (FlatArray)",
            Self::UiHistogram => "SameDiff UI histogram",
            Self::UiLog => "SameDiff UI log",
            Self::SameDiffGraph => "SameDiff graph",
            Self::ModelZip => "Deeplearning4j model zip",
            Self::CompressionDescriptor => "ND4J compression descriptor",
            Self::DataSet => "ND4J DataSet",
            Self::Normalizer => "ND4J normalizer",
        })
    }
}
