//! `to_writer`, `from_reader` and `records`, through the same `BufWriter` and `BufReader` as bincode.

use harness::compare::{Buffer, our_records, our_stream, reading, under, writing};
use harness::{Table, Target};
use peers::data::{Log, Trade, many};
use peers::plain::Workload;

const BINCODE: &str = "Best bincode";

pub fn run() {
    let mut table = Table::new("Streams");
    // The targets are for `to_writer`, `from_reader` and `records`.
    rows(&mut table, "an array of 1M f64", &[many::<f64>(1_000_000)], [2.0, 2.0, 2.0]);
    rows(&mut table, "100 arrays of 1k i32", &vec![many::<i32>(1000); 100], [2.0, 2.0, 2.0]);
    rows(&mut table, "a list of 10k numeric records", &[many::<Trade>(10_000)], [2.0, 1.0, 2.0]);
    rows(&mut table, "10k numeric records", &many::<Trade>(10_000), [2.0, 1.0, 2.0]);
    rows(&mut table, "a list of 10k logs", &[many::<Log>(10_000)], [1.0, 1.0, 1.0]);
    rows(&mut table, "10k logs", &many::<Log>(10_000), [1.0, 1.0, 1.0]);
    table.print();
}

fn rows<T: Workload>(table: &mut Table, case: &str, values: &[T], targets: [f64; 3]) {
    let (buffer, streams) = (Buffer::default(), T::streams());
    let peers = under(BINCODE, &streams);
    if let Some(row) = writing(table, case, &buffer, (&our_stream(), values), &peers) {
        row.target(BINCODE, Target::Faster(targets[0])).run();
    }
    for (ours, target) in [(our_stream(), targets[1]), (our_records(), targets[2])] {
        if let Some(row) = reading(table, case, (&ours, values), &peers) {
            row.target(BINCODE, Target::Faster(target)).run();
        }
    }
}
