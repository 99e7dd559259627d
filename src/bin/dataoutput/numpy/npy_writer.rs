//! Writes an `.npy`.

use std::io::Write;

use npyz::{AutoSerialize, DType, NpyWriter, WriteOptions, WriterBuilder};
use serde_dataoutput::nd4j::{NdArray, Order, RawString};
use serde_dataoutput::{Error, Result};

use crate::array::Array;
use crate::number::{Scalar, with_scalar};
use crate::refuse;

/// NumPy pads every string to the longest. Past this many bytes, that may not multiply the size by
/// more than `MAX_PADDING`.
const FREE_STRING_BYTES: usize = 1 << 30;
const MAX_PADDING: usize = 100;

pub fn write_npy(out: &mut dyn Write, array: Array<'_>) -> Result<()> {
    array.check_dense_size()?;
    with_scalar!(array.data_type, T => {
        write_header::<<T as Scalar>::Numpy>(out, &array.shape, array.order)?;
        let progress = array.progress();
        array.for_each_piece(&progress, &mut |piece| write_elements(out, &T::for_numpy(piece)))
    }, else write_strings(out, &array.load()?))
}

/// Starts an array whose elements [`write_elements`] will add.
pub(super) fn write_header<T: AutoSerialize>(
    out: &mut dyn Write,
    shape: &[usize],
    order: Order,
) -> Result<()> {
    // npyz would take the elements only one by one, so its writer is dropped after the header.
    begin::<T>(out, T::default_dtype(), shape, order).map(drop)
}

/// The header states this machine's byte order, so the elements go as they are.
pub(super) fn write_elements<T: bytemuck::NoUninit>(
    out: &mut dyn Write,
    piece: &[T],
) -> Result<()> {
    Ok(out.write_all(bytemuck::cast_slice(piece))?)
}

fn begin<'w, T: npyz::Serialize + ?Sized>(
    out: &'w mut dyn Write,
    dtype: DType,
    shape: &[usize],
    order: Order,
) -> Result<NpyWriter<T, &'w mut dyn Write>> {
    let shape: Vec<u64> = shape.iter().map(|&size| size as u64).collect();
    let order = if order == Order::RowMajor { npyz::Order::C } else { npyz::Order::Fortran };
    Ok(WriteOptions::new().dtype(dtype).shape(&shape).order(order).writer(out).begin_nd()?)
}

/// Text if every string is UTF-8, and otherwise bytes.
fn write_strings(out: &mut dyn Write, array: &NdArray) -> Result<()> {
    let order = array.layout().order();
    let elements = array.elements_in(order);
    let strings: &[RawString] = elements.as_slice().unwrap_or_default();
    if let Some(string) = strings.iter().find(|string| string.as_bytes().ends_with(&[0])) {
        return refuse(format!("NumPy would drop the NUL at the end of {string:?}"));
    }
    let lens = || strings.iter().map(|string| string.as_bytes().len());
    let padded = lens().max().unwrap_or(0).saturating_mul(strings.len());
    if padded > FREE_STRING_BYTES && padded / MAX_PADDING > lens().sum() {
        return refuse(format!("NumPy would pad these strings to {padded} characters in all"));
    }
    match strings.iter().map(RawString::to_str).collect::<Option<Vec<_>>>() {
        Some(texts) => {
            let width = texts.iter().map(|text| text.chars().count()).max();
            write_padded(out, "<U", width, array.shape(), order, texts)
        }
        None => {
            let bytes = strings.iter().map(RawString::as_bytes);
            write_padded(out, "|S", lens().max(), array.shape(), order, bytes)
        }
    }
}

pub(super) fn write_padded<'a, T: npyz::Serialize + ?Sized + 'a>(
    out: &mut dyn Write,
    kind: &str,
    width: Option<usize>,
    shape: &[usize],
    order: Order,
    strings: impl IntoIterator<Item = &'a T>,
) -> Result<()> {
    let dtype =
        format!("{kind}{}", width.unwrap_or(0).max(1)).parse().map_err(Error::invalid_data)?;
    let mut buffered = std::io::BufWriter::new(out);
    let mut writer = begin::<T>(&mut buffered, DType::Plain(dtype), shape, order)?;
    strings.into_iter().try_for_each(|string| writer.push(string))?;
    Ok(writer.finish()?)
}
