//! The golden files are what Java writes today.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;

use crate::support::{java, project_path, read, stdout_of};

fn files_in(folder: &Path) -> BTreeMap<OsString, Vec<u8>> {
    let entries = std::fs::read_dir(folder).unwrap().map(Result::unwrap);
    entries.map(|entry| (entry.file_name(), read(&entry.path()))).collect()
}

#[test]
fn java_still_writes_the_golden_files() {
    let folder = project_path("tests/jvm/format/target/golden");
    std::fs::create_dir_all(&folder).unwrap();
    stdout_of(java("format", "conformance.Goldens").arg(&folder));
    stdout_of(java("format", "TaggedGoldens").arg(&folder));

    let (fresh, kept) = (files_in(&folder), files_in(&project_path("tests/golden")));
    assert!(fresh.keys().eq(kept.keys()), "Java wrote {:?}", fresh.keys());
    for (name, bytes) in &fresh {
        assert!(
            *bytes == kept[name],
            "{name:?} changed; if that is meant, copy it from {folder:?}"
        );
    }
}

#[test]
fn java_still_writes_the_order_of_the_quickstart() {
    let order = stdout_of(&mut java("format", "Order"));
    assert_eq!(order, read(&project_path("examples/data/order.bin")));
}
