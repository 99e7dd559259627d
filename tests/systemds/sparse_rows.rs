use serde_dataoutput::io::{DataInput, DataOutput};
use serde_dataoutput::systemds::SparseRows;
use serde_dataoutput::{Config, ErrorKind, from_reader, from_slice, to_vec, to_writer};
use serde_test::{Configure, Token, assert_tokens};

use crate::expected::{float, number};
use crate::support::damage;
use crate::{assert_fails, assert_streams, bytes_of, vectors};

fn bare(rows: &SparseRows) -> Vec<u8> {
    let mut bytes = Vec::new();
    DataOutput::append_to_vec(&mut bytes, |out| rows.write_bare(out)).unwrap();
    bytes
}

#[test]
fn the_bare_form_is_write_sparse_rows() {
    for (name, json) in vectors("primitives") {
        let java = bytes_of(&name);
        let (mut input, mut written) = (DataInput::new(&java), Vec::new());
        for call in json["ops"].as_array().unwrap() {
            let rows = call["rows"].as_array().unwrap().iter().map(|row| row.as_array().unwrap());
            let rows: SparseRows = rows
                .map(|row| row.iter().map(|pair| (number(&pair[0]) as i32, float(&pair[1]))))
                .collect();
            written.extend(bare(&rows));
            let read = SparseRows::read_bare(&mut input, rows.len()).unwrap();
            assert_eq!((read.row_starts(), read.columns()), (rows.row_starts(), rows.columns()));
            assert!(
                read.values()
                    .iter()
                    .map(|v| v.to_bits())
                    .eq(rows.values().iter().map(|v| v.to_bits()))
            );
        }
        input.expect_end().unwrap();
        assert_eq!(written, java, "{name}");
    }
}

#[test]
fn the_serde_form_is_a_count_and_the_bare_form() {
    let bytes = [&[0, 0, 0, 5], &bytes_of("sparse_rows")[..]].concat();
    let rows: SparseRows = from_slice(&bytes).unwrap();
    assert_eq!(rows.row(0).unwrap().pairs().collect::<Vec<_>>(), [(1, 1.5), (7, -2.0)]);
    assert_eq!(rows.row(5), None);
    assert_eq!(to_vec(&(1_u8, &rows, 2_u8)).unwrap(), [&[1], &bytes[..], &[2]].concat());
    assert_streams(&rows);
    damage::assert_survives("slice", &bytes, 1 << 12, |bytes| from_slice::<SparseRows>(bytes));
    damage::assert_survives("reader", &bytes, 1 << 18, |bytes| from_reader::<SparseRows, _>(bytes));
}

#[test]
fn has_the_bytes_of_nested_vectors_under_every_config() {
    let mut rng = fastrand::Rng::with_seed(1);
    for (rows, longest) in [(0, 0), (1, 1), (9, 20), (5000, 0), (5000, 3), (700, 40), (4, 9000)] {
        let mut row = || {
            (0..rng.usize(0..=longest))
                .map(|_| (rng.i32(..), f64::from_bits(rng.u64(..))))
                .collect()
        };
        let nested: Vec<Vec<(i32, f64)>> = (0..rows).map(|_| row()).collect();
        let rows: SparseRows = nested.iter().cloned().collect();
        for config in
            [Config::new(), Config::new().little_endian(true), Config::new().canonical_nan(true)]
        {
            let bytes = config.to_vec(&nested).unwrap();
            assert!(config.to_vec(&rows).unwrap() == bytes);
            assert!(
                config.to_vec(&config.from_slice::<SparseRows>(&bytes).unwrap()).unwrap() == bytes
            );
            assert!(
                config.to_vec(&config.from_reader::<SparseRows, _>(&bytes[..]).unwrap()).unwrap()
                    == bytes
            );
        }
        let mut streamed = Vec::new();
        to_writer(&mut streamed, &rows).unwrap();
        assert!(streamed == to_vec(&nested).unwrap());
    }
}

#[test]
fn an_error_names_the_row() {
    let error =
        from_slice::<SparseRows>(&[0, 0, 0, 2, 0, 0, 0, 0, 0xff, 0xff, 0xff, 0xff]).unwrap_err();
    assert_eq!(
        (error.kind(), error.offset(), &*error.path()),
        (ErrorKind::InvalidData, Some(8), "[1]")
    );
}

#[test]
fn from_csr_checks_its_arrays() {
    assert_eq!(SparseRows::from_csr(vec![0, 0, 1], vec![4], vec![2.0]).unwrap().len(), 2);
    assert_fails(
        SparseRows::from_csr(vec![0, 1], vec![4], vec![]),
        ErrorKind::InvalidValue,
        "1 columns for 0",
    );
    for starts in [vec![], vec![1, 1], vec![0, 2], vec![0, 2, 1]] {
        assert_fails(
            SparseRows::from_csr(starts, vec![4], vec![2.0]),
            ErrorKind::InvalidValue,
            "row starts",
        );
    }
}

#[test]
fn tokens() {
    let rows: SparseRows = [[(3, 4.0)]].into_iter().collect();
    let (list, pair) = (Token::Seq { len: Some(1) }, Token::Tuple { len: 2 });
    let tokens = [
        list,
        list,
        pair,
        Token::I32(3),
        Token::F64(4.0),
        Token::TupleEnd,
        Token::SeqEnd,
        Token::SeqEnd,
    ];
    assert_tokens(&rows.readable(), &tokens);
}
