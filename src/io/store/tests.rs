//! Random calls on every store, by a caller that carries on after errors and panics. Under valgrind,
//! comparing the output also shows that none of it is uninitialised.

use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use fastrand::Rng;

use crate::error::Result;
use crate::io::{Count, DataOutput, OpenCount};

const SEEDS: u64 = 60;
/// Lengths around a spill, a writer's first buffer and its largest.
const SCALES: [usize; 6] = [4, 20, 70, 300, 3000, 140_000];

enum Call {
    Long(i64),
    Bytes(Vec<u8>),
    Shorts(Vec<u16>),
    Text(String),
    Pairs(Vec<i32>, Vec<f64>),
    Reserve(usize),
    Fields(usize),
    /// Bytes behind a varint count that is filled in afterwards.
    Counted(Vec<u8>),
}

impl Call {
    fn random(rng: &mut Rng) -> Self {
        let rarity = rng.usize(1..=SCALES.len());
        let scale = SCALES[rng.usize(..rarity)];
        let (len, fill) = (rng.usize(..scale), rng.u8(..0x80));
        match rng.u8(..8) {
            0 => Self::Long(rng.i64(..)),
            1 => Self::Bytes(vec![fill; len]),
            2 => Self::Shorts(vec![u16::from(fill) * 0x101; len]),
            3 => Self::Text("x".repeat(len.min(60_000)) + ["", "\0"][rng.usize(..2)]),
            4 => Self::Pairs(vec![-1; len / 12], vec![0.0; len / 12]),
            5 => Self::Reserve(len),
            6 => Self::Fields(len),
            _ => Self::Counted(vec![fill; len.min(0x3fff)]),
        }
    }

    fn make(&self, out: &mut DataOutput<'_>) -> Result<()> {
        match self {
            Self::Long(value) => out.write_long(*value),
            Self::Bytes(bytes) => out.write_all(bytes),
            Self::Shorts(shorts) => out.write_array(shorts),
            Self::Text(text) => out.write_utf(text),
            Self::Pairs(columns, values) => out.write_pairs(columns, values),
            Self::Reserve(len) => out.reserve(*len),
            Self::Fields(fields) => out.expect_fields(*fields).map(drop),
            Self::Counted(bytes) => {
                let count = OpenCount::open(out, Count::Varint, None, out.config.numbers)?;
                out.write_all(bytes).and_then(|()| count.close(out, bytes.len()))
            }
        }
    }

    fn expected(&self) -> Vec<u8> {
        match self {
            Self::Long(value) => value.to_be_bytes().into(),
            Self::Bytes(bytes) => bytes.clone(),
            Self::Shorts(shorts) => bytemuck::cast_slice(shorts).into(),
            Self::Text(text) => {
                let (plain, nul) =
                    text.strip_suffix('\0').map_or((&**text, &[][..]), |it| (it, &[0xc0, 0x80]));
                [&((plain.len() + nul.len()) as u16).to_be_bytes(), plain.as_bytes(), nul].concat()
            }
            Self::Pairs(columns, _) => [&[0xff; 4][..], &[0; 8]].concat().repeat(columns.len()),
            Self::Reserve(_) | Self::Fields(_) => Vec::new(),
            Self::Counted(bytes) => match bytes.len() {
                len @ ..0x80 => [&[len as u8], &bytes[..]].concat(),
                len => [&[len as u8 | 0x80, (len >> 7) as u8], &bytes[..]].concat(),
            },
        }
    }
}

fn script(rng: &mut Rng) -> (Vec<Call>, Vec<u8>) {
    let calls: Vec<_> = (0..rng.usize(..80)).map(|_| Call::random(rng)).collect();
    let expected = calls.iter().map(Call::expected).collect::<Vec<_>>().concat();
    (calls, expected)
}

fn make_regardless(calls: &[Call], out: &mut DataOutput<'_>) -> Result<()> {
    calls.iter().for_each(|call| _ = catch_unwind(AssertUnwindSafe(|| call.make(out))));
    Ok(())
}

#[test]
fn every_store_gives_the_same_bytes() {
    for mut rng in (0..SEEDS).map(Rng::with_seed) {
        let (calls, expected) = script(&mut rng);
        let write = |out: &mut DataOutput<'_>| calls.iter().try_for_each(|call| call.make(out));
        let (mut appended, mut sent) = (Vec::with_capacity(rng.usize(..400)), Vec::new());
        let mut tight = vec![0; expected.len()];
        DataOutput::append_to_vec(&mut appended, write).unwrap();
        DataOutput::to_writer(&mut sent, write).unwrap();
        assert_eq!(DataOutput::to_slice(&mut tight, write).unwrap(), expected.len());
        assert_eq!(DataOutput::measure(write).unwrap(), expected.len());
        assert!(appended == expected && sent == expected && tight == expected);
    }
}

#[test]
fn a_full_slice_is_not_overrun_by_a_caller_that_carries_on() {
    const GUARD: [u8; 300] = [0xa5; 300];
    for mut rng in (0..SEEDS).map(Rng::with_seed) {
        let (calls, expected) = script(&mut rng);
        let room = rng.usize(..=expected.len()) >> rng.u32(..8);
        let mut buffer = [&vec![0; room], &GUARD[..]].concat();
        let outcome = DataOutput::to_slice(&mut buffer[..room], |out| make_regardless(&calls, out));
        assert!(outcome.unwrap_or(0) <= room && buffer[room..] == GUARD);
    }
}

/// Fails, panics or overstates at random, and looks at every byte that it is given.
struct Unruly {
    rng: Rng,
    mishaps: usize,
}

impl Write for Unruly {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        std::hint::black_box(bytes.contains(&0xfe).then(|| self.rng.u8(..)));
        self.mishaps += 1;
        match self.rng.u8(..12) {
            0..3 => Err(io::ErrorKind::Other.into()),
            3..6 => resume_unwind(Box::new(())),
            6 => Ok(bytes.len() + 1),
            _ => {
                self.mishaps -= 1;
                Ok(bytes.len())
            }
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn an_unruly_writer_is_given_only_written_bytes() {
    let mut writer = Unruly { rng: Rng::with_seed(0), mishaps: 0 };
    for mut rng in (0..SEEDS).map(Rng::with_seed) {
        let (calls, _) = script(&mut rng);
        let write = || DataOutput::to_writer(&mut writer, |out| make_regardless(&calls, out));
        _ = catch_unwind(AssertUnwindSafe(write));
    }
    assert!(writer.mishaps > SEEDS as usize / 2, "{} mishaps", writer.mishaps);
}
