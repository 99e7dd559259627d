use half::bf16;
use serde_dataoutput::nd4j::{
    ByteOrder, Codec, FlatArray, NdArray, Order, RawString, UiEvent, UiValue, binary_serde,
    read_arrays, stream,
};
use serde_dataoutput::systemds::{DataSet, MatrixBlock, Releases, read_matrix};

use crate::numpy::{self, npy};
use crate::{Desk, support};

#[test]
fn javas_bytes_come_back_through_npy() {
    let desk = Desk::new();
    let streams =
        "bool byte short int long ubyte uint16 uint32 uint64 half float double".split(' ');
    let flat_arrays =
        ["float_2x3_f", "double_limits", "int64_limits", "uint8_limits", "half_limits"];
    let streams = streams.map(|name| (format!("nd4j/stream_{name}.bin"), "nd4j"));
    let flat_arrays = flat_arrays.map(|name| (format!("nd4j/flatarray64_{name}.bin"), "flatarray"));
    for (vector, format) in streams.chain(flat_arrays) {
        desk.ok(&format!("convert @{vector} a.npy -f"));
        desk.ok(&format!("convert a.npy back --to {format} -f"));
        assert_eq!(desk.get("back"), support::vector(&vector), "{vector}");
    }
}

#[test]
fn shape_order_and_type_are_kept() {
    let desk = Desk::new();
    let array =
        NdArray::new(&[2, 3], Vec::from_iter(0..6i16)).unwrap().into_order(Order::ColumnMajor);
    desk.put_array("a", &array);
    desk.ok("convert a a.NPY");
    let (header, values) = numpy::parse::<i16>(&desk.get("a.NPY"));
    assert!(header.contains("i2','fortran_order':True,'shape':(2,3,)"), "{header}");
    assert_eq!(values, [0, 3, 1, 4, 2, 5]);

    desk.put("big.npy", npy(">i2", true, &[2, 3], &values));
    desk.ok("convert big.npy b --to nd4j");
    assert_eq!(desk.get("b"), desk.get("a"));
}

#[test]
fn bfloat16_widens() {
    let desk = Desk::new();
    desk.put_array("a", &NdArray::vector(vec![bf16::from_f32(1.5), bf16::MAX]));
    desk.ok("convert a a.npy");
    assert_eq!(numpy::parse::<f32>(&desk.get("a.npy")).1, [1.5, bf16::MAX.to_f32()]);
}

#[test]
fn uint16_is_written_in_the_order_that_nd4j_reads() {
    let desk = Desk::new();
    desk.ok("convert @nd4j/stream_uint16.bin flat --to flatarray");
    let flat = FlatArray::read_file(desk.path("flat")).unwrap();
    assert_eq!(flat.byte_order(), ByteOrder::LittleEndian);
    assert_eq!(
        flat.into_array(),
        stream::read_file(support::vector_path("nd4j/stream_uint16.bin")).unwrap()
    );
}

#[test]
fn matrices_of_any_shape_reach_systemds_from_either_order() {
    let desk = Desk::new();
    for shape @ [rows, cols] in
        [[0, 3], [1, 1], [1, 140_000], [140_000, 1], [70_001, 3], [3, 70_001], [1003, 1101]]
    {
        let cells = Vec::from_iter(0..(rows * cols) as i32);
        let doubles = cells.iter().map(|&cell| cell.into()).collect();
        let expected = MatrixBlock::from_dense(rows, cols, doubles).unwrap();
        let by_column =
            NdArray::new(&shape, cells.clone()).unwrap().into_elements(Order::ColumnMajor);
        desk.put("c.npy", npy("<i4", false, &shape, &cells));
        desk.put("f.npy", npy::<i32>(">i4", true, &shape, by_column.as_slice().unwrap()));
        desk.put("deflated.npz", numpy::zip(&[("a.npy", desk.get("f.npy"))]));
        desk.ok("convert f.npy f.nd4j --to nd4j --force");
        for order in ["c", "f"] {
            desk.ok(&format!("convert {order}.npy {order}.npz --force"));
        }
        for input in ["c.npy", "f.npy", "f.nd4j", "c.npz", "f.npz", "deflated.npz"] {
            desk.ok(&format!("convert {input} X --to systemds --force"));
            assert!(read_matrix(desk.path("X")).unwrap() == expected, "{input} {shape:?}");
        }
        desk.ok("convert X back.npy --force");
        assert!(numpy::parse::<f64>(&desk.get("back.npy")).1 == *expected.to_dense().unwrap());
    }
}

