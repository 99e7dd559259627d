//! A histogram to and from its FlatBuffer, and through serde.

use flatbuffers::FlatBufferBuilder;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::histogram::{HistogramKind, Parts, UiHistogram};
use crate::io::{DataInput, DataOutput, Writable};
use crate::nd4j::FlatArray;
use crate::nd4j::flat::table::{FlatBuffer, slot_offset};
use crate::nd4j::flat::{self, build};
use crate::{Error, Result, with};

pub(in crate::nd4j) mod slot {
    pub(super) const KIND: usize = 0;
    pub(super) const BINS: usize = 1;
    pub(super) const BIN_RANGES: usize = 2;
    pub(in crate::nd4j) const Y: usize = 3;
    pub(super) const LABELS: usize = 4;
}

/// The most that a label adds to its text: a length, an offset, a terminator and padding.
const LABEL_OVERHEAD: usize = 12;

impl UiHistogram {
    /// Verifies and reads a FlatBuffer whose root is a UIHistogram.
    ///
    /// # Errors
    ///
    /// Those of [`FlatArray::from_bytes`], and `InvalidData` if the number of bins disagrees with
    /// `y`, the ranges or the labels.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let buffer = FlatBuffer::new(bytes);
        let table = buffer.root()?;
        let inconsistent = |message: String| Error::invalid_data(message).at(table.position());
        let array = |slot, name| {
            let array = table.table(slot).and_then(|t| t.map(FlatArray::from_table).transpose());
            array.map_err(|error| error.in_field(name))
        };
        let kind = match table.scalar::<i8>(slot::KIND)? {
            0 => HistogramKind::Discrete,
            1 => HistogramKind::EqualSpacing,
            2 => HistogramKind::Custom,
            other => return Err(inconsistent(format!("{other} is not a kind of histogram"))),
        };
        let labels = table.strings(slot::LABELS).map_err(|error| error.in_field("binlabels"))?;
        let parts = Parts {
            kind,
            y: array(slot::Y, "y")?,
            bin_ranges: array(slot::BIN_RANGES, "binranges")?,
            labels: labels.map(|labels| labels.into_iter().map(String::from).collect()),
        };
        let stated = table.scalar::<u32>(slot::BINS)?;
        let present = parts.y.as_ref().map_or(0, |y| y.array().len());
        if stated as usize != present {
            return Err(inconsistent(format!(
                "the histogram states {stated} bins, but y has {present}"
            )));
        }
        parts.checked().map_err(inconsistent)
    }

    /// The FlatBuffer, as ND4J's `LogFileWriter` builds it.
    ///
    /// # Errors
    ///
    /// `InvalidValue` past a FlatBuffer's 2 GiB.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let Parts { kind, y, bin_ranges, labels } = &self.0;
        let builder = &mut FlatBufferBuilder::with_capacity(2 * build::MAX_FRAME_LEN);
        let y = y.as_ref().map(|y| y.build(builder)).transpose()?;
        let bin_ranges = bin_ranges.as_ref().map(|ranges| ranges.build(builder)).transpose()?;
        let text: usize = labels.iter().flatten().map(|label| label.len() + LABEL_OVERHEAD).sum();
        build::check_len(builder.unfinished_data().len() + text + build::MAX_FRAME_LEN)?;
        let labels = labels.as_ref().map(|labels| {
            let strings: Vec<_> = labels.iter().map(|label| builder.create_string(label)).collect();
            builder.create_vector(&strings)
        });

        let table = builder.start_table();
        let children = [
            (slot::LABELS, labels.map(|labels| labels.as_union_value())),
            (slot::Y, y.map(|y| y.as_union_value())),
            (slot::BIN_RANGES, bin_ranges.map(|ranges| ranges.as_union_value())),
        ];
        for (slot, child) in children {
            child.inspect(|&child| builder.push_slot_always(slot_offset(slot), child));
        }
        builder.push_slot(slot_offset(slot::BINS), self.len() as u32, 0);
        builder.push_slot(slot_offset(slot::KIND), *kind as i8, 0);
        let table = builder.end_table(table);
        builder.finish_minimal(table);
        Ok(builder.finished_data().to_vec())
    }
}

impl Writable for UiHistogram {
    fn write(&self, out: &mut DataOutput<'_>) -> Result<()> {
        let bytes = self.to_bytes()?;
        out.write_count(bytes.len())?;
        out.write_all(&bytes)
    }

    fn read(input: &mut DataInput<'_>) -> Result<Self> {
        flat::read_counted(input, Self::from_bytes)
    }
}

impl Serialize for UiHistogram {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            self.0.serialize(serializer)
        } else {
            with::writable::serialize(self, serializer)
        }
    }
}

impl<'de> Deserialize<'de> for UiHistogram {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            Parts::deserialize(deserializer)?.checked().map_err(de::Error::custom)
        } else {
            with::writable::deserialize(deserializer)
        }
    }
}
