//! Files by path.

use std::fs;
use std::io::Write;
use std::path::Path;

use serde_dataoutput::ErrorKind;
use serde_dataoutput::hadoop::sequence_file::*;

use super::raw_records;
use crate::support::{read, vector_path};

fn create(path: &Path) -> Writer<fs::File> {
    let mut writer = Writer::create(path, &Header::new("Key", "Value")).unwrap();
    writer.append_raw(b"k", b"v").and_then(|()| writer.flush()).unwrap();
    writer
}

#[test]
fn the_old_file_and_its_checksums_stay_until_the_new_one_is_finished() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("data");
    fs::write(&path, "old").unwrap();
    fs::write(folder.path().join(".data.crc"), "old").unwrap();
    let entries = || folder.path().read_dir().unwrap().count();

    drop(create(&path));
    assert_eq!((fs::read(&path).unwrap(), entries()), (b"old".to_vec(), 2));

    create(&path).finish().unwrap();
    assert_eq!(entries(), 1);
    assert_eq!(raw_records(Reader::open(&path).unwrap()).unwrap(), [(vec![b'k'], vec![b'v'])]);
}

#[test]
fn a_long_file_has_the_bytes_that_a_stream_gets() {
    fn fill<W: Write>(mut writer: Writer<W>, on_flush: impl Fn()) -> W {
        let mut rng = fastrand::Rng::with_seed(1);
        for number in 0..3000_u32 {
            let len = if number % 700 == 699 { 1_500_000 } else { rng.usize(..6000) };
            writer.append_raw(&number.to_be_bytes(), &vec![number as u8; len]).unwrap();
            if number == 2500 {
                writer.flush().unwrap();
                on_flush();
            }
        }
        writer.finish().unwrap()
    }
    let (folder, header) = (tempfile::tempdir().unwrap(), Header::new("Key", "Value"));
    let path = folder.path().join("data");
    fill(Writer::create(&path, &header).unwrap(), || {
        let unfinished = folder.path().read_dir().unwrap().next().unwrap().unwrap().path();
        assert_eq!(raw_records(Reader::open(unfinished).unwrap()).unwrap().len(), 2501);
    });
    assert!(read(&path) == fill(Writer::new(Vec::new(), &header).unwrap(), || ()));
}

#[test]
fn a_file_is_checked_against_the_checksums_that_hadoop_left() {
    let folder = tempfile::tempdir().unwrap();
    let (path, sums) = (folder.path().join("data"), folder.path().join(".data.crc"));
    let mut bytes = read(&vector_path("hadoop/checked.bin"));
    let expected = raw_records(Reader::new(&bytes[..]).unwrap()).unwrap();
    fs::write(&sums, read(&vector_path("hadoop/checked.crc"))).unwrap();
    fs::write(&path, &bytes).unwrap();
    let in_range = |bytes| raw_records(Reader::open(&path)?.range(bytes)?);
    assert_eq!(raw_records(Reader::open(&path).unwrap()).unwrap(), expected);
    assert_eq!([in_range(0..700).unwrap(), in_range(700..9999).unwrap()].concat(), expected);

    *bytes.last_mut().unwrap() ^= 1;
    fs::write(&path, &bytes).unwrap();
    let error = Reader::open(&path).and_then(raw_records).unwrap_err();
    assert_eq!((error.kind(), error.file()), (ErrorKind::InvalidData, Some(path.as_path())));
    assert!(error.message().contains(".data.crc"), "{error}");
    let unchecked = raw_records(Reader::new(fs::File::open(&path).unwrap()).unwrap()).unwrap();
    assert!(unchecked.len() == expected.len() && unchecked != expected);
}

#[cfg(unix)]
#[test]
fn links_and_permissions_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let [plain, target, link] = ["plain", "target", "link"].map(|name| folder.path().join(name));
    let mode = |path: &Path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    fs::write(&plain, "").unwrap();
    create(&target).finish().unwrap();
    assert_eq!(mode(&target), mode(&plain));

    fs::write(&target, "old").unwrap();
    fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&target, &link).unwrap();
    create(&link).finish().unwrap();
    assert!(link.is_symlink() && mode(&target) == 0o640 && Reader::open(&target).is_ok());
}

#[test]
fn errors_name_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("data");
    assert_eq!(Reader::open(&path).unwrap_err().file(), Some(path.as_path()));
    let error = Writer::create(folder.path(), &Header::new("Key", "Value")).unwrap_err();
    assert_eq!(error.file(), Some(folder.path()));

    assert!(Reader::open(folder.path()).unwrap_err().message().contains("folder"));

    let file = create(&path).finish().unwrap();
    file.set_len(file.metadata().unwrap().len() - 1).unwrap();
    assert_eq!(raw_records(Reader::open(&path).unwrap()).unwrap_err().file(), Some(path.as_path()));

    fs::write(&path, "\x1b[2J").unwrap();
    let error = Reader::open(&path).unwrap_err();
    assert!(error.message().contains(r#"not a SequenceFile: it starts with "\x1b[2J""#), "{error}");
}

#[test]
fn readers_and_writers_cross_threads() {
    fn assert_send<T: Send>() {}
    assert_send::<(Reader<CheckedFile>, Writer<fs::File>)>();
}