#[test]
fn each_of_nd4js_forms_reaches_systemds() {
    let desk = Desk::new();
    let array = NdArray::new(&[1100, 130], Vec::from_iter(0..143_000)).unwrap();
    let expected =
        MatrixBlock::from_dense(1100, 130, (0..143_000).map(f64::from).collect()).unwrap();
    let (plain, flat) = (serde_dataoutput::to_vec(&array).unwrap(), FlatArray::new(array.clone()));
    for bytes in [
        Ok(plain.clone()),
        stream::to_compressed_vec(&array, Codec::Gzip),
        binary_serde::to_vec(&array),
        flat.to_bytes(),
        flat.with_byte_order(ByteOrder::LittleEndian).to_bytes(),
    ] {
        desk.put("a", bytes.unwrap());
        desk.ok("convert a X --to systemds --force");
        assert!(read_matrix(desk.path("X")).unwrap() == expected);
    }
    desk.put("a", [&plain[..], b"more"].concat());
    desk.fails("convert a Y --to systemds", &["after"]);
}

#[test]
fn an_archive_is_checked_on_its_way_to_systemds() {
    let desk = Desk::new();
    let mut longs = vec![1i64; 1_100_000];
    longs[1_099_999] = i64::MAX;
    desk.put("a.npy", npy("<i8", false, &[1, longs.len()], &longs));
    desk.ok("convert a.npy a.npz");
    desk.fails("convert a.npz X --to systemds", &["(0, 1099999)"]);

    desk.put("a.npy", npy("<i4", false, &[1, longs.len()], &Vec::from_iter(0..1_100_000)));
    desk.ok("convert a.npy a.npz --force");
    desk.ok("convert a.npz X --to systemds");
    let cells = read_matrix(desk.path("X")).unwrap().into_dense().unwrap();
    assert!(cells.into_iter().eq((0..1_100_000).map(f64::from)));

    for fortran in [false, true] {
        desk.put("a.npy", npy("<i4", fortran, &[30, 40], &[7; 1200]));
        desk.ok("convert a.npy a.npz --force");
        let mut bytes = desk.get("a.npz");
        bytes[1000] ^= 1;
        desk.put("a.npz", bytes);
        desk.fails("convert a.npz Y --to systemds", &["checksum"]);
    }
}

#[test]
fn any_array_reaches_systemds() {
    let desk = Desk::new();
    desk.put_array("vector", &NdArray::vector(vec![true, false]));
    desk.ok("convert vector X --to systemds");
    assert_eq!(
        read_matrix(desk.path("X")).unwrap(),
        MatrixBlock::from_dense(2, 1, vec![1.0, 0.0]).unwrap()
    );
    assert_eq!(desk.names(), ["X", "X.mtd", "vector"]);

    desk.ok("convert @systemds/v1_2_file_dense/data new --to systemds");
    let new = DataSet::open(desk.path("new")).unwrap();
    let old = read_matrix(support::vector_path("systemds/v1_2_file_dense/data")).unwrap();
    assert_eq!((new.releases(), new.read_matrix().unwrap()), (Releases::SystemDs, old));
}

#[test]
fn large_integers_are_judged_by_value() {
    let desk = Desk::new();
    let exact = [1 << 53, i64::MIN, (1 << 62) + 1024, -(1 << 53) - 2];
    desk.put("exact.npy", npy("<i8", false, &[4], &exact));
    desk.ok("convert exact.npy X --to systemds");
    assert_eq!(read_matrix(desk.path("X")).unwrap().into_dense().unwrap(), exact.map(|n| n as f64));

    for misfit in [(1 << 53) + 1, i64::MAX, i64::MIN + 1] {
        for (fortran, cell) in [(false, "(1, 0)"), (true, "(1, 1)")] {
            desk.put("a.npy", npy("<i8", fortran, &[2, 3], &[0, 0, 0, misfit, 0, 0]));
            desk.fails("convert a.npy Y --to systemds", &[cell, &misfit.to_string()]);
        }
    }
    desk.put("a.npy", npy("<u8", false, &[], &[u64::MAX]));
    desk.fails("convert a.npy Y --to systemds", &["18446744073709551615"]);
}

