//! Arrays, pairs and rows in bulk, against one number at a time in safe code.
#![no_main]

use std::collections::VecDeque;

use half::{bf16, f16};
use serde::de::DeserializeOwned;
use serde::{Serialize, Serializer};
use serde_dataoutput::io::{DataInput, DataOutput, Primitive, Writable};
use serde_dataoutput::systemds::SparseRows;
use serde_dataoutput::{Config, Result, with};
use serde_dataoutput_fuzz::{Case, within, write_every_way};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some(case) = Case::new(input) else { return };
    // Repeating the bytes crosses the buffers of streams from a short input.
    let times =
        if case.options >= 0xfc { 4 * case.edits[1].0 / case.bytes.len().max(1) } else { 1 };
    let wire = &case.bytes.repeat(times)[..];
    macro_rules! numbers {
        ($type:ty) => {
            arrays(case, wire, <$type>::from_be_bytes, <$type>::to_be_bytes)
        };
    }
    match case.form % 12 {
        0 => arrays(case, wire, |[byte]| byte != 0, |value| [u8::from(value)]),
        1 => numbers!(u8),
        2 => numbers!(i8),
        3 => numbers!(i16),
        4 => numbers!(f16),
        5 => numbers!(bf16),
        6 => numbers!(u32),
        7 => numbers!(f32),
        8 => numbers!(i64),
        9 => numbers!(f64),
        10 => numbers!(u128),
        _ => pairs(case, wire),
    }
});

/// Turns big-endian bytes into those of the case's order, and back.
fn ordered<const N: usize>(case: Case<'_>, mut bytes: [u8; N]) -> [u8; N] {
    if case.option(0) {
        bytes.reverse();
    }
    bytes
}

fn config(case: Case<'_>) -> Config {
    Config::new().little_endian(case.option(0))
}

/// Runs `read` on a slice, on a reader, and on a reader of known length.
fn with_each_input(case: Case<'_>, wire: &[u8], read: impl Fn(&mut DataInput<'_>)) {
    let run = |input: DataInput<'_>| read(&mut input.with_config(config(case)));
    run(DataInput::new(wire));
    run(DataInput::from_reader(&mut case.stuttering(wire)));
    run(DataInput::from_reader(&mut { wire }).with_len(wire.len() as u64));
}

/// Makes some calls on the output when it is serialized.
struct Calls<'a>(&'a dyn Fn(&mut DataOutput<'_>) -> Result<()>);

impl Writable for Calls<'_> {
    fn write(&self, out: &mut DataOutput<'_>) -> Result<()> {
        self.0(out)
    }

    fn read(_: &mut DataInput<'_>) -> Result<Self> {
        unreachable!("calls are only written")
    }
}

impl Serialize for Calls<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        with::writable::serialize(self, serializer)
    }
}

/// Checks `write` on every output, behind a few bytes that shift its alignment.
fn assert_writes(case: Case<'_>, wire: &[u8], write: impl Fn(&mut DataOutput<'_>) -> Result<()>) {
    let skew = vec![0xa5; usize::from(case.edits[0].1)];
    let calls = Calls(&|out| out.write_all(&skew).and_then(|()| write(out)));
    assert_eq!(write_every_way(case, config(case), &calls).unwrap(), [&skew, wire].concat());
}

