//! `same_len`, `dim` and `product`: counts that one field takes from another.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_dataoutput::{Config, ErrorKind, tagged, with};

use crate::check::{assert_mentions, both_ways, read_error, unhex, write_error};
use crate::support::allocation::peak_during;
use crate::support::vector;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Columns<K, V> {
    keys: K,
    #[serde(with = "with::same_len")]
    #[serde(bound(serialize = "V: Serialize", deserialize = "V: Deserialize<'de>"))]
    values: V,
}

fn columns<K, V>(keys: K, values: V) -> Columns<K, V> {
    Columns { keys, values }
}

type Bytes = Columns<Vec<u8>, Vec<u8>>;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Matrix {
    #[serde(with = "with::dim")]
    rows: i32,
    #[serde(with = "with::dim")]
    cols: i32,
    #[serde(with = "with::product")]
    cells: Vec<i16>,
}

#[test]
fn same_len_writes_one_count_for_two_arrays() {
    both_ways(&columns(vec![5i32, 6], vec![0.5f64, -2.0]), &vector("jdk/idiom_shared_count.bin"));
    both_ways(&Bytes { keys: vec![], values: vec![] }, &unhex("00000000"));
    both_ways(
        &columns(BTreeSet::from([1u8]), vec![String::from("a")]),
        &unhex("00000001 01 000161"),
    );
}

#[test]
fn same_len_refuses_a_length_that_disagrees() {
    assert_mentions(&write_error(&columns(vec![1u8, 2], vec![3u8])), &["values"]);
    assert_mentions(&write_error(&columns(vec![1u8], vec!["a", "b"])), &["values"]);
}

#[test]
fn same_len_takes_the_nearest_field_that_is_itself_a_sequence() {
    #[derive(Debug, Serialize, Deserialize)]
    struct Table {
        far: Vec<u8>,
        near: Vec<Vec<u8>>,
        name: String,
        optional: Option<Vec<u8>>,
        nested: Bytes,
        map: BTreeMap<u8, Vec<u8>>,
        #[serde(with = "with::same_len")]
        first: Vec<u8>,
        #[serde(with = "with::same_len")]
        second: Vec<Vec<u8>>,
    }
    let table = Table {
        far: vec![1],
        near: vec![vec![], vec![2, 3, 4]],
        name: "x".into(),
        optional: Some(vec![5]),
        nested: columns(vec![6], vec![7]),
        map: [(8, vec![])].into(),
        first: vec![9, 10],
        second: vec![vec![11], vec![]],
    };
    let hex = "00000001 01  00000002 00000000 00000003 020304  000178  01 00000001 05 \
               00000001 06 07  00000001 08 00000000  090a  00000001 0b 00000000";
    both_ways(&table, &unhex(hex));
}

#[test]
fn same_len_needs_an_earlier_sequence_in_its_own_struct() {
    assert_mentions(&write_error(&columns(1u8, vec![1u8])), &["same_len", "values"]);
    assert_mentions(&read_error::<Columns<u8, Vec<u8>>>(&[1, 1]), &["same_len", "values"]);

    // Neither the struct around it nor an earlier instance lends its count.
    let bytes = unhex("00000001 01 01 01");
    assert_mentions(&write_error(&columns(vec![1u8], vec![columns((), vec![1u8])])), &["same_len"]);
    assert_mentions(&read_error::<(Vec<u8>, Columns<u8, Vec<u8>>)>(&bytes), &["same_len"]);
    assert_mentions(&read_error::<(Bytes, Columns<(), Vec<u8>>)>(&bytes), &["same_len"]);
}

