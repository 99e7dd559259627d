//! THRESHOLD: little-endian words. First the number of entries, the number of elements, the
//! threshold and a zero; then the entries. An entry `v` adds the threshold, with the sign of `v`,
//! to element `|v| - 1`.

use std::ops::{AddAssign, Neg};

use half::f16;

use super::{Expected, lossy};
use crate::nd4j::limits::{THRESHOLD_ELEMENTS_PER_ENTRY, THRESHOLD_FREE_ELEMENTS};
use crate::nd4j::{DataType, Element, Elements};
use crate::{Error, ErrorKind, Result};

pub(super) fn decode(payload: &[u8], Expected { data_type, count }: Expected) -> Result<Elements> {
    let (&[stated_entries, stated_count, threshold, _, ref entries @ ..], []) = payload.as_chunks()
    else {
        let message = format!("{} bytes are not a THRESHOLD payload", payload.len());
        return Err(Error::invalid_data(message));
    };
    let [stated_entries, stated_count] = [stated_entries, stated_count].map(u32::from_le_bytes);
    if (stated_entries as usize, stated_count as usize) != (entries.len(), count) {
        return Err(Error::invalid_data(format!(
            "a THRESHOLD payload states {stated_entries} entries for {stated_count} elements, \
             but has {} for {count}",
            entries.len(),
        )));
    }
    let allowed = THRESHOLD_FREE_ELEMENTS + THRESHOLD_ELEMENTS_PER_ENTRY * entries.len() as u64;
    if count as u64 > allowed {
        let message = format!(
            "a THRESHOLD array with {stated_entries} entries may have {allowed} elements, \
             not {count}"
        );
        return Err(Error::new(ErrorKind::LimitExceeded, message));
    }
    let threshold = f32::from_le_bytes(threshold);
    match data_type {
        DataType::Float => accumulate(entries, count, threshold),
        DataType::Double => accumulate(entries, count, f64::from(threshold)),
        DataType::Half => accumulate(entries, count, f16::from_f32(threshold)),
        _ => Err(lossy::not_floating(data_type)),
    }
}

fn accumulate<T>(entries: &[[u8; 4]], count: usize, threshold: T) -> Result<Elements>
where
    T: Element + Copy + bytemuck::Zeroable + AddAssign + Neg<Output = T>,
{
    let mut elements: Vec<T> = bytemuck::try_zeroed_vec(count).map_err(|()| {
        Error::new(ErrorKind::LimitExceeded, format!("no memory for {count} elements"))
    })?;
    for entry in entries.iter().copied().map(i32::from_le_bytes) {
        let element = elements.get_mut((entry.unsigned_abs() as usize).wrapping_sub(1));
        let element = element.ok_or_else(|| {
            Error::invalid_data(format!("THRESHOLD entry {entry} is outside {count} elements"))
        })?;
        *element += if entry > 0 { threshold } else { -threshold };
    }
    Ok(elements.into())
}
