//! Lists the arrays in a model, a graph, a log or any other ND4J file.
//!
//! `cargo run --features model-zip --example nd4j_weights -- model.zip`

use std::path::PathBuf;
use std::process::ExitCode;

use serde_dataoutput::nd4j::{UiHistogram, read_arrays};

const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/vectors/nd4j/m2.1/graph.fb");

fn main() -> ExitCode {
    let path = std::env::args_os().nth(1).map_or(PathBuf::from(SAMPLE), PathBuf::from);
    let arrays = match read_arrays(path) {
        Ok(arrays) => arrays,
        Err(error) => {
            eprintln!("{error}");
            return ExitCode::FAILURE;
        }
    };
    for (name, array) in arrays {
        println!("{name:?}: {} {:?}", array.data_type(), array.shape());
        let values = array.to_f64_vec().filter(|values| values.len() > 4);
        match values.map(|values| UiHistogram::from_samples(&values, 5)) {
            Some(Ok(histogram)) => println!("{histogram}"),
            Some(Err(error)) => println!("{error}\n"),
            None => println!("{:?}\n", array.stored_elements()),
        }
    }
    ExitCode::SUCCESS
}
