//! The tagged encoding against MessagePack with field names, and CBOR.

use std::slice;

use harness::compare::{Buffer, Call, Contest, reading, writing};
use harness::{Row, Table, Target, print_table};
use peers::data::{Counts, Event, Log, Order, Profile, Trade, Wide, many, one};
use peers::self_describing::Described;
use peers::{Codec, Stream, last};
use serde_dataoutput::tagged;

const COUNT: usize = 10_000;
const MESSAGE_PACK: &str = "rmp-serde";
const CBOR: &str = "ciborium";

struct Tables {
    speed: Table,
    sizes: Vec<Vec<String>>,
}

fn main() {
    let mut tables = Tables { speed: Table::new("Tagged encoding"), sizes: Vec::new() };
    let lists = true;
    tables.rows("logs x 10k", &many::<Log>(COUNT), lists);
    tables.rows("7 integers x 10k", &many::<Trade>(COUNT), lists);
    tables.rows("16 fields x 10k", &many::<Wide>(COUNT), lists);
    tables.rows("options x 10k", &many::<Profile>(COUNT), lists);
    tables.rows("nested orders x 2k", &many::<Order>(2000), lists);

    let lists = false;
    tables.rows("enums x 10k", &many::<Event>(COUNT), lists);
    tables.rows("f64 x 10k", &many::<f64>(COUNT), lists);
    let counts: Counts = many(COUNT).into_iter().zip(many(COUNT)).collect();
    tables.rows("HashMap<String, i64> x 10k", &counts, lists);
    let json = serde_json::to_value(many::<Log>(2000)).unwrap();
    tables.rows("logs as serde_json::Value x 2k", &json, lists);
    tables.rows("one log", &one::<Log>(), lists);

    tables.speed.print();
    print_table("Tagged size in bytes", &["Work", "Ours", MESSAGE_PACK, CBOR], &tables.sizes);
}

impl Tables {
    /// The targets hold for a list of records.
    fn rows<T: Described>(&mut self, case: &str, value: &T, list_of_records: bool) {
        let run = |row: Row| {
            if list_of_records {
                row.target(MESSAGE_PACK, Target::Faster(1.0))
                    .target(CBOR, Target::Faster(2.0))
                    .run();
            } else {
                row.run();
            }
        };
        let (codec, stream) = ours::<T>();
        let [(pack, pack_stream), (cbor, cbor_stream)] = T::described();
        let (table, buffer) = (&mut self.speed, Buffer::default());

        for call in [Call::Fresh, Call::Decode] {
            if let Some(contest) = Contest::new(table, (case, call), &buffer, &codec, value) {
                let contest = contest.against(MESSAGE_PACK, slice::from_ref(&pack), value);
                run(contest.against(CBOR, slice::from_ref(&cbor), value).row);
            }
        }
        let ours = (&stream, slice::from_ref(value));
        let peers = [(MESSAGE_PACK, &pack_stream), (CBOR, &cbor_stream)];
        writing(table, case, &buffer, ours, &peers).map(run);
        reading(table, case, ours, &peers).map(run);

        if table.wants(&format!("{case}: size")) {
            let [ours, pack, cbor] = [codec, pack, cbor].map(|codec| (codec.to_vec)(value).len());
            let verdict = match (list_of_records, ours <= pack) {
                (false, _) => "",
                (true, true) => " (no larger: met)",
                (true, false) => " (no larger: MISSED)",
            };
            let cells =
                [case.into(), ours.to_string(), format!("{pack}{verdict}"), cbor.to_string()];
            self.sizes.push(cells.into());
        }
    }
}

fn ours<T: Described>() -> (Codec<T>, Stream<T>) {
    let codec = Codec {
        name: "ours",
        to_vec: |value| tagged::to_vec(value).unwrap(),
        append: None,
        to_slice: None,
        size: None,
        from_slice: |bytes| tagged::from_slice(bytes).unwrap(),
    };
    let stream = Stream {
        name: "from_reader",
        write: |values, sink| {
            values.iter().for_each(|value| tagged::to_writer(&mut *sink, value).unwrap());
        },
        read: |source, count| last((0..count).map(|_| tagged::from_reader(&mut *source).unwrap())),
    };
    (codec, stream)
}
