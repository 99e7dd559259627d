use serde::{Deserialize, Serialize};
use serde_dataoutput::systemds::{BlockType, MatrixBlock, MatrixIndexes, SparseRows};
use serde_dataoutput::{Config, ErrorKind, from_reader, from_slice, to_vec};
use serde_test::{Token, assert_tokens};

use crate::expected::{assert_matrix, entries, number};
use crate::support::allocation::peak_during;
use crate::support::damage;
use crate::{assert_fails, assert_streams, bytes_of, vectors};

#[test]
fn reads_every_type_and_writes_it_back() {
    for (name, json) in vectors("matrix_block") {
        let java = bytes_of(&name);
        let block: MatrixBlock = from_slice(&java).unwrap();
        assert_matrix(&name, &block, &json);
        assert_eq!(block.non_zero_count(), json["nnz"], "{name}");
        assert_eq!(block.block_type() as u8, java[8], "{name}");
        let mut expected = java.clone();
        if name == "v3_2_matrix_dedup" {
            expected.splice(9..9, [0, 0, 0, 1, 0, 0, 0, 3]);
        }
        assert_eq!(to_vec(&block).unwrap(), expected, "{name}");
        assert_streams(&block);
    }
}

#[test]
fn chooses_javas_type_however_the_block_is_built() {
    for (name, json) in
        vectors("matrix_block").into_iter().filter(|(name, _)| !name.ends_with("dedup"))
    {
        let (rows, cols, entries) = (number(&json["rows"]), number(&json["cols"]), entries(&json));
        let mut builds = Vec::new();
        // Only a dense block keeps a -0.0.
        if entries.iter().all(|entry| entry.2 != 0.0) {
            builds.push(MatrixBlock::from_entries(rows, cols, entries.iter().rev().copied()));
            if rows <= 1000 {
                let pairs = |row| {
                    entries
                        .iter()
                        .filter(move |entry| entry.0 == row)
                        .map(|entry| (entry.1 as i32, entry.2))
                };
                builds.push(MatrixBlock::from_csr(cols, (0..rows).map(pairs).collect()));
            }
        }
        if rows.saturating_mul(cols) <= 1 << 20 {
            let mut cells = vec![0.0; rows * cols];
            entries.iter().for_each(|&(row, col, value)| cells[row * cols + col] = value);
            builds.push(MatrixBlock::from_dense(rows, cols, cells));
        }
        assert!(!builds.is_empty());
        builds.into_iter().for_each(|block| {
            assert_eq!(to_vec(&block.unwrap()).unwrap(), bytes_of(&name), "{name}")
        });
    }
}

#[test]
fn obeys_the_byte_order() {
    let config = Config::new().little_endian(true);
    let block = MatrixBlock::from_entries(9, 9, [(1, 2, 3.0), (1, 4, 5.0)]).unwrap();
    let bytes = config.to_vec(&(9, 9, 1_u8, vec![(1, 2, 3.0), (1, 4, 5.0)])).unwrap();
    assert_eq!(config.to_vec(&block).unwrap(), bytes);
    assert_eq!(config.from_slice::<MatrixBlock>(&bytes).unwrap(), block);
}

#[test]
fn survives_damage() {
    let use_up =
        |block: MatrixBlock| (block.non_zeros().count(), block.get(0, 0), to_vec(&block).unwrap());
    for (name, _) in vectors("matrix_block") {
        let java = bytes_of(&name);
        assert!(damage::cuts(&java).all(|cut| from_slice::<MatrixBlock>(cut).is_err()), "{name}");
        damage::assert_survives(&name, &java, 1 << 16, |bytes| from_slice(bytes).map(use_up));
        damage::assert_survives(&name, &java, 1 << 19, |bytes| {
            from_reader::<MatrixBlock, _>(bytes)
        });
    }
}

#[test]
fn every_form_gives_the_same_cells() {
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..500 {
        let (rows, cols, density) = (rng.usize(0..12), rng.usize(0..12), rng.f64().powi(3));
        let cells: Vec<f64> = (0..rows * cols)
            .map(|_| if rng.f64() < density { rng.f64() + 1.0 } else { 0.0 })
            .collect();
        let dense = MatrixBlock::from_dense(rows, cols, cells.clone()).unwrap();
        let mut shuffled: Vec<_> = dense.non_zeros().collect();
        rng.shuffle(&mut shuffled);
        let csr = dense.to_csr().unwrap().into_owned();
        let bytes = to_vec(&dense).unwrap();
        let forms = [
            MatrixBlock::from_entries(rows, cols, shuffled),
            MatrixBlock::from_csr(cols, csr.clone()),
            from_slice(&bytes),
        ];
        for form in forms.map(Result::unwrap) {
            assert_eq!(form, dense);
            assert_eq!(to_vec(&form).unwrap(), bytes);
            assert_eq!(
                serde_json::from_value::<MatrixBlock>(serde_json::to_value(&form).unwrap())
                    .unwrap(),
                dense
            );
            assert_eq!(form.clone().into_csr().unwrap(), csr);
            assert_eq!((form.get(rows, 0), form.get(0, cols)), (None, None));
            assert_eq!(form.into_dense().unwrap(), cells);
        }
    }
}

