//! What a UI log records, and the FlatBuffers that say it.

use std::sync::Arc;

use flatbuffers::FlatBufferBuilder;

use super::UiHistogram;
use crate::io::DataOutput;
use crate::nd4j::flat::table::{FlatBuffer, Table, slot_offset};
use crate::nd4j::{FlatArray, NdArray, flat, limits};
use crate::{Error, ErrorKind, Result};

/// One entry of a UI log.
#[derive(Clone, Debug, PartialEq)]
pub struct UiEvent {
    /// The series that it belongs to, such as `loss`.
    pub name: Arc<str>,
    /// What the series is about.
    pub subtype: EventSubtype,
    /// Milliseconds since 1970.
    pub timestamp: i64,
    /// The training iteration.
    pub iteration: i32,
    /// The training epoch.
    pub epoch: i32,
    /// What was recorded.
    pub value: UiValue,
}

/// The content of a [`UiEvent`].
#[derive(Clone, Debug, PartialEq)]
#[allow(clippy::large_enum_variant, reason = "a box would only be in the way of matching")]
pub enum UiValue {
    /// An array of one element.
    Scalar(NdArray),
    /// Any array.
    Array(NdArray),
    /// Several arrays.
    ArrayList(Vec<NdArray>),
    /// A histogram.
    Histogram(UiHistogram),
    /// A kind of event that ND4J defines but never writes, such as an image.
    Other {
        /// Its `UIEventType`, 5 or more.
        event_type: u8,
        /// Its FlatBuffer, unverified.
        content: Vec<u8>,
    },
}

/// ND4J's `UIEventSubtype`. Logs of 1.0.0-beta4 have none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EventSubtype {
    /// Not stated.
    #[default]
    None,
    /// A metric such as accuracy.
    Evaluation,
    /// The value of a loss function.
    Loss,
    /// A learning rate.
    LearningRate,
    /// A statistic of weights or updates.
    TuningMetric,
    /// Throughput.
    Performance,
    /// Timing.
    Profiling,
    /// An input or a label.
    FeatureLabel,
    /// An output.
    Prediction,
    /// The application's own.
    UserCustom,
}

impl UiEvent {
    /// An event at iteration 0 of epoch 0, with no subtype, stamped with the present time.
    pub fn new(name: impl Into<Arc<str>>, value: UiValue) -> Self {
        let since_1970 = std::time::UNIX_EPOCH.elapsed().unwrap_or_default();
        let timestamp = since_1970.as_millis() as i64;
        Self {
            name: name.into(),
            subtype: EventSubtype::None,
            timestamp,
            iteration: 0,
            epoch: 0,
            value,
        }
    }
}

/// `UIEventType`.
pub(super) mod event_type {
    pub(in crate::nd4j::ui) const ADD_NAME: u8 = 0;
    pub(super) const SCALAR: u8 = 1;
    pub(super) const ARRAY: u8 = 2;
    pub(super) const ARRAY_LIST: u8 = 3;
    pub(super) const HISTOGRAM: u8 = 4;
}

impl UiValue {
    pub(super) fn read(event_type: u8, content: &[u8]) -> Result<Self> {
        let array = || FlatArray::from_bytes(content).map(FlatArray::into_array);
        Ok(match event_type {
            event_type::SCALAR => Self::Scalar(one_element(array()?).map_err(Error::invalid_data)?),
            event_type::ARRAY => Self::Array(array()?),
            event_type::ARRAY_LIST => Self::ArrayList(
                FlatBuffer::new(content)
                    .root()?
                    .tables(0, |t| FlatArray::from_table(t).map(Into::into))?,
            ),
            event_type::HISTOGRAM => Self::Histogram(UiHistogram::from_bytes(content)?),
            _ => Self::Other { event_type, content: content.into() },
        })
    }

    /// The event type and the content.
    pub(super) fn to_bytes(&self) -> Result<(u8, Vec<u8>)> {
        let invalid = |message| Error::new(ErrorKind::InvalidValue, message);
        let flat_array = |array| {
            let mut bytes = Vec::new();
            DataOutput::append_to_vec(&mut bytes, |out| flat::write_borrowed(out, array))
                .map(|()| bytes)
        };
        Ok(match self {
            Self::Scalar(array) => {
                (event_type::SCALAR, flat_array(one_element(array).map_err(invalid)?)?)
            }
            Self::Array(array) => (event_type::ARRAY, flat_array(array)?),
            Self::ArrayList(arrays) => (event_type::ARRAY_LIST, build_array_list(arrays)?),
            Self::Histogram(histogram) => (event_type::HISTOGRAM, histogram.to_bytes()?),
            Self::Other { event_type: known @ ..=event_type::HISTOGRAM, .. } => {
                return Err(invalid(format!("event type {known} has a variant of its own")));
            }
            Self::Other { event_type, content } => (*event_type, content.clone()),
        })
    }
}

fn one_element<A: std::borrow::Borrow<NdArray>>(array: A) -> Result<A, String> {
    match array.borrow().len() {
        1 => Ok(array),
        _ => Err(format!("a scalar event has shape {:?}", array.borrow().shape())),
    }
}