fn arrays<T: Primitive + Default + Serialize + DeserializeOwned, const N: usize>(
    case: Case<'_>,
    wire: &[u8],
    decode: fn([u8; N]) -> T,
    encode: fn(T) -> [u8; N],
) {
    let (skew, elements) = wire.as_rchunks::<N>();
    let values: Vec<T> = elements.iter().map(|&bytes| decode(ordered(case, bytes))).collect();
    let bytes_of = |values: &[T]| -> Vec<u8> {
        values.iter().flat_map(|&value| ordered(case, encode(value))).collect()
    };
    let (count, expected) = (values.len(), bytes_of(&values));

    with_each_input(case, wire, |input| {
        input.skip(skew.len()).unwrap();
        let first = case.edits[0].0 % (count + 1);
        let mut read = vec![T::default(); first / 2];
        input.read_into(&mut read).unwrap();
        read.extend(input.read_array::<T>(first - first / 2).unwrap());
        input.read_array_onto(count - first, &mut read).unwrap();
        input.expect_end().unwrap();
        assert_eq!(bytes_of(&read), expected);
    });
    with_each_input(case, wire, |input| {
        let too_many = (count + 1).saturating_mul(1 << (case.edits[1].1 % 64));
        assert!(within((1 << 20) + 8 * wire.len(), || input.read_array::<T>(too_many)).is_err());
    });
    assert_writes(case, &expected, |out| out.write_array(&values));

    let counted = [&ordered(case, (count as i32).to_be_bytes()), &expected[..]].concat();
    assert_eq!(write_every_way(case, config(case), &values).unwrap(), counted);
    assert_eq!(bytes_of(&config(case).from_slice::<Vec<T>>(&counted).unwrap()), expected);
    let streamed: Vec<T> = config(case).from_reader(case.stuttering(&counted[..])).unwrap();
    assert_eq!(bytes_of(&streamed), expected);

    let (front, back) = values.split_at(count / 3);
    let mut deque = VecDeque::with_capacity(count);
    deque.extend(back);
    front.iter().rev().for_each(|&value| deque.push_front(value));
    assert_eq!(write_every_way(case, config(case), &deque).unwrap(), counted);
    let mut deque: VecDeque<T> = config(case).from_slice(&counted).unwrap();
    assert_eq!(bytes_of(deque.make_contiguous()), expected);

    let whole_rows = &expected[..count / 3 * 3 * N];
    let rows = [&ordered(case, (count as i32 / 3).to_be_bytes()), whole_rows].concat();
    let sliced: Vec<[T; 3]> = config(case).from_slice(&rows).unwrap();
    let streamed: Vec<([T; 3],)> = config(case).from_reader(case.stuttering(&rows[..])).unwrap();
    assert_eq!(bytes_of(sliced.as_flattened()), whole_rows);
    assert_eq!(streamed.iter().flat_map(|(row,)| bytes_of(row)).collect::<Vec<_>>(), whole_rows);

    if case.option(1) {
        let canonical = config(case).canonical_nan(true);
        let singly = values.iter().flat_map(|value| canonical.to_vec(value).unwrap());
        assert!(canonical.to_vec(&values).unwrap().into_iter().skip(4).eq(singly));
    }
}

/// Each row's length is taken from its own first byte.
fn pairs(case: Case<'_>, wire: &[u8]) {
    let (mut rest, _) = wire.as_chunks::<12>();
    let (mut rows, mut counted) = (SparseRows::new(), Vec::new());
    while let Some(first) = rest.first() {
        let len = (usize::from(first[0]) << (case.edits[1].1 % 5)).min(rest.len());
        let row = rest.split_off(..len.max(1)).unwrap();
        counted.extend(ordered(case, (len as i32).to_be_bytes()));
        counted.extend(row[..len].as_flattened());
        rows.push_row(row[..len].iter().map(|&[a, b, c, d, value @ ..]| {
            let column = i32::from_be_bytes(ordered(case, [a, b, c, d]));
            (column, f64::from_be_bytes(ordered(case, value)))
        }));
    }
    let bits = |values: &[f64]| values.iter().map(|value| value.to_bits()).collect::<Vec<_>>();

    assert_writes(case, &counted, |out| rows.write_bare(out));
    assert_writes(case, &counted, |out| {
        rows.iter().try_for_each(|row| {
            out.write_count(row.columns.len())?;
            out.write_pairs(row.columns, row.values)
        })
    });
    with_each_input(case, &counted, |input| {
        let read = SparseRows::read_bare(input, rows.len()).unwrap();
        assert_eq!((read.row_starts(), read.columns()), (rows.row_starts(), rows.columns()));
        assert_eq!(bits(read.values()), bits(rows.values()));
    });
    with_each_input(case, &counted, |input| {
        let (mut columns, mut values) = (Vec::new(), Vec::new());
        for _ in 0..rows.len() {
            let count = input.read_count().unwrap();
            input.read_pairs_onto(count, &mut columns, &mut values).unwrap();
        }
        assert_eq!((&columns[..], bits(&values)), (rows.columns(), bits(rows.values())));
    });
}
