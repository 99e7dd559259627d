//! `dataoutput cat`.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use serde::Serializer;
use serde_dataoutput::Result;
use serde_dataoutput::hadoop::sequence_file::Reader;
use serde_dataoutput::nd4j::{FileKind, NdArray, Order, UiEvent, UiLogReader, UiValue};
use serde_dataoutput::recognise::{Format, LookAlike};
use serde_dataoutput::systemds::DataSet;
use serde_derive::Serialize;

use crate::array::Array;
use crate::input::{Arrays, Contents, Input};
use crate::json::{self, FrameCell};
use crate::number::{Scalar, type_name, with_scalar};
use crate::progress::Progress;
use crate::records;
use crate::terminal::{self, Stdout};

pub fn run(path: &Path) -> Result<()> {
    terminal::print(|out| {
        if path == Path::new("-") {
            return piped_records(out, io::stdin().lock());
        }
        match Format::of_path(path)? {
            Format::Other(LookAlike::Stream) => piped_records(out, File::open(path)?),
            Format::Nd4j(FileKind::UiLog) => events(out, path),
            format => contents(out, Input::open_as(path, format)?.contents),
        }
    })
}

fn contents(out: &mut Stdout<'_>, contents: Contents) -> Result<()> {
    match contents {
        Contents::Records(parts) => stored_records(out, &parts),
        Contents::Frame(data) => frame_rows(out, &data),
        Contents::Arrays(mut arrays) if arrays.is_lone() => {
            arrays.read(0, |array| rows(out, array))
        }
        Contents::Arrays(arrays) => named_arrays(out, arrays),
        Contents::Log(log) => {
            log.events.iter().try_for_each(|event| json::write_line(out, &Event::of(event)))
        }
        Contents::Histogram(histogram) => {
            json::bins(&histogram).iter().try_for_each(|bin| json::write_line(out, bin))
        }
        Contents::Descriptor(descriptor) => json::write_line(out, &descriptor),
    }
}

/// A bar would be in the way of lines that reach the terminal, even through another program.
fn prints_to_file() -> bool {
    Path::new("/dev/stdout").is_file()
}

fn piped_records(out: &mut Stdout<'_>, pipe: impl Read) -> Result<()> {
    records::for_each(Reader::new(pipe)?, |record| json::write_line(out, &record.decode()?))
}

fn stored_records(out: &mut Stdout<'_>, parts: &[PathBuf]) -> Result<()> {
    let progress = Progress::new(crate::input::total_len(parts)?).only_if(prints_to_file());
    records::for_each_in(parts, &progress, |record| json::write_line(out, &record.decode()?))
}

fn frame_rows(out: &mut Stdout<'_>, data: &DataSet) -> Result<()> {
    let progress = Progress::new(data.metadata().rows).only_if(prints_to_file());
    data.frame_blocks()?.try_for_each(|block| {
        let block = block?;
        let mut cells = Vec::new();
        for row in block.iter_rows() {
            cells.clear();
            cells.extend(row.map(FrameCell));
            json::write_line(out, &cells)?;
        }
        progress.advance(block.rows() as u64)
    })
}

/// One line for each run along the last axis.
fn rows(out: &mut Stdout<'_>, array: Array<'_>) -> Result<()> {
    array.check_dense_size()?;
    if array.order != Order::RowMajor {
        return rows(out, Array::in_memory(&array.load()?.into_order(Order::RowMajor)));
    }
    let (width, mut col) = (array.shape.last().copied().unwrap_or(1), 0);
    let mut print = |write: &dyn Fn(&mut Stdout<'_>) -> io::Result<()>| -> Result<()> {
        out.write_all(if col == 0 { b"[" } else { b"," })?;
        write(out)?;
        col += 1;
        if col == width {
            out.write_all(b"]\n")?;
            col = 0;
        }
        Ok(())
    };
    let progress = array.progress().only_if(prints_to_file());
    with_scalar!(array.data_type, T => array.for_each_piece::<T>(&progress, &mut |piece| {
        piece.iter().try_for_each(|value| print(&|out| json::write(out, &value.number())))
    }), else {
        let strings = array.load()?.into_elements(Order::RowMajor);
        (0..strings.len()).try_for_each(|at| print(&|out| json::write(out, &json::Value::at(&strings, at))))
    })
}

fn named_arrays(out: &mut Stdout<'_>, mut arrays: Arrays) -> Result<()> {
    #[derive(Serialize)]
    struct Named<'a> {
        name: &'a str,
        #[serde(flatten)]
        array: Whole<'a>,
    }
    for (index, name) in arrays.names().iter().enumerate() {
        let array = arrays.read(index, |array| array.load())?;
        json::write_line(out, &Named { name, array: Whole::of(&array) })?;
    }
    Ok(())
}

fn events(out: &mut Stdout<'_>, path: &Path) -> Result<()> {
    let mut log = UiLogReader::new(io::BufReader::new(File::open(path)?));
    log.try_for_each(|event| json::write_line(out, &Event::of(&event?)))?;
    out.flush()?;
    log.unfinished().into_iter().for_each(|frame| terminal::tell(format!("left out: {frame}")));
    Ok(())
}

#[derive(Serialize)]
struct Event<'a> {
    name: &'a str,
    iteration: i32,
    epoch: i32,
    timestamp: i64,
    #[serde(flatten)]
    value: EventValue<'a>,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum EventValue<'a> {
    Scalar(json::Value),
    Array(Whole<'a>),
    Arrays(Vec<Whole<'a>>),
    Histogram(Vec<json::Bin<'a>>),
    Other(json::Hex<'a>),
}

impl<'a> Event<'a> {
    fn of(event: &'a UiEvent) -> Self {
        let value = match &event.value {
            UiValue::Scalar(array) => {
                EventValue::Scalar(json::Value::at(array.stored_elements(), 0))
            }
            UiValue::Array(array) => EventValue::Array(Whole::of(array)),
            UiValue::ArrayList(list) => EventValue::Arrays(list.iter().map(Whole::of).collect()),
            UiValue::Histogram(histogram) => EventValue::Histogram(json::bins(histogram)),
            UiValue::Other { content, .. } => EventValue::Other(json::Hex(content)),
        };
        let UiEvent { ref name, iteration, epoch, timestamp, .. } = *event;
        Self { name, iteration, epoch, timestamp, value }
    }
}

/// An array, with its values in one row-major list.
#[derive(Serialize)]
struct Whole<'a> {
    dtype: &'static str,
    shape: &'a [usize],
    #[serde(serialize_with = "row_major")]
    values: &'a NdArray,
}

impl<'a> Whole<'a> {
    fn of(array: &'a NdArray) -> Self {
        Self { dtype: type_name(array.data_type()), shape: array.shape(), values: array }
    }
}

fn row_major<S: Serializer>(array: &&NdArray, serializer: S) -> Result<S::Ok, S::Error> {
    let positions = array.layout().positions(Order::RowMajor);
    serializer.collect_seq(positions.map(|at| json::Value::at(array.stored_elements(), at)))
}
