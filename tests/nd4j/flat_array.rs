//! FlatArrays, alone and in graphs.

use flatbuffers::FlatBufferBuilder;
use serde::{Deserialize, Serialize};
use serde_dataoutput::nd4j::{
    ByteOrder, DataType, FlatArray, FlatArrayView, Generation, NdArray, Order, SameDiffGraph,
    VariableKind,
};
use serde_dataoutput::{ErrorKind, from_slice, to_vec};

use crate::expected::{assert_array, data_type};
use crate::support::allocation::peak_during;
use crate::{NUMERIC_TYPES, assert_fails, bytes, random_arrays, vectors};

#[test]
fn javas_vectors_are_read_and_written_identically() {
    for vector in vectors("flatarray") {
        let (name, expected) = (&vector.name, &vector.expected);
        let flat = FlatArray::from_bytes(&vector.bytes).unwrap();
        assert_array(name, flat.array(), expected);
        assert_eq!(flat.array().data_type(), data_type(expected["dtype"].as_str().unwrap()));
        assert_eq!(serde_json::json!(flat.byte_order()), expected["byte_order"]);
        assert_eq!(flat.generation() == Generation::UpToBeta, expected["shape_width"] == 32);
        assert_eq!(flat.to_bytes().unwrap(), vector.bytes, "{name}");
    }
}

#[test]
fn a_new_array_gives_javas_bytes() {
    let array = NdArray::new(&[2, 3], vec![1f32, 2., 3., 4., 5., 6.]).unwrap();
    let flat = FlatArray::new(array);
    assert_eq!(flat.to_bytes().unwrap(), bytes("flatarray64_float_2x3.bin"));
    let old = flat.with_generation(Generation::UpToBeta);
    assert_eq!(old.to_bytes().unwrap(), bytes("flatarray32_float_2x3.bin"));
    let empty = FlatArray::new(NdArray::new(&[0, 3], Vec::<f32>::new()).unwrap());
    assert_eq!(empty.to_bytes().unwrap(), bytes("flatarray64_float_empty_0x3.bin"));
}

#[test]
fn any_array_survives_in_any_encoding_inside_a_struct() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Checkpoint {
        step: u8,
        weights: FlatArray,
        note: String,
    }

    let random = &mut fastrand::Rng::with_seed(1);
    for array in random_arrays(&[&NUMERIC_TYPES[..], &[DataType::Utf8]].concat()) {
        let generations = [Generation::UpToBeta, Generation::Beta2To3, Generation::Current];
        let weights = FlatArray::new(array)
            .with_generation(random.choice(generations).unwrap())
            .with_byte_order(
                random.choice([ByteOrder::BigEndian, ByteOrder::LittleEndian]).unwrap(),
            );
        let flat_buffer = match weights.to_bytes() {
            Err(error) if error.message().contains("read as the floats") => continue,
            written => written.unwrap(),
        };
        let checkpoint = Checkpoint { step: 1, weights, note: "n".into() };
        let bytes = to_vec(&checkpoint).unwrap();
        assert_eq!(bytes, to_vec(&(1u8, flat_buffer, "n")).unwrap());
        assert_eq!(from_slice::<Checkpoint>(&bytes).unwrap(), checkpoint);
        let json = serde_json::to_string(&checkpoint).unwrap();
        assert_eq!(serde_json::from_str::<Checkpoint>(&json).unwrap(), checkpoint);
    }
}

#[test]
fn a_view_reads_shape_and_elements_without_allocating() {
    let array = NdArray::new(&[300, 200], (0..60_000).collect::<Vec<i64>>()).unwrap();
    let flat = FlatArray::new(array.into_order(Order::ColumnMajor));
    let unaligned = [vec![0], flat.to_bytes().unwrap()].concat();
    let ((), peak) = peak_during(|| {
        let view = FlatArrayView::from_bytes(&unaligned[1..]).unwrap();
        assert_eq!(view.shape(), [300, 200]);
        assert_eq!(view.get::<i64>(&[2, 5]), Some(405));
        assert_eq!((view.get::<i64>(&[300, 0]), view.get::<f64>(&[0, 0])), (None, None));
        assert_eq!(view.get_string(&[0, 0]), None);
    });
    assert_eq!(peak, 0);

    let strings = bytes("flatarray64_utf8.bin");
    assert_eq!(FlatArrayView::from_bytes(&strings).unwrap().get_string(&[2]), Some(&b"be ta"[..]));
    let widened = bytes("flatarray32_half_stored_as_float.bin");
    let half = FlatArrayView::from_bytes(&widened).unwrap().get(&[0, 1]);
    assert_eq!(half, Some(half::f16::from_f32(-2.5)));
}

