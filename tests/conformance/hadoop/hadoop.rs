//! Real Hadoop reads what we write, and writes what we read.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use serde::Serialize;
use serde_dataoutput::hadoop::sequence_file::*;
use serde_dataoutput::hadoop::{NullWritable, Text};

use crate::samples::{compressions, records_of, with_older_header};
use crate::support::{java, read, stdout_of, vector};
use crate::{read_lines, write_lines};

/// Has Hadoop decode each file in `ours` and write it anew, and checks that nothing changed.
fn assert_hadoop_copies(ours: &Path) {
    let theirs = tempfile::tempdir().unwrap();
    stdout_of(java("hadoop", "peer.Copy").arg(ours).arg(theirs.path()));
    for entry in ours.read_dir().unwrap().map(Result::unwrap) {
        let name = entry.file_name();
        let (original, copy) = (read(&entry.path()), read(&theirs.path().join(&name)));
        let records = records_of(&original).unwrap();
        assert!(!records.is_empty() && records == records_of(&copy).unwrap(), "{name:?}");

        let [ours, theirs] =
            [&original, &copy].map(|it| Reader::new(&it[..]).unwrap().header().clone());
        assert_eq!(
            (ours.compression(), ours.metadata()),
            (theirs.compression(), theirs.metadata())
        );
        if ours.compression() == Compression::None && ours.version() == theirs.version() {
            let mut writer = Writer::new(Vec::new(), &theirs).unwrap();
            records.iter().try_for_each(|(key, value)| writer.append_raw(key, value)).unwrap();
            assert!(writer.finish().unwrap() == copy, "{name:?} differs from Hadoop's bytes");
        }
    }
}

#[test]
fn every_mode_and_codec() {
    #[derive(Serialize)]
    struct Visit<'a> {
        page: String,
        seconds: f64,
        body: &'a [u8],
    }

    // Noise that grows when compressed, then a run that shrinks: several chunks of each.
    let mut body = vec![0; 1_100_000];
    fastrand::Rng::with_seed(1).fill(&mut body[..550_000]);
    let folder = tempfile::tempdir().unwrap();
    // Hadoop has zstd only in its native library, which no Maven artifact holds.
    for compression in compressions().into_iter().filter(|it| it.codec() != Some(Codec::Zstd)) {
        let create = |name, key_class, value_class| {
            let header = Header::new(key_class, value_class).with_compression(compression);
            let header = header.with_metadata("é", "last").with_metadata("a", "first");
            Writer::create(folder.path().join(format!("{name} {compression:?}")), &header).unwrap()
        };
        let mut visits = create("visits", Text::CLASS, "peer.Visit");
        let mut empties = create("empties", NullWritable::CLASS, NullWritable::CLASS);
        for row in 0..40 {
            let body = &body[..if row == 20 { body.len() } else { row * row }];
            let visit = Visit { page: format!("/\0😀{row}"), seconds: row as f64 / 3.0, body };
            visits.append(&format!("user 😀{row}"), &visit).unwrap();
            empties.append(&(), &()).unwrap();
        }
        visits.finish().and_then(|_| empties.finish()).unwrap();
    }
    assert_hadoop_copies(folder.path());
}

#[test]
fn older_headers_mean_to_hadoop_what_they_mean_to_us() {
    let folder = tempfile::tempdir().unwrap();
    for (compression, oldest) in [
        (Compression::None, 2),
        (Compression::Record(Codec::Zlib), 3),
        (Compression::Block(Codec::Zlib), 4),
    ] {
        let path = folder.path().join(format!("{compression:?}"));
        write_lines(&path, compression, 50, 300).unwrap();
        for version in oldest..6 {
            let older = with_older_header(&read(&path), version);
            fs::write(path.with_extension(version.to_string()), older).unwrap();
        }
    }
    assert_hadoop_copies(folder.path());
}

#[test]
fn replacing_hadoops_file_leaves_no_stale_checksums() {
    let [first, second] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    write_lines(&first.path().join("lines"), Compression::None, 50, 300).unwrap();
    stdout_of(java("hadoop", "peer.Copy").arg(first.path()).arg(second.path()));
    assert!(second.path().join(".lines.crc").exists());
    write_lines(&second.path().join("lines"), Compression::None, 60, 300).unwrap();
    assert_hadoop_copies(second.path());
}

#[test]
fn ranges_are_the_record_readers_splits() {
    let folder = tempfile::tempdir().unwrap();
    let mut rng = fastrand::Rng::with_seed(2);
    let (mut list, mut expected) = (String::new(), String::new());
    for compression in
        [Compression::None, Compression::Record(Codec::Lz4), Compression::Block(Codec::Zlib)]
    {
        let path = folder.path().join(format!("{compression:?}"));
        write_lines(&path, compression, 60, 300).unwrap();
        let (file, sync_value) = (read(&path), Reader::open(&path).unwrap().header().sync_value());
        let len = file.len() as u64;
        let syncs = (0..len).filter(|&at| file[at as usize..].starts_with(&sync_value));
        // On and beside the start of each mark, the start of its value, and its end.
        let edges = syncs.flat_map(|at| [at - 5, at - 4, at - 3, at, at + 15, at + 16, at + 17]);
        for edge in edges {
            for bytes in [rng.u64(..edge)..edge, edge..rng.u64(edge + 1..=len)] {
                writeln!(list, "{}\t{}\t{}", path.display(), bytes.start, bytes.end).unwrap();
                expected.extend(read_lines(&path, bytes).iter().map(|(key, _)| format!("{key} ")));
                expected.push('\n');
            }
        }
    }
    let list_path = folder.path().join("list");
    fs::write(&list_path, &list).unwrap();
    let found = String::from_utf8(stdout_of(java("hadoop", "peer.Splits").arg(list_path))).unwrap();
    assert_eq!(found.lines().count(), list.lines().count());
    for ((split, found), expected) in list.lines().zip(found.lines()).zip(expected.lines()) {
        assert_eq!(found, expected, "{split}");
    }
}

#[test]
fn the_less_common_writables() {
    let file = tempfile::NamedTempFile::new().unwrap();
    serde_dataoutput::to_writer(&file, &crate::assorted::assorted()).unwrap();
    stdout_of(java("hadoop", "peer.Assorted").arg(file.path()));
    assert_eq!(stdout_of(&mut java("hadoop", "peer.Assorted")), vector("hadoop/assorted.bin"));
}
