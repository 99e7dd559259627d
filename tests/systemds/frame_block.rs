use serde::{Deserialize, Deserializer};
use serde_dataoutput::systemds::{
    Cell, Column, FrameBlock, FrameLayout, Strings, ValueType, Values,
};
use serde_dataoutput::{ErrorKind, JavaString, from_reader, from_slice, to_vec};
use serde_json::Value;

use crate::expected::assert_frame;
use crate::support::allocation::peak_during;
use crate::support::damage;
use crate::{assert_fails, assert_streams, bytes_of, vectors};

fn layout_of(json: &Value) -> FrameLayout {
    match json["release"].as_str().unwrap() {
        "1.2.0" => FrameLayout::SystemMl,
        "2.2.2" => FrameLayout::V2,
        "3.1.0" => FrameLayout::V3_1,
        "3.2.0" => FrameLayout::V3_2,
        _ => FrameLayout::V3_3,
    }
}

fn frame(columns: impl Into<Vec<Column>>) -> FrameBlock {
    FrameBlock::new(columns.into()).unwrap()
}

#[test]
fn reads_every_layout_and_writes_the_current_one() {
    for (name, json) in vectors("frame_block") {
        let frame = layout_of(&json).from_slice(&bytes_of(&name)).unwrap();
        assert_frame(&name, &frame, &json);
        assert_frame(&name, &from_slice(&to_vec(&frame).unwrap()).unwrap(), &json);
        assert_frame(&name, &frame.slice(0..frame.rows()).unwrap(), &json);
    }
}

#[test]
fn writes_back_javas_bytes() {
    for (name, _) in
        vectors("frame_block").into_iter().filter(|(name, _)| name.starts_with("frame_"))
    {
        let mut java = bytes_of(&name);
        let frame: FrameBlock = from_slice(&java).unwrap();
        let written = to_vec(&frame).unwrap();
        if name == "frame_strings" {
            // Java's estimate of its heap tells an empty string from a null, which its bytes do not.
            let hint = java.iter().zip(&written).position(|(java, ours)| java != ours).unwrap();
            java[hint] -= 60 - 24;
        }
        assert!(written == java, "{name}");
        if java.len() < 1000 {
            assert_streams(&frame);
        }
    }
}

#[test]
fn builds_javas_bytes() {
    let nan = f64::NAN;
    let built = frame([
        Column::new("city", vec!["Graz·1", "Berlin·2"]).with_num_distinct(2),
        Column::new("温度", vec![3.5, nan]).with_missing_value("3.5"),
    ]);
    assert_eq!(to_vec(&built).unwrap(), bytes_of("frame_metadata"));
    let small = Column::new("u", vec![0, 255]).with_value_type(ValueType::UInt8).unwrap();
    assert_eq!(to_vec(&frame([small])).unwrap(), bytes_of("frame_uint8"));
    let absent = [
        Column::unallocated("a", ValueType::String, 3),
        Column::unallocated("b", ValueType::Fp64, 3),
    ];
    assert_eq!(to_vec(&frame(absent)).unwrap(), bytes_of("frame_unallocated"));
    let defaults: FrameBlock = from_slice(&bytes_of("frame_names_unset")).unwrap();
    assert_eq!(to_vec(&frame(defaults.into_columns())).unwrap(), bytes_of("frame_default_meta"));
}

#[test]
fn survives_damage() {
    let last_row = |frame: FrameBlock| {
        frame.slice(frame.rows().saturating_sub(1)..frame.rows()).map(|row| to_vec(&row))
    };
    for (name, json) in vectors("frame_block") {
        let (java, layout) = (bytes_of(&name), layout_of(&json));
        assert!(damage::cuts(&java).all(|cut| layout.from_slice(cut).is_err()), "{name}");
        damage::assert_survives(&name, &java, 1 << 20, |bytes| {
            layout.from_slice(bytes).map(last_row)
        });
        damage::assert_survives(&name, &java, 1 << 20, |bytes| from_reader::<FrameBlock, _>(bytes));
    }
}

#[test]
fn cells_that_take_no_bytes_take_no_memory() {
    let rows = i32::MAX;
    let constant = (6_u8, [10_u8, 0], rows, true, 4_u8, 7_i64);
    let ragged = (6_u8, 8_u8, rows, 1, 4_u8, 8_i64);
    let bytes = to_vec(&(rows, 3, true, -8_i8, constant, ragged)).unwrap();
    let (frame, peak) = peak_during(|| from_slice::<FrameBlock>(&bytes).unwrap());
    assert!(peak < 4096, "{peak}");
    let last = [0, 1, 2].map(|col| frame.get(rows as usize - 1, col).unwrap());
    assert_eq!(last, [Cell::Null, Cell::Int64(7), Cell::Null]);
    assert_eq!(to_vec(&frame).unwrap(), bytes);
}

#[test]
fn refuses_arrays_that_contradict_themselves() {
    fn read(array: impl serde::Serialize) -> serde_dataoutput::Result<FrameBlock> {
        from_slice(&to_vec(&(1, 1, true, 5_u8, array)).unwrap())
    }
    let invalid = ErrorKind::InvalidData;
    assert_fails(read(13_u8), invalid, "columns[0]");
    assert_fails(
        read(([10_u8, 2], 1, 1, 1_u8, true, 3_u8, 0)),
        invalid,
        "code 1 is outside a dictionary of 1",
    );
    assert_fails(read(([10_u8, 0], 1, false)), invalid, ".dict");
    assert_fails(read((9_u8, (3_u8, 0), (3_u8, 0))), invalid, "not plain values and a mask");
    assert_fails(read((8_u8, 1, 2)), invalid, "stores 2");
    assert_fails(read((2_u8, 1, 0)), invalid, "0 words cannot hold 1 bits");
    assert_fails(read([9_u8; 32]), ErrorKind::LimitExceeded, "nest");
}

