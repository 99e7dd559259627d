//! Rows of `(i32, f64)` pairs: apart in memory, interleaved and big-endian on the wire.
//!
//! Rows are short and of uneven length, so a loop that stops at the exact end mispredicts on most
//! of them. These move whole groups instead, and the next row overwrites the excess.

use alloc::vec::Vec;
use core::mem::MaybeUninit;

pub(crate) const COUNT: usize = size_of::<i32>();
pub(crate) const PAIR: usize = size_of::<i32>() + size_of::<f64>();
const GROUP: usize = 8;

type Byte = MaybeUninit<u8>;

/// Initialises all of `to` with the rows between `starts`, each behind its count if `COUNTED`. It
/// stores no uninitialised byte, and panics unless the rows exist and fill `to` exactly.
pub(crate) fn encode<const COUNTED: bool>(
    starts: &[usize],
    columns: &[i32],
    values: &[f64],
    to: &mut [Byte],
) {
    #[cfg(all(target_arch = "x86_64", feature = "std"))]
    if std::is_x86_feature_detected!("avx2") {
        // SAFETY: the processor has the feature.
        return unsafe { avx2::encode::<COUNTED>(starts, columns, values, to) };
    }
    encode_rows::<COUNTED>(starts, columns, values, to, |columns, values, to| {
        encode_each(columns, values, to)
    });
}

/// Appends the pairs that [`encode`] wrote for these `starts`. Panics unless `from` holds them.
pub(crate) fn decode<const COUNTED: bool>(
    starts: &[usize],
    from: &[u8],
    columns: &mut Vec<i32>,
    values: &mut Vec<f64>,
) {
    let count = starts[starts.len() - 1];
    assert!(starts[0] == 0 && count <= from.len() / PAIR);
    columns.reserve(count);
    values.reserve(count);
    let to =
        (&mut columns.spare_capacity_mut()[..count], &mut values.spare_capacity_mut()[..count]);
    decode_into::<COUNTED>(starts, from, to.0, to.1);
    // SAFETY: the rows run from 0 to `count` without a gap, and each was initialised.
    unsafe {
        columns.set_len(columns.len() + count);
        values.set_len(values.len() + count);
    }
}

fn decode_into<const COUNTED: bool>(
    starts: &[usize],
    from: &[u8],
    columns: &mut [MaybeUninit<i32>],
    values: &mut [MaybeUninit<f64>],
) {
    #[cfg(all(target_arch = "x86_64", feature = "std"))]
    if std::is_x86_feature_detected!("avx2") {
        // SAFETY: the processor has the feature.
        return unsafe { avx2::decode::<COUNTED>(starts, from, columns, values) };
    }
    decode_rows::<COUNTED>(starts, from, columns, values, |from, columns, values| {
        decode_each(from, columns, values)
    });
}

/// How many of a row's `len` pairs to move in groups, given that `room` pairs can be touched.
#[inline(always)]
fn grouped(len: usize, room: usize) -> usize {
    len.div_ceil(GROUP).min(room / GROUP) * GROUP
}

#[inline(always)]
fn encode_rows<const COUNTED: bool>(
    starts: &[usize],
    columns: &[i32],
    values: &[f64],
    mut to: &mut [Byte],
    group: impl Fn(&[i32; GROUP], &[f64; GROUP], &mut [Byte; GROUP * PAIR]),
) {
    let last = starts[starts.len() - 1];
    let (columns, values) = (&columns[..last], &values[..last]);
    for row in starts.windows(2) {
        let (len, columns, values) =
            (columns[row[0]..row[1]].len(), &columns[row[0]..], &values[row[0]..]);
        if COUNTED {
            to[..COUNT].copy_from_slice(&(len as i32).to_be_bytes().map(Byte::new));
            to = &mut to[COUNT..];
        }
        let done = grouped(len, columns.len());
        let groups = columns[..done].as_chunks().0.iter().zip(values[..done].as_chunks().0);
        for ((columns, values), to) in groups.zip(to[..done * PAIR].as_chunks_mut().0) {
            group(columns, values, to);
        }
        if done < len {
            encode_each(&columns[done..len], &values[done..len], &mut to[done * PAIR..len * PAIR]);
        }
        to = &mut to[len * PAIR..];
    }
    assert!(to.is_empty());
}

