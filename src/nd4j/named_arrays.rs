//! The arrays in a file, whatever its kind.

use std::fs::File;
use std::path::Path;

use super::{FileKind, FlatArray, NdArray, SameDiffGraph, UiHistogram, UiLog};
use super::{binary_serde, file, flat, stream};
use crate::io::{DataInput, Writable};
use crate::{Error, ErrorKind, Result};

/// Every array in a file of any [`FileKind`] that holds arrays, each with its name.
///
/// The names are those of `ModelZip::array_names`, [`SameDiffGraph::arrays`] and [`UiLog::arrays`].
/// A histogram has `y` and `binranges`, and a lone array is called `array`. A data set has
/// `features`, `labels`, `featuresMask` and `labelsMask`. A normalizer has `mean` and `std`, or
/// `min` and `max`, and the same after `labels/`.
///
/// ```
/// for (name, array) in serde_dataoutput::nd4j::read_arrays("tests/vectors/nd4j/m2.1/graph.fb")? {
///     println!("{name:?}: {} {:?}", array.data_type(), array.shape());
/// }
/// # Ok::<(), serde_dataoutput::Error>(())
/// ```
///
/// # Errors
///
/// Those of the kind's own reader. `Unsupported` for a file of another kind, and for a model zip
/// without the `model-zip` feature. `UnexpectedEnd` for a log whose last frame is unfinished, which
/// [`UiLog`] reads.
pub fn read_arrays(path: impl AsRef<Path>) -> Result<Vec<(String, NdArray)>> {
    let path = path.as_ref();
    let lone = |array| vec![("array".to_owned(), array)];
    let flat_buffer = || file::open(path).and_then(|(file, len)| flat::read_to_end(file, len));
    let unsupported = |message: String| Err(Error::new(ErrorKind::Unsupported, message));
    file::naming(path, || match FileKind::of_file(path)? {
        Some(FileKind::Stream) => stream::read_file(path).map(lone),
        Some(FileKind::BinarySerde) => {
            binary_serde::read_file(path).map(|record| lone(record.array))
        }
        Some(FileKind::FlatArray) => FlatArray::read_file(path).map(|flat| lone(flat.into())),
        Some(FileKind::UiHistogram) => {
            let histogram = UiHistogram::from_bytes(&flat_buffer()?)?;
            Ok(histogram.arrays().map(|(name, array)| (name.into(), array.clone())).collect())
        }
        Some(FileKind::UiLog) => match UiLog::read_file(path)? {
            UiLog { unfinished: Some(frame), .. } => {
                let message = format!("{frame}; UiLog::read_file gives the events before it");
                Err(Error::new(ErrorKind::UnexpectedEnd, message).at(frame.offset))
            }
            log => Ok(log.arrays()),
        },
        Some(FileKind::SameDiffGraph) => SameDiffGraph::from_bytes(&flat_buffer()?)?
            .arrays()
            .map(|(name, view)| Ok((name.into_owned(), view.to_array()?)))
            .collect(),
        Some(FileKind::ModelZip) => model_arrays(File::open(path)?),
        Some(FileKind::DataSet) => file::read_whole(path, data_set_arrays),
        Some(FileKind::Normalizer) => file::read_whole(path, normalizer_arrays),
        Some(other) => unsupported(format!("this is an {other}, not a file of named arrays")),
        None => unsupported("this is not a file that ND4J or Deeplearning4j writes".into()),
    })
}

fn data_set_arrays(input: &mut DataInput<'_>) -> Result<Vec<(String, NdArray)>> {
    const LABELS_ARE_FEATURES: u8 = 4;
    const JAVA_OBJECTS: u8 = 32 | 64;
    let flags = input.read_unsigned_byte()?;
    let parts = [(1, "features"), (2, "labels"), (8, "featuresMask"), (16, "labelsMask")];
    let names =
        parts.into_iter().filter(|(flag, _)| flags & flag != 0).map(|(_, name)| name.into());
    let mut arrays = read_named(input, names)?;
    if let Some((_, features)) = arrays.first().filter(|_| flags & LABELS_ARE_FEATURES != 0) {
        arrays.insert(1, ("labels".into(), features.clone()));
    }
    if flags & JAVA_OBJECTS != 0 {
        input.skip(input.remaining().unwrap_or(0) as usize)?;
    }
    Ok(arrays)
}

fn normalizer_arrays(input: &mut DataInput<'_>) -> Result<Vec<(String, NdArray)>> {
    input.read_utf()?;
    let (statistics, target_range_len) = match (input.read_int()?, &*input.read_utf()?) {
        (1, "STANDARDIZE") => (["mean", "std"], 0),
        (1, "MIN_MAX") => (["min", "max"], 2 * size_of::<f64>()),
        (version, kind) => {
            let message = format!(
                "only STANDARDIZE and MIN_MAX normalizers are read, \
                 not {kind:?} of version {version}"
            );
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
    };
    let prefixes: &[&str] = if input.read_boolean()? { &["", "labels/"] } else { &[""] };
    input.skip(target_range_len)?;
    read_named(
        input,
        prefixes.iter().flat_map(|prefix| statistics.map(|name| format!("{prefix}{name}"))),
    )
}

fn read_named(
    input: &mut DataInput<'_>,
    names: impl Iterator<Item = String>,
) -> Result<Vec<(String, NdArray)>> {
    names
        .map(|name| NdArray::read(input).map_err(|e| e.in_field(&name)).map(|array| (name, array)))
        .collect()
}

#[cfg(feature = "model-zip")]
fn model_arrays(file: File) -> Result<Vec<(String, NdArray)>> {
    let mut model = super::ModelZip::new(std::io::BufReader::new(file))?;
    model.array_names().into_iter().map(|name| Ok((name.into(), model.array(name)?))).collect()
}

#[cfg(not(feature = "model-zip"))]
fn model_arrays(_: File) -> Result<Vec<(String, NdArray)>> {
    Err(Error::new(
        ErrorKind::Unsupported,
        "model zips need serde_dataoutput's `model-zip` feature",
    ))
}
