//! Files that Hadoop wrote, with the records and splits that Hadoop read from them.

use std::io::Cursor;

use serde_dataoutput::ErrorKind;
use serde_dataoutput::hadoop::sequence_file::*;
use serde_dataoutput::hadoop::{AnyWritable, BytesWritable, IntWritable};
use serde_json::{Value, json};

use super::*;
use crate::support::vector;

fn assert_item_is(class: &str, bytes: &[u8], expected: &Value) {
    match (AnyWritable::from_class(class, bytes).unwrap().unwrap(), expected["length"].as_u64()) {
        (AnyWritable::Bytes(BytesWritable(long)), Some(len)) => {
            assert!(long.into_iter().eq((0..len).map(|index| (index % 251) as u8)));
        }
        (AnyWritable::Bytes(short), None) => assert_eq!(&json!(hex::encode(short.0)), expected),
        (value, _) => assert_eq!(&json!(value), expected),
    }
}

#[test]
fn headers_and_records() {
    for (name, file, facts) in golden_files() {
        assert!(is_sequence_file(&file));
        let header = Reader::new(file.as_slice()).unwrap().header().clone();
        assert_header_matches(&header, &facts);
        let records = records_of(&file).unwrap();
        assert_eq!(facts["record_count"], records.len(), "{name}");
        for (index, (key, value)) in records.iter().enumerate() {
            assert_item_is(header.key_class(), key, &facts["records"][index]["key"]);
            assert_item_is(header.value_class(), value, &facts["records"][index]["value"]);
        }
    }
}

#[test]
fn ranges_hold_the_records_of_hadoops_splits() {
    let mut checked = 0;
    for (name, file, facts) in golden_files() {
        for split in facts["splits"].as_array().into_iter().flatten() {
            let bounds: Vec<u64> = serde_json::from_value(split["bounds"].clone()).unwrap();
            let read = |bounds: &[u64]| {
                raw_records(Reader::new(Cursor::new(&file))?.range(bounds[0]..bounds[1])?)
            };
            let parts: Vec<_> = bounds.windows(2).map(|bounds| read(bounds).unwrap()).collect();
            let counts: Vec<usize> = parts.iter().map(Vec::len).collect();
            assert_eq!(json!(counts), split["counts"], "{name} {bounds:?}");
            assert_eq!(parts.concat(), records_of(&file).unwrap());
            checked += 1;
        }
    }
    assert!(checked > 20);
}

fn rewrite(file: &[u8], configure: impl Fn(Writer<Vec<u8>>) -> Writer<Vec<u8>>) -> Vec<u8> {
    let header = Reader::new(file).unwrap().header().clone();
    let mut writer = configure(Writer::new(Vec::new(), &header).unwrap());
    for (key, value) in records_of(file).unwrap() {
        writer.append_raw(&key, &value).unwrap();
    }
    writer.finish().unwrap()
}

#[test]
fn uncompressed_files_are_written_byte_for_byte() {
    for name in ["default_interval", "empty_none", "null_null"] {
        let file = vector(&format!("hadoop/seq_{name}.bin"));
        assert!(rewrite(&file, |writer| writer) == file, "{name}");
    }
    let file = vector("hadoop/seq_none.bin");
    let interval = crate::support::vector_json("hadoop/seq_none.json")["sync_interval"].as_u64();
    assert_eq!(rewrite(&file, |writer| writer.sync_interval(interval.unwrap())), file);
}

#[test]
fn marks_on_request_are_hadoops() {
    let file = vector("hadoop/seq_explicit_sync.bin");
    let mut writer =
        Writer::new(Vec::new(), Reader::new(file.as_slice()).unwrap().header()).unwrap();
    for row in 0..6 {
        if row % 3 == 0 {
            writer.sync().and_then(|()| writer.sync()).unwrap();
        }
        writer.append(&row, &IntWritable(-row)).unwrap();
    }
    writer.sync().unwrap();
    assert_eq!(writer.finish().unwrap(), file);
}

#[test]
fn blocks_end_where_hadoops_do() {
    let block_starts = |file: &[u8]| {
        let offsets = scan(&mut Reader::new(Cursor::new(file)).unwrap(), |it| it.position.offset());
        offsets
            .chunk_by(u64::eq)
            .map(|block| (block[0], block.len()))
            .unzip::<_, _, Vec<_>, Vec<_>>()
    };
    for (name, file, facts) in golden_files() {
        let Some(size) = facts["block_size"].as_u64() else { continue };
        let (offsets, counts) = block_starts(&file);
        assert_eq!(json!(offsets), facts["sync_offsets"], "{name}");
        let ours = rewrite(&file, |writer| writer.block_size(size as usize));
        assert_eq!(block_starts(&ours).1, counts, "{name}");
    }
}

#[cfg(feature = "lz4")]
#[test]
fn seeking_to_a_block_beyond_the_range_is_an_error() {
    let file = Cursor::new(vector("hadoop/seq_block_lz4.bin"));
    let mut reader = Reader::new(file).unwrap().range(0..899).unwrap();
    reader.seek(Position::from_offset(509)).unwrap();
    assert_eq!(reader.seek(Position::from_offset(899)).unwrap_err().offset(), Some(899));
}

#[test]
fn older_versions() {
    let file = vector("hadoop/seq_explicit_sync.bin");
    for version in 2..=5 {
        assert_eq!(
            records_of(&with_older_header(&file, version)).unwrap(),
            records_of(&file).unwrap()
        );
    }
    for version in [0, 1, 7] {
        let error = records_of(&with_older_header(&file, version)).unwrap_err();
        assert_eq!((error.kind(), error.offset()), (ErrorKind::Unsupported, Some(3)));
    }
}

#[test]
fn a_codec_that_is_not_built_in_names_its_feature() {
    for (name, codec, feature) in [
        ("default", Codec::Zlib, "`gzip`"),
        ("gzip", Codec::Gzip, "`gzip`"),
        ("bzip2", Codec::Bzip2, "`bzip2`"),
        ("snappy", Codec::Snappy, "`snappy`"),
        ("lz4", Codec::Lz4, "`lz4`"),
        ("zstandard", Codec::Zstd, "`zstd`"),
    ] {
        let header = Header::new("Key", "Value").with_compression(Compression::Block(codec));
        let read = records_of(&vector(&format!("hadoop/seq_record_{name}.bin"))).err();
        for error in [read, Writer::new(Vec::new(), &header).err()] {
            let names_it = error.map(|error| error.message().contains(feature));
            assert_eq!(names_it, (!CODECS.contains(&codec)).then_some(true), "{name}");
        }
    }
}

#[test]
fn an_unknown_codec_is_named() {
    let mut file = vector("hadoop/seq_record_lz4.bin");
    let name = file.windows(3).position(|bytes| bytes == b"Lz4").unwrap();
    file[name + 2] = b'o';
    let error = records_of(&file).unwrap_err();
    assert!(
        error.kind() == ErrorKind::Unsupported && error.message().contains("LzoCodec"),
        "{error}"
    );
}
