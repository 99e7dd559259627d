//! A `Vec` of each primitive, from a size that fits the first cache to one that needs the last.

use half::f16;
use harness::compare::{Buffer, Call, Contest, SERDE, memcpy, ours};
use harness::{Table, Target};
use peers::big_endian::Native;
use peers::data::{Sample, many};
use peers::plain::Workload;

use crate::{BIG_ENDIAN, JVM, MEMCPY, jmh};

const SIZES: [(usize, &str); 4] =
    [(1_000, "1k"), (10_000, "10k"), (100_000, "100k"), (1_000_000, "1M")];

pub fn run() {
    let mut table = Table::new("Arrays");
    rows::<u8>(&mut table, "u8", None);
    rows::<bool>(&mut table, "bool", None);
    rows::<i16>(&mut table, "i16", Some("Shorts"));
    rows::<f16>(&mut table, "f16", None);
    rows::<i32>(&mut table, "i32", Some("Ints"));
    rows::<f32>(&mut table, "f32", Some("Floats"));
    rows::<i64>(&mut table, "i64", Some("Longs"));
    rows::<f64>(&mut table, "f64", Some("Doubles"));
    rows::<i128>(&mut table, "i128", None);
    table.print();
}

fn rows<T: Sample>(table: &mut Table, element: &str, java: Option<&str>)
where
    Vec<T>: Workload + Native,
{
    let ours = ours();
    for (len, size) in SIZES {
        let (case, values) = (format!("{element} x {size}"), many::<T>(len));
        let bytes = (ours.to_vec)(&values);
        for call in Call::BOTH_WAYS {
            let buffer = Buffer::default();
            let Some(contest) = Contest::new(table, (&case, call), &buffer, &ours, &values) else {
                continue;
            };
            let mut row = contest
                .against(MEMCPY, &[memcpy()], &bytes)
                .against(SERDE, &Workload::codecs(), &values)
                .against(BIG_ENDIAN, &Native::native_codecs(), &values)
                .row
                .known(JVM, JVM, jmh::time(java, call, &bytes))
                .target(MEMCPY, Target::Within(1.3));
            if size_of::<T>() > 1 {
                row = row.target(BIG_ENDIAN, Target::Faster(2.0)).target(JVM, Target::Faster(2.0));
                if call == Call::Decode {
                    row = row.target(SERDE, Target::Faster(4.0));
                }
            }
            row.run();
        }
    }
}
