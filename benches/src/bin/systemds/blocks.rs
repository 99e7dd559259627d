//! Blocks in memory. The JVM writes into a buffer that it reuses, and reads into a new value.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use harness::compare::{Buffer, Call, Contest, SERDE, memcpy, ours};
use harness::{Table, Target};
use peers::plain::Workload;
use serde_dataoutput::systemds::MatrixBlock;
use serde_dataoutput::{from_slice, to_vec};

use crate::{inputs, java_times};

const JVM: &str = "SystemDS";

fn java_times_of(block: &MatrixBlock, folder: &Path) -> BTreeMap<String, Duration> {
    let path = folder.join("block");
    std::fs::write(&path, to_vec(block).unwrap()).unwrap();
    java_times("block", &path)
}

pub fn sparse_rows(folder: &Path) {
    let mut table = Table::new("SparseRows");
    for (name, rows, pairs) in [
        ("10,000 rows of 10", 10_000, 10.0),
        ("100,000 rows of 2", 100_000, 2.0),
        ("200 rows of 500", 200, 500.0),
    ] {
        if !table.wants(name) {
            continue;
        }
        let block = inputs::matrix(rows, 10_000, pairs / 10_000.0);
        let java = java_times_of(&block, folder);
        let rows = block.into_csr().unwrap();
        let nested: Vec<Vec<(i32, f64)>> = rows.iter().map(|row| row.pairs().collect()).collect();
        let (bytes, buffer) = (to_vec(&rows).unwrap(), Buffer::default());
        let calls = [
            (Call::Reused, "write", 2.0),
            (Call::Slice, "write", 2.0),
            (Call::Fresh, "", 2.0),
            (Call::Decode, "read rows", 4.0),
        ];
        for (call, in_java, target) in calls {
            let Some(contest) = Contest::new(&mut table, (name, call), &buffer, &ours(), &rows)
            else {
                continue;
            };
            let row = contest
                .against(SERDE, &Workload::codecs(), &nested)
                .against("memcpy", &[memcpy()], &bytes)
                .row;
            row.known(JVM, "", java.get(in_java).copied())
                .target(SERDE, Target::Faster(target))
                .target(JVM, Target::Faster(2.0))
                .run();
        }
    }
    table.print();
}

pub fn matrix_blocks(folder: &Path) {
    let mut table = Table::new("MatrixBlock");
    let cases = [
        ("dense 1,000 x 1,000", 1000, 1.0, 4.0),
        ("dense 100 x 100", 100, 1.0, 4.0),
        ("sparse 1,000 x 1,000, 1 %", 1000, 0.01, 2.0),
        ("sparse 1,000 x 1,000, 20 %", 1000, 0.2, 2.0),
        ("ultra-sparse 1,000 x 1,000, 0.05 %", 1000, 0.0005, 2.0),
    ];
    for (name, side, density, target) in cases {
        if !table.wants(name) {
            continue;
        }
        let bytes = to_vec(&inputs::matrix(side, side, density)).unwrap();
        let (block, buffer) = (from_slice::<MatrixBlock>(&bytes).unwrap(), Buffer::default());
        let java = java_times_of(&block, folder);
        for (call, in_java) in [(Call::Slice, "write"), (Call::Decode, "read")] {
            let Some(contest) = Contest::new(&mut table, (name, call), &buffer, &ours(), &block)
            else {
                continue;
            };
            let row = contest.against("memcpy", &[memcpy()], &bytes).row;
            row.known(JVM, "", java.get(in_java).copied())
                .target(JVM, Target::Faster(target))
                .run();
        }
    }
    table.print();
}
