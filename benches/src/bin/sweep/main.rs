//! Every interface on shapes of data that the targets do not name. The aim is that no cell is
//! slower than the best serde crate.

mod adapters;

use std::slice;

use harness::Table;
use harness::compare::{
    Buffer, Call, Contest, SERDE, our_records, our_stream, ours, reading, under, writing,
};
use peers::data::*;
use peers::plain::Workload;

fn main() {
    single_values();
    collections("Collections of 10k", 10_000);
    collections("Collections of 100k", 100_000);
    adapters::run();
}

fn single_values() {
    let mut table = Table::new("Single values");
    single::<i64>(&mut table, "i64");
    single::<String>(&mut table, "short string");
    single::<Event>(&mut table, "enum");
    single::<Trade>(&mut table, "7 integers");
    single::<Wide>(&mut table, "16 fields");
    single::<Log>(&mut table, "log");
    single::<Order>(&mut table, "nested order");
    single::<Vec<i32>>(&mut table, "up to 8 i32");
    table.print_grid();
}

/// A stream has a thousand values, so that setting up its buffer does not hide the calls.
fn single<T: Workload + Sample>(table: &mut Table, case: &str) {
    in_memory(table, case, &one::<T>());
    in_streams(table, case, &many::<T>(1000));
}

fn collections(title: &str, count: usize) {
    let mut table = Table::new(title);
    let t = &mut table;
    list::<Event>(t, "enums", count);
    list::<Level>(t, "unit enums", count);
    list::<Option<i32>>(t, "Option<i32>", count);
    list::<Profile>(t, "structs of options", count);
    list::<Wide>(t, "16 fields", count);
    list::<Order>(t, "nested orders", count);
    list::<(i32, f64)>(t, "(i32, f64)", count);
    list::<[f32; 3]>(t, "[f32; 3]", count);
    list::<[u8; 32]>(t, "[u8; 32]", count);
    list::<[f64; 16]>(t, "[f64; 16]", count);
    list::<Vec<i32>>(t, "short Vec<i32>", count);
    list::<char>(t, "char", count);
    let scripts =
        [("ASCII", LATIN), ("Cyrillic", CYRILLIC), ("Chinese", CHINESE), ("emoji", EMOJI)];
    for (script, alphabet) in scripts {
        whole(t, &format!("short {script} strings"), texts(count, alphabet, 3..=40));
    }
    whole(t, "BTreeMap<i32, f64>", (0..).zip(many(count)).collect::<Weights>());
    whole(t, "HashMap<String, i64>", many(count).into_iter().zip(many(count)).collect::<Counts>());
    whole(t, "VecDeque<f64>", Queue::from(many(count)));
    whole(t, "Box<[f64]>", many::<f64>(count).into_boxed_slice());
    table.print_grid();
}

fn list<T: Sample>(table: &mut Table, case: &str, count: usize)
where
    Vec<T>: Workload,
{
    whole(table, case, many::<T>(count));
}

fn whole<T: Workload>(table: &mut Table, case: &str, value: T) {
    in_memory(table, case, &value);
    in_streams(table, case, slice::from_ref(&value));
}

fn in_memory<T: Workload>(table: &mut Table, case: &str, value: &T) {
    for call in [Call::Reused, Call::Fresh, Call::Slice, Call::Size, Call::Decode] {
        if let Some(contest) = Contest::new(table, (case, call), &Buffer::default(), &ours(), value)
        {
            contest.against(SERDE, &T::codecs(), value).row.run();
        }
    }
}

fn in_streams<T: Workload>(table: &mut Table, case: &str, values: &[T]) {
    let streams = T::streams();
    let peers = under(SERDE, &streams);
    if let Some(row) = writing(table, case, &Buffer::default(), (&our_stream(), values), &peers) {
        row.run();
    }
    for ours in [our_stream(), our_records()] {
        if let Some(row) = reading(table, case, (&ours, values), &peers) {
            row.run();
        }
    }
}
