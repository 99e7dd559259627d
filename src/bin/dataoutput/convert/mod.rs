//! `dataoutput convert`.

mod output;
mod systemds;
mod tiles;

use std::io::Write;

use serde_dataoutput::Result;
use serde_dataoutput::hadoop::sequence_file::Reader;
use serde_dataoutput::nd4j::{ByteOrder, DataType, FlatArray, NdArray, Order, RawString, stream};
use serde_dataoutput::systemds::DataSet;

use crate::arguments::{Conversion, Target};
use crate::array::Array;
use crate::input::{Arrays, Contents, Input};
use crate::number::with_scalar;
use crate::numpy::{self, NpzWriter};
use crate::{progress, refuse, terminal};
use output::Output;

pub fn run(conversion: &Conversion) -> Result<()> {
    let target = conversion.target();
    // Told only after success, so that a failure stays one line.
    let mut notes = Vec::new();
    let mut arrays = arrays_of(Input::open(&conversion.input)?, conversion, &mut notes)?;
    let output = Output::new(conversion, target, &arrays)?;
    let chosen = choose(&arrays.names(), conversion.array.as_deref(), target)?;
    progress::defer_signals()?;
    match target {
        Target::Npz => output.write_file(|file| {
            let mut npz = NpzWriter::new(file);
            match &arrays {
                Arrays::SystemDs(data) => numpy::write_csr(&mut npz, data, output.folder()),
                Arrays::Csr(_) => refuse("this is SciPy's .npz already"),
                _ => write_npz(&mut npz, &mut arrays, &chosen, &mut notes),
            }?;
            npz.finish()
        }),
        Target::SystemDs => systemds::write(&output, &mut arrays, chosen[0]),
        Target::Npy => {
            output.write_file(|file| arrays.read(chosen[0], |a| numpy::write_npy(file, a)))
        }
        Target::Nd4j | Target::FlatArray => output
            .write_file(|file| arrays.read(chosen[0], |array| write_nd4j(file, array, target))),
    }?;
    notes.into_iter().for_each(terminal::tell);
    Ok(())
}

fn arrays_of(input: Input, conversion: &Conversion, notes: &mut Vec<String>) -> Result<Arrays> {
    let no_arrays =
        |hint| refuse(format!("this {} holds no arrays to convert; {hint}", input.kind));
    let arrays = match input.contents {
        Contents::Arrays(arrays) => return Ok(arrays),
        Contents::Log(log) => {
            notes.extend(log.unfinished.map(|frame| format!("left out: {frame}")));
            log.arrays()
        }
        Contents::Histogram(histogram) => {
            let labels = histogram.labels().map(|labels| {
                let labels = labels.iter().map(|label| RawString::from(label.as_str()));
                ("labels".into(), NdArray::vector(Vec::from_iter(labels)))
            });
            histogram
                .arrays()
                .map(|(name, array)| (name.into(), array.clone()))
                .chain(labels)
                .collect()
        }
        Contents::Descriptor(_) => return no_arrays("`dataoutput inspect` shows its fields"),
        Contents::Frame(_) => return no_arrays("`dataoutput cat` prints its rows"),
        Contents::Records(parts) => {
            if Reader::open(&parts[0])?.header().value_class().ends_with(".MatrixBlock") {
                // The library says what became of the `.mtd`.
                return DataSet::open(&conversion.input).map(Arrays::SystemDs);
            }
            return no_arrays("`dataoutput cat` prints its records");
        }
    };
    Ok(Arrays::Memory(arrays, None))
}

/// The places in `names` of the arrays to write: exactly one, unless the target is an `.npz`.
fn choose(names: &[String], wanted: Option<&str>, target: Target) -> Result<Vec<usize>> {
    const MOST_LISTED: usize = 5;
    let is_chosen = |&index: &usize| wanted.is_none_or(|wanted| wanted == names[index]);
    let chosen: Vec<usize> = (0..names.len()).filter(is_chosen).collect();
    let listed = || {
        let more = (names.len() > MOST_LISTED).then(|| "...".to_owned());
        Vec::from_iter(names.iter().take(MOST_LISTED).map(|n| format!("{n:?}")).chain(more))
            .join(", ")
    };
    match (chosen.len(), wanted) {
        _ if names.is_empty() => refuse("this file holds no arrays"),
        (0, Some(wanted)) => {
            refuse(format!("no array is named {wanted:?}; there are {}", listed()))
        }
        (1, _) => Ok(chosen),
        _ if target == Target::Npz => Ok(chosen),
        (count, Some(wanted)) => {
            refuse(format!("{count} arrays are named {wanted:?}; convert them to an .npz"))
        }
        (count, None) => refuse(format!(
            "this file holds {count} arrays ({}); convert it to an .npz, or choose one with --array",
            listed()
        )),
    }
}

fn write_npz(
    npz: &mut NpzWriter<impl Write + std::io::Seek>,
    arrays: &mut Arrays,
    chosen: &[usize],
    notes: &mut Vec<String>,
) -> Result<()> {
    let all_names = arrays.names();
    let names: Vec<String> = chosen.iter().map(|&index| all_names[index].clone()).collect();
    for ((&index, name), entry) in chosen.iter().zip(&names).zip(numpy::entry_names(&names)) {
        arrays.read(index, |array| numpy::write_npy(npz.start(&entry)?, array))?;
        if entry != *name {
            notes.push(format!("the array {name:?} is saved as {entry:?}"));
        }
    }
    Ok(())
}

fn write_nd4j(out: &mut dyn Write, array: Array<'_>, target: Target) -> Result<()> {
    array.check_dense_size()?;
    let (data_type, order) = (array.data_type, array.order);
    // Whatever a FlatArray states, ND4J takes two types as little-endian and three as row-major.
    let is_misread = matches!(data_type, DataType::UInt16 | DataType::BFloat16);
    let byte_order = if is_misread { ByteOrder::LittleEndian } else { ByteOrder::BigEndian };
    if target == Target::FlatArray
        && order != Order::RowMajor
        && (is_misread || data_type == DataType::UByte)
    {
        return write_nd4j(
            out,
            Array::in_memory(&array.load()?.into_order(Order::RowMajor)),
            target,
        );
    }
    with_scalar!(data_type, T => {
        let mut writer = match target {
            Target::Nd4j => stream::Writer::new(out, data_type, &array.shape, order)?,
            _ => stream::Writer::flat_array(out, data_type, &array.shape, order, byte_order)?,
        };
        let progress = array.progress();
        array.for_each_piece::<T>(&progress, &mut |piece| writer.write(piece))?;
        writer.finish().map(drop)
    }, else match target {
        Target::Nd4j => refuse("the stream form cannot hold strings; use --to flatarray"),
        _ => Ok(out.write_all(&FlatArray::new(array.load()?).to_bytes()?)?),
    })
}
