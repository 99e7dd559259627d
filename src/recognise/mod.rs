//! Tells what a file or folder is by its bytes, whatever its name.
//!
//! ```
//! use serde_dataoutput::nd4j::FileKind;
//! use serde_dataoutput::recognise::{Format, LookAlike};
//!
//! let format = Format::of_path("tests/vectors/nd4j/m2.1/graph.fb")?;
//! assert_eq!(format, Format::Nd4j(FileKind::SameDiffGraph));
//! assert_eq!(Format::of_path("Cargo.toml")?, Format::Other(LookAlike::Text));
//! # Ok::<(), serde_dataoutput::Error>(())
//! ```

mod look_alike;

use std::fmt;
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

pub use look_alike::LookAlike;

use crate::Result;
#[cfg(feature = "sequence-file")]
use crate::hadoop::sequence_file::is_sequence_file;
use crate::nd4j::FileKind;

/// Holds every signature, and enough text to tell that it is text.
const HEAD_LEN: u64 = 1024;

/// What is at a path. `Display` says it in a few words.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// One of the files of ND4J and Deeplearning4j.
    Nd4j(FileKind),
    /// The file, folder or `.mtd` of a data set, for [`DataSet`](crate::systemds::DataSet).
    #[cfg(feature = "systemds-files")]
    SystemDs,
    /// A SequenceFile, or those of a folder in the order of their names: a job's parts, or the
    /// `data` of MapFiles. There is at least one.
    #[cfg(feature = "sequence-file")]
    SequenceFiles(Vec<std::path::PathBuf>),
    /// One NumPy array.
    Npy,
    /// A zip of NumPy arrays, which may be the parts of a SciPy sparse matrix.
    Npz,
    /// None of these.
    Other(LookAlike),
}

impl Format {
    /// Recognises what is at `path`. Whether all of it is sound shows only when it is read.
    ///
    /// Nothing is taken from a pipe or a device. The [module's example](self) shows it in use.
    ///
    /// # Errors
    ///
    /// `Io` if the path is missing or cannot be read.
    pub fn of_path(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let format = Self::by_content(path).map_err(|error| error.in_file(path))?;
        #[cfg(feature = "systemds-files")]
        if matches!(format, Self::SequenceFiles(_) | Self::Other(_))
            && crate::systemds::DataSet::is_at(path)
        {
            return Ok(Self::SystemDs);
        }
        Ok(format)
    }

    fn by_content(path: &Path) -> Result<Self> {
        let metadata = fs::metadata(path)?;
        if metadata.is_dir() {
            #[cfg(feature = "sequence-file")]
            if let Some(parts) = sequence_files_in(path)? {
                return Ok(Self::SequenceFiles(parts));
            }
            return Ok(Self::Other(LookAlike::Folder));
        }
        if !metadata.is_file() {
            return Ok(Self::Other(LookAlike::Stream));
        }
        let head = head_of(path)?;
        #[cfg(feature = "sequence-file")]
        if is_sequence_file(&head) {
            return Ok(Self::SequenceFiles(vec![path.to_owned()]));
        }
        if head.starts_with(b"\x93NUMPY") {
            return Ok(Self::Npy);
        }
        if first_zip_entry(&head).is_some_and(|name| name.ends_with(b".npy")) {
            return Ok(Self::Npz);
        }
        // A FlatBuffer has no signature, so whatever has one is ruled out first.
        Ok(match LookAlike::of_head(&head) {
            vague @ (LookAlike::Zip | LookAlike::Unknown) => {
                FileKind::of_file(path)?.map_or(Self::Other(vague), Self::Nd4j)
            }
            other => Self::Other(other),
        })
    }
}

fn head_of(path: &Path) -> Result<Vec<u8>> {
    let mut head = Vec::with_capacity(HEAD_LEN as usize);
    File::open(path)
        .and_then(|file| file.take(HEAD_LEN).read_to_end(&mut head))
        .map_err(|error| crate::Error::from(error).in_file(path))?;
    Ok(head)
}

fn first_zip_entry(head: &[u8]) -> Option<&[u8]> {
    let header: &[u8; 30] =
        head.first_chunk().filter(|header| header.starts_with(b"PK\x03\x04"))?;
    head[header.len()..].get(..u16::from_le_bytes([header[26], header[27]]).into())
}

/// The files that Hadoop would read from `folder`, if the first of them is a SequenceFile.
#[cfg(feature = "sequence-file")]
fn sequence_files_in(folder: &Path) -> Result<Option<Vec<std::path::PathBuf>>> {
    let map_data = |folder: &Path| folder.join("index").is_file().then(|| folder.join("data"));
    let mut parts = Vec::from_iter(map_data(folder));
    if parts.is_empty() {
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            if !name.starts_with(['_', '.']) && !name.ends_with(".crc") {
                parts.push(map_data(&entry.path()).unwrap_or(entry.path()));
            }
        }
        parts.sort();
    }
    let Some(first) = parts.first().filter(|first| first.is_file()) else { return Ok(None) };
    Ok(is_sequence_file(&head_of(first)?).then_some(parts))
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nd4j(kind) => kind.fmt(f),
            #[cfg(feature = "systemds-files")]
            Self::SystemDs => f.pad("SystemDS data set"),
            #[cfg(feature = "sequence-file")]
            Self::SequenceFiles(_) => f.pad("Hadoop SequenceFile"),
            Self::Npy => f.pad("NumPy array"),
            Self::Npz => f.pad("NumPy archive"),
            Self::Other(look_alike) => look_alike.fmt(f),
        }
    }
}