#[test]
fn what_the_target_cannot_hold_is_refused() {
    let desk = Desk::new();
    for (descr, cause) in
        [("<c16", "complex"), ("<f16", "float128"), ("<U4", "text"), ("|O", "objects")]
    {
        desk.put("a.npy", npy(descr, false, &[1], &[1.0, 2.0]));
        for format in ["systemds", "nd4j", "flatarray"] {
            desk.fails(&format!("convert a.npy out --to {format}"), &[cause]);
        }
    }
    desk.put("a.npy", npy("<f8", false, &[1, 1, 2], &[1.0, 2.0]));
    desk.fails("convert a.npy out --to systemds", &["3 dimensions"]);
    desk.fails("convert @nd4j/flatarray64_utf8.bin out --to systemds", &["strings"]);
    desk.fails("convert @nd4j/flatarray64_utf8.bin out --to nd4j", &["strings", "flatarray"]);
    desk.put("nul", FlatArray::new(NdArray::scalar(RawString::from("a\0"))).to_bytes().unwrap());
    desk.fails("convert nul out.npy", &["NUL"]);
    desk.fails("convert @systemds/file_frame_small/data out.npy", &["frame", "cat"]);
    desk.fails("convert @hadoop/seq_none.bin out.npz", &["SequenceFile", "cat"]);
}

#[test]
fn a_model_goes_whole_or_by_name() {
    let desk = Desk::new();
    let arrays = read_arrays(support::vector_path("nd4j/m2.1/model.zip")).unwrap();
    desk.ok("convert @nd4j/m2.1/model.zip m.npz");
    let entries = numpy::unzip(desk.get("m.npz"));
    assert_eq!(entries.len(), 2);
    for ((name, array), (entry, bytes)) in arrays.into_iter().zip(entries) {
        assert_eq!(entry, format!("{name}.npy"));
        assert_eq!(numpy::parse::<f32>(&bytes).1, array.into_vec::<f32>().unwrap());
        desk.ok(&format!("convert m.npz one.npy --array {name} --force"));
        assert_eq!(desk.get("one.npy"), bytes);
    }
    desk.fails("convert @nd4j/m2.1/model.zip m.npy", &["2 arrays", ".npz", "--array"]);
    desk.fails("convert @nd4j/m2.1/model.zip m.npy --array w", &["\"w\"", "coefficients"]);
}

#[test]
fn names_stay_inside_the_archive_and_apart() {
    let desk = Desk::new();
    let renamed = [
        ("../../up", "_/_/up"),
        ("/etc/x", "_/etc/x"),
        ("..\\up", ".._up"),
        ("C:/x", "C_/x"),
        ("x:0", "x:0"),
        ("a\x1b\0b", "a__b_2"),
        ("a__b", "a__b"),
        ("a\n\nb", "a__b_3"),
        ("dense/é", "dense/é"),
    ];
    let event = |(number, (name, _))| UiEvent::new(name, UiValue::Array(NdArray::scalar(number)));
    desk.put_log("log", (0..).zip(renamed).map(event));
    let output = desk.run("convert log log.npz");
    assert!(output.status.success());
    crate::assert_inert(str::from_utf8(&output.stderr).unwrap());
    let entries = numpy::unzip(desk.get("log.npz"));
    assert_eq!(entries.len(), renamed.len());
    for ((number, (_, expected)), (entry, bytes)) in (0..).zip(renamed).zip(entries) {
        let (stem, suffix) =
            expected.split_at(if expected.starts_with("a__b") { 4 } else { expected.len() });
        assert_eq!(
            (entry, numpy::parse::<i32>(&bytes).1),
            (format!("{stem}/0{suffix}.npy"), vec![number])
        );
    }
}

#[test]
fn arrays_of_one_name_are_all_kept() {
    let desk = Desk::new();
    let scalar = |name, value: i32| UiEvent::new(name, UiValue::Scalar(NdArray::scalar(value)));
    desk.put_log("log", [scalar("loss", 1), scalar("loss/iterations", 2), scalar("loss.npy", 3)]);
    let remarks = String::from_utf8(desk.run("convert log log.npz").stderr).unwrap();
    assert!(remarks.contains(r#""loss/iterations" is saved as "loss/iterations_2""#), "{remarks}");
    let entries = numpy::unzip(desk.get("log.npz"));
    assert_eq!(
        (&*entries[2].0, numpy::parse::<i32>(&entries[2].1).1),
        ("loss/iterations_2.npy", vec![2])
    );
    assert_eq!(entries[4].0, "loss_npy.npy");
    desk.fails("convert log x.npy --array loss/iterations", &["2 arrays are named"]);
}
