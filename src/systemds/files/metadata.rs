//! The `.mtd` file beside a data set.

use std::fmt;
use std::io::Read;
use std::path::Path;

use serde_derive::{Deserialize, Serialize};
use serde_json::Value;

use super::location::InFile;
use crate::hadoop::checksum::CheckedFile;
use crate::systemds::{MatrixBlock, ValueType};
use crate::{Error, ErrorKind, Result};

pub(super) const DEFAULT_BLOCK_SIZE: usize = 1000;

/// What a data set is. Displays as the `.mtd` spells it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DataType {
    /// Numbers, cut into squares.
    Matrix,
    /// Typed columns, cut into runs of rows.
    Frame,
}

impl fmt::Display for DataType {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Matrix => "matrix",
            Self::Frame => "frame",
        })
    }
}

/// What a `.mtd` file states. Reading the data checks it against this.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Metadata {
    /// A matrix or a frame.
    pub data_type: DataType,
    /// The number of rows.
    pub rows: u64,
    /// The number of columns.
    pub cols: u64,
    /// The side of a matrix's blocks: `rows_in_block`, or 1,000 if that is left out.
    pub block_size: usize,
    /// A matrix's `nnz`, if it is known.
    pub non_zeros: Option<u64>,
    /// A frame's column types, if they are given. The blocks state them too, and have the last
    /// word.
    pub schema: Option<Vec<ValueType>>,
    /// The `description`; as JSON, if it is not a string.
    pub description: Option<String>,
    /// The user who wrote the data.
    pub author: Option<String>,
    /// When, as in `2025-08-09 11:56:47 CEST`.
    pub created: Option<String>,
}

/// The members of the JSON object, in Java's order. Others are ignored.
#[derive(Default, Serialize, Deserialize)]
#[serde(expecting = "a JSON object")]
struct Members {
    data_type: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none", skip_deserializing)]
    value_type: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    schema: Option<String>,
    rows: Option<Value>,
    cols: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rows_in_block: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cols_in_block: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    nnz: Option<Value>,
    format: Option<String>,
    #[serde(skip_serializing)]
    description: Option<Value>,
    #[serde(skip_serializing)]
    author: Option<Value>,
    #[serde(skip_serializing)]
    created: Option<Value>,
}

impl Metadata {
    /// Metadata with nothing but the dimensions, for
    /// [`DataSet::open_with`](super::DataSet::open_with).
    pub fn new(data_type: DataType, rows: u64, cols: u64) -> Self {
        let (non_zeros, schema, description, author, created) = Default::default();
        Self {
            data_type,
            rows,
            cols,
            block_size: DEFAULT_BLOCK_SIZE,
            non_zeros,
            schema,
            description,
            author,
            created,
        }
    }

    pub(super) fn read(path: &Path) -> Result<Self> {
        let mut json = String::new();
        CheckedFile::open(path)?.read_to_string(&mut json).in_file(path)?;
        Self::parse(&json).in_file(path)
    }

    fn parse(json: &str) -> Result<Self> {
        let json = json.trim_start_matches('\u{feff}');
        // SystemDS allows a comma after the last member, and some of its own samples have one.
        let open =
            json.trim_end().strip_suffix('}').and_then(|open| open.trim_end().strip_suffix(','));
        let json = &open.map_or_else(|| json.to_owned(), |open| format!("{open}}}"));
        let members: Members = serde_json::from_str(json).map_err(|error| {
            Error::invalid_data(format_args!("this is not the JSON of a .mtd: {error}"))
        })?;
        let data_type = parse_data_type(members.data_type.as_deref().unwrap_or("matrix"))?;
        check_format(members.format.as_deref().unwrap_or("binary"))?;
        let dimension = |name, value| {
            count(name, value)?
                .ok_or_else(|| Error::invalid_data(format_args!("{name:?} is missing or unknown")))
        };
        let block_size = count("rows_in_block", members.rows_in_block)?;
        Ok(Self {
            data_type,
            rows: dimension("rows", members.rows)?,
            cols: dimension("cols", members.cols)?,
            block_size: block_size
                .map_or(DEFAULT_BLOCK_SIZE, |size| size.try_into().unwrap_or(usize::MAX)),
            non_zeros: count("nnz", members.nnz)?,
            schema: members.schema.as_deref().and_then(parse_schema),
            description: members.description.as_ref().map(text),
            author: members.author.as_ref().map(text),
            created: members.created.as_ref().map(text),
        })
    }

