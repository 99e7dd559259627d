//! Long strings, where the time goes on modified UTF-8.

use std::borrow::Cow;
use std::hint::black_box;

use harness::compare::{Buffer, Call, Contest, memcpy, ours};
use harness::{Table, Target};
use peers::big_endian::{simd_cesu8, simd_cesu8_borrowing};
use peers::data::{CHINESE, CYRILLIC, EMOJI, LATIN, texts};
use serde::Deserialize;

use crate::{JVM, MEMCPY, jmh};

const CESU8: &str = "simd_cesu8";

#[derive(Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

pub fn run() {
    let mut table = Table::new("256 strings of 1 kB");
    rows(&mut table, "ASCII", LATIN, 4.0);
    rows(&mut table, "Cyrillic", CYRILLIC, 4.0);
    rows(&mut table, "Chinese", CHINESE, 4.0);
    rows(&mut table, "emoji", EMOJI, 2.0);
    table.print();
}

fn rows(table: &mut Table, case: &str, alphabet: &str, encoding_target: f64) {
    let (ours, texts) = (ours(), texts(256, alphabet, 1024..=1024));
    let bytes = (ours.to_vec)(&texts);
    assert!(bytes == (simd_cesu8().to_vec)(&texts), "simd_cesu8 writes other bytes");
    for call in Call::BOTH_WAYS {
        let buffer = Buffer::default();
        let Some(contest) = Contest::new(table, (case, call), &buffer, &ours, &texts) else {
            continue;
        };
        contest
            .against(MEMCPY, &[memcpy()], &bytes)
            .against(CESU8, &[simd_cesu8()], &texts)
            .row
            .known(JVM, JVM, jmh::time(Some("Strings"), call, &bytes))
            .target(CESU8, Target::Faster(if call == Call::Decode { 1.0 } else { encoding_target }))
            .run();
    }

    let Some(row) = table.row(format!("{case}: from slice, as Cow")) else { return };
    let borrow = || serde_dataoutput::from_slice::<Vec<Text>>(black_box(&bytes)).unwrap();
    assert!(borrow().iter().map(|text| &text.0).eq(&texts));
    row.ours(borrow)
        .peer(CESU8, CESU8, || simd_cesu8_borrowing(black_box(&bytes)))
        .target(CESU8, Target::Faster(1.0))
        .run();
}
