//! The ports in `examples/nd4j_dataset.rs`.

#[allow(dead_code, reason = "its `main` is not called here")]
#[path = "../../examples/nd4j_dataset.rs"]
mod example;

use example::{DataSet, Standardize};
use serde_dataoutput::io::{DataInput, DataOutput, Writable};

use crate::expected::assert_array;
use crate::{bytes, vectors};

#[test]
fn a_data_set_is_read_and_written_as_java_does() {
    for vector in vectors("dataset_") {
        let data = DataSet::read(&mut DataInput::new(&vector.bytes)).unwrap();
        for (name, array) in [
            ("features", &data.features),
            ("labels", &data.labels),
            ("features_mask", &data.features_mask),
            ("labels_mask", &data.labels_mask),
        ] {
            assert_array(name, array.as_ref().unwrap(), &vector.expected[name]);
        }
        let mut written = Vec::new();
        DataOutput::append_to_vec(&mut written, |out| data.write(out)).unwrap();
        assert_eq!(written, vector.bytes);
    }
}

#[test]
fn a_normalizer_standardizes_the_data_it_was_fitted_to() {
    let data = DataSet::read(&mut DataInput::new(&bytes("m2.1/dataset.bin"))).unwrap();
    let (normalizer, labels) = Standardize::parse(&bytes("m2.1/normalizer.bin")).unwrap();
    assert_eq!(serde_dataoutput::to_vec(&normalizer).unwrap(), bytes("m2.1/normalizer.bin"));
    assert_eq!(labels, None);
    let scaled = normalizer.transform(&data.features.unwrap()).unwrap().into_vec::<f64>().unwrap();
    assert!(
        scaled.iter().zip([-1., -1., -1., 1., 1., 1.]).all(|(x, exact)| (x - exact).abs() < 1e-4)
    );
    for other in vectors("normalizer_") {
        assert!(Standardize::parse(&other.bytes).unwrap_err().to_string().contains("MIN_MAX"));
    }
}
