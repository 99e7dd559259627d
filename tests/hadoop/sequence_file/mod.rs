mod damage;
mod files;
mod golden;
mod properties;
mod samples;
mod typed;

use std::io::{Read, Seek};

use samples::*;
use serde_dataoutput::hadoop::sequence_file::{KeyEntry, Reader};

/// What `pick` takes from each entry of a scan of the keys.
fn scan<T>(reader: &mut Reader<impl Read + Seek>, pick: impl Fn(KeyEntry<'_>) -> T) -> Vec<T> {
    let mut picked = Vec::new();
    let scanned = reader.scan_keys(|entry| {
        picked.push(pick(entry));
        Ok(())
    });
    scanned.map(|()| picked).unwrap()
}

/// The name, bytes and description of each file that Hadoop wrote, if its codec is built in.
fn golden_files() -> Vec<(String, Vec<u8>, serde_json::Value)> {
    let mut files = described_files(&crate::support::vector_path("hadoop"), "seq_");
    assert_eq!(files.len(), 36);
    files.retain(|(_, _, facts)| {
        facts["codec"].is_null() || CODECS.iter().any(|codec| facts["codec"] == codec.class_name())
    });
    files
}
