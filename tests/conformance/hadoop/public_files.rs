//! Files from the test data of other projects, with what Hadoop read from them.

use serde::Deserialize;
use serde_dataoutput::hadoop::sequence_file::{Position, Reader};
use serde_dataoutput::hadoop::{MapWritable, Text};
use serde_json::json;

use crate::samples::{assert_header_matches, described_files, records_of};
use crate::support::shared_vectors;

#[test]
fn every_file_gives_its_header_and_records() {
    let files = described_files(&shared_vectors().join("hadoop/public"), "");
    assert!(files.len() >= 19);
    for (name, file, facts) in files {
        assert_header_matches(Reader::new(file.as_slice()).unwrap().header(), &facts);
        let describe = |(key, value)| json!({"key_bytes": hex::encode(key), "value_bytes": hex::encode(value)});
        let records: Vec<_> = records_of(&file).unwrap().into_iter().map(describe).collect();
        assert_eq!(json!(records), facts["records"], "{name}");
    }
}

#[test]
fn a_derived_struct_reads_nutchs_own_class() {
    #[derive(Deserialize)]
    struct CrawlDatum {
        version: u8,
        _status: u8,
        _fetch_time: i64,
        _retries: u8,
        fetch_interval: i32,
        _score: f32,
        _modified_time: i64,
        signature_len: u8,
        metadata: Option<MapWritable>,
    }

    let reader = Reader::open(shared_vectors().join("hadoop/public/nutch_crawl_generate.bin"));
    let records: Vec<(String, CrawlDatum)> =
        reader.unwrap().records().map(Result::unwrap).collect();
    assert_eq!(records.len(), 57);
    for (url, datum) in records {
        assert!(url.starts_with("http"));
        assert_eq!((datum.version, datum.fetch_interval, datum.signature_len), (7, 30 * 86_400, 0));
        assert!(datum.metadata.unwrap().get("_ngt_").is_some());
    }
}

#[test]
fn a_map_files_index_leads_into_its_data() {
    let open = |name| Reader::open(shared_vectors().join("hadoop/public").join(name)).unwrap();
    let (url, offset) = open("nutch_crawldb_index.bin").read::<Text, u64>().unwrap().unwrap();
    let mut data = open("nutch_crawldb_data.bin");
    data.scan_keys(|_| Ok(())).unwrap();
    data.seek(Position::from_offset(offset)).unwrap();
    assert_eq!(data.read_raw().unwrap().unwrap().key, serde_dataoutput::to_vec(&url).unwrap());
}
