//! The arrays, models, graphs and logs of ND4J and Deeplearning4j, with no JVM.
//!
//! ```no_run
//! for (name, array) in serde_dataoutput::nd4j::read_arrays("model.zip")? {
//!     println!("{name}: {} {:?}", array.data_type(), array.shape());
//!     let weights: Vec<f32> = array.into_vec()?;
//! }
//! # Ok::<(), serde_dataoutput::Error>(())
//! ```
//!
//! One type, [`NdArray`], is behind all of these. [`FileKind`] tells which a file is.
//!
//! | Written by | Here |
//! |---|---|
//! | `Nd4j.write`, `Nd4j.saveBinary` | [`NdArray`] through serde, and [`stream`] |
//! | `BinarySerde` | [`binary_serde`] |
//! | `INDArray.toFlatArray` | [`FlatArray`], [`FlatArrayView`] |
//! | `ModelSerializer.writeModel` | `ModelZip` (feature `model-zip`) |
//! | `SameDiff.save` | [`SameDiffGraph`] |
//! | `UIListener`, `LogFileWriter` | [`UiLog`], [`UiLogReader`], [`UiLogWriter`], [`UiHistogram`] |
//! | `CompressionDescriptor.toByteBuffer` | [`CompressionDescriptor`] |
//!
//! Compressed arrays are decoded as they are read; see [`Codec`]. The feature `ndarray` adds
//! conversions to and from that crate's arrays.

mod array;
pub mod binary_serde;
mod buffer;
mod compression;
mod data_type;
mod file;
mod file_kind;
mod flat;
mod generation;
mod graph;
pub mod limits;
#[cfg(feature = "model-zip")]
mod model_zip;
mod named_arrays;
pub mod stream;
mod ui;

pub use array::{Element, Elements, Layout, NdArray, Order, RawString};
pub use compression::{Codec, CompressionAlgorithm, CompressionDescriptor, CompressionType};
pub use data_type::DataType;
pub use file_kind::FileKind;
pub use flat::{ByteOrder, FlatArray, FlatArrayView};
pub use generation::Generation;
pub use graph::{SameDiffGraph, UpdaterState, Variable, VariableKind};
#[cfg(feature = "model-zip")]
pub use model_zip::ModelZip;
pub use named_arrays::read_arrays;
pub use ui::{
    Bin, EventSubtype, HistogramKind, UiEvent, UiHistogram, UiLog, UiLogReader, UiLogWriter,
    UiValue, UnfinishedFrame,
};
