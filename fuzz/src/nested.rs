//! What the model of the Java tests lacks: recursion, tagged parts, and sequences that keep their
//! length to themselves or misstate it.

use std::cell::Cell;
use std::collections::BTreeMap;

use serde::ser::SerializeSeq;
use serde::{Deserialize, Serialize, Serializer};
use serde_dataoutput::{tagged, with};

use crate::model::{Point, Shape};

/// What a [`List`] tells the serializer of its length.
#[derive(Clone, Copy, Debug)]
pub enum Hint {
    /// It is handed over as a slice.
    Slice,
    /// It is an iterator of unknown length.
    Unknown,
    /// It claims this length, whatever it has.
    Claims(usize),
}

thread_local! {
    static HINT: Cell<Hint> = const { Cell::new(Hint::Slice) };
}

impl Hint {
    /// Runs `write` with every list giving this hint.
    pub fn during<T>(self, write: impl FnOnce() -> T) -> T {
        let outer = HINT.replace(self);
        let outcome = write();
        HINT.set(outer);
        outcome
    }
}

/// A vector that is written as the current [`Hint`] says.
#[derive(Debug, Deserialize)]
#[serde(transparent)]
pub struct List<T>(Vec<T>);

impl<T: Serialize> Serialize for List<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match HINT.get() {
            Hint::Slice => self.0.serialize(serializer),
            Hint::Unknown => serializer.collect_seq(self.0.iter().filter(|_| true)),
            Hint::Claims(len) => {
                let mut sequence = serializer.serialize_seq(Some(len))?;
                self.0.iter().try_for_each(|element| sequence.serialize_element(element))?;
                sequence.end()
            }
        }
    }
}

/// A tree with a one-byte tag at each node, so that short inputs nest deeply.
#[derive(Debug, Serialize, Deserialize)]
pub struct Node(#[serde(with = "with::tag_u8")] Branch);

#[derive(Debug, Serialize, Deserialize)]
enum Branch {
    Leaf,
    Int(List<Node>),
    Byte(#[serde(with = "with::len_u8")] List<Node>),
    VInt(#[serde(with = "with::len_vint")] List<Node>),
    Varint(#[serde(with = "with::len_varint")] List<Node>),
    Bytes(#[serde(with = "with::len_vint")] List<u8>),
    Doubles(#[serde(with = "with::len_varint")] List<f64>),
    Units(#[serde(with = "with::len_varint")] List<List<()>>),
    Nullable(#[serde(with = "with::NullAsMinusOne::<with::LenU8>")] Option<List<i16>>),
    Shared {
        #[serde(with = "with::len_u8")]
        keys: List<i16>,
        #[serde(with = "with::same_len")]
        nodes: List<Node>,
        #[serde(with = "with::same_len")]
        seen: List<bool>,
    },
    Product {
        #[serde(with = "with::dim")]
        rows: i8,
        #[serde(with = "with::Dim::<with::VInt>")]
        cols: i64,
        #[serde(with = "with::product")]
        cells: List<Node>,
    },
    Map(#[serde(with = "with::len_u8")] BTreeMap<i8, Node>),
    Optional(Option<Box<Node>>, String),
    Tagged(#[serde(with = "tagged")] Box<Node>),
    Flattened(Flattened),
}

#[derive(Debug, Serialize, Deserialize)]
struct Flattened {
    shape: Option<Shape>,
    #[serde(flatten)]
    point: Option<Point>,
}
