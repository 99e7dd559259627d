//! Reads the log that SameDiff's `UIListener` writes.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use super::event::EventHeader;
use super::frames::{Frames, RawEvent};
use super::{UiEvent, UiValue, UnfinishedFrame};
use crate::Result;
use crate::nd4j::{Elements, NdArray, file};

/// The events of a UI log, one at a time.
///
/// At an unfinished last frame it gives `None`, and [`unfinished`](Self::unfinished) tells of it.
/// It can be asked again once the log has grown, to follow a training run. After an error it ends.
///
/// ```
/// use serde_dataoutput::nd4j::{UiLogReader, UiValue};
///
/// let log = std::fs::read("tests/vectors/nd4j/uilog_current.bin")?;
/// for event in UiLogReader::new(&log[..]) {
///     if let UiValue::Histogram(histogram) = event?.value {
///         println!("{histogram}");
///     }
/// }
/// # Ok::<(), serde_dataoutput::Error>(())
/// ```
#[derive(Debug)]
pub struct UiLogReader<R> {
    frames: Frames<R>,
    failed: bool,
}

impl<R: Read> UiLogReader<R> {
    /// Reads from the start of a log. Frames are small, so give it a buffered reader.
    pub fn new(reader: R) -> Self {
        Self { frames: Frames::new(reader), failed: false }
    }

    /// The frame at which reading last stopped, if it was incomplete.
    pub fn unfinished(&self) -> Option<UnfinishedFrame> {
        self.frames.state.unfinished
    }

    /// Whether the events so far have the layout of 1.0.0-beta4, not that of later releases.
    pub fn is_beta4(&self) -> bool {
        self.frames.state.is_beta4
    }

    fn next_event(&mut self) -> Result<Option<UiEvent>> {
        let Some(RawEvent { header, name, content, content_offset }) = self.frames.next_event()?
        else {
            return Ok(None);
        };
        let EventHeader { event_type, subtype, timestamp, iteration, epoch, .. } = header;
        let value =
            UiValue::read(event_type, content).map_err(|e| e.at(0).shifted(content_offset))?;
        Ok(Some(UiEvent { name, subtype, timestamp, iteration, epoch, value }))
    }
}

impl<R: Read> Iterator for UiLogReader<R> {
    type Item = Result<UiEvent>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.failed {
            return None;
        }
        self.next_event().inspect_err(|_| self.failed = true).transpose()
    }
}

/// A whole UI log. The description of the graph at its start is passed over.
///
/// ```
/// use serde_dataoutput::nd4j::UiLog;
///
/// let bytes = std::fs::read("tests/vectors/nd4j/uilog_current.bin")?;
/// let log = UiLog::from_reader(&bytes[..bytes.len() - 1])?;
/// assert_eq!(log.events.len(), 4);
/// assert!(log.unfinished.is_some());
/// # Ok::<(), serde_dataoutput::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct UiLog {
    /// Every complete event, in order.
    pub events: Vec<UiEvent>,
    /// The last frame, if it is incomplete.
    pub unfinished: Option<UnfinishedFrame>,
    /// Whether the events have the layout of 1.0.0-beta4, not that of later releases.
    pub is_beta4: bool,
}

impl UiLog {
    /// Reads a log to its end.
    ///
    /// # Errors
    ///
    /// Those of `reader`, and any fault in a complete frame. [`UiLogReader`] gives the events that
    /// come before one.
    pub fn from_reader(reader: impl Read) -> Result<Self> {
        let mut reader = UiLogReader::new(reader);
        let events = reader.by_ref().collect::<Result<_>>()?;
        Ok(Self { events, unfinished: reader.unfinished(), is_beta4: reader.is_beta4() })
    }

    /// Reads a log file.
    ///
    /// # Errors
    ///
    /// As [`from_reader`](Self::from_reader).
    pub fn read_file(path: impl AsRef<Path>) -> Result<Self> {
        file::naming(path.as_ref(), || Self::from_reader(BufReader::new(File::open(&path)?)))
    }

    /// Every number in the log, as named arrays, one series after another.
    ///
    /// | Name | Array |
    /// |---|---|
    /// | `NAME` | the series' scalars as one vector; `DOUBLE` if their types differ |
    /// | `NAME/iterations` | the iteration of each of those |
    /// | `NAME/N` | its other event number N, counting from 0, if that is an array |
    /// | `NAME/N/I` | array I of a list |
    /// | `NAME/N/y`, `NAME/N/binranges` | the arrays of a histogram |
    pub fn arrays(&self) -> Vec<(String, NdArray)> {
        let (mut all_series, mut places) = (Vec::<Vec<&UiEvent>>::new(), HashMap::new());
        for event in &self.events {
            let place = *places.entry(&event.name).or_insert(all_series.len());
            all_series.resize(all_series.len().max(place + 1), Vec::new());
            all_series[place].push(event);
        }
        all_series.into_iter().flat_map(|series| series_arrays(&series)).collect()
    }
}

fn series_arrays(series: &[&UiEvent]) -> Vec<(String, NdArray)> {
    let (mut scalars, mut iterations, mut others) = (Vec::new(), Vec::new(), Vec::new());
    for event in series {
        match &event.value {
            UiValue::Scalar(scalar) if scalar.len() == 1 && scalar.data_type().size().is_some() => {
                scalars.push(scalar.stored_elements());
                iterations.push(event.iteration);
            }
            other => others.push(other),
        }
    }
    let (name, mut arrays) = (&series[0].name, Vec::new());
    if let Some(values) = Elements::from_first_of_each(&scalars) {
        arrays.push((name.to_string(), NdArray::vector(values)));
        arrays.push((format!("{name}/iterations"), NdArray::vector(iterations)));
    }
    for (number, value) in others.into_iter().enumerate() {
        let mut add = |part: &str, array: &NdArray| {
            arrays.push((format!("{name}/{number}{part}"), array.clone()));
        };
        match value {
            UiValue::Scalar(array) | UiValue::Array(array) => add("", array),
            UiValue::ArrayList(list) => {
                list.iter().enumerate().for_each(|(at, array)| add(&format!("/{at}"), array));
            }
            UiValue::Histogram(histogram) => {
                histogram.arrays().for_each(|(part, array)| add(&format!("/{part}"), array));
            }
            UiValue::Other { .. } => {}
        }
    }
    arrays
}
