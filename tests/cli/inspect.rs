use serde_dataoutput::nd4j::{NdArray, Order, UiEvent, UiHistogram, UiValue};
use serde_dataoutput::systemds::{Column, FrameBlock, MatrixBlock, write_frame, write_matrix};
use serde_json::{Value, json};

use crate::{ACTIVE_TEXT, Desk, assert_inert, support};

fn summary(array: NdArray) -> Value {
    let desk = Desk::new();
    desk.put_array("a", &array);
    desk.report("a")["arrays"][0].take()
}

fn extremes(summary: &Value) -> Value {
    ["non_zeros", "nans", "min", "max", "mean"].iter().map(|&name| summary[name].clone()).collect()
}

#[test]
fn the_run_in_the_manual_is_real() {
    let manual = String::from_utf8(support::read(&support::project_path("docs/cli.md"))).unwrap();
    let printed = Desk::new().ok("inspect @nd4j/m2.1/model.zip");
    assert!(manual.contains(&format!("$ dataoutput inspect model.zip\n{printed}")), "{printed}");
}

#[test]
fn statistics_are_exact() {
    let longs = summary(NdArray::vector(vec![i64::MAX - 1, 0, i64::MIN + 1]));
    assert_eq!(extremes(&longs), json!([2, 0, i64::MIN + 1, i64::MAX - 1, 0.0]));
    assert_eq!(summary(NdArray::scalar(u64::MAX))["corner"], json!([[u64::MAX]]));

    let gaps = summary(NdArray::vector(vec![f32::NAN, 1.0, -0.0, 5.0]));
    assert_eq!(extremes(&gaps), json!([3, 1, -0.0, 5.0, 2.0]));
    let endless = summary(NdArray::vector(vec![f64::INFINITY, f64::NEG_INFINITY]));
    assert_eq!(extremes(&endless), json!([2, 0, "-Infinity", "Infinity", "NaN"]));
    assert_eq!(summary(NdArray::vector(vec![f64::MAX; 2]))["mean"], f64::MAX);
    let empty = summary(NdArray::new(&[0, 3], Vec::<f32>::new()).unwrap());
    assert_eq!(extremes(&empty), json!([0, 0, null, null, null]));
}

#[test]
fn the_corner_is_the_same_in_either_order() {
    let array = NdArray::new(&[2, 300, 400], Vec::from_iter(0..240_000)).unwrap();
    let corner = Value::from_iter((0..5).map(|row| Vec::from_iter(row * 400..row * 400 + 6)));
    for (order, name) in [(Order::RowMajor, "c"), (Order::ColumnMajor, "f")] {
        let summary = summary(array.clone().into_order(order));
        assert_eq!((&summary["corner"], &summary["order"]), (&corner, &name.into()));
        assert_eq!(extremes(&summary), json!([239_999, 0, 0, 239_999, 119_999.5]));
    }
}

#[test]
fn a_matrix_is_summed_up_across_its_blocks() {
    let report = Desk::new().report("@systemds/file_mixed_blocks/data");
    assert_eq!(report["written_by"], "SystemDS 2.0 and later");
    assert_eq!(report["arrays"][0]["shape"], json!([10, 9]));
    assert_eq!(report["arrays"][0]["non_zeros"], 20);
    assert_eq!(report["arrays"][0]["corner"][4], json!([0.0, 0.0, 0.0, 0.0, 1.0, 0.0]));
}

#[test]
fn a_huge_sparse_matrix_costs_only_its_non_zeros() {
    let (desk, side) = (Desk::new(), 1 << 30);
    let matrix = MatrixBlock::from_entries(side, side, [(side - 1, 7, 4.0)]).unwrap();
    write_matrix(desk.path("X"), &matrix).unwrap();
    assert_eq!(extremes(&desk.report("X")["arrays"][0]), json!([1, 0, 0.0, 4.0, 0.5f64.powi(58)]));
}

