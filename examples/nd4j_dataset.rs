//! Ports two ND4J classes with the public API, and standardizes one's features with the other.
//!
//! `cargo run --example nd4j_dataset -- dataset.bin normalizer.bin`

use std::error::Error;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_dataoutput::io::{DataInput, DataOutput, Writable};
use serde_dataoutput::nd4j::NdArray;

/// The mean and the standard deviation of each column.
pub type Statistics = (NdArray, NdArray);

/// `NormalizerStandardize`, as `NormalizerSerializer` writes it. Derive can say all of it.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Standardize {
    header: String,
    version: i32,
    kind: String,
    fits_labels: bool,
    /// What was measured on the features.
    pub features: Statistics,
}

impl Standardize {
    /// Reads a normalizer, and the statistics of the labels if it has them.
    pub fn parse(bytes: &[u8]) -> Result<(Self, Option<Statistics>), Box<dyn Error>> {
        match serde_dataoutput::take_from_slice(bytes)?.0 {
            ("NORMALIZER", 1, "STANDARDIZE") => {}
            other => return Err(format!("not a standardizing normalizer: {other:?}").into()),
        }
        let (normalizer, rest) = serde_dataoutput::take_from_slice::<Self>(bytes)?;
        let labels =
            normalizer.fits_labels.then(|| serde_dataoutput::from_slice(rest)).transpose()?;
        Ok((normalizer, labels))
    }

    /// Standardizes a matrix with one example in each row.
    pub fn transform(&self, examples: &NdArray) -> Result<NdArray, Box<dyn Error>> {
        let numbers = |array: &NdArray| array.to_f64_vec().ok_or("expected numbers, not strings");
        let (means, deviations) = (numbers(&self.features.0)?, numbers(&self.features.1)?);
        if !matches!(*examples.shape(), [_, n] if n == means.len() && n == deviations.len()) {
            return Err(format!("{} means for shape {:?}", means.len(), examples.shape()).into());
        }
        let statistics = means.iter().zip(&deviations).cycle();
        let scaled =
            numbers(examples)?.into_iter().zip(statistics).map(|(x, (mean, sd))| (x - mean) / sd);
        Ok(NdArray::new(examples.shape(), scaled.collect::<Vec<f64>>())?)
    }
}

/// `DataSet.save`. A byte of flags says which arrays follow, so this takes Java's calls.
#[derive(Debug, PartialEq)]
pub struct DataSet {
    /// The inputs.
    pub features: Option<NdArray>,
    /// The expected outputs.
    pub labels: Option<NdArray>,
    /// Which inputs count.
    pub features_mask: Option<NdArray>,
    /// Which outputs count.
    pub labels_mask: Option<NdArray>,
}

const FEATURES: u8 = 1;
const LABELS: u8 = 2;
const LABELS_ARE_FEATURES: u8 = 4;
const FEATURES_MASK: u8 = 8;
const LABELS_MASK: u8 = 16;

impl Writable for DataSet {
    fn write(&self, out: &mut DataOutput<'_>) -> serde_dataoutput::Result<()> {
        let parts = [
            (FEATURES, &self.features),
            (LABELS, &self.labels),
            (FEATURES_MASK, &self.features_mask),
            (LABELS_MASK, &self.labels_mask),
        ];
        out.write_unsigned_byte(
            parts.iter().filter(|part| part.1.is_some()).map(|part| part.0).sum(),
        )?;
        parts.into_iter().flat_map(|part| part.1).try_for_each(|array| array.write(out))
    }

    /// Leaves unread any metadata, which comes last and is a Java object stream.
    fn read(input: &mut DataInput<'_>) -> serde_dataoutput::Result<Self> {
        let flags = input.read_unsigned_byte()?;
        let mut part = |flag: u8| (flags & flag != 0).then(|| NdArray::read(input)).transpose();
        let features = part(FEATURES)?;
        let labels =
            if flags & LABELS_ARE_FEATURES != 0 { features.clone() } else { part(LABELS)? };
        Ok(Self {
            features,
            labels,
            features_mask: part(FEATURES_MASK)?,
            labels_mask: part(LABELS_MASK)?,
        })
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let samples = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/vectors/nd4j/m2.1");
    let mut paths = std::env::args_os().skip(1).map(PathBuf::from);
    let mut read_next =
        |sample| std::fs::read(paths.next().unwrap_or_else(|| samples.join(sample)));

    let data = DataSet::read(&mut DataInput::new(&read_next("dataset.bin")?))?;
    let (normalizer, _) = Standardize::parse(&read_next("normalizer.bin")?)?;
    let features = data.features.ok_or("the data set has no features")?;
    println!("{}", serde_json::to_string(&features)?);
    println!("{}", serde_json::to_string(&normalizer.transform(&features)?)?);
    Ok(())
}
