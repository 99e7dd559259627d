//! Splitting a request among partitions, and merging their answers.

use std::collections::HashMap;

use serde_dataoutput::angel::{GetLabelsPartParam, GetLabelsPartResult, PartitionKey};
use serde_dataoutput::{ErrorKind, to_vec};

use crate::support::vector;

fn partition(partition_id: i32, start_col: i64, end_col: i64) -> PartitionKey {
    PartitionKey {
        matrix_id: 7,
        partition_id,
        start_row: 0,
        end_row: 1,
        start_col,
        end_col,
        index_num: -1,
    }
}

#[test]
fn split_makes_the_request_that_angel_sent() {
    let partitions = [partition(4, 2000, 3000), partition(3, 1000, 2000), partition(2, 0, 1000)];
    let requests = GetLabelsPartParam::split(&partitions, &[2500, 1999, 5, 1000, 1500]).unwrap();
    let nodes: Vec<_> = requests.iter().map(|request| request.nodes.as_slice()).collect();
    assert_eq!(nodes, [&[5][..], &[1000, 1500, 1999], &[2500]]);
    assert_eq!(to_vec(&requests[1]).unwrap(), vector("angel/labels_param.bin"));
}

#[test]
fn split_asks_only_the_partitions_that_hold_a_node() {
    let partitions = [partition(0, 0, 10), partition(1, 10, 20)];
    assert_eq!(GetLabelsPartParam::split(&partitions, &[]).unwrap(), []);
    let requests = GetLabelsPartParam::split(&partitions, &[10, 10]).unwrap();
    assert_eq!(
        requests,
        [GetLabelsPartParam { matrix_id: 7, part_key: partitions[1], nodes: vec![10, 10] }]
    );
}

#[test]
fn split_names_a_node_that_no_partition_holds() {
    let partitions = [partition(0, 0, 10), partition(1, 20, 30)];
    for stray in [-1, 10, 19, 30] {
        let error = GetLabelsPartParam::split(&partitions, &[5, stray, 25]).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidValue);
        assert!(error.to_string().contains(&format!("node {stray} ")), "{error}");
    }
}

#[test]
fn merge_keeps_the_last_value_of_a_repeated_key() {
    let first: GetLabelsPartResult =
        serde_dataoutput::from_slice(&vector("angel/labels_duplicates.bin")).unwrap();
    assert_eq!(GetLabelsPartResult::merge([&first]), HashMap::from([(9, 3.0), (3, 2.0)]));

    let parts = [first, GetLabelsPartResult::default(), [(3, 5.0), (4, 6.0)].into_iter().collect()];
    assert_eq!(GetLabelsPartResult::merge(&parts), HashMap::from([(9, 3.0), (3, 5.0), (4, 6.0)]));
}

#[test]
fn json_shows_two_lists_and_must_keep_them_equal() {
    let json = r#"{"keys":[42],"values":[1.0]}"#;
    let result: GetLabelsPartResult = serde_json::from_str(json).unwrap();
    assert_eq!(serde_json::to_string(&result).unwrap(), json);
    assert_eq!(result.into_parts(), (vec![42], vec![1.0]));

    let error = serde_json::from_str::<GetLabelsPartResult>(r#"{"keys":[1,2],"values":[1.0]}"#)
        .unwrap_err();
    assert!(error.to_string().contains("2 keys but 1 values"), "{error}");
}
