//! Cut and corrupted files, and streams that misbehave.

use std::io::Cursor;

use serde_dataoutput::hadoop::sequence_file::*;
use serde_dataoutput::{ErrorKind, Result};

use super::*;
use crate::support::allocation::peak_during;
use crate::support::{damage, flaky, vector};

#[test]
fn a_cut_is_an_error_unless_it_falls_between_items() {
    for (name, file, facts) in golden_files() {
        let marks: Vec<u64> = serde_json::from_value(facts["sync_offsets"].clone()).unwrap();
        let mut clean_ends: Vec<u64> = marks.iter().flat_map(|&mark| [mark, mark + 20]).collect();
        clean_ends.extend(facts["header_length"].as_u64());
        clean_ends.extend(
            scan(&mut Reader::new(Cursor::new(&file)).unwrap(), |it| it.stored_value)
                .into_iter()
                .flatten()
                .map(|value| value.end),
        );

        let whole = records_of(&file).unwrap();
        for cut in damage::cuts(&file).filter(|cut| !name.contains("bzip2") || cut.len() % 16 == 0)
        {
            let len = cut.len() as u64;
            let in_two = || -> Result<Vec<Record>> {
                let read = |bytes| raw_records(Reader::new(Cursor::new(cut))?.range(bytes)?);
                Ok([read(0..len * 3 / 4)?, read(len * 3 / 4..len)?].concat())
            };
            let scanned = Reader::new(Cursor::new(cut)).and_then(|mut it| it.scan_keys(|_| Ok(())));
            assert_eq!(scanned.is_ok(), clean_ends.contains(&len), "{name} cut to {len}");
            for outcome in [records_of(cut), in_two()] {
                match outcome {
                    Ok(records) => assert!(scanned.is_ok() && whole.starts_with(&records)),
                    Err(error) => {
                        assert!(scanned.is_err() && error.offset().is_some(), "{name}: {error}");
                        assert_eq!(error.kind(), ErrorKind::UnexpectedEnd, "{name}: {error}");
                    }
                }
            }
        }
    }
}

#[test]
fn corruption_is_survived_in_bounded_memory() {
    for (name, file, facts) in golden_files() {
        // The codecs are slow in a debug build, so their larger files get a sample of the damage.
        let is_slow = !facts["codec"].is_null() && file.len() > 300;
        for damaged in damage::corruptions(&file).step_by(if is_slow { 23 } else { 1 }) {
            let (_, peak) = peak_during(|| {
                // A damaged bzip2 block really does expand to many megabytes before its check fails.
                raw_records(Reader::new(damaged.as_slice())?.max_decompressed_len(1 << 20))
            });
            assert!(peak < 8 << 20, "{name} took {peak} bytes");
        }
    }
}

#[test]
fn every_byte_of_a_mark_is_checked() {
    for (name, file, facts) in golden_files() {
        let Some(mark) = facts["sync_offsets"][0].as_u64() else { continue };
        for position in mark as usize + 1..mark as usize + 20 {
            let mut file = file.clone();
            file[position] ^= 1;
            let error = records_of(&file).unwrap_err();
            assert_eq!(
                (error.kind(), error.offset()),
                (ErrorKind::InvalidData, Some(mark)),
                "{name}"
            );
        }
    }
}

#[test]
fn a_claimed_length_is_not_allocated() {
    let mut file = vector("hadoop/seq_empty_none.bin");
    file.extend([0x7f, 0xff, 0xff, 0xff, 0, 0, 0, 0, 1, 2, 3]);
    let mut reader = Reader::new(Cursor::new(&file)).unwrap().range(0..u64::MAX).unwrap();
    let (outcome, peak) =
        peak_during(|| reader.read_with(|_, value| value.read_array::<u8>(1 << 30)));
    assert_eq!(outcome.unwrap_err().kind(), ErrorKind::UnexpectedEnd);
    assert!(peak < 1 << 18);
    assert!(reader.read_raw().is_err(), "a failure must not turn into a clean end");
}

#[test]
fn decompression_stops_at_the_limit_that_the_writer_keeps_to() {
    const LIMIT: usize = 100_000;
    for compression in compressions().into_iter().skip(1) {
        let header = Header::new("Key", "Value").with_compression(compression);
        let mut writer = Writer::new(Vec::new(), &header).unwrap().max_decompressed_len(LIMIT);
        let error = writer.append_raw(b"", &[0; LIMIT + 1]).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::LimitExceeded);
        (0..2).try_for_each(|_| writer.append_raw(b"", &[0; LIMIT])).unwrap();
        let file = writer.finish().unwrap();

        let read = |limit| raw_records(Reader::new(file.as_slice())?.max_decompressed_len(limit));
        assert_eq!(read(LIMIT).unwrap().len(), 2);
        assert_eq!(read(LIMIT - 1).unwrap_err().kind(), ErrorKind::LimitExceeded);
    }
}

fn small_files() -> impl Iterator<Item = Vec<u8>> {
    let wanted = ["explicit_sync", "block_lz4", "null_value_snappy"];
    golden_files().into_iter().filter(move |it| wanted.contains(&it.0.as_str())).map(|it| it.1)
}

#[test]
fn readers_that_fail_pause_or_go_short() {
    for file in small_files() {
        let whole = records_of(&file).unwrap();
        for at in 0..=file.len() {
            let read = |inner| Reader::new(inner).and_then(raw_records);
            assert_eq!(
                read(flaky::failing(file.as_slice(), at)).unwrap_err().kind(),
                ErrorKind::Io
            );
            assert_eq!(read(flaky::interrupted(file.as_slice(), at)).unwrap(), whole);
            assert_eq!(read(flaky::stuttering(file.as_slice(), at + 1)).unwrap(), whole);
        }
    }
}

#[test]
fn writers_that_fail_pause_or_go_short() {
    for file in small_files() {
        let header = Reader::new(file.as_slice()).unwrap().header().clone();
        let records = records_of(&file).unwrap();
        let write = |inner: flaky::Flaky<Vec<u8>>| {
            let mut writer = Writer::new(inner, &header)?;
            records.iter().try_for_each(|(key, value)| writer.append_raw(key, value))?;
            if writer.flush().is_err() {
                assert!(writer.append_raw(b"", b"").is_err());
            }
            writer.finish().map(|output| output.inner)
        };
        let whole = write(flaky::short(Vec::new(), usize::MAX)).unwrap();
        for at in 0..whole.len() {
            assert_eq!(write(flaky::failing(Vec::new(), at)).unwrap_err().kind(), ErrorKind::Io);
            assert_eq!(write(flaky::interrupted(Vec::new(), at)).unwrap(), whole);
            assert_eq!(write(flaky::stuttering(Vec::new(), at + 1)).unwrap(), whole);
        }
    }
}
