//! A hex dump that says which field each byte belongs to.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::{self, Display};

use serde::Deserialize;

use super::lines::{Lines, Meaning};
use crate::bulk::{Kind, Primitive};
use crate::config::Config;
use crate::error::Error;
use crate::io::{DataInput, Source};

const BYTES_SHOWN: usize = 8;
const VALUES_SHOWN: usize = 4;

/// Reads `bytes` as a `T` and says what each of them was taken for, up to any fault.
///
/// This is how to find out why a struct does not match its Java class. Print the result:
///
/// ```
/// #[derive(serde::Deserialize)]
/// struct Order { id: i32, items: Vec<String> }
///
/// let explanation = serde_dataoutput::explain::<Order>(b"\0\0\0\x07\0\0\0\x02\0\x03tea\0\x05ja");
/// assert_eq!(explanation.to_string(), "\
/// offset  bytes           field     value
///      0  00 00 00 07     id        7
///      4  00 00 00 02     items     count 2
///      8  00 03 74 65 61  items[0]  \"tea\"
///     13  00 05 6a 61               4 bytes not understood
/// error: in items[1] at byte 15: the input ends inside an item of 5 bytes
/// ");
/// ```
///
/// Long arrays and sequences are folded. For the tagged encoding, read a
/// [`Tagged<T>`](crate::tagged::Tagged).
pub fn explain<'de, T: Deserialize<'de>>(bytes: &'de [u8]) -> Explanation {
    Config::new().explain::<T>(bytes)
}

impl Config {
    /// [`explain`] with these options and limits.
    pub fn explain<'de, T: Deserialize<'de>>(&self, bytes: &'de [u8]) -> Explanation {
        let (value, lines) = super::observe::<T, _>(bytes, *self, Lines::default());
        Explanation::new(bytes, *self, &lines, value.err())
    }
}

/// What [`explain`] found; its `Display` is the dump.
#[must_use]
pub struct Explanation {
    rows: Vec<Row>,
    error: Option<Error>,
}

struct Row {
    offset: usize,
    hex: String,
    path: String,
    value: String,
}

impl Explanation {
    fn new(bytes: &[u8], config: Config, lines: &Lines, error: Option<Error>) -> Self {
        let row = |start: usize, end: usize, path, value| Row {
            offset: start,
            hex: hex(&bytes[start..end]),
            path,
            value,
        };
        let described = lines.lines.iter().map(|line| {
            let value = match &line.meaning {
                Meaning::Text(text) => text.clone(),
                Meaning::Array(kind) => {
                    array(*kind, DataInput::new(&bytes[line.bytes.clone()]).with_config(config))
                }
                Meaning::Folded => format!("… {} bytes folded", line.bytes.len()),
            };
            row(line.bytes.start, line.bytes.end, lines.path(line), value)
        });
        let left = bytes.len() - lines.end;
        let unit = if left == 1 { "byte" } else { "bytes" };
        let rest = (left > 0).then(|| {
            row(lines.end, bytes.len(), String::new(), format!("{left} {unit} not understood"))
        });
        Self { rows: described.chain(rest).collect(), error }
    }

    /// What `from_slice` would fail with, if the bytes are not exactly one `T`.
    pub fn error(&self) -> Option<&Error> {
        self.error.as_ref()
    }
}

fn hex(bytes: &[u8]) -> String {
    let shown = bytes.iter().take(BYTES_SHOWN).map(|byte| format!("{byte:02x}"));
    shown.chain((bytes.len() > BYTES_SHOWN).then(|| "…".into())).collect::<Vec<_>>().join(" ")
}

fn array(kind: Kind, input: DataInput<'_>) -> String {
    fn first_values<T: Primitive>(mut input: DataInput<'_>) -> String {
        let len = input.remaining().unwrap_or(0) as usize / size_of::<T>();
        let shown = (0..VALUES_SHOWN)
            .map_while(|_| input.number::<T>().ok())
            .map(|value| format!("{value:?}"));
        let shown: Vec<_> = shown.chain((len > VALUES_SHOWN).then(|| "…".into())).collect();
        format!("{len} × {}: {}", core::any::type_name::<T>(), shown.join(", "))
    }

    let describe = match kind {
        Kind::Bool => first_values::<bool>,
        Kind::I8 => first_values::<i8>,
        Kind::U8 => first_values::<u8>,
        Kind::I16 => first_values::<i16>,
        Kind::U16 => first_values::<u16>,
        Kind::I32 => first_values::<i32>,
        Kind::U32 => first_values::<u32>,
        Kind::I64 => first_values::<i64>,
        Kind::U64 => first_values::<u64>,
        Kind::I128 => first_values::<i128>,
        Kind::U128 => first_values::<u128>,
        Kind::F32 => first_values::<f32>,
        Kind::F64 => first_values::<f64>,
    };
    describe(input)
}

impl Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = |column: fn(&Row) -> &str| {
            self.rows
                .iter()
                .map(|row| column(row).chars().count())
                .fold("bytes".len(), usize::max)
                .min(100)
        };
        let (hex_width, path_width) = (width(|row| &row.hex), width(|row| &row.path));
        writeln!(f, "offset  {:hex_width$}  {:path_width$}  value", "bytes", "field")?;
        for Row { offset, hex, path, value } in &self.rows {
            writeln!(f, "{offset:6}  {hex:hex_width$}  {path:path_width$}  {value}")?;
        }
        self.error.iter().try_for_each(|error| writeln!(f, "error: {error}"))
    }
}

impl fmt::Debug for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}