#[inline(always)]
fn decode_rows<const COUNTED: bool>(
    starts: &[usize],
    mut from: &[u8],
    columns: &mut [MaybeUninit<i32>],
    values: &mut [MaybeUninit<f64>],
    group: impl Fn(&[u8; GROUP * PAIR], &mut [MaybeUninit<i32>; GROUP], &mut [MaybeUninit<f64>; GROUP]),
) {
    let values = &mut values[..columns.len()];
    for row in starts.windows(2) {
        let len = columns[row[0]..row[1]].len();
        let (columns, values) = (&mut columns[row[0]..], &mut values[row[0]..]);
        from = &from[if COUNTED { COUNT } else { 0 }..];
        let done = grouped(len, columns.len());
        let groups =
            columns[..done].as_chunks_mut().0.iter_mut().zip(values[..done].as_chunks_mut().0);
        for ((columns, values), from) in groups.zip(from[..done * PAIR].as_chunks().0) {
            group(from, columns, values);
        }
        if done < len {
            decode_each(
                &from[done * PAIR..len * PAIR],
                &mut columns[done..len],
                &mut values[done..len],
            );
        }
        from = &from[len * PAIR..];
    }
}

#[inline(always)]
fn encode_each(columns: &[i32], values: &[f64], to: &mut [Byte]) {
    for ((column, value), to) in columns.iter().zip(values).zip(to.as_chunks_mut::<PAIR>().0) {
        to[..4].copy_from_slice(&column.to_be_bytes().map(Byte::new));
        to[4..].copy_from_slice(&value.to_be_bytes().map(Byte::new));
    }
}

#[inline(always)]
fn decode_each(from: &[u8], columns: &mut [MaybeUninit<i32>], values: &mut [MaybeUninit<f64>]) {
    for ((column, value), &[a, b, c, d, rest @ ..]) in
        columns.iter_mut().zip(values).zip(from.as_chunks::<PAIR>().0)
    {
        column.write(i32::from_be_bytes([a, b, c, d]));
        value.write(f64::from_be_bytes(rest));
    }
}

/// A group is 24 four-byte words on the wire: a column, then a value's high and low halves, 8
/// times.
#[cfg(all(target_arch = "x86_64", feature = "std"))]
mod avx2 {
    use core::arch::x86_64::*;
    use core::mem::MaybeUninit;

    use bytemuck::{cast, cast_slice, pod_read_unaligned};

    use super::{Byte, decode_rows, encode_rows};

    #[target_feature(enable = "avx2")]
    pub(super) fn encode<const COUNTED: bool>(
        starts: &[usize],
        columns: &[i32],
        values: &[f64],
        to: &mut [Byte],
    ) {
        encode_rows::<COUNTED>(starts, columns, values, to, |columns, values, to| {
            let columns = load(cast_slice(columns));
            let from = |first: usize| load(cast_slice(&values[first..]));
            let words = [
                merge::<0b0100_1001>(
                    from(0),
                    [0, 1, 0, 0, 3, 2, 0, 5],
                    columns,
                    [0, 0, 0, 1, 0, 0, 2, 0],
                ),
                merge::<0b1001_0010>(
                    from(2),
                    [0, 0, 3, 2, 0, 5, 4, 0],
                    columns,
                    [0, 3, 0, 0, 4, 0, 0, 5],
                ),
                merge::<0b0010_0100>(
                    from(4),
                    [3, 2, 0, 5, 4, 0, 7, 6],
                    columns,
                    [0, 0, 6, 0, 0, 7, 0, 0],
                ),
            ];
            // SAFETY: `to` is as long as three vectors.
            unsafe { to.as_mut_ptr().cast::<[__m256i; 3]>().write_unaligned(words) };
        });
    }