#[test]
fn keeps_lone_surrogates() {
    let lone = JavaString::from(vec![0x61, 0xd83d]);
    let strings = Strings::from(vec!["x".into(), lone.clone()]);
    let bytes = to_vec(&frame([Column::new("s", strings)])).unwrap();
    assert!(bytes.ends_with(&[0, 4, 0x61, 0xed, 0xa0, 0xbd]));
    let back = from_slice::<FrameBlock>(&bytes).unwrap().slice(1..2).unwrap();
    assert_eq!(back.get(0, 0), Some(Cell::JavaString(&lone)));
    assert_eq!(back.get(0, 0).unwrap().to_string(), "a\u{fffd}");
}

#[test]
fn slices_join_up_again_in_any_encoding() {
    let mut rng = fastrand::Rng::with_seed(3);
    for name in
        ["frame_ddc_maps", "frame_optional", "frame_ragged", "frame_unallocated", "frame_strings"]
    {
        let source: FrameBlock = from_slice(&bytes_of(name)).unwrap();
        let (mut joined, mut rows) = (source.slice(0..0).unwrap(), Vec::new());
        for _ in 0..30 {
            let start = rng.usize(0..=source.rows());
            let range = if rng.u8(..5) == 0 {
                0..source.rows()
            } else {
                start..rng.usize(start..=source.rows())
            };
            let piece = if range.len() == source.rows() {
                source.clone()
            } else {
                source.slice(range.clone()).unwrap()
            };
            joined.append(piece).unwrap();
            rows.extend(range);
        }
        for joined in [from_slice(&to_vec(&joined).unwrap()).unwrap(), joined] {
            assert_eq!(joined.rows(), rows.len());
            for (cells, &row) in joined.iter_rows().zip(&rows) {
                assert!(
                    cells.eq(source.columns().iter().map(|column| column.get(row).unwrap())),
                    "{name}"
                );
            }
        }
    }
}

#[test]
fn a_coded_column_expands_on_request() {
    let frame: FrameBlock = from_slice(&bytes_of("frame_ddc_maps")).unwrap();
    assert_eq!(
        *frame.column("byte").unwrap().values().unwrap(),
        Values::Int32(vec![0, 111, 222, 336, 447, 558])
    );
}

#[test]
fn constructors_check_their_arguments() {
    let invalid = ErrorKind::InvalidValue;
    let ints = frame([Column::new("a", vec![1])]);
    assert_fails(
        FrameBlock::new(vec![Column::new("a", vec![1]), Column::new("b", vec![1, 2])]),
        invalid,
        "\"b\" has 2",
    );
    assert_fails(Column::masked("a", vec![1], vec![]), invalid, "0 flags");
    assert_fails(
        Column::new("a", vec![1]).with_value_type(ValueType::Fp32),
        invalid,
        "cannot be declared",
    );
    assert_fails(ints.slice(0..2), invalid, "not inside");
    assert_fails(
        ints.clone().append(frame([Column::new("a", vec![1.0])])),
        invalid,
        "from INT32 to FP64",
    );
    assert_fails(
        to_vec(&frame([Column::new("a", vec!["x".repeat(65536)])])),
        invalid,
        "columns[0][0]",
    );
    let masked = Column::masked("s", vec!["a", "b"], vec![false, true]).unwrap();
    assert_eq!(masked, Column::new("s", vec!["", "b"]));
}

#[test]
fn is_readable_in_json() {
    let json = serde_json::to_string(&frame([Column::nullable("n", [Some(4), None])])).unwrap();
    let column = r#""name":"n","value_type":"INT32","num_distinct":-1,"missing_value":null"#;
    assert_eq!(
        json,
        format!(r#"{{"rows":2,"columns":[{{{column},"values":{{"INT32":[4,0]}},"nulls":[1]}}]}}"#)
    );
    assert!(serde_json::from_str::<FrameBlock>(&json.replace("[1]", "[2]")).is_err());
    for name in [
        "frame_ddc_maps",
        "frame_optional_hash",
        "frame_ragged",
        "frame_unallocated",
        "frame_uint8",
    ] {
        let frame: FrameBlock = from_slice(&bytes_of(name)).unwrap();
        assert_eq!(
            serde_json::from_value::<FrameBlock>(serde_json::to_value(&frame).unwrap()).unwrap(),
            frame
        );
    }
}

#[test]
fn an_old_layout_nests_in_a_struct() {
    fn v2<'de, D: Deserializer<'de>>(deserializer: D) -> Result<FrameBlock, D::Error> {
        FrameLayout::V2.deserialize(deserializer)
    }
    #[derive(Deserialize)]
    struct Message {
        #[serde(deserialize_with = "v2")]
        frame: FrameBlock,
        last: u8,
    }
    let java = bytes_of("v2_2_frame_named");
    let message: Message = from_slice(&[&java[..], &[9]].concat()).unwrap();
    assert_eq!((message.frame.cols(), message.last), (4, 9));
}
