//! The readers that are the command's own. The library's have their own suites.

use crate::numpy::{npy, npy_with_header, scipy};
use crate::{Desk, failure};

#[test]
fn damaged_numpy_files_end_in_success_or_one_line() {
    let (desk, mut random) = (Desk::new(), fastrand::Rng::with_seed(6));
    let array = npy("<f4", false, &[2], &[1f32, 2.0]);
    for original in [array.clone(), scipy("csr", [2, 2], &[0, 1, 2], &[0, 1], array)] {
        for _ in 0..60 {
            let at = random.usize(..original.len());
            desk.put("x", &original[..at]);
            desk.fails("convert x o --to nd4j --force", &[]);

            let mut bytes = original.clone();
            bytes[at] ^= 1 << random.u8(..8);
            desk.put("x", bytes);
            let output = desk.run("convert x o --to systemds --force");
            if !output.status.success() {
                failure(output);
            }
        }
    }
}

#[test]
fn headers_are_not_believed() {
    let desk = Desk::new();
    let header = |descr: &str, shape: &str| {
        let text = format!("{{'descr': {descr}, 'fortran_order': False, 'shape': {shape}}}");
        npy_with_header(&text, &[0; 8])
    };
    for (bytes, cause) in [
        (header("'<f8'", "(1000000000000,)"), "8000000000"),
        (header("'<f8'", "(0,)"), "but this has"),
        (header("'<f8'", "(4294967296, 0, 4294967296, 4)"), "shape"),
        (header("'<f8'", "(-1,)"), "shape"),
        (header("'<f8'", &"(".repeat(9000)), "shape"),
        (header("'<x8'", "(1,)"), "header"),
        (header("[('a', '<f8')]", "(1,)"), "fields"),
        (b"\x93NUMPY\x02\0\xff\xff\xff\xff".to_vec(), "limit"),
    ] {
        desk.put("x", bytes);
        desk.fails("inspect x", &[cause]);
    }
}

#[test]
fn records_that_disagree_with_their_checksums_are_not_printed() {
    let desk = Desk::new();
    let vector = |name| crate::support::read(&crate::support::vector_path(name));
    let mut bytes = vector("hadoop/checked.bin");
    desk.put(".data.crc", vector("hadoop/checked.crc"));
    desk.put("data", &bytes);
    assert_eq!(desk.ok("cat data"), desk.ok("cat @hadoop/checked.bin"));

    *bytes.last_mut().unwrap() ^= 1;
    desk.put("data", &bytes);
    desk.fails("cat data", &[".data.crc"]);
    desk.fails("inspect data", &[".data.crc"]);
}