    #[target_feature(enable = "avx2")]
    pub(super) fn decode<const COUNTED: bool>(
        starts: &[usize],
        from: &[u8],
        columns: &mut [MaybeUninit<i32>],
        values: &mut [MaybeUninit<f64>],
    ) {
        decode_rows::<COUNTED>(starts, from, columns, values, |from, columns, values| {
            let at = |word: usize| load(&from[4 * word..]);
            let first_six = _mm256_blend_epi32::<0b1001_0010>(at(0), at(8));
            let eight = merge::<0b1100_0000>(
                first_six,
                [0, 3, 6, 1, 4, 7, 0, 0],
                at(16),
                [0, 0, 0, 0, 0, 0, 2, 5],
            );
            let four = |word: usize| {
                merge::<0b1111_0000>(
                    at(word),
                    [2, 1, 5, 4, 0, 0, 0, 0],
                    at(word + 4),
                    [0, 0, 0, 0, 4, 3, 7, 6],
                )
            };
            // SAFETY: `columns` is as long as one vector and `values` as two, and any bits are
            // numbers.
            unsafe {
                columns.as_mut_ptr().cast::<__m256i>().write_unaligned(eight);
                values.as_mut_ptr().cast::<[__m256i; 2]>().write_unaligned([four(0), four(12)]);
            }
        });
    }

    #[inline(always)]
    fn load(bytes: &[u8]) -> __m256i {
        pod_read_unaligned(&bytes[..size_of::<__m256i>()])
    }

    /// Picks words from `a`, or from `b` where `FROM_B` has a bit, and reverses the bytes of each.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn merge<const FROM_B: i32>(a: __m256i, of_a: [i32; 8], b: __m256i, of_b: [i32; 8]) -> __m256i {
        let reversal = [[0x0001_0203, 0x0405_0607, 0x0809_0a0b, 0x0c0d_0e0f_i32]; 2];
        let (a, b) = (
            _mm256_permutevar8x32_epi32(a, cast(of_a)),
            _mm256_permutevar8x32_epi32(b, cast(of_b)),
        );
        _mm256_shuffle_epi8(_mm256_blend_epi32::<FROM_B>(a, b), cast(reversal))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bytes_of(len: usize, fill: impl FnOnce(&mut [Byte])) -> Vec<u8> {
        let mut bytes = alloc::vec![Byte::new(0xaa); len];
        fill(&mut bytes);
        // SAFETY: every byte was initialised above, and the encoders store no uninitialised one.
        bytes.into_iter().map(|byte| unsafe { byte.assume_init() }).collect()
    }

    #[test]
    fn agrees_with_one_number_at_a_time() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..if cfg!(miri) { 10 } else { 2000 } {
            let (mut starts, mut columns, mut values) = (alloc::vec![0], Vec::new(), Vec::new());
            let (mut expected, longest) = (Vec::new(), rng.i32(0..30));
            for _ in 0..rng.usize(0..8) {
                let len = rng.i32(0..=longest);
                expected.extend(len.to_be_bytes());
                for _ in 0..len {
                    let (column, bits) = (rng.i32(..), rng.u64(..));
                    expected.extend(column.to_be_bytes().into_iter().chain(bits.to_be_bytes()));
                    columns.push(column);
                    values.push(f64::from_bits(bits));
                }
                starts.push(columns.len());
            }

            assert_eq!(
                bytes_of(expected.len(), |to| encode::<true>(&starts, &columns, &values, to)),
                expected
            );
            let portable = |to: &mut [Byte]| {
                encode_rows::<true>(&starts, &columns, &values, to, |c, v, to| {
                    encode_each(c, v, to)
                });
            };
            assert_eq!(bytes_of(expected.len(), portable), expected);

            let (mut read_columns, mut read_values) = (alloc::vec![7], alloc::vec![7.0]);
            decode::<true>(&starts, &expected, &mut read_columns, &mut read_values);
            assert_eq!(read_columns[1..], columns);
            assert_eq!(
                bytemuck::cast_slice::<f64, u64>(&read_values[1..]),
                bytemuck::cast_slice::<f64, u64>(&values)
            );

            let mut read_columns = alloc::vec![MaybeUninit::new(7); columns.len()];
            let mut read_values = alloc::vec![MaybeUninit::new(7.0); values.len()];
            decode_rows::<true>(
                &starts,
                &expected,
                &mut read_columns,
                &mut read_values,
                |f, c, v| decode_each(f, c, v),
            );
            // SAFETY: every element was initialised above, and is only overwritten with a number.
            let read = (read_columns.iter().zip(&read_values))
                .map(|(c, v)| unsafe { (c.assume_init(), v.assume_init().to_bits()) });
            assert!(read.eq(columns.iter().zip(&values).map(|(&c, v)| (c, v.to_bits()))));
        }
    }
}
