//! `dataoutput inspect`.

mod array;
mod frame;
mod statistics;
mod text;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use serde::Serializer;
use serde_dataoutput::hadoop::sequence_file::{Compression, Reader};
use serde_dataoutput::nd4j::{
    CompressionDescriptor, DataType, Generation, UiEvent, UiHistogram, UiLog, UiValue,
};
use serde_dataoutput::systemds::{self, DataSet};
use serde_dataoutput::{Error, Result};
use serde_derive::Serialize;

use crate::array::Array;
use crate::input::{self, Arrays, Contents, Input};
use crate::progress::Progress;
use crate::records::{self, Decoded};
use crate::{json, terminal};
use array::Summary;
use frame::Frame;

const CORNER_ROWS: usize = 5;
const CORNER_COLS: usize = 6;
/// A log with more arrays and histograms than this shows only the last of each series.
const MAX_EVENTS_SHOWN: usize = 20;

pub fn run(path: &Path, as_json: bool) -> Result<()> {
    let report = Report::of(Input::open(path)?)?;
    terminal::print(|out| {
        if as_json { json::write_line(out, &report) } else { text::write(out, &report) }
    })
}

#[derive(Default, Serialize)]
struct Report {
    kind: String,
    written_by: Option<String>,
    /// Whatever else this kind of file states.
    #[serde(flatten, serialize_with = "as_members")]
    facts: Vec<(String, serde_json::Value)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    arrays: Option<Vec<Summary>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    histograms: Vec<Histogram>,
    #[serde(flatten)]
    frame: Option<Frame>,
    #[serde(skip_serializing_if = "Option::is_none")]
    first_records: Option<Vec<Decoded>>,
    /// Whether the file is one array, whose name means nothing.
    #[serde(skip)]
    is_lone: bool,
}

#[derive(Serialize)]
struct Histogram {
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    #[serde(serialize_with = "as_bins")]
    bins: UiHistogram,
}

