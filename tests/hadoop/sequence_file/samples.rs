//! What the tests of SequenceFiles share with the conformance suite.

use std::io::Read;
use std::path::Path;

use serde_dataoutput::Result;
use serde_dataoutput::hadoop::sequence_file::{Codec, Compression, Header, Reader};
use serde_json::{Value, json};

pub type Record = (Vec<u8>, Vec<u8>);

/// The codecs of this build.
pub const CODECS: &[Codec] = &[
    #[cfg(feature = "gzip")]
    Codec::Zlib,
    #[cfg(feature = "gzip")]
    Codec::Deflate,
    #[cfg(feature = "gzip")]
    Codec::Gzip,
    #[cfg(feature = "bzip2")]
    Codec::Bzip2,
    #[cfg(feature = "snappy")]
    Codec::Snappy,
    #[cfg(feature = "lz4")]
    Codec::Lz4,
    #[cfg(feature = "zstd")]
    Codec::Zstd,
];

/// Every mode with every codec of this build.
pub fn compressions() -> Vec<Compression> {
    let both = |&codec| [Compression::Record(codec), Compression::Block(codec)];
    [Compression::None].into_iter().chain(CODECS.iter().flat_map(both)).collect()
}

pub fn raw_records(mut reader: Reader<impl Read>) -> Result<Vec<Record>> {
    let mut records = Vec::new();
    while let Some(record) = reader.read_raw()? {
        records.push((record.key.to_vec(), record.value.to_vec()));
    }
    Ok(records)
}

pub fn records_of(file: &[u8]) -> Result<Vec<Record>> {
    raw_records(Reader::new(file)?)
}

/// The name, bytes and JSON description of each `PREFIX*.bin` in `folder`.
pub fn described_files(folder: &Path, prefix: &str) -> Vec<(String, Vec<u8>, Value)> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let describe = |path: std::path::PathBuf| {
        let name = path.file_name()?.to_str()?.strip_prefix(prefix)?.strip_suffix(".bin")?;
        let facts = serde_json::from_slice(&crate::support::read(&path.with_extension("json")));
        Some((name.to_owned(), crate::support::read(&path), facts.unwrap()))
    };
    paths.filter_map(describe).collect()
}

pub fn assert_header_matches(header: &Header, facts: &Value) {
    let mode = match header.compression() {
        Compression::None => "NONE",
        Compression::Record(_) => "RECORD",
        Compression::Block(_) => "BLOCK",
    };
    let found = json!({
        "version": header.version(),
        "key_class": header.key_class(),
        "value_class": header.value_class(),
        "compression": mode,
        "codec": header.compression().codec().map(Codec::class_name),
        "metadata": header.metadata(),
        "sync": hex::encode(header.sync_value()),
    });
    for (name, value) in found.as_object().unwrap() {
        assert_eq!(value, &facts[name], "{name}");
    }
}

/// A file of version 6 without metadata, recast with the header of an older version.
pub fn with_older_header(file: &[u8], version: u8) -> Vec<u8> {
    let header = Reader::new(file).unwrap().header().clone();
    let mut old = [b"SEQ", &[version][..]].concat();
    for class in [header.key_class(), header.value_class()] {
        old.extend((version < 4).then_some(0));
        old.push(class.len() as u8);
        old.extend(class.bytes());
    }
    let codec = header.compression().codec().map(Codec::class_name);
    old.extend((version >= 3).then_some(u8::from(codec.is_some())));
    let in_blocks = matches!(header.compression(), Compression::Block(_));
    old.extend((version >= 4).then_some(u8::from(in_blocks)));
    if let Some(codec) = codec.filter(|_| version >= 5) {
        old.push(codec.len() as u8);
        old.extend(codec.bytes());
    }
    let sync_value = file.windows(16).position(|bytes| bytes == header.sync_value()).unwrap();
    [&old, &file[sync_value..]].concat()
}
