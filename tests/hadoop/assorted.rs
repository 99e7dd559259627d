//! The values of `peer.Assorted`, which wrote `assorted.bin`.
#![cfg(feature = "gzip")]

use serde::{Deserialize, Serialize};
use serde_dataoutput::hadoop::writable_utils::{compressed_byte_array, compressed_string};
use serde_dataoutput::hadoop::*;

const WORDS: &str = "a\0é😀";

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Assorted {
    rows: TwoDArrayWritable<IntWritable>,
    words: Utf8,
    map: MapWritable,
    #[serde(with = "compressed_string")]
    string: Option<String>,
    #[serde(with = "compressed_string")]
    null: Option<String>,
    #[serde(with = "compressed_byte_array")]
    bytes: Option<Vec<u8>>,
}

pub fn assorted() -> Assorted {
    let sorted = SortedMapWritable::new([
        (DoubleWritable(0.0), AnyWritable::from(VLongWritable(1 << 40))),
        (DoubleWritable(-0.0), ByteWritable(-2).into()),
        (DoubleWritable(-7.5), Md5Hash(std::array::from_fn(|index| index as u8)).into()),
    ]);
    Assorted {
        rows: TwoDArrayWritable(vec![vec![1.into(), (-2).into()], vec![], vec![3.into()]]),
        words: Utf8(WORDS.into()),
        map: MapWritable::from_iter([(Utf8(WORDS.into()), sorted.unwrap())]),
        string: Some(WORDS.into()),
        null: None,
        bytes: Some(vec![0, 1, 0xff]),
    }
}