fn as_members<S: Serializer>(
    facts: &[(String, serde_json::Value)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(facts.iter().map(|(name, value)| (name, value)))
}

fn as_bins<S: Serializer>(histogram: &UiHistogram, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(json::bins(histogram))
}

impl Report {
    fn of(input: Input) -> Result<Self> {
        let mut report = Self { kind: input.kind, ..Self::default() };
        match input.contents {
            Contents::Arrays(arrays) => report.add_arrays(arrays)?,
            Contents::Histogram(histogram) => {
                report.written_by = Some(Generation::Current.to_string());
                report.histograms.push(Histogram { name: None, bins: *histogram });
            }
            Contents::Log(log) => report.add_log(log)?,
            Contents::Descriptor(descriptor) => report.add_descriptor(descriptor)?,
            Contents::Frame(data) => {
                report.add_data_set(&data);
                report.frame = Some(Frame::of(&data)?);
            }
            Contents::Records(parts) => report.add_records(&parts)?,
        }
        Ok(report)
    }

    /// States a fact, unless its value is `None`.
    fn state(&mut self, name: &str, value: impl Into<serde_json::Value>) {
        self.facts.extend(Some((name.into(), value.into())).filter(|fact| !fact.1.is_null()));
    }

    fn add_arrays(&mut self, mut arrays: Arrays) -> Result<()> {
        let names = arrays.names().into_iter().enumerate();
        let summaries =
            names.map(|(index, name)| arrays.read(index, |array| Summary::of(name, array)));
        let summaries: Vec<_> = summaries.collect::<Result<_>>()?;
        let mut generation = summaries.iter().filter_map(|summary| summary.generation).max();
        if let Arrays::Memory(_, stated) = arrays {
            generation = stated;
        }
        self.written_by = generation.map(|generation| generation.to_string());
        (self.arrays, self.is_lone) = (Some(summaries), arrays.is_lone());
        match &arrays {
            Arrays::SystemDs(data) => self.add_data_set(data),
            Arrays::Model(model) => self.state("entries", Vec::from_iter(model.entry_names())),
            _ => {}
        }
        Ok(())
    }

    fn add_data_set(&mut self, data: &DataSet) {
        let metadata = data.metadata();
        self.written_by = Some(data.releases().to_string());
        self.state("rows", metadata.rows);
        self.state("cols", metadata.cols);
        if metadata.data_type == systemds::DataType::Matrix {
            self.state("block_size", metadata.block_size);
        }
        self.state("parts", data.parts().len());
        self.add_compression(data.compression());
        self.state("description", metadata.description.clone());
        self.state("author", metadata.author.clone());
        self.state("created", metadata.created.clone());
    }

    fn add_compression(&mut self, compression: Compression) {
        let mode = match compression {
            Compression::None => "none",
            Compression::Record(_) => "record",
            Compression::Block(_) => "block",
        };
        self.state("compression", mode);
        self.state("codec", compression.codec().map(|codec| codec.class_name()));
    }

    fn add_records(&mut self, parts: &[PathBuf]) -> Result<()> {
        let header = Reader::open(&parts[0])?.header().clone();
        let (mut count, mut first_records) = (0u64, Vec::new());
        records::for_each_in(parts, &Progress::new(input::total_len(parts)?), |record| {
            count += 1;
            if first_records.len() < CORNER_ROWS {
                first_records.push(record.decode()?);
            }
            Ok(())
        })?;
        self.first_records = Some(first_records);
        // Every release of Hadoop writes version 6.
        self.written_by = (header.version() == 6).then(|| "any release of Hadoop".into());
        self.state("version", header.version());
        self.state("key_class", header.key_class());
        self.state("value_class", header.value_class());
        self.add_compression(header.compression());
        self.state("parts", parts.len());
        self.state("records", count);
        let metadata =
            header.metadata().iter().map(|(name, text)| (name.to_string(), text.to_string()));
        self.state(
            "metadata",
            (metadata.len() > 0).then(|| serde_json::Value::from_iter(metadata)),
        );
        Ok(())
    }

    fn add_descriptor(&mut self, descriptor: CompressionDescriptor) -> Result<()> {
        self.written_by = Some(match descriptor.original_data_type {
            DataType::Unknown => "ND4J 1.0.0-beta3 or older".into(),
            _ => Generation::Current.to_string(),
        });
        let fields =
            serde_json::to_value(descriptor).and_then(serde_json::from_value::<BTreeMap<_, _>>);
        self.facts.extend(fields.map_err(Error::invalid_data)?);
        Ok(())
    }

    /// Each series' scalars together, and its other events one by one.
    fn add_log(&mut self, mut log: UiLog) -> Result<()> {
        let releases = if log.is_beta4 { "ND4J 1.0.0-beta4" } else { "ND4J 1.0.0-beta5 or newer" };
        self.written_by = (!log.events.is_empty()).then(|| releases.into());
        self.state("events", log.events.len());
        self.state("unfinished", log.unfinished.map(|frame| frame.to_string()));

        let is_scalar = |event: &UiEvent| matches!(event.value, UiValue::Scalar(_));
        let others: Vec<_>;
        (log.events, others) = log.events.into_iter().partition(is_scalar);
        let mut arrays = log.arrays();
        let last: HashMap<_, _> =
            others.iter().enumerate().map(|(at, e)| (e.name.clone(), at)).collect();
        let are_few = others.len() <= MAX_EVENTS_SHOWN;
        self.state("events_not_shown", (!are_few).then(|| others.len() - last.len()));
        let is_shown = |(at, event): &(usize, UiEvent)| are_few || last[&event.name] == *at;
        for (_, event) in others.into_iter().enumerate().filter(is_shown) {
            let name = format!("{} at iteration {}", event.name, event.iteration);
            match event.value {
                UiValue::Histogram(bins) => {
                    self.histograms.push(Histogram { name: Some(name), bins })
                }
                UiValue::Array(array) => arrays.push((name, array)),
                UiValue::ArrayList(list) => {
                    arrays.extend(
                        (0..).zip(list).map(|(at, array)| (format!("{name}, array {at}"), array)),
                    );
                }
                UiValue::Scalar(_) | UiValue::Other { .. } => {}
            }
        }
        let summaries =
            arrays.into_iter().map(|(name, array)| Summary::of(name, Array::in_memory(&array)));
        self.arrays = Some(summaries.collect::<Result<_>>()?);
        Ok(())
    }
}
