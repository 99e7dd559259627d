//! What `explain` prints.

use std::collections::BTreeMap;

use serde_dataoutput::{ErrorKind, JavaString, explain, from_slice, tagged, to_vec};

types! {
    enum Shape { Dot, #[serde(alias = "Zed")] Box(i16, i16), Circle { radius: f32 } }
    struct Scene { name: Option<String>, shapes: Vec<Shape>, weights: Vec<f64>, by_key: BTreeMap<char, bool>, raw: JavaString }
}

fn scene() -> Scene {
    Scene {
        name: Some("a\u{1b}b".into()),
        shapes: vec![Shape::Box(1, -1), Shape::Circle { radius: 0.5 }],
        weights: (0..1000).map(f64::from).collect(),
        by_key: [('k', true)].into(),
        raw: "j".into(),
    }
}

#[test]
fn each_line_has_offset_hex_path_and_value() {
    let expected = r#"offset  bytes                      field             value
     0  01                         name              Some
     1  00 03 61 1b 62             name              "a\u{1b}b"
     6  00 00 00 02                shapes            count 2
    10  00 00 00 01                shapes[0]         Box
    14  00 01                      shapes[0].0       1
    16  ff ff                      shapes[0].1       -1
    18  00 00 00 02                shapes[1]         Circle
    22  3f 00 00 00                shapes[1].radius  0.5
    26  00 00 03 e8                weights           count 1000
    30  00 00 00 00 00 00 00 00 …  weights           1000 × f64: 0.0, 1.0, 2.0, 3.0, …
  8030  00 00 00 01                by_key            count 1
  8034  00 6b                      by_key[0]         'k'
  8036  01                         by_key[0]         true
  8037  00 01 6a                   raw               "j"
"#;
    assert_eq!(explain::<Scene>(&to_vec(&scene()).unwrap()).to_string(), expected);
}

#[test]
fn a_long_sequence_is_folded_up_to_the_element_that_fails() {
    let bytes = to_vec(&vec![(7_u8, 8_u8); 100_000]).unwrap();
    let text = explain::<Vec<(u8, u8)>>(&bytes[..1005]).to_string();
    let tail: Vec<_> = text
        .lines()
        .skip(10)
        .map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "))
        .collect();
    let expected = [
        "12 07 08 07 08 07 08 07 08 … … 992 bytes folded",
        "1004 07 [500].0 7",
        "error: in [500].1 at byte 1005: the input ends inside an item of 1 byte",
    ];
    assert_eq!(tail, expected);
}

#[test]
fn its_error_is_that_of_from_slice_wherever_the_bytes_end() {
    let mut scene = scene();
    scene.weights.truncate(2);
    let mut bytes = to_vec(&scene).unwrap();
    bytes.push(0);
    for len in 0..=bytes.len() {
        let error = explain::<Scene>(&bytes[..len]).error().map(ToString::to_string);
        assert_eq!(error, from_slice::<Scene>(&bytes[..len]).err().map(|error| error.to_string()));
    }
    assert_eq!(explain::<Scene>(&bytes).error().unwrap().kind(), ErrorKind::TrailingBytes);
}

#[test]
fn aliases_give_positions_not_wrong_names() {
    types! {
        struct Aliased { #[serde(alias = "a")] m: u8, n: u8 }
    }
    let expected =
        "offset  bytes  field  value\n     0  01     .0     1\n     1  02     .1     2\n";
    assert_eq!(explain::<Aliased>(&[1, 2]).to_string(), expected);
}

#[test]
fn tagged_bytes_are_explained_too() {
    let bytes = tagged::to_vec(&Shape::Circle { radius: 0.5 }).unwrap();
    let expected = r#"offset  bytes                    field   value
     0  25                               variant
     1  26 06 43 69 72 63 6c 65          name "Circle"
     9  24                               map
    10  26 06 72 61 64 69 75 73          name "radius"
    18  0e 3f 00 00 00           radius  0.5
    23  00                               end
"#;
    assert_eq!(explain::<tagged::Tagged<Shape>>(&bytes).to_string(), expected);
}
