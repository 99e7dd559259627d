//! Hadoop: SequenceFiles of every codec, read in every way, and the Writables in them.
#![no_main]

use std::hash::{DefaultHasher, Hasher};
use std::io::{Cursor, Read};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_dataoutput::hadoop::sequence_file::{Codec, Compression, Header, Reader, Writer};
use serde_dataoutput::hadoop::{
    AnyWritable, ArrayWritable, BytesWritable, MapWritable, Md5Hash, SortedMapWritable, Text,
    TwoDArrayWritable, Utf8, VIntWritable, VLongWritable, writable_utils,
};
use serde_dataoutput::io::DataOutput;
use serde_dataoutput::{Result, tagged};
use serde_dataoutput_fuzz::{Case, damage_readable, read_every_way, round_trip, within};

const MAX_DECOMPRESSED_LEN: usize = 1 << 20;
/// A block's four buffers, and the state of the largest decoder.
const BUDGET: usize = 16 << 20;
/// One block can hold a million empty records.
const MOST_RECORDS: usize = 256;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some(case) = Case::new(input) else { return };
    match case.form % 8 {
        0 => file(case),
        1 => writable::<MapWritable>(case),
        2 => writable::<SortedMapWritable>(case),
        3 => writable::<Text>(case),
        4 => writable::<(BytesWritable, VIntWritable, VLongWritable, Md5Hash)>(case),
        5 => writable::<(ArrayWritable<Text>, TwoDArrayWritable<VIntWritable>)>(case),
        6 => drop(read_every_way::<Utf8>(case, case.config())),
        _ => writable::<Utils>(case),
    }
});

#[derive(Debug, Serialize, Deserialize)]
struct Utils(
    #[serde(with = "writable_utils::string_array")] Vec<Option<String>>,
    #[serde(with = "writable_utils::compressed_string")] Option<String>,
);

fn writable<T: Serialize + DeserializeOwned + std::fmt::Debug>(case: Case<'_>) {
    // A map's readable shape is for showing, and cannot always be read.
    if let Some((value, _)) = round_trip::<T>(case, case.config())
        && tagged::from_slice::<T>(&tagged::to_vec(&value).unwrap()).is_ok()
    {
        damage_readable(case, &value);
    }
}

type Record = (Vec<u8>, Vec<u8>);

fn open<R: Read>(stream: R) -> Result<Reader<R>> {
    Ok(Reader::new(stream)?.max_decompressed_len(MAX_DECOMPRESSED_LEN))
}

/// The first records, and whether a sound end followed them.
fn collect(mut next: impl FnMut() -> Result<Option<Record>>) -> (Vec<Record>, bool) {
    let (mut records, mut held) = (Vec::new(), 0);
    while records.len() < MOST_RECORDS && held < MAX_DECOMPRESSED_LEN {
        match within(BUDGET, &mut next) {
            Ok(Some(record)) => {
                held += record.0.len() + record.1.len();
                records.push(record);
            }
            outcome => return (records, outcome.is_ok()),
        }
    }
    (records, false)
}

fn raw_records(reader: &mut Reader<impl Read>) -> (Vec<Record>, bool) {
    collect(|| Ok(reader.read_raw()?.map(|record| (record.key.into(), record.value.into()))))
}

fn file(case: Case<'_>) {
    let Ok(mut reader) = within(BUDGET, || open(case.bytes)) else { return };
    let header = reader.header().clone();
    let expected = raw_records(&mut reader);
    let (records, is_whole) = (&expected.0, expected.1);
    let seekable = || open(case.stuttering(Cursor::new(case.bytes))).unwrap();

    match case.options & 7 {
        0 => assert_eq!(raw_records(&mut seekable()), expected),
        1 => {
            let mut reader = seekable().range(0..u64::MAX).unwrap();
            let lent = collect(|| {
                reader.read_with(|key, value| {
                    Ok((key.into(), value.read_array(value.remaining().unwrap() as usize)?))
                })
            });
            assert_eq!(lent, expected);
        }
        2 => scan_and_seek(case, seekable(), records, is_whole),
        3 => {
            // Data can imitate a sync mark, so on a foreign file a range need only survive.
            let range = case.edits[0].0 as u64..case.edits[1].0 as u64;
            _ = seekable().range(range).map(|mut reader| raw_records(&mut reader));
        }
        4 => typed(case, &header, records),
        _ => {
            // Compressing is slow under a sanitizer.
            let small = records.iter().take(16).take_while(|it| it.0.len() + it.1.len() < 8 << 10);
            rewrite(case, header, &records[..small.count()]);
        }
    }
}