#[test]
fn memory_follows_the_non_zeros() {
    let side = MatrixBlock::MAX_SIDE;
    let (block, peak) = peak_during(|| {
        let block = MatrixBlock::from_entries(side, side, [(side - 1, side - 1, 1.0)]).unwrap();
        from_slice::<MatrixBlock>(&to_vec(&block).unwrap()).unwrap()
    });
    assert!(peak < 4096, "{peak}");
    assert_eq!(
        (block.block_type(), block.get(side - 1, side - 1)),
        (BlockType::UltraSparse, Some(1.0))
    );
    assert_fails(block.to_dense(), ErrorKind::LimitExceeded, "cannot allocate");
    assert_eq!(to_vec(&MatrixBlock::from_dense(side, 0, vec![]).unwrap()).unwrap().len(), 9);
}

fn sparse_block(cols: i32, count: i32, row: &[(i32, f64)]) -> Vec<u8> {
    to_vec(&(1, cols, 2_u8, count, row)).unwrap()
}

#[test]
fn sorts_entries_and_drops_listed_zeros() {
    let block: MatrixBlock =
        from_slice(&sparse_block(9, 3, &[(5, 1.0), (3, 0.0), (2, 2.0)])).unwrap();
    assert_eq!(block.non_zeros().collect::<Vec<_>>(), [(0, 2, 2.0), (0, 5, 1.0)]);
    let entries = to_vec(&(1, 9, 1_u8, vec![(0, 5, 1.0), (0, 3, 0.0), (0, 2, 2.0)])).unwrap();
    assert_eq!(from_slice::<MatrixBlock>(&entries).unwrap(), block);
}

#[test]
fn refuses_blocks_that_contradict_themselves() {
    let refused = |bytes: Vec<u8>, words| {
        assert_fails(from_slice::<MatrixBlock>(&bytes), ErrorKind::InvalidData, words)
    };
    refused(sparse_block(9, 1, &[(9, 1.0)]), "cell (0, 9) is outside a 1 x 9 matrix");
    refused(sparse_block(9, 1, &[(-1, 1.0)]), "cell (0, -1) is outside");
    refused(sparse_block(9, 2, &[(4, 1.0), (4, 2.0)]), "cell (0, 4) is given twice");
    refused(sparse_block(9, 2, &[(4, 1.0)]), "states 2 non-zeros, but its rows hold 1");
    refused(to_vec(&(3, 3, 1_u8, 1, (3, 0, 1.0))).unwrap(), "cell (3, 0) is outside");
    refused(to_vec(&(2, 1, 4_u8, 1, 1, [0, 2])).unwrap(), "do not count up");
    refused(to_vec(&(2, 4, 4_u8, 2, 2)).unwrap(), "not whole rows");
}

#[test]
fn refuses_tensors_by_name() {
    for name in ["tensor_empty", "tensor_fp64", "tensor_int32", "tensor_string"] {
        assert_fails(
            from_slice::<MatrixBlock>(&bytes_of(name)),
            ErrorKind::Unsupported,
            "TensorBlock",
        );
    }
}

#[test]
fn constructors_check_their_arguments() {
    let refused =
        |outcome, words| assert_fails::<MatrixBlock>(outcome, ErrorKind::InvalidValue, words);
    refused(MatrixBlock::from_dense(2, 2, vec![0.0; 3]), "3 cells for a 2 x 2");
    refused(MatrixBlock::zeros(1 << 31, 1), "too large");
    refused(MatrixBlock::from_entries(2, 2, [(0, 2, 1.0)]), "outside");
    refused(MatrixBlock::from_entries(2, 2, [(1, 1, 1.0), (1, 1, 1.0)]), "twice");
    refused(MatrixBlock::from_csr(2, SparseRows::from_iter([[(2, 1.0)]])), "outside");
    assert!(
        serde_json::from_str::<MatrixBlock>(r#"{"rows":2,"cols":2,"cells":{"dense":[1.0]}}"#)
            .is_err()
    );
}

#[test]
fn nests_in_a_struct() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Pair {
        key: MatrixIndexes,
        blocks: Vec<MatrixBlock>,
    }
    let java = [
        bytes_of("indexes_large"),
        vec![0, 0, 0, 2],
        bytes_of("matrix_ultra_sparse"),
        bytes_of("matrix_dense_2x3"),
    ];
    let java = java.concat();
    let pair: Pair = from_slice(&java).unwrap();
    assert_eq!(pair.key, MatrixIndexes { row: 5_000_000_000, col: 3 });
    assert_eq!(to_vec(&pair).unwrap(), java);
    assert_eq!(from_slice::<Pair>(&java[..java.len() - 1]).unwrap_err().path(), "blocks[1]");
}

#[test]
fn indexes() {
    for (name, json) in vectors("matrix_indexes") {
        let key = MatrixIndexes {
            row: json["row"].as_i64().unwrap(),
            col: json["col"].as_i64().unwrap(),
        };
        assert_eq!(to_vec(&key).unwrap(), bytes_of(&name));
    }
    let start = Token::Struct { name: "MatrixIndexes", len: 2 };
    let tokens = [
        start,
        Token::Str("row"),
        Token::I64(1),
        Token::Str("col"),
        Token::I64(2),
        Token::StructEnd,
    ];
    assert_tokens(&MatrixIndexes { row: 1, col: 2 }, &tokens);
}
