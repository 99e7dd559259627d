//! The zip around several `.npy` files.

use std::fs::File;
use std::io::{BufReader, Read, Seek, Write};
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use serde_dataoutput::{Error, Result};
use zip::result::ZipError;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::NpyReader;
use super::npy_reader::read_any_header;

pub struct NpzReader {
    archive: ZipArchive<BufReader<File>>,
    names: Vec<String>,
    path: PathBuf,
}

impl NpzReader {
    pub fn open(path: &Path) -> Result<Self> {
        let archive = ZipArchive::new(BufReader::new(File::open(path)?)).map_err(from_zip)?;
        let names = archive.file_names().map(|name| {
            let name = name.map_err(from_zip)?;
            Ok(name.strip_suffix(".npy").unwrap_or(&name).to_owned())
        });
        Ok(Self { names: names.collect::<Result<_>>()?, archive, path: path.into() })
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }

    pub(super) fn index_of(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|found| found == name)
    }

    pub fn array(&mut self, index: usize) -> Result<NpyReader<impl Read + use<'_>>> {
        let entry = self.archive.by_index(index).map_err(from_zip)?;
        let len = entry.size();
        let is_stored = entry.compression() == CompressionMethod::Stored;
        let start = entry.data_start().filter(|_| is_stored);
        let reader = NpyReader::new(entry, len)?;
        Ok(match start {
            Some(start) => reader.lying_in(&self.path, start),
            None => reader,
        })
    }

    /// The start of an array that is one ASCII word, as bytes or as text.
    pub(super) fn word(&mut self, index: usize) -> Result<String> {
        let (mut entry, mut bytes) = (self.archive.by_index(index).map_err(from_zip)?, Vec::new());
        read_any_header(&mut entry)?;
        entry.take(64).read_to_end(&mut bytes)?;
        Ok(bytes.into_iter().filter(|&byte| byte != 0).map(char::from).collect())
    }
}

/// Dropping a `ZipWriter` would finish the zip, and print an error of its own if that failed.
pub struct NpzWriter<W: Write + Seek>(ManuallyDrop<ZipWriter<W>>);

impl<W: Write + Seek> NpzWriter<W> {
    pub fn new(out: W) -> Self {
        Self(ManuallyDrop::new(ZipWriter::new(out)))
    }

    /// Starts an array, stored as it is, as `numpy.savez` does.
    pub fn start(&mut self, name: &str) -> Result<&mut dyn Write> {
        self.start_with(
            name,
            SimpleFileOptions::default().compression_method(CompressionMethod::Stored),
        )
    }

    pub(super) fn start_deflated(&mut self, name: &str) -> Result<&mut dyn Write> {
        let deflated = SimpleFileOptions::default().compression_method(CompressionMethod::Deflated);
        self.start_with(name, deflated.compression_level(Some(1)))
    }

    fn start_with(&mut self, name: &str, options: SimpleFileOptions) -> Result<&mut dyn Write> {
        // Like NumPy, leave room for 64-bit sizes in every entry.
        self.0.start_file(format!("{name}.npy"), options.large_file(true)).map_err(from_zip)?;
        Ok(&mut *self.0)
    }

    /// Takes back the array that is being written. The file is not cut, so more has to follow.
    pub(super) fn discard_array(&mut self) -> Result<()> {
        self.0.abort_file().map_err(from_zip)
    }

    pub fn finish(self) -> Result<()> {
        ManuallyDrop::into_inner(self.0).finish().map(drop).map_err(from_zip)
    }
}

fn from_zip(error: ZipError) -> Error {
    match error {
        ZipError::Io(error) => error.into(),
        other => Error::invalid_data(format!("the .npz is cut or corrupt: {other}")),
    }
}
