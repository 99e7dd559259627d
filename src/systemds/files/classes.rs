//! The Java classes that a part names in its header, and what they tell.

use std::fmt;

use super::DataType;
use crate::hadoop::sequence_file::Header;
use crate::{Error, ErrorKind, Result};

pub(super) const MATRIX_INDEXES: &str = "org.apache.sysds.runtime.matrix.data.MatrixIndexes";
pub(super) const MATRIX_BLOCK: &str = "org.apache.sysds.runtime.matrix.data.MatrixBlock";
pub(super) const LONG_WRITABLE: &str = "org.apache.hadoop.io.LongWritable";
pub(super) const FRAME_BLOCK: &str = "org.apache.sysds.runtime.frame.data.FrameBlock";
pub(super) const ARRAY_WRAPPER: &str = "org.apache.sysds.runtime.frame.data.columns.ArrayWrapper";

/// The releases that write a data set. Files hold no version, so this is as much as their class
/// names tell. Displays as a phrase, such as `SystemDS 2.0 to 3.0`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Releases {
    /// A matrix or frame of SystemML 1.2 or earlier, which SystemDS cannot open.
    SystemMl,
    /// A matrix of any release of SystemDS.
    SystemDs,
    /// A frame of SystemDS 2.0 to 3.0, which later releases cannot open.
    SystemDs2,
    /// A frame of SystemDS 3.1 or later.
    SystemDs3,
}

impl fmt::Display for Releases {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::SystemMl => "SystemML 1.2 and earlier",
            Self::SystemDs => "SystemDS 2.0 and later",
            Self::SystemDs2 => "SystemDS 2.0 to 3.0",
            Self::SystemDs3 => "SystemDS 3.1 and later",
        })
    }
}

/// What a part holds, and who writes it so.
pub(super) fn identify(header: &Header) -> Result<(DataType, Releases)> {
    let (key, value) = (header.key_class(), header.value_class());
    let unsupported =
        |what| Err(Error::new(ErrorKind::Unsupported, format_args!("{what} are not supported")));
    match (key, value) {
        (MATRIX_INDEXES, MATRIX_BLOCK) => Ok((DataType::Matrix, Releases::SystemDs)),
        (
            "org.apache.sysml.runtime.matrix.data.MatrixIndexes",
            "org.apache.sysml.runtime.matrix.data.MatrixBlock",
        ) => Ok((DataType::Matrix, Releases::SystemMl)),
        (LONG_WRITABLE, FRAME_BLOCK) => Ok((DataType::Frame, Releases::SystemDs3)),
        (LONG_WRITABLE, "org.apache.sysds.runtime.matrix.data.FrameBlock") => {
            Ok((DataType::Frame, Releases::SystemDs2))
        }
        (LONG_WRITABLE, "org.apache.sysml.runtime.matrix.data.FrameBlock") => {
            Ok((DataType::Frame, Releases::SystemMl))
        }
        _ => match value.rsplit('.').next() {
            Some("TensorBlock") => unsupported("tensors (TensorBlock)"),
            Some("CompressedWriteBlock" | "CompressedMatrixBlock") => {
                unsupported("compressed matrices (CompressedMatrixBlock)")
            }
            Some("MatrixCell") => unsupported("binary cell files (MatrixCell)"),
            _ => Err(Error::invalid_data(format_args!(
                "the records are {key:?} and {value:?}, which make no SystemDS matrix or frame"
            ))),
        },
    }
}
