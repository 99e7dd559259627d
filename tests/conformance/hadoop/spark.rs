//! Real Spark, in local mode, splits our files as we do and writes files that we read.

use serde_dataoutput::hadoop::sequence_file::{Codec, Compression, Reader};

use crate::support::{java, stdout_of};
use crate::{read_lines, write_lines};

#[test]
fn spark_reads_in_splits_and_writes_back() {
    // Hadoop makes no split smaller than 100 kB, even of the compressed file.
    const LINES: i64 = 80_000;
    let folder = tempfile::tempdir().unwrap();
    let modes =
        [Compression::None, Compression::Record(Codec::Snappy), Compression::Block(Codec::Lz4)];
    let paths = ["plain", "record", "block"].map(|name| folder.path().join(name));
    for (path, compression) in paths.iter().zip(modes) {
        write_lines(path, compression, LINES, 50_000).unwrap();
    }

    let mut spark = java("spark", "peer.Shout");
    spark.args(&paths).env("SPARK_LOCAL_IP", "127.0.0.1").env("SPARK_LOCAL_DIRS", folder.path());
    spark.env("JDK_JAVA_OPTIONS", "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED");
    let output = String::from_utf8(stdout_of(&mut spark)).unwrap();
    let splits: Vec<&str> =
        output.lines().filter_map(|line| line.strip_prefix("splits ")).collect();
    assert_eq!(splits.len(), paths.len());

    for (path, splits) in paths.iter().zip(splits) {
        let mut keys = Vec::new();
        assert!(splits.split(' ').count() >= 5);
        for (index, split) in splits.split(' ').enumerate() {
            let (start, end) = split.split_once("..").unwrap();
            let mut expected = read_lines(path, start.parse().unwrap()..end.parse().unwrap());
            expected.iter_mut().for_each(|(_, line)| *line = line.to_uppercase());

            let part = path.with_extension("out").join(format!("part-{index:05}"));
            let compression = Reader::open(&part).unwrap().header().compression();
            assert_eq!(compression, Compression::Block(Codec::Snappy));
            assert!(!expected.is_empty() && read_lines(&part, 0..u64::MAX) == expected, "{part:?}");
            keys.extend(expected.into_iter().map(|(key, _)| key));
        }
        assert!(keys.into_iter().eq(0..LINES));
    }
}
