//! The JSON beside each vector, which says what Java was given or read back.

use std::path::Path;

use serde_dataoutput::systemds::{Cell, FrameBlock, MatrixBlock};
use serde_json::{Value, json};

/// The name and description of each case of this `kind` in `folder`. There is at least one.
pub fn cases(folder: &Path, kind: &str) -> Vec<(String, Value)> {
    let mut cases = Vec::new();
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if path.extension().is_some_and(|extension| extension == "json") {
            let json: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
            let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
            cases.extend((json["kind"] == kind).then_some((name, json)));
        }
    }
    assert!(!cases.is_empty(), "no {kind} in {folder:?}");
    cases
}

pub fn number(json: &Value) -> usize {
    json.as_u64().unwrap() as usize
}

pub fn float(hex_bits: &Value) -> f64 {
    f64::from_bits(u64::from_str_radix(hex_bits.as_str().unwrap(), 16).unwrap())
}

/// The cells that are not +0.0.
pub fn entries(json: &Value) -> Vec<(usize, usize, f64)> {
    if let Some(cells) = json["cells"].as_array() {
        return cells
            .iter()
            .map(|cell| (number(&cell[0]), number(&cell[1]), float(&cell[2])))
            .collect();
    }
    let [base, down, across] =
        ["base", "row", "col"].map(|term| json["affine"][term].as_f64().unwrap());
    let cells = (0..number(&json["rows"]))
        .flat_map(|row| (0..number(&json["cols"])).map(move |col| (row, col)));
    cells.map(|(row, col)| (row, col, base + down * row as f64 + across * col as f64)).collect()
}

pub fn assert_matrix(name: &str, matrix: &MatrixBlock, json: &Value) {
    assert_eq!(
        (matrix.rows(), matrix.cols()),
        (number(&json["rows"]), number(&json["cols"])),
        "{name}"
    );
    let entries = entries(json);
    for &(row, col, value) in &entries {
        assert_eq!(
            matrix.get(row, col).map(f64::to_bits),
            Some(value.to_bits()),
            "{name} ({row}, {col})"
        );
    }
    let non_zeros = entries.iter().filter(|entry| entry.2 != 0.0).count();
    assert_eq!(
        (matrix.non_zero_count(), matrix.non_zeros().count()),
        (non_zeros as u64, non_zeros),
        "{name}"
    );
}

pub fn assert_frame(name: &str, frame: &FrameBlock, json: &Value) {
    assert_eq!(
        (frame.rows(), frame.cols()),
        (number(&json["rows"]), number(&json["cols"])),
        "{name}"
    );
    for (column, json) in frame.columns().iter().zip(json["columns"].as_array().unwrap()) {
        let value_type = match json["value_type"].as_str().unwrap() {
            "INT" => "INT64",
            "DOUBLE" => "FP64",
            current => current,
        };
        assert_eq!(column.value_type().name(), value_type, "{name}");
        assert_eq!(column.name(), json["name"], "{name}");
        assert_eq!(column.num_distinct(), json["num_distinct"], "{name}");
        assert_eq!(column.missing_value(), json["mv_value"].as_str(), "{name}");
        let nulls = vec![Value::Null; frame.rows()];
        let cells: Vec<Value> = column.cells().map(cell_as_json).collect();
        assert_eq!(
            &cells,
            json["values"].as_array().unwrap_or(&nulls),
            "{name}, {}",
            column.name()
        );
    }
}

fn cell_as_json(cell: Cell<'_>) -> Value {
    match cell {
        Cell::Fp32(value) => json!(format!("{:08x}", value.to_bits())),
        Cell::Fp64(value) => json!(format!("{:016x}", value.to_bits())),
        Cell::Character(unit) => json!(unit),
        other => json!(other),
    }
}