fn scan_and_seek(
    case: Case<'_>,
    mut reader: Reader<impl Read + std::io::Seek>,
    records: &[Record],
    is_whole: bool,
) {
    let mut entries = Vec::new();
    let scanned = reader.scan_keys(|entry| {
        entries.push((entry.key.to_vec(), entry.position));
        match entries.len() > records.len() {
            true => Err(serde_dataoutput::Error::invalid_data("enough")),
            false => Ok(()),
        }
    });
    assert!(entries.len() >= records.len() && (scanned.is_ok() || !is_whole));
    assert!(entries.iter().zip(records).all(|(entry, record)| entry.0 == record.0));
    for index in case.edits.iter().filter_map(|(place, _)| place.checked_rem(records.len())) {
        reader.seek(entries[index].1).unwrap();
        assert_eq!(reader.read_raw().unwrap().unwrap().value, records[index].1);
    }
}

fn typed(case: Case<'_>, header: &Header, records: &[Record]) {
    let mut reader = open(case.bytes).unwrap();
    for (index, (key, value)) in records.iter().enumerate() {
        match (index + case.edits[0].0) % 5 {
            0 => drop(reader.read::<i32, &str>()),
            1 => drop(reader.read::<i64, String>()),
            2 => drop(reader.read::<Text, BytesWritable>()),
            3 => drop(reader.read::<(), Vec<u8>>()),
            _ => drop(reader.read::<String, (f64, Option<bool>)>()),
        }
        for (class, bytes) in [(header.key_class(), key), (header.value_class(), value)] {
            if let Ok(Some(any)) = AnyWritable::from_class(class, bytes) {
                DataOutput::measure(|out| any.write(out)).unwrap();
                serde_json::to_string(&any).unwrap();
            }
        }
    }
}

/// Writes the records in another mode. Ranges that tile the new file must yield each once.
fn rewrite(case: Case<'_>, header: Header, records: &[Record]) {
    use Codec::*;
    let codec = [Zlib, Deflate, Gzip, Bzip2, Snappy, Lz4, Zstd].get(usize::from(case.options >> 5));
    let mode = if case.option(4) { Compression::Block } else { Compression::Record };
    let mut hasher = DefaultHasher::new();
    hasher.write(case.bytes);
    let header = header
        .with_compression(codec.copied().map_or(Compression::None, mode))
        .with_sync_value((u128::from(hasher.finish()).pow(2)).to_le_bytes());

    let Ok(writer) = Writer::new(Vec::new(), &header) else { return };
    let mut writer = writer.sync_interval(case.step as u64).block_size(case.step);
    records.iter().for_each(|(key, value)| writer.append_raw(key, value).unwrap());
    let bytes = writer.finish().unwrap();

    let mut cuts = case.edits.map(|(place, _)| (place % bytes.len()) as u64);
    cuts.sort_unstable();
    let mut tiled = Vec::new();
    for range in [0..cuts[0], cuts[0]..cuts[1], cuts[1]..bytes.len() as u64] {
        let mut reader = Reader::new(Cursor::new(&bytes)).unwrap().range(range).unwrap();
        while let Some(record) = reader.read_raw().unwrap() {
            tiled.push((record.key.to_vec(), record.value.to_vec()));
        }
    }
    assert_eq!(tiled, records);
}
