use std::io::Read;
use std::process::Stdio;

use serde::Serialize;
use serde_dataoutput::hadoop::sequence_file::{Header, Writer};
use serde_dataoutput::hadoop::{DoubleWritable, IntWritable, LongWritable, Text};
use serde_dataoutput::nd4j::{NdArray, Order, UiEvent, UiValue};
use serde_dataoutput::systemds::{Column, FrameBlock, write_frame};
use serde_json::json;

use crate::{Desk, failure, support};

fn sequence_file<K: Serialize, V: Serialize>(
    classes: [&str; 2],
    records: impl IntoIterator<Item = (K, V)>,
) -> Vec<u8> {
    let mut writer = Writer::new(Vec::new(), &Header::new(classes[0], classes[1])).unwrap();
    records.into_iter().for_each(|(key, value)| writer.append(&key, &value).unwrap());
    writer.finish().unwrap()
}

fn numbers(range: std::ops::Range<i32>) -> Vec<u8> {
    sequence_file([IntWritable::CLASS; 2], range.map(|n| (n, n)))
}

#[test]
fn records_are_those_that_hadoop_wrote() {
    let expected = support::vector_json("hadoop/seq_explicit_sync.json");
    assert_eq!(json!(Desk::new().lines("cat @hadoop/seq_explicit_sync.bin")), expected["records"]);
}

#[test]
fn numbers_are_exact() {
    let desk = Desk::new();
    let records = [(i64::MAX, f64::NAN), (i64::MIN, f64::NEG_INFINITY), (1 << 53 | 1, 0.1)];
    desk.put("s", sequence_file([LongWritable::CLASS, DoubleWritable::CLASS], records));
    let expected = r#"{"key":9223372036854775807,"value":"NaN"}
{"key":-9223372036854775808,"value":"-Infinity"}
{"key":9007199254740993,"value":0.1}
"#;
    assert_eq!(desk.ok("cat s"), expected);
}

#[test]
fn unknown_classes_and_broken_text_are_hex() {
    let desk = Desk::new();
    let record = (Text::from(&b"a\xff"[..]), (0xabu8, 1i16));
    desk.put("s", sequence_file([Text::CLASS, "com.example.Visit"], [record]));
    assert_eq!(desk.lines("cat s"), [json!({"key": {"not_utf8": "61ff"}, "value": "ab0001"})]);
}

#[test]
fn folders_give_their_parts_in_order() {
    let desk = Desk::new();
    desk.put("job/part-r-00001", numbers(2..4));
    desk.put("job/part-r-00000", numbers(0..2));
    desk.put("job/_SUCCESS", "");
    desk.put("job/._SUCCESS.crc", "crc\0\0\0\x02\0");
    for (part, keys) in [("maps/part-0", 0..1), ("maps/part-1", 1..4), ("map", 0..4)] {
        desk.put(&format!("{part}/data"), numbers(keys));
        desk.put(&format!("{part}/index"), numbers(7..8));
    }
    let expected = Vec::from_iter((0..4).map(|n| json!({"key": n, "value": n})));
    for folder in ["job", "map", "maps"] {
        assert_eq!(desk.lines(&format!("cat {folder}")), expected);
    }
    desk.put("job/report.txt", "done");
    desk.fails("cat job", &["report.txt"]);
}

#[test]
fn standard_input_is_read() {
    let desk = Desk::new();
    desk.put("s", numbers(5..6));
    let input = std::fs::File::open(desk.path("s")).unwrap();
    assert_eq!(
        desk.command("cat -").stdin(input).output().unwrap().stdout,
        b"{\"key\":5,\"value\":5}\n"
    );
}

#[test]
fn a_cut_file_gives_its_whole_records_and_fails() {
    let (desk, bytes) = (Desk::new(), numbers(0..3));
    desk.put("s", &bytes[..bytes.len() - 1]);
    let output = desk.run("cat s");
    assert_eq!(output.stdout, b"{\"key\":0,\"value\":0}\n{\"key\":1,\"value\":1}\n");
    assert!(failure(output).contains("at byte"));
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let desk = Desk::new();
    desk.put("records", numbers(0..50_000));
    desk.put_array("array", &NdArray::vector(vec![1.5f32; 500_000]));
    for line in ["cat records", "cat array"] {
        let mut child =
            desk.command(line).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_not_blamed_on_the_input() {
    let full = std::fs::File::create("/dev/full").unwrap();
    let output = Desk::new().command("cat @hadoop/seq_none.bin").stdout(full).output().unwrap();
    assert!(failure(output).starts_with("dataoutput: standard output: "));
}

#[test]
fn a_frame_tells_nan_from_null() {
    let desk = Desk::new();
    let columns = vec![
        Column::nullable("x", [Some(f64::NAN), None]),
        Column::new("id", vec![i64::MAX, -1]),
        Column::new("share", vec![0.1f32, f32::INFINITY]),
    ];
    write_frame(desk.path("F"), &FrameBlock::new(columns).unwrap()).unwrap();
    assert_eq!(desk.ok("cat F"), "[\"NaN\",9223372036854775807,0.1]\n[null,-1,\"Infinity\"]\n");
}

#[test]
fn arrays_are_rows_in_either_order() {
    let (desk, array) = (Desk::new(), NdArray::new(&[2, 3], Vec::from_iter(0..6)).unwrap());
    for order in [Order::RowMajor, Order::ColumnMajor] {
        desk.put_array("a", &array.clone().into_order(order));
        assert_eq!(desk.ok("cat a"), "[0,1,2]\n[3,4,5]\n");
    }
    assert_eq!(desk.lines("cat @systemds/file_mixed_blocks/data")[9][8], 6.0);
    assert_eq!(desk.lines("cat @nd4j/m2.1/model.zip")[1]["name"], "updaterState");
}

#[test]
fn a_log_gives_its_events_and_tells_of_an_unfinished_one() {
    let desk = Desk::new();
    let loss = UiEvent::new("loss", UiValue::Scalar(NdArray::scalar(0.25f32)));
    desk.put_log(
        "log",
        (0..2).map(|iteration| UiEvent { iteration, timestamp: 9, ..loss.clone() }),
    );
    let expected =
        json!({"name": "loss", "iteration": 1, "epoch": 0, "timestamp": 9, "scalar": 0.25});
    assert_eq!(desk.lines("cat log")[1], expected);

    desk.put("cut", desk.get("log").split_last().unwrap().1);
    for line in ["cat cut", "convert cut cut.npz"] {
        let output = desk.run(line);
        assert!(output.status.success() && output.stderr.starts_with(b"dataoutput: left out"));
    }
}
