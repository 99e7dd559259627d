//! Damaged copies of a good file: at every position of a small one, at a seeded sample of a big one.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::allocation::peak_during;

const EXHAUSTIVE_UP_TO: usize = 2048;
const SAMPLES_PER_REGION: usize = 128;

/// Every position below `len`; for a big file, both ends and a sample of the middle.
pub fn positions(len: usize) -> Vec<usize> {
    if len <= EXHAUSTIVE_UP_TO {
        return (0..len).collect();
    }
    let mut rng = fastrand::Rng::with_seed(len as u64);
    let middle = (0..SAMPLES_PER_REGION).map(|_| rng.usize(..len));
    let ends = (0..SAMPLES_PER_REGION).chain(len - SAMPLES_PER_REGION..len);
    middle.chain(ends).collect::<BTreeSet<_>>().into_iter().collect()
}

/// Proper prefixes of `bytes`, the empty one first.
pub fn cuts(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    positions(bytes.len()).into_iter().map(|len| &bytes[..len])
}

/// Copies of `bytes` with one byte changed, or with the largest count written over four.
pub fn corruptions(bytes: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let copies = positions(bytes.len()).into_iter().flat_map(move |at| {
        let patches: [&[u8]; 5] =
            [&[0], &[0xff], &[bytes[at] ^ 0x01], &[bytes[at] ^ 0x80], &i32::MAX.to_be_bytes()];
        patches.map(|patch| {
            let mut copy = bytes.to_vec();
            copy[at..].iter_mut().zip(patch).for_each(|(old, new)| *old = *new);
            copy
        })
    });
    copies.filter(move |copy| copy != bytes)
}

/// Asserts that `read` neither panics nor holds over `cap` bytes on any cut or corruption.
pub fn assert_survives<T>(name: &str, bytes: &[u8], cap: usize, mut read: impl FnMut(&[u8]) -> T) {
    for damaged in cuts(bytes).map(<[u8]>::to_vec).chain(corruptions(bytes)) {
        let what = || match damaged.iter().zip(bytes).position(|(new, old)| new != old) {
            Some(at) => format!("{name} with byte {at} set to {:#04x}", damaged[at]),
            None => format!("{name} cut to {} bytes", damaged.len()),
        };
        match catch_unwind(AssertUnwindSafe(|| peak_during(|| read(&damaged)).1)) {
            Ok(peak) => assert!(peak <= cap, "{} took {peak} bytes, over {cap}", what()),
            Err(_) => panic!("{} caused the panic above", what()),
        }
    }
}