#[test]
fn each_instance_and_variant_has_its_own_count() {
    #[derive(Debug, Serialize, Deserialize)]
    enum Message {
        Named {
            keys: Vec<u8>,
            #[serde(with = "with::same_len")]
            values: Vec<Bytes>,
        },
        Positional(Vec<u8>, #[serde(with = "with::same_len")] Vec<u8>),
    }
    let inner = vec![columns(vec![3], vec![4]), columns(vec![], vec![])];
    let messages =
        [Message::Named { keys: vec![1, 2], values: inner }, Message::Positional(vec![5], vec![6])];
    both_ways(
        &messages,
        &unhex("00000000 00000002 0102 00000001 0304 00000000  00000001 00000001 0506"),
    );
}

#[test]
fn product_takes_its_count_from_the_dimensions() {
    let matrix = Matrix { rows: 2, cols: 3, cells: vec![1, 2, 3, 4, 5, 6] };
    both_ways(&matrix, &unhex("00000002 00000003 0001 0002 0003 0004 0005 0006"));
    both_ways(&Matrix { rows: i32::MAX, cols: 0, cells: vec![] }, &unhex("7fffffff 00000000"));
}

#[test]
fn product_uses_the_latest_run_of_dimensions() {
    #[derive(Debug, Serialize, Deserialize)]
    struct Layers(
        #[serde(with = "with::dim")] u8,
        #[serde(with = "with::dim")] i16,
        Matrix,
        #[serde(with = "with::product")] Vec<u8>,
        #[serde(with = "with::product")] Vec<u8>,
        #[serde(with = "with::dim")] i64,
        #[serde(with = "with::product")] Vec<u8>,
    );
    let nested = Matrix { rows: 1, cols: 1, cells: vec![9] };
    let layers = Layers(1, 2, nested, vec![1, 2], vec![3, 4], 3, vec![5, 6, 7]);
    both_ways(&layers, &unhex("01 0002 00000001 00000001 0009 0102 0304 0000000000000003 050607"));
}

#[test]
fn bad_dimensions_are_errors() {
    assert_mentions(&write_error(&Matrix { rows: 2, cols: 2, cells: vec![1] }), &["cells"]);
    assert_mentions(&write_error(&Matrix { rows: -1, cols: -1, cells: vec![1] }), &["rows"]);
    assert_mentions(&read_error::<Matrix>(&unhex("00000000 ffffffff")), &["cols"]);

    #[derive(Debug, Serialize, Deserialize)]
    struct Huge(
        #[serde(with = "with::dim")] i64,
        #[serde(with = "with::dim")] i64,
        #[serde(with = "with::product")] Vec<u8>,
    );
    // The product wraps to zero in 64 bits.
    assert_eq!(write_error(&Huge(1 << 32, 1 << 32, vec![])).kind(), ErrorKind::InvalidValue);
    let bytes = unhex("0000000100000000 0000000100000000");
    assert_eq!(read_error::<Huge>(&bytes).kind(), ErrorKind::InvalidData);
}

#[test]
fn product_needs_a_dimension_in_its_own_struct() {
    #[derive(Debug, Serialize, Deserialize)]
    struct Orphan {
        matrix: Matrix,
        #[serde(with = "with::product")]
        more: Vec<u8>,
    }
    let orphan = Orphan { matrix: Matrix { rows: 1, cols: 1, cells: vec![1] }, more: vec![1] };
    assert_mentions(&write_error(&orphan), &["dim", "more"]);
    assert_mentions(&read_error::<Orphan>(&unhex("00000001 00000001 0001 01")), &["dim", "more"]);
}

#[test]
fn claimed_dimensions_allocate_nothing() {
    let (error, peak) = peak_during(|| read_error::<Matrix>(&unhex("00008000 00008000")));
    assert_eq!(error.kind(), ErrorKind::UnexpectedEnd, "{error}");
    assert!(peak < 256 << 10, "{peak}");
}

#[test]
fn shared_counts_follow_the_byte_order() {
    let config = Config::new().little_endian(true);
    let matrix = Matrix { rows: 1, cols: 2, cells: vec![1, 2] };
    crate::check::both_ways_with(config, &matrix, &unhex("01000000 02000000 0100 0200"));
}

#[test]
fn json_and_the_tagged_encoding_see_ordinary_fields() {
    let value = (columns(vec![1u8], vec![2u8, 3]), Matrix { rows: 5, cols: 5, cells: vec![1] });
    let json = r#"[{"keys":[1],"values":[2,3]},{"rows":5,"cols":5,"cells":[1]}]"#;
    assert_eq!(serde_json::to_string(&value).unwrap(), json);
    assert_eq!(serde_json::from_str::<(Bytes, Matrix)>(json).unwrap(), value);
    assert_eq!(
        tagged::from_slice::<(Bytes, Matrix)>(&tagged::to_vec(&value).unwrap()).unwrap(),
        value
    );
}

#[test]
fn a_uuid_is_not_a_sequence_for_same_len() {
    #[derive(Debug, Serialize, Deserialize)]
    struct Batch(
        Vec<u8>,
        #[serde(with = "with::uuid")] uuid::Uuid,
        #[serde(with = "with::same_len")] Vec<u8>,
    );
    let bytes = [unhex("00000001 01"), vec![0xff; 16], vec![2]].concat();
    both_ways(&Batch(vec![1], uuid::Uuid::max(), vec![2]), &bytes);
}

#[test]
fn same_len_follows_a_count_of_any_form() {
    #[derive(Debug, Serialize, Deserialize)]
    struct Edges(
        #[serde(with = "with::len_vint")] Vec<u8>,
        #[serde(with = "with::same_len")] Option<Vec<u8>>,
        #[serde(with = "with::same_len")] serde_bytes::ByteBuf,
    );
    both_ways(
        &Edges(vec![1, 2], Some(vec![3, 4]), vec![5, 6].into()),
        &unhex("02 0102 01 0304 0506"),
    );
    both_ways(&Edges(vec![1], None, vec![5].into()), &unhex("01 01 00 05"));
}

#[test]
fn a_shared_count_of_elements_without_bytes_meets_the_limit() {
    #[derive(Deserialize)]
    #[expect(dead_code)]
    struct Units(#[serde(with = "with::dim")] i64, #[serde(with = "with::product")] Vec<()>);
    assert_eq!(read_error::<Units>(&unhex("0000010000000000")).kind(), ErrorKind::LimitExceeded);
}