fn build_array_list(arrays: &[NdArray]) -> Result<Vec<u8>> {
    let mut builder = FlatBufferBuilder::new();
    let arrays = arrays.iter().map(|array| flat::build_borrowed(&mut builder, array));
    let arrays = arrays.collect::<Result<Vec<_>>>()?;
    let len = builder.unfinished_data().len() + size_of_val(&arrays[..]);
    flat::build::check_len(len + flat::build::MAX_FRAME_LEN)?;
    let arrays = builder.create_vector(&arrays);
    Ok(finish_table(builder, |table| table.push_slot_always(slot_offset(0), arrays)))
}

/// Ends a FlatBuffer with a root table whose slots `fill` pushes.
pub(super) fn finish_table<'b>(
    mut builder: FlatBufferBuilder<'b>,
    fill: impl FnOnce(&mut FlatBufferBuilder<'b>),
) -> Vec<u8> {
    let table = builder.start_table();
    fill(&mut builder);
    let table = builder.end_table(table);
    builder.finish_minimal(table);
    builder.finished_data().to_vec()
}

/// The `UIEvent` table, which heads each event's frame.
pub(super) struct EventHeader {
    pub(super) event_type: u8,
    pub(super) subtype: EventSubtype,
    pub(super) name_index: i32,
    pub(super) timestamp: i64,
    pub(super) iteration: i32,
    pub(super) epoch: i32,
    /// 1.0.0-beta4 had no subtype, so every later field is one slot lower.
    pub(super) is_beta4: bool,
}

mod slot {
    pub(super) const EVENT_TYPE: usize = 0;
    pub(super) const SUBTYPE: usize = 1;
    pub(super) const NAME_INDEX: usize = 2;
    pub(super) const TIMESTAMP: usize = 3;
    pub(super) const ITERATION: usize = 4;
    pub(super) const EPOCH: usize = 5;
    pub(super) const VARIABLE_ID: usize = 6;
}

impl EventHeader {
    pub(super) fn read(bytes: &[u8]) -> Result<Self> {
        let buffer = FlatBuffer::new(bytes);
        let table = buffer.root()?;
        // ND4J always writes the variable id, -1, and never a later field.
        let is_beta4 = table.field(slot::VARIABLE_ID).is_none();
        let shift = usize::from(is_beta4);
        Ok(Self {
            event_type: table.scalar(slot::EVENT_TYPE)?,
            subtype: if is_beta4 { EventSubtype::None } else { read_subtype(table)? },
            name_index: table.scalar(slot::NAME_INDEX - shift)?,
            timestamp: table.scalar(slot::TIMESTAMP - shift)?,
            iteration: table.scalar(slot::ITERATION - shift)?,
            epoch: table.scalar(slot::EPOCH - shift)?,
            is_beta4,
        })
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let shifted = |slot| slot_offset(slot - usize::from(self.is_beta4));
        finish_table(FlatBufferBuilder::with_capacity(64), |table| {
            table.push_slot(shifted(slot::TIMESTAMP), self.timestamp, 0);
            table.push_slot(shifted(slot::EPOCH), self.epoch, 0);
            table.push_slot(shifted(slot::ITERATION), self.iteration, 0);
            table.push_slot(shifted(slot::NAME_INDEX), self.name_index, 0);
            table.push_slot_always(shifted(slot::VARIABLE_ID), -1i16);
            if !self.is_beta4 {
                table.push_slot(slot_offset(slot::SUBTYPE), self.subtype as u8, 0);
            }
            table.push_slot(slot_offset(slot::EVENT_TYPE), self.event_type, 0);
        })
    }
}

fn read_subtype(header: Table<'_, '_>) -> Result<EventSubtype> {
    use EventSubtype::*;
    const SUBTYPES: [EventSubtype; 10] = [
        None,
        Evaluation,
        Loss,
        LearningRate,
        TuningMetric,
        Performance,
        Profiling,
        FeatureLabel,
        Prediction,
        UserCustom,
    ];
    let code = header.scalar::<u8>(slot::SUBTYPE)?;
    SUBTYPES.get(usize::from(code)).copied().ok_or_else(|| {
        Error::invalid_data(format!("{code} is not an event subtype")).at(header.position())
    })
}

/// Reads a `UIAddName` table: an index and the name that it stands for.
pub(super) fn read_name(content: &[u8]) -> Result<(i32, Arc<str>)> {
    let buffer = FlatBuffer::new(content);
    let table = buffer.root()?;
    let name = table.string(1)?.unwrap_or_default();
    limits::check_name(name)?;
    Ok((table.scalar(0)?, name.into()))
}

pub(super) fn name_to_bytes(index: i32, name: &str) -> Result<Vec<u8>> {
    limits::check_name(name)?;
    let mut builder = FlatBufferBuilder::new();
    let name = builder.create_string(name);
    Ok(finish_table(builder, |table| {
        table.push_slot_always(slot_offset(1), name);
        table.push_slot(slot_offset(0), index, 0);
    }))
}
