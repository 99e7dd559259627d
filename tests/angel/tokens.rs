//! What the types look like to any other serde format.

use serde_dataoutput::angel::{GetLabelsPartParam, GetLabelsPartResult, PartitionKey};
use serde_test::{Configure, Token, assert_de_tokens_error, assert_tokens};

const KEY: PartitionKey = PartitionKey {
    matrix_id: 1,
    partition_id: 2,
    start_row: 3,
    end_row: 4,
    start_col: 5,
    end_col: 6,
    index_num: 7,
};

#[rustfmt::skip]
const KEY_TOKENS: &[Token] = &[
    Token::Struct { name: "PartitionKey", len: 7 },
    Token::Str("matrix_id"), Token::I32(1),
    Token::Str("partition_id"), Token::I32(2),
    Token::Str("start_row"), Token::I32(3),
    Token::Str("end_row"), Token::I32(4),
    Token::Str("start_col"), Token::I64(5),
    Token::Str("end_col"), Token::I64(6),
    Token::Str("index_num"), Token::I32(7),
    Token::StructEnd,
];

fn result_tokens(values: &[Token]) -> Vec<Token> {
    let head = [
        Token::Struct { name: "GetLabelsPartResult", len: 2 },
        Token::Str("keys"),
        Token::Seq { len: Some(1) },
        Token::I64(42),
        Token::SeqEnd,
        Token::Str("values"),
        Token::Seq { len: Some(values.len()) },
    ];
    [&head, values, &[Token::SeqEnd, Token::StructEnd]].concat()
}

#[test]
fn partition_key() {
    assert_tokens(&KEY, KEY_TOKENS);
}

#[test]
fn request() {
    let head = [
        Token::Struct { name: "GetLabelsPartParam", len: 3 },
        Token::Str("matrix_id"),
        Token::I32(1),
        Token::Str("part_key"),
    ];
    let tail = [
        Token::Str("nodes"),
        Token::Seq { len: Some(1) },
        Token::I64(5),
        Token::SeqEnd,
        Token::StructEnd,
    ];
    let request = GetLabelsPartParam { matrix_id: 1, part_key: KEY, nodes: vec![5] };
    assert_tokens(&request, &[&head, KEY_TOKENS, &tail].concat());
}

#[test]
fn result() {
    let result = GetLabelsPartResult::new(vec![42], vec![1.0]).unwrap();
    assert_tokens(&result.readable(), &result_tokens(&[Token::F32(1.0)]));
}

#[test]
fn result_with_unequal_lists() {
    assert_de_tokens_error::<serde_test::Readable<GetLabelsPartResult>>(
        &result_tokens(&[]),
        "1 keys but 0 values; each key needs one value",
    );
}
