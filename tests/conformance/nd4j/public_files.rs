//! Public files of 2016 to 2020, each against the values in the JSON beside it.

#[allow(dead_code, reason = "only its two types are used here")]
#[path = "../../../examples/nd4j_dataset.rs"]
mod example;

use std::path::Path;

use example::{DataSet, Standardize};
use serde_dataoutput::ErrorKind;
use serde_dataoutput::io::{DataInput, Writable};
use serde_dataoutput::nd4j::{
    Elements, FileKind, ModelZip, NdArray, SameDiffGraph, read_arrays, stream,
};
use serde_json::{Value, json};

use crate::expected::{assert_layout, data_type, number};
use crate::support::{self, damage};

#[test]
fn every_public_file_gives_its_expected_values() {
    let folder = support::shared_vectors().join("nd4j/public");
    let mut checked = 0;
    for entry in std::fs::read_dir(&folder).unwrap() {
        let json_path = entry.unwrap().path();
        if json_path.extension().is_none_or(|extension| extension != "json") {
            continue;
        }
        let json: Value = serde_json::from_slice(&support::read(&json_path)).unwrap();
        let (path, expected) = (folder.join(json["file"].as_str().unwrap()), &json["expected"]);
        let bytes = support::read(&path);
        println!("{}", json["file"]);
        let kind = match json["kind"].as_str().unwrap() {
            "array" => check_array(&path, &bytes, expected),
            "dataset" => check_data_set(&bytes, expected),
            "normalizer" => check_normalizer(&bytes, expected),
            "model_zip" => check_model(&path, expected),
            "graph" => check_graph(&bytes, expected),
            other => panic!("no check for {other}"),
        };
        assert_eq!(FileKind::of_file(&path).unwrap(), Some(kind));
        checked += 1;
    }
    assert_eq!(checked, 41);
}

fn check_array(path: &Path, bytes: &[u8], expected: &Value) -> FileKind {
    let array = stream::read_file(path).unwrap();
    assert_summary(&array, expected);
    if expected["shape_mode"] == "MIXED_DATA_TYPES" {
        assert!(serde_dataoutput::to_vec(&array).unwrap() == bytes);
    }
    FileKind::Stream
}

fn check_data_set(bytes: &[u8], expected: &Value) -> FileKind {
    let mut input = DataInput::new(bytes);
    let data = DataSet::read(&mut input).unwrap();
    input.expect_end().unwrap();
    assert_summary(&data.features.unwrap(), &expected["features"]);
    assert_summary(&data.labels.unwrap(), &expected["labels"]);
    FileKind::DataSet
}

fn check_normalizer(bytes: &[u8], expected: &Value) -> FileKind {
    let (normalizer, labels) = Standardize::parse(bytes).unwrap();
    assert_eq!(labels.is_some(), expected["fit_labels"]);
    assert_summary(&normalizer.features.0, &expected["arrays"][0]);
    assert_summary(&normalizer.features.1, &expected["arrays"][1]);
    FileKind::Normalizer
}

fn check_model(path: &Path, expected: &Value) -> FileKind {
    let (mut model, entries) = (ModelZip::open(path).unwrap(), &expected["entries"]);
    assert_eq!(json!(model.entry_names().collect::<Vec<_>>()), expected["entry_names"]);
    assert!(serde_json::from_str::<Value>(&model.configuration().unwrap()).unwrap().is_object());
    let arrays = read_arrays(path).unwrap();
    let is_array = |entry: &&Value| entry.get("shape").is_some();
    assert_eq!(arrays.len(), entries.as_object().unwrap().values().filter(is_array).count());
    for (name, array) in arrays {
        assert_summary(&array, &entries[format!("{name}.bin")]);
    }
    if let Some(normalizer) = entries.get("normalizer.bin") {
        check_normalizer(&model.entry_bytes("normalizer.bin").unwrap(), normalizer);
    }
    FileKind::ModelZip
}

fn check_graph(bytes: &[u8], expected: &Value) -> FileKind {
    damage::assert_survives("the graph", bytes, 1 << 20, |bytes| {
        SameDiffGraph::from_bytes(bytes)?
            .arrays()
            .try_for_each(|(_, view)| view.to_array().map(drop))
    });
    let graph = SameDiffGraph::from_bytes(bytes);
    if expected.get("error").is_some() {
        assert_eq!(graph.unwrap_err().kind(), ErrorKind::Unsupported);
        return FileKind::SameDiffGraph;
    }
    let (graph, variables) = (graph.unwrap(), expected["variables"].as_array().unwrap());
    assert_eq!(graph.variables().len(), variables.len());
    assert_eq!(graph.updater_state().len(), expected["updater_state"].as_array().unwrap().len());
    for (variable, expected) in graph.variables().iter().zip(variables) {
        assert_eq!(*variable.name, expected["name"]);
        assert_eq!(variable.kind.map(|kind| kind as u64), expected["variable_type"].as_u64());
        assert_eq!(variable.array.is_none(), expected["array"].is_null());
        if let Some(view) = &variable.array {
            assert_eq!(json!(view.byte_order()), expected["array"]["byte_order"]);
            assert_summary(&view.to_array().unwrap(), &expected["array"]);
        }
    }
    FileKind::SameDiffGraph
}

/// Checks the layout, the type, both ends and the sum.
fn assert_summary(array: &NdArray, expected: &Value) {
    assert_layout("", array.layout(), expected);
    assert_eq!(array.data_type(), data_type(expected["dtype"].as_str().unwrap()));
    if let Elements::Utf8(strings) = array.stored_elements() {
        return assert_eq!(json!(strings), expected["strings"]);
    }
    assert_eq!(array.len() as u64, expected["count"].as_u64().unwrap_or(0));
    if array.is_empty() {
        return;
    }
    let numbers =
        |field: &str| expected[field].as_array().unwrap().iter().map(number).collect::<Vec<_>>();
    let (stored, few) = (array.stored_elements().to_f64_vec().unwrap(), array.len().min(4));
    assert_eq!(stored[..few], numbers("first"));
    assert_eq!(stored[stored.len() - few..], numbers("last"));
    assert_eq!(array.to_f64_vec().unwrap()[..few], numbers("row_major_first"));
    let error = stored.iter().sum::<f64>() - number(&expected["sum"]);
    assert!(error.abs() <= 1e-11 * stored.iter().map(|x| x.abs()).sum::<f64>());
}