#[test]
fn a_frame_shows_its_schema() {
    let report = Desk::new().report("@systemds/file_frame_small/data");
    assert_eq!(report["columns"][0], json!({"name": "name", "type": "STRING", "nulls": 1}));
    assert_eq!(report["columns"][1]["max"], 31);
    assert_eq!(report["first_rows"][2], json!(["zöe", 7, -2.0]));
    assert!(Desk::new().ok("inspect @systemds/file_frame_small/data").contains("age    INT32"));
}

#[test]
fn a_sequence_file_shows_its_header_and_count() {
    let expected = support::vector_json("hadoop/seq_block_gzip.json");
    let report = Desk::new().report("@hadoop/seq_block_gzip.bin");
    assert_eq!(
        (&report["records"], &report["compression"]),
        (&expected["record_count"], &json!("block"))
    );
    for name in ["key_class", "value_class", "codec", "version"] {
        assert_eq!(report[name], expected[name]);
    }
}

#[test]
fn histograms_are_bars() {
    let (desk, histogram) = (Desk::new(), UiHistogram::from_samples(&[0, 2, 2], 2).unwrap());
    desk.put("h", histogram.to_bytes().unwrap());
    desk.put_log("log", [UiEvent::new("weights", UiValue::Histogram(histogram))]);
    for file in ["h", "log"] {
        let bar = format!("[1, 2]  {} 2\n", "█".repeat(40));
        assert!(desk.ok(&format!("inspect {file}")).contains(&bar));
        let bins = &desk.report(file)["histograms"][0]["bins"];
        assert_eq!(bins[1], json!({"bounds": [1.0, 2.0], "value": 2}));
    }
}

#[test]
fn text_from_a_file_cannot_steer_the_terminal() {
    use serde_dataoutput::hadoop::Text;
    use serde_dataoutput::hadoop::sequence_file::{Header, Writer};

    let desk = Desk::new();
    let histogram = UiHistogram::discrete(NdArray::vector(vec![1])).unwrap();
    let strings = NdArray::vector(vec![serde_dataoutput::nd4j::RawString::from(ACTIVE_TEXT)]);
    let values = [
        UiValue::Histogram(histogram.with_labels([ACTIVE_TEXT]).unwrap()),
        UiValue::Array(strings),
    ];
    desk.put_log(
        "log",
        (0..).zip(values).map(|(n, value)| UiEvent::new(format!("{ACTIVE_TEXT}{n}"), value)),
    );
    let frame = FrameBlock::new(vec![Column::new(ACTIVE_TEXT, vec![ACTIVE_TEXT])]).unwrap();
    write_frame(desk.path("frame"), &frame).unwrap();
    let header = Header::new(ACTIVE_TEXT, Text::CLASS).with_metadata(ACTIVE_TEXT, ACTIVE_TEXT);
    let mut writer = Writer::create(desk.path("records"), &header).unwrap();
    writer.append(&1, ACTIVE_TEXT).unwrap();
    writer.finish().unwrap();

    for file in ["log", "frame", "records"] {
        for command in ["inspect", "inspect --json", "cat"] {
            let printed = desk.ok(&format!("{command} {file}"));
            assert!(printed.contains("[31m"), "{printed}");
            assert_inert(&printed);
        }
    }
    assert_eq!(desk.lines("cat frame"), [json!([ACTIVE_TEXT])]);
    desk.fails("convert log x.npy", &["[31m"]);
}

#[test]
fn a_long_log_shows_the_last_histogram_of_each_series() {
    let (desk, histogram) = (Desk::new(), UiHistogram::from_samples(&[0], 1).unwrap());
    let event = |iteration: i32| UiEvent {
        iteration,
        ..UiEvent::new(["w", "b"][iteration as usize % 2], UiValue::Histogram(histogram.clone()))
    };
    desk.put_log("short", (0..20).map(event));
    assert_eq!(desk.report("short")["histograms"].as_array().unwrap().len(), 20);
    desk.put_log("long", (0..30).map(event));
    let report = desk.report("long");
    assert_eq!(report["events_not_shown"], 28);
    assert_eq!(report["histograms"][1]["name"], "b at iteration 29");
}