#[test]
fn old_integer_arrays_hold_floats() {
    const TYPE_CODE: usize = 0x16;
    let mut bytes = bytes("flatarray32_float_2x3.bin");
    for (code, array) in [
        (9, NdArray::new(&[2, 3], (1..=6).collect::<Vec<i32>>()).unwrap()),
        (10, NdArray::new(&[2, 3], (1..=6).collect::<Vec<i64>>()).unwrap()),
    ] {
        bytes[TYPE_CODE] = code;
        let flat = FlatArray::from_bytes(&bytes).unwrap();
        assert_eq!((flat.array(), &flat.to_bytes().unwrap()), (&array, &bytes));
    }
    let like_a_float = FlatArray::new(NdArray::scalar(1f32.to_bits() as i32));
    let written = like_a_float.with_generation(Generation::UpToBeta).to_bytes();
    assert_fails(written, ErrorKind::InvalidValue, "little-endian");
}

#[test]
fn faults_are_named() {
    let changed = |name: &str, position: usize, byte: u8| {
        let mut bytes = bytes(name);
        bytes[position] = byte;
        FlatArray::from_bytes(&bytes)
    };
    let floats = |position, byte| changed("flatarray32_float_2x3.bin", position, byte);
    assert_fails(floats(0x16, 15), ErrorKind::Unsupported, "element type 15");
    assert_fails(floats(0x17, 2), ErrorKind::InvalidData, "byte order");
    assert_fails(floats(0x0a, 0), ErrorKind::InvalidData, "has no buffer");
    assert_fails(floats(0x20, 20), ErrorKind::InvalidData, "needs 6 elements, but the data has 5");
    assert_fails(floats(0x20, 23), ErrorKind::InvalidData, "whole number");
    assert_fails(floats(0x23, 1), ErrorKind::UnexpectedEnd, "buffer");
    assert_fails(floats(0x4c, 4), ErrorKind::InvalidData, "strides [4, 1]");

    let strings = bytes("flatarray64_utf8.bin");
    let text = strings.windows(5).position(|window| window == b"alpha").unwrap();
    assert_fails(
        changed("flatarray64_utf8.bin", text - 8, 11),
        ErrorKind::InvalidData,
        "stored in 10",
    );
    assert_fails(
        changed("flatarray64_utf8.bin", text - 16, 4),
        ErrorKind::InvalidData,
        "do not rise",
    );
}

#[test]
fn a_graph_tells_the_kind_of_each_variable() {
    let bytes = bytes("m2.1/graph.fb");
    let graph = SameDiffGraph::from_bytes(&bytes).unwrap();
    let variable = |name| graph.variables().iter().find(|variable| variable.name == name).unwrap();
    assert_eq!(variable("layer/w").kind, Some(VariableKind::Trainable));
    assert_eq!(variable("steps").kind, Some(VariableKind::Constant));
    assert_eq!(variable("loss").kind, Some(VariableKind::Computed));
    assert_eq!(variable("input").kind, Some(VariableKind::Placeholder));
    assert!(variable("input").array.is_none());
    assert_eq!(graph.array("steps").unwrap().get(&[1]), Some(i64::MIN));
    assert_eq!(graph.updater_state()[0].parameter, "layer/w");
    assert_eq!(graph.generation(), Some(Generation::Current));
    assert_fails(SameDiffGraph::from_bytes(b"SDNB\0\0\0\0"), ErrorKind::Unsupported, "SDNB");
}

/// A graph in the older slots, whose `variables` all have the same 1,000 floats.
fn old_graph(variables: usize) -> Vec<u8> {
    let builder = &mut FlatBufferBuilder::new();
    let shape = builder.create_vector(&[1i32, 1000, 1, 0, 1, 99]);
    let buffer = builder.create_vector(&[0u8; 4000]);
    let name = builder.create_string("w");
    let table = builder.start_table();
    builder.push_slot_always(4, shape);
    builder.push_slot_always(6, buffer);
    builder.push_slot_always(8, 5i8);
    let array = builder.end_table(table);
    let table = builder.start_table();
    builder.push_slot_always(6, name);
    builder.push_slot_always(10, array);
    builder.push_slot_always(12, -1i32);
    let variable = builder.end_table(table);
    let variables = builder.create_vector(&vec![variable; variables]);
    let table = builder.start_table();
    builder.push_slot_always(6, variables);
    let graph = builder.end_table(table);
    builder.finish_minimal(graph);
    builder.finished_data().to_vec()
}

#[test]
fn variables_may_share_a_buffer_only_a_few_times() {
    let few = old_graph(7);
    let graph = SameDiffGraph::from_bytes(&few).unwrap();
    assert_eq!((graph.arrays().count(), graph.variables()[0].kind), (7, None));
    assert_eq!(graph.generation(), Some(Generation::UpToBeta));
    assert_fails(SameDiffGraph::from_bytes(&old_graph(1000)), ErrorKind::LimitExceeded, "8 times");
}
