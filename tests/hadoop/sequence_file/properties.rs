//! Seeded random files in every mode: each way of reading gives the records that were written.

use std::io::Cursor;

use fastrand::Rng;
use serde_dataoutput::ErrorKind;
use serde_dataoutput::hadoop::sequence_file::*;

use super::*;
use crate::support::allocation::peak_during;
use crate::support::flaky;

/// Calls `check` with a file and its records, for each mode and codec.
fn for_random_files(mut check: impl FnMut(&mut Rng, &[u8], &[Record])) {
    for (seed, compression) in compressions().into_iter().chain([Compression::None; 20]).enumerate()
    {
        let rng = &mut Rng::with_seed(seed as u64);
        let longest = if compression.codec() == Some(Codec::Bzip2) { 12 } else { 19 };
        let mut bytes = |bits: u32| {
            let len = rng.usize(..1 << bits) >> rng.u32(..bits);
            let mut bytes = vec![0xff; len];
            rng.fill(&mut bytes[..len / 8]);
            bytes
        };
        let records: Vec<Record> = (0..30).map(|_| (bytes(9), bytes(longest))).collect();

        let header = Header::new("Key", "Value").with_compression(compression);
        let writer = Writer::new(Vec::new(), &header).unwrap();
        let mut writer = writer.sync_interval(rng.u64(..3000)).block_size(rng.usize(..3000));
        for (key, value) in &records {
            match rng.u8(..8) {
                0 => writer.sync().unwrap(),
                1 => writer.flush().unwrap(),
                _ => {}
            }
            match rng.bool() {
                true => writer.append_raw(key, value).unwrap(),
                false => writer.append_with(key, value.len(), |out| out.write_all(value)).unwrap(),
            }
        }
        check(rng, &writer.finish().unwrap(), &records);
    }
}

#[test]
fn ranges_that_tile_a_file_give_each_record_once() {
    for_random_files(|rng, file, records| {
        let mut bounds: Vec<u64> = (0..8).map(|_| rng.u64(..file.len() as u64 + 30)).collect();
        bounds.extend([0, u64::MAX]);
        bounds.sort();
        let parts = bounds.windows(2).flat_map(|bounds| {
            // Short reads put marks across the ends of the buffer.
            let reader = Reader::new(flaky::short(Cursor::new(file), rng.usize(1..200))).unwrap();
            raw_records(reader.range(bounds[0]..bounds[1]).unwrap()).unwrap()
        });
        assert!(parts.eq(records.iter().cloned()));
    });
}

#[test]
fn scanned_positions_lead_back_to_their_records() {
    for_random_files(|rng, file, records| {
        let mut reader = Reader::new(Cursor::new(file)).unwrap();
        let entries = scan(&mut reader, |entry| (entry.position, entry.key.to_vec()));
        assert!(entries.is_sorted());
        assert!(entries.iter().map(|entry| &entry.1).eq(records.iter().map(|record| &record.0)));
        assert_eq!(reader.read_raw().unwrap(), None);

        for index in (0..40).map(|_| rng.usize(..records.len())) {
            reader.seek(entries[index].0).unwrap();
            for expected in [records.get(index), records.get(index + 1)] {
                let found = reader.read_with(|key, value| {
                    let len = value.remaining().unwrap() as usize;
                    Ok((key.to_vec(), value.read_array(len)?))
                });
                assert!(found.unwrap().as_ref() == expected);
            }
        }
        assert!(reader.seek(Position::from_offset(file.len() as u64 + 1)).is_err());
        assert!(reader.seek(Position::from_offset(0)).is_err());
    });
}

#[test]
fn a_scan_of_the_keys_leaves_large_values_unread() {
    let mut writer = Writer::new(Vec::new(), &Header::new("Key", "Value")).unwrap();
    (0..100).try_for_each(|_| writer.append_raw(b"key", &[0; 10_000])).unwrap();
    let file = writer.finish().unwrap();
    let tenth = file.len() / 10;
    let mut reader = Reader::new(flaky::failing(Cursor::new(file), tenth)).unwrap();
    assert_eq!(scan(&mut reader, |entry| entry.key.len()), [3; 100]);
}

#[test]
fn a_large_value_is_streamed_both_ways() {
    let cells: Vec<f64> = (0..1 << 20).map(f64::from).collect();
    let header = Header::new("Key", "Value");
    let mut file = Vec::with_capacity(17 << 20);
    let ((), peak) = peak_during(|| {
        let mut writer = Writer::new(&mut file, &header).unwrap();
        for key in [b"a", b"b"] {
            writer.append_with(key, 8 << 20, |out| out.write_array(&cells)).unwrap();
        }
        writer.finish().unwrap();
    });
    assert!(peak < 1 << 20, "{peak}");

    let mut buffered = Writer::new(Vec::new(), &header).unwrap();
    let value: Vec<u8> = cells.iter().flat_map(|cell| cell.to_be_bytes()).collect();
    [b'a', b'b'].iter().try_for_each(|key| buffered.append(key, &(0_u8, &value[5..]))).unwrap();
    assert_eq!(buffered.finish().unwrap().len(), file.len(), "the marks fall alike");
    assert!(records_of(&file).unwrap() == [(vec![b'a'], value.clone()), (vec![b'b'], value)]);

    let mut reader = Reader::new(Cursor::new(&file)).unwrap().range(0..u64::MAX).unwrap();
    let mut read = vec![0.0; cells.len()];
    let (key, peak) =
        peak_during(|| reader.read_with(|key, value| value.read_into(&mut read).map(|()| key[0])));
    assert!(key.unwrap() == Some(b'a') && read == cells && peak < 1 << 20, "{peak}");
    let error = reader.read_with(|_, value| value.read_double()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::TrailingBytes);
    assert_eq!(error.offset(), Some(file.len() as u64 - (8 << 20) + 8));
}

#[test]
fn a_value_of_another_length_than_announced_never_reaches_a_finished_file() {
    let mut writer = Writer::new(Vec::new(), &Header::new("Key", "Value")).unwrap();
    let error = writer.append_with(b"", 3, |out| out.write_int(1)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidValue);
    writer.flush().unwrap();
    assert!(writer.append_with(b"", 2 << 20, |out| out.write_int(1)).is_err());
    assert!(writer.finish().is_err());
}
