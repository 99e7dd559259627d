use serde_dataoutput::hadoop::LongWritable;
use serde_dataoutput::hadoop::sequence_file::{Header, Writer};
use serde_dataoutput::systemds::{Column, DataSet, DataType, FrameBlock, Metadata};

use crate::support::allocation::peak_during;

#[test]
fn a_long_column_name_is_not_copied_to_every_block_of_a_frame() {
    const ROWS: i64 = 2000;
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("frame");
    let header = Header::new(LongWritable::CLASS, "org.apache.sysds.runtime.frame.data.FrameBlock");
    let mut writer = Writer::create(&path, &header).unwrap();
    for row in 1..=ROWS {
        let name = "n".repeat(if row == 1 { 60_000 } else { 1 });
        writer.append(&row, &FrameBlock::new(vec![Column::new(name, vec![row])]).unwrap()).unwrap();
    }
    writer.finish().unwrap();

    let data = DataSet::open_with(&path, Metadata::new(DataType::Frame, ROWS as u64, 1)).unwrap();
    // Memory is counted for one thread, so all the work has to be done there.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let (frame, peak) = pool.install(|| peak_during(|| data.read_frame().unwrap()));
    assert_eq!((frame.rows(), frame.columns()[0].name().len()), (ROWS as usize, 60_000));
    assert!(peak < 4 << 20, "held {peak} bytes");
}
