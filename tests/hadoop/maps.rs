use serde_dataoutput::hadoop::*;
use serde_dataoutput::{ErrorKind, from_slice, to_vec};
use serde_json::json;

use crate::support::vector;
use crate::{assert_is_vector, assert_reads_as};

#[test]
fn predefined_classes_and_nesting() {
    let mut map = MapWritable::default();
    map.push(LongWritable(2), NullWritable);
    map.push("m", MapWritable::from_iter([(VIntWritable(300), BytesWritable(vec![0xab]))]));
    map.push("n", IntWritable(7));
    assert_is_vector("map_writable", &map);
}

#[test]
fn declared_classes() {
    let mut map = MapWritable::default();
    map.push("s", ShortWritable(3));
    map.push("d", DoubleWritable(2.0));
    // Java numbered the classes in the order of its `put` calls, which the entries do not keep.
    assert_reads_as("custom", &vector("hadoop/map_writable_custom.bin"), &map);
    assert_eq!(from_slice::<MapWritable>(&to_vec(&map).unwrap()).unwrap(), map);
}

#[test]
fn sorted() {
    let entries =
        [("b", AnyWritable::from(FloatWritable(1.0))), ("a", BooleanWritable(true).into())];
    assert_is_vector("sorted_map_writable", &SortedMapWritable::new(entries).unwrap());

    let mixed = [(AnyWritable::from("a"), NullWritable), (IntWritable(1).into(), NullWritable)];
    assert_eq!(SortedMapWritable::new(mixed.clone()).unwrap_err().kind(), ErrorKind::InvalidValue);
    let unsortable = MapWritable::from_iter(mixed);
    assert!(from_slice::<SortedMapWritable>(&to_vec(&unsortable).unwrap()).is_err());
    assert!(serde_json::from_value::<SortedMapWritable>(json!(unsortable)).is_err());
}

#[test]
fn an_unknown_class_is_named_only_if_an_entry_has_it() {
    let declaration = b"\x01\x01\0\x06my.Own".as_slice();
    assert!(from_slice::<MapWritable>(&[declaration, b"\0\0\0\0"].concat()).is_ok());
    let error =
        from_slice::<MapWritable>(&[declaration, b"\0\0\0\x01\x89\x01"].concat()).unwrap_err();
    assert_eq!((error.kind(), error.offset()), (ErrorKind::Unsupported, Some(15)));
    assert_eq!(error.path(), "[0].value");
    assert!(error.message().contains("my.Own"), "{error}");
}

#[test]
fn nesting_has_one_limit_for_reading_and_writing() {
    let nest = |inner| MapWritable::from_iter([(NullWritable, inner)]);
    let deepest = (1..64).fold(MapWritable::default(), |inner, _| nest(inner));
    let bytes = to_vec(&deepest).unwrap();
    assert_eq!(from_slice::<MapWritable>(&bytes).unwrap(), deepest);
    assert_eq!(to_vec(&nest(deepest)).unwrap_err().kind(), ErrorKind::LimitExceeded);
    let deeper = [b"\0\0\0\0\x01\x89\x87", bytes.as_slice()].concat();
    assert_eq!(from_slice::<MapWritable>(&deeper).unwrap_err().kind(), ErrorKind::LimitExceeded);
}

#[test]
fn natural_json() {
    let show = |class, name: &str| {
        json!(AnyWritable::from_class(class, &vector(&format!("hadoop/{name}.bin"))).unwrap())
    };
    assert_eq!(show(SortedMapWritable::CLASS, "sorted_map_writable"), json!({"a": true, "b": 1.0}));
    assert_eq!(
        show(MapWritable::CLASS, "map_writable"),
        json!([
            {"key": 2, "value": null},
            {"key": "m", "value": [{"key": 300, "value": [0xab]}]},
            {"key": "n", "value": 7},
        ])
    );

    let repeated = MapWritable::from_iter([("a", IntWritable(1)), ("a", IntWritable(2))]);
    assert_eq!(repeated.get("a"), Some(&IntWritable(2).into()));
    let odd: [AnyWritable; 4] = [
        repeated.into(),
        DoubleWritable(f64::NAN).into(),
        FloatWritable(f32::NEG_INFINITY).into(),
        Text::from(vec![0xff]).into(),
    ];
    let pairs = json!([{"key": "a", "value": 1}, {"key": "a", "value": 2}]);
    assert_eq!(json!(odd), json!([pairs, "NaN", "-Infinity", {"not_utf8": [0xff]}]));
}
