//! Lists of small structs: all numbers, or with short strings.

use std::hint::black_box;

use harness::compare::{Buffer, Call, Contest, SERDE, memcpy, ours};
use harness::{Row, Table, Target};
use peers::big_endian::Native;
use peers::data::{Labels, Log, LogRef, Point, Trade, many};
use peers::plain::{Workload, log_borrowers};

use crate::{BIG_ENDIAN, JVM, MEMCPY, jmh};

const COUNT: usize = 10_000;
const CLONE: &str = "clone";
const LENGTHS: &str = "lengths alone";

pub fn run() {
    let mut table = Table::new("Numeric structs");
    let labels = Labels { keys: many(1000), values: many(1000) };
    rows(&mut table, "1k i64 and 1k f32", &labels, None, |row, _| row);
    rows(&mut table, "7 integers x 10k", &many::<Trade>(COUNT), Some("Trades"), numeric);
    rows(&mut table, "3 floats x 10k", &many::<Point>(COUNT), None, numeric);
    table.print();

    let mut table = Table::new("Records with short strings");
    let logs = many::<Log>(COUNT);
    rows(&mut table, "logs x 10k", &logs, Some("Logs"), with_strings);
    borrowed(&mut table, "logs x 10k", &logs);
    // The branch predictor learns the lengths in 10,000 records, but not in these.
    borrowed(&mut table, "logs x 100k", &many(10 * COUNT));
    table.print();
}

fn numeric<'t, 'a>(row: Row<'t, 'a>, _: Call) -> Row<'t, 'a> {
    row.target(SERDE, Target::Faster(3.0))
}

fn with_strings<'t, 'a>(row: Row<'t, 'a>, call: Call) -> Row<'t, 'a> {
    match call {
        Call::Decode => row.target(CLONE, Target::Within(1.15)),
        _ => row.target(SERDE, Target::Faster(1.0)).target(JVM, Target::Faster(8.0)),
    }
}

fn rows<T: Workload + Native>(
    table: &mut Table,
    case: &str,
    value: &T,
    java: Option<&str>,
    targets: for<'t, 'a> fn(Row<'t, 'a>, Call) -> Row<'t, 'a>,
) {
    let ours = ours();
    let bytes = (ours.to_vec)(value);
    for call in Call::BOTH_WAYS {
        let buffer = Buffer::default();
        let Some(contest) = Contest::new(table, (case, call), &buffer, &ours, value) else {
            continue;
        };
        let mut row = contest
            .against(MEMCPY, &[memcpy()], &bytes)
            .against(SERDE, &T::codecs(), value)
            .against(BIG_ENDIAN, &T::native_codecs(), value)
            .row
            .known(JVM, JVM, jmh::time(java, call, &bytes));
        if call == Call::Decode {
            row = row.peer(CLONE, CLONE, || black_box(value).clone());
        }
        targets(row, call).run();
    }
}

fn borrowed(table: &mut Table, case: &str, logs: &Vec<Log>) {
    let Some(row) = table.row(format!("{case}: from slice, borrowed")) else { return };
    let bytes = serde_dataoutput::to_vec(logs).unwrap();
    assert_eq!(end_of_logs(&bytes, logs.len()), bytes.len());
    let mut row =
        row.ours(|| serde_dataoutput::from_slice::<Vec<LogRef>>(black_box(&bytes)).unwrap());
    for (peer, borrow) in Vec::<Log>::codecs().into_iter().zip(log_borrowers()) {
        let bytes = (peer.to_vec)(logs);
        row = row.peer(SERDE, peer.name, move || black_box(borrow(black_box(&bytes))).len());
    }
    row.peer(LENGTHS, LENGTHS, || end_of_logs(black_box(&bytes), logs.len()))
        .target(SERDE, Target::Faster(3.0))
        .run();
}

/// The least that any reader of these bytes does: it follows the lengths, and reads nothing else.
fn end_of_logs(bytes: &[u8], count: usize) -> usize {
    // The low byte of each length will do for these strings.
    let after_string = |at: usize, _| at + 2 + usize::from(bytes[at + 1]);
    (0..count).fold(4, |at, _| (0..4).fold(at + 8, after_string) + 4)
}
