//! Each vector in both directions, whole and damaged.

use std::fmt::Debug;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_dataoutput::angel::{GetLabelsPartParam, GetLabelsPartResult, PartitionKey};
use serde_dataoutput::{
    ErrorKind, from_reader, from_slice, serialized_size, take_from_slice, to_vec, to_writer, with,
};
use serde_json::Value;

use crate::support::{damage, flaky, vector, vector_json};

fn longs(list: &Value) -> Vec<i64> {
    serde_json::from_value(list.clone()).unwrap()
}

fn floats(list: &Value) -> Vec<f32> {
    let bits = |text: &Value| u32::from_str_radix(&text.as_str().unwrap()[2..], 16).unwrap();
    list.as_array().unwrap().iter().map(bits).map(f32::from_bits).collect()
}

fn partition_key(key: &Value) -> PartitionKey {
    let field = |name: &str| key[name].as_i64().unwrap();
    PartitionKey {
        matrix_id: field("matrixId") as i32,
        partition_id: field("partitionId") as i32,
        start_row: field("startRow") as i32,
        end_row: field("endRow") as i32,
        start_col: field("startCol"),
        end_col: field("endCol"),
        index_num: field("indexNum") as i32,
    }
}

fn labels(value: &Value) -> GetLabelsPartResult {
    GetLabelsPartResult::new(longs(&value["keys"]), floats(&value["values"])).unwrap()
}

/// Checks the vector `name` against the value that `build` makes from its JSON.
fn check<T: Serialize + DeserializeOwned + Debug>(name: &str, build: impl Fn(&Value) -> T) {
    let value = build(&vector_json(&format!("angel/{name}.json"))["value"]);
    let java = vector(&format!("angel/{name}.bin"));
    assert_eq!(to_vec(&value).unwrap(), java, "{name}");
    assert_eq!(serialized_size(&value).unwrap(), java.len(), "{name}");
    let read: T = from_slice(&java).unwrap();
    // Text compares NaNs as equal; their bits are compared by writing them again.
    assert_eq!(format!("{read:?}"), format!("{value:?}"), "{name}");
    assert_eq!(to_vec(&read).unwrap(), java, "{name}");

    damage::assert_survives(name, &java, 256 << 10, |bytes| {
        (from_slice::<T>(bytes), from_reader::<T, _>(bytes))
    });
    for at in damage::positions(java.len()) {
        assert_eq!(from_slice::<T>(&java[..at]).unwrap_err().kind(), ErrorKind::UnexpectedEnd);
        assert_eq!(
            from_reader::<T, _>(flaky::failing(&java[..], at)).unwrap_err().kind(),
            ErrorKind::Io
        );
        assert_eq!(
            to_writer(flaky::failing(Vec::new(), at), &value).unwrap_err().kind(),
            ErrorKind::Io
        );

        let mut copy = flaky::interrupted(Vec::new(), at);
        to_writer(&mut copy, &from_reader::<T, _>(flaky::interrupted(&java[..], at)).unwrap())
            .unwrap();
        assert_eq!(copy.inner, java);
    }
}

#[test]
fn results() {
    for name in ["empty", "one", "three", "duplicates", "edges", "300"] {
        check(&format!("labels_{name}"), labels);
    }
}

#[test]
fn requests() {
    for name in ["labels_param", "labels_param_empty"] {
        check(name, |value| GetLabelsPartParam {
            matrix_id: value["matrixId"].as_i64().unwrap() as i32,
            part_key: partition_key(&value["partKey"]),
            nodes: longs(&value["nodes"]),
        });
    }
}

#[test]
fn partition_keys() {
    check("partition_key", partition_key);
    check("partition_key_default", |_| PartitionKey::default());
}

#[test]
fn a_result_nests_in_a_users_own_envelope() {
    #[derive(Debug, Serialize, Deserialize)]
    struct Response {
        response_type: i32,
        server_state: i32,
        #[serde(with = "with::utf8")]
        detail: String,
        #[serde(with = "with::utf8")]
        class_name: String,
        result: GetLabelsPartResult,
    }
    check("udf_response", |value| Response {
        response_type: 1,
        server_state: 2,
        detail: String::new(),
        class_name: value["className"].as_str().unwrap().into(),
        result: labels(&value["result"]),
    });
}

#[test]
fn a_key_nests_in_the_request_of_angel_3_2() {
    check("general_param_range_long", |value| {
        let (range_router, long_keys, row) = (1, 2, 0);
        (7, partition_key(&value["partKey"]), range_router, long_keys, row, longs(&value["keys"]))
    });
}

#[test]
fn the_arrays_of_byte_buf_serde_utils_are_plain_vectors() {
    check("serde_arrays", |_| {
        let rows = vec![vec![1i64, 2], vec![], vec![]];
        (
            true,
            vec![1u8, 0xff],
            vec![1i32, -2],
            Vec::<i64>::new(),
            vec![0.5f32],
            vec![-0.0f64],
            rows,
        )
    });
}

#[test]
fn the_strings_of_byte_buf_serde_utils_are_utf8_fields() {
    #[derive(Debug, Serialize, Deserialize)]
    struct Utf8(#[serde(with = "with::utf8")] String);

    check("serde_strings", |value| serde_json::from_value::<[Utf8; 3]>(value.clone()).unwrap());
    check("serde_string_array", |value| {
        serde_json::from_value::<Vec<Option<Utf8>>>(value.clone()).unwrap()
    });
}

#[test]
fn odd_input_is_refused_where_java_throws() {
    for case in vector_json("angel/labels_read_table.json")["cases"].as_array().unwrap() {
        let input = hex::decode(case["input"].as_str().unwrap()).unwrap();
        let read = take_from_slice::<GetLabelsPartResult>(&input);
        let expected = match case["verdict"].as_str().unwrap() {
            "ok" => Ok((labels(case), case["unread"].as_u64().unwrap() as usize)),
            "NegativeArraySizeException" => Err(ErrorKind::InvalidData),
            _ => Err(ErrorKind::UnexpectedEnd),
        };
        let read = read.map(|(result, rest)| (result, rest.len())).map_err(|error| error.kind());
        assert_eq!(read, expected, "{case}");
    }
}

#[test]
fn the_unequal_arrays_that_java_writes_wrongly_are_refused() {
    let table = vector_json("angel/labels_write_table.json");
    for case in &table["cases"].as_array().unwrap()[..2] {
        let result = GetLabelsPartResult::new(longs(&case["keys"]), floats(&case["values"]));
        assert_eq!(result.unwrap_err().kind(), ErrorKind::InvalidValue);
        let written = hex::decode(case["written"].as_str().unwrap()).unwrap();
        assert!(from_slice::<GetLabelsPartResult>(&written).is_err(), "{case}");
    }
}
