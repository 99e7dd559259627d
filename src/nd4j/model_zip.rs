//! The zip that Deeplearning4j's `ModelSerializer` writes.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use zip::ZipArchive;
use zip::result::ZipError;

use super::limits::{MAX_ZIP_ARRAY_BYTES, MAX_ZIP_ENTRY_BYTES, TRUSTED_INFLATION};
use super::{NdArray, file, stream};
use crate::{Error, ErrorKind, Result};

const COEFFICIENTS: &str = "coefficients.bin";
const ARRAY_NAMES: [&str; 2] = ["coefficients", "updaterState"];

/// A saved `MultiLayerNetwork` or `ComputationGraph`.
///
/// `coefficients` is one row that holds every parameter, layer after layer; the
/// [`configuration`](Self::configuration) says where each ends. An entry is inflated only when it
/// is asked for, so those that only Java can read are never in the way.
///
/// ```
/// use serde_dataoutput::nd4j::ModelZip;
///
/// let mut model = ModelZip::open("tests/vectors/nd4j/m2.1/model.zip")?;
/// assert_eq!(model.array_names(), ["coefficients", "updaterState"]);
/// let weights: Vec<f32> = model.array("coefficients")?.into_vec()?;
/// # Ok::<(), serde_dataoutput::Error>(())
/// ```
#[derive(Debug)]
pub struct ModelZip<R> {
    archive: ZipArchive<R>,
    len: u64,
    /// Name, index and stated size of each of the model's entries.
    entries: Vec<(String, usize, u64)>,
}

impl ModelZip<BufReader<File>> {
    /// Opens a file, whatever its extension.
    ///
    /// # Errors
    ///
    /// As [`new`](Self::new).
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        file::naming(path.as_ref(), || Self::new(BufReader::new(File::open(&path)?)))
    }
}

impl<R: Read + Seek> ModelZip<R> {
    /// Reads the list of entries. A model that was unpacked and zipped again inside a folder is
    /// found there.
    ///
    /// # Errors
    ///
    /// Those of `reader`, and `InvalidData` unless it is a zip with one model in it.
    pub fn new(mut reader: R) -> Result<Self> {
        let len = reader.seek(SeekFrom::End(0))?;
        let archive = ZipArchive::new(reader).map_err(from_zip)?;
        let mut entries = Vec::new();
        for index in 0..archive.len() {
            let entry = archive.by_index_data(index).map_err(from_zip)?;
            entries.push((entry.name().map_err(from_zip)?.into_owned(), index, entry.size()));
        }
        let folder = model_folder(entries.iter().map(|entry| entry.0.as_str()))?.to_owned();
        entries.retain(|(name, ..)| name.starts_with(&folder) && !name.ends_with('/'));
        entries.iter_mut().for_each(|(name, ..)| name.replace_range(..folder.len(), ""));
        Ok(Self { archive, len, entries })
    }

    /// The name of every entry, such as `configuration.json` and `normalizer.bin`.
    pub fn entry_names(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|(name, ..)| name.as_str())
    }

    /// The arrays that the model has, out of `coefficients` and `updaterState`.
    pub fn array_names(&self) -> Vec<&'static str> {
        // A model with no parameters has an empty entry.
        let present =
            |name: &&str| self.find(&format!("{name}.bin")).is_ok_and(|(_, size)| size > 0);
        ARRAY_NAMES.into_iter().filter(present).collect()
    }

    /// Reads one of the [`array_names`](Self::array_names).
    ///
    /// # Errors
    ///
    /// `InvalidValue` if there is no such array, `LimitExceeded` past
    /// [`MAX_ZIP_ARRAY_BYTES`], and any fault in the entry, whose offsets count inflated bytes.
    pub fn array(&mut self, name: &str) -> Result<NdArray> {
        self.array_reader(name)?.into_array().map_err(|error| error.in_field(name))
    }

    /// As [`array`](Self::array), a piece at a time.
    ///
    /// # Errors
    ///
    /// The same.
    pub fn array_reader(&mut self, name: &str) -> Result<stream::Reader<impl Read + use<'_, R>>> {
        let (entry, len) = self.entry(&format!("{name}.bin"), MAX_ZIP_ARRAY_BYTES)?;
        stream::Reader::with_len(entry, len).map_err(|error| error.in_field(name))
    }

    /// The network's layers, as JSON whose layout depends on the release.
    ///
    /// # Errors
    ///
    /// As [`entry_bytes`](Self::entry_bytes), and `InvalidData` if it is not UTF-8.
    pub fn configuration(&mut self) -> Result<String> {
        String::from_utf8(self.entry_bytes("configuration.json")?)
            .map_err(|error| Error::invalid_data(error).in_field("configuration"))
    }

    /// Inflates any of the [`entry_names`](Self::entry_names).
    ///
    /// # Errors
    ///
    /// `InvalidValue` if there is no such entry, `LimitExceeded` past [`MAX_ZIP_ENTRY_BYTES`], and
    /// if it is damaged.
    pub fn entry_bytes(&mut self, name: &str) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.entry(name, MAX_ZIP_ENTRY_BYTES)?.0.read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn find(&self, name: &str) -> Result<(usize, u64)> {
        let found = self.entries.iter().find(|entry| entry.0 == name);
        found.map(|&(_, index, size)| (index, size)).ok_or_else(|| {
            Error::new(ErrorKind::InvalidValue, format!("the model has no entry {name:?}"))
        })
    }

    /// An entry's bytes, and their number if it is small enough to be taken on trust.
    fn entry(&mut self, name: &str, limit: u64) -> Result<(impl Read + use<'_, R>, Option<u64>)> {
        let (index, size) = self.find(name)?;
        if size > limit {
            let message = format!("{name:?} inflates to {size} bytes, over the limit of {limit}");
            return Err(Error::new(ErrorKind::LimitExceeded, message));
        }
        let entry = self.archive.by_index(index).map_err(from_zip)?;
        let trusted = size / TRUSTED_INFLATION <= entry.compressed_size().min(self.len);
        Ok((Bounded { entry, left: size }, trusted.then_some(size)))
    }
}

/// The folder, with its slash, that holds the model.
fn model_folder<'a>(names: impl Iterator<Item = &'a str>) -> Result<&'a str> {
    let folders: Vec<&str> = names
        .filter_map(|name| name.strip_suffix(COEFFICIENTS))
        .filter(|folder| folder.is_empty() || folder.ends_with('/'))
        .collect();
    match folders[..] {
        [only] => Ok(only),
        _ if folders.contains(&"") => Ok(""),
        [] => Err(Error::invalid_data(format!("the zip has no {COEFFICIENTS}, so it is no model"))),
        [first, second, ..] => Err(Error::invalid_data(format!(
            "the zip has more than one model, in {first:?} and {second:?}"
        ))),
    }
}

/// Fails an entry that inflates past the size that was checked against the limit.
struct Bounded<R> {
    entry: R,
    left: u64,
}

impl<R: Read> Read for Bounded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.entry.read(buffer)?;
        self.left = self.left.checked_sub(count as u64).ok_or_else(|| {
            io::Error::new(io::ErrorKind::InvalidData, "a zip entry inflates past its stated size")
        })?;
        Ok(count)
    }
}

fn from_zip(error: ZipError) -> Error {
    match error {
        ZipError::Io(error) => error.into(),
        other => Error::invalid_data(format!("the model zip is cut or corrupt: {other}")),
    }
}
