//! Opens whatever is at a path.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};

use serde_dataoutput::nd4j::{
    self, CompressionDescriptor, FileKind, Generation, ModelZip, NdArray, SameDiffGraph,
    UiHistogram, UiLog,
};
use serde_dataoutput::recognise::{Format, LookAlike};
use serde_dataoutput::systemds::{DataSet, DataType};
use serde_dataoutput::{Error, Result};

use crate::array::Array;
use crate::numpy::{Csr, NpzReader};
use crate::refuse;

pub struct Input {
    /// What it is, in a few words.
    pub kind: String,
    pub contents: Contents,
}

pub enum Contents {
    Arrays(Arrays),
    Histogram(Box<UiHistogram>),
    Log(UiLog),
    Descriptor(CompressionDescriptor),
    Frame(DataSet),
    Records(Vec<PathBuf>),
}

/// A file of arrays, which are read one at a time.
pub enum Arrays {
    Nd4j(PathBuf),
    Npy(PathBuf),
    SystemDs(DataSet),
    Csr(Csr),
    Model(ModelZip<BufReader<File>>),
    Npz(NpzReader),
    Memory(Vec<(String, NdArray)>, Option<Generation>),
}

impl Input {
    pub fn open(path: &Path) -> Result<Self> {
        Self::open_as(path, Format::of_path(path)?)
    }

    pub fn open_as(path: &Path, format: Format) -> Result<Self> {
        let mut kind = format.to_string();
        let contents = match format {
            Format::Nd4j(file_kind) => open_nd4j(path, file_kind)?,
            Format::SystemDs => {
                let data = DataSet::open(path)?;
                kind = format!("SystemDS {}", data.metadata().data_type);
                match data.metadata().data_type {
                    DataType::Matrix => Contents::Arrays(Arrays::SystemDs(data)),
                    DataType::Frame => Contents::Frame(data),
                }
            }
            Format::SequenceFiles(parts) => Contents::Records(parts),
            Format::Npy => Contents::Arrays(Arrays::Npy(path.into())),
            Format::Npz => Contents::Arrays(match Csr::open(path)? {
                Some(csr) => {
                    kind = "SciPy sparse matrix (CSR)".into();
                    Arrays::Csr(csr)
                }
                None => Arrays::Npz(NpzReader::open(path)?),
            }),
            Format::Other(look_alike) => return refuse(explain(look_alike)),
            other => return refuse(format!("cannot read {other}")),
        };
        Ok(Self { kind, contents })
    }
}

fn open_nd4j(path: &Path, kind: FileKind) -> Result<Contents> {
    Ok(Contents::Arrays(match kind {
        FileKind::Stream | FileKind::BinarySerde | FileKind::FlatArray => Arrays::Nd4j(path.into()),
        FileKind::ModelZip => Arrays::Model(ModelZip::open(path)?),
        FileKind::SameDiffGraph => {
            let bytes = fs::read(path)?;
            let graph = SameDiffGraph::from_bytes(&bytes)?;
            let arrays = graph.arrays().map(|(name, view)| Ok((name.into(), view.to_array()?)));
            Arrays::Memory(arrays.collect::<Result<_>>()?, graph.generation())
        }
        FileKind::UiLog => return UiLog::read_file(path).map(Contents::Log),
        FileKind::UiHistogram => {
            return Ok(Contents::Histogram(UiHistogram::from_bytes(&fs::read(path)?)?.into()));
        }
        FileKind::CompressionDescriptor => {
            let descriptor = CompressionDescriptor::from_native_bytes(&fs::read(path)?);
            return descriptor.map(Contents::Descriptor);
        }
        _ => Arrays::Memory(nd4j::read_arrays(path)?, None),
    }))
}

fn explain(look_alike: LookAlike) -> String {
    let hint = match look_alike {
        LookAlike::JavaSerialization => {
            " (ac ed), which ObjectOutputStream writes and only Java reads; \
             save an array with Nd4j.saveBinary instead"
        }
        LookAlike::Gzip | LookAlike::Bzip2 | LookAlike::Xz | LookAlike::Zstd => {
            "; decompress it first"
        }
        LookAlike::Zip => ", with neither a model's coefficients.bin nor .npy arrays",
        LookAlike::GitLfsPointer => "; fetch the file itself with `git lfs pull`",
        LookAlike::Folder => ": its files are not SequenceFiles, and it has no .mtd beside it",
        LookAlike::Stream => "; save it to a file first",
        LookAlike::Unknown => {
            "; what a class's own write method wrote can be read only by its layout"
        }
        _ => "",
    };
    format!("not an ND4J, SystemDS, Hadoop or NumPy file: it looks like {look_alike}{hint}")
}

impl Arrays {
    /// The name of each array. They are the file's own text, and may repeat.
    pub fn names(&self) -> Vec<String> {
        match self {
            Self::Model(model) => model.array_names().into_iter().map(Into::into).collect(),
            Self::Npz(archive) => archive.names().to_vec(),
            Self::Memory(arrays, _) => arrays.iter().map(|(name, _)| name.clone()).collect(),
            _ => vec!["array".into()],
        }
    }

    /// Whether this kind of file is a single array, which has no name of its own.
    pub fn is_lone(&self) -> bool {
        !matches!(self, Self::Model(_) | Self::Npz(_) | Self::Memory(..))
    }

    /// Runs `read` on the array with the name at `index`.
    pub fn read<T>(
        &mut self,
        index: usize,
        read: impl FnOnce(Array<'_>) -> Result<T>,
    ) -> Result<T> {
        match self {
            Self::Nd4j(path) => read(Array::open_nd4j(path)?),
            Self::Npy(path) => read(Array::open_npy(path)?),
            Self::SystemDs(data) => read(Array::from_matrix(data)?),
            Self::Csr(csr) => read(Array::from_csr(csr)),
            Self::Model(model) => {
                let name = model.array_names()[index];
                read(Array::from_nd4j(model.array_reader(name)?)).map_err(|e| e.in_field(name))
            }
            Self::Npz(archive) => {
                let name = archive.names()[index].clone();
                let array = archive.array(index).map(|reader| Array::from_npy(reader.boxed()));
                array.and_then(read).map_err(|error| error.in_field(name))
            }
            Self::Memory(arrays, generation) => {
                let (name, array) = &arrays[index];
                read(Array { generation: *generation, ..Array::in_memory(array) })
                    .map_err(|error| error.in_field(name))
            }
        }
    }
}

/// The bytes in all of `files`.
pub fn total_len(files: &[PathBuf]) -> Result<u64> {
    let len = |file: &PathBuf| file.metadata().map_err(|error| Error::from(error).in_file(file));
    files.iter().map(|file| Ok(len(file)?.len())).sum()
}