    /// Checks that the numbers fit Java's types.
    pub(super) fn check(&self, kind: ErrorKind) -> Result<()> {
        let Self { rows, cols, block_size, .. } = *self;
        if !(1..=MatrixBlock::MAX_SIDE).contains(&block_size) {
            return Err(Error::new(
                kind,
                format_args!("the block size {block_size} is not a positive Java int"),
            ));
        }
        if i64::try_from(rows.max(cols)).is_err() {
            return Err(Error::new(
                kind,
                format_args!("the sides of {rows} x {cols} are not Java longs"),
            ));
        }
        Ok(())
    }

    /// The file's text. It leaves out the author and the date, which SystemDS does not need.
    pub(super) fn to_json(&self) -> Result<String> {
        let is_matrix = self.data_type == DataType::Matrix;
        let block_size = is_matrix.then(|| self.block_size.into());
        let name = |&value_type: &ValueType| {
            if value_type == ValueType::Unknown { "*" } else { value_type.name() }
        };
        let members = Members {
            data_type: Some(self.data_type.to_string()),
            value_type: is_matrix.then_some("double"),
            schema: self
                .schema
                .as_ref()
                .map(|types| types.iter().flat_map(|each| [name(each), ","]).collect()),
            rows: Some(self.rows.into()),
            cols: Some(self.cols.into()),
            rows_in_block: block_size.clone(),
            cols_in_block: block_size,
            nnz: self.non_zeros.map(Value::from),
            format: Some("binary".to_owned()),
            ..Members::default()
        };
        serde_json::to_string_pretty(&members)
            .map_err(|error| Error::new(ErrorKind::InvalidValue, error))
    }
}

/// A whole number, where -1 means unknown. Scripts that write a `.mtd` also spell it `1000.0` or
/// `"1000"`.
fn count(name: &str, value: Option<Value>) -> Result<Option<u64>> {
    let Some(value) = value else { return Ok(None) };
    match text(&value).trim().trim_end_matches(".0") {
        "-1" => Ok(None),
        digits => digits.parse().map(Some).map_err(|_| {
            Error::invalid_data(format_args!(
                "{name:?} is {value}; it must be a whole number, as in 1000"
            ))
        }),
    }
}

/// A string as it is, and anything else as JSON.
fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn parse_data_type(name: &str) -> Result<DataType> {
    match name.trim().to_ascii_lowercase().as_str() {
        "matrix" => Ok(DataType::Matrix),
        "frame" => Ok(DataType::Frame),
        _ => {
            let message =
                format!("the data type {name:?} is not supported: only matrices and frames are");
            Err(Error::new(ErrorKind::Unsupported, message))
        }
    }
}

fn check_format(name: &str) -> Result<()> {
    let what = match name.trim().to_ascii_lowercase().as_str() {
        "binary" => return Ok(()),
        "compressed" => "a compressed matrix (CompressedMatrixBlock)".to_owned(),
        _ => format!("the format {name:?}"),
    };
    let message = format!("{what} is not supported; have SystemDS write it with format=\"binary\"");
    Err(Error::new(ErrorKind::Unsupported, message))
}

/// `None` if a name is unknown. Nothing depends on the schema where there are blocks.
fn parse_schema(names: &str) -> Option<Vec<ValueType>> {
    let parse = |name: &str| match name.to_ascii_uppercase().as_str() {
        "*" => Some(ValueType::Unknown),
        "INT" => Some(ValueType::Int64),
        "DOUBLE" => Some(ValueType::Fp64),
        name => ValueType::ALL.into_iter().find(|value_type| value_type.name() == name),
    };
    names.split(',').map(str::trim).filter(|name| !name.is_empty()).map(parse).collect()
}
