//! `Serialize` and `Deserialize` impls that lie, change their minds or panic.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use serde::ser::{SerializeMap, SerializeSeq, SerializeStruct, SerializeTuple};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_dataoutput::{append_to_vec, from_reader, from_slice, to_slice, to_vec, to_writer};

use crate::check::{assert_mentions, unhex, write_error};
use crate::support::allocation::peak_during;

/// Announces `claimed` elements and writes `actual` ones.
struct Liar {
    how: How,
    claimed: usize,
    actual: usize,
}

#[derive(Debug, Clone, Copy)]
enum How {
    Seq,
    Map,
    SizeHint,
    Tuple,
    Struct,
}

struct Hinted(std::iter::RepeatN<i64>, usize);

impl Iterator for Hinted {
    type Item = i64;

    fn next(&mut self) -> Option<i64> {
        self.0.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.1, Some(self.1))
    }
}

impl Serialize for Liar {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut elements = std::iter::repeat_n(-1i64, self.actual);
        match self.how {
            How::Seq => {
                let mut seq = serializer.serialize_seq(Some(self.claimed))?;
                elements.try_for_each(|element| seq.serialize_element(&element))?;
                seq.end()
            }
            How::Map => {
                let mut map = serializer.serialize_map(Some(self.claimed))?;
                elements.try_for_each(|element| map.serialize_entry(&element, &()))?;
                map.end()
            }
            How::SizeHint => serializer.collect_seq(Hinted(elements, self.claimed)),
            How::Tuple => {
                let mut tuple = serializer.serialize_tuple(self.claimed)?;
                elements.try_for_each(|element| tuple.serialize_element(&element))?;
                tuple.end()
            }
            How::Struct => {
                let mut fields = serializer.serialize_struct("Liar", self.claimed)?;
                elements.try_for_each(|element| fields.serialize_field("field", &element))?;
                fields.end()
            }
        }
    }
}

const LIES: [(usize, usize); 7] =
    [(0, 1), (1, 0), (2, 3), (3, 2), (1, 20_000), (i32::MAX as usize, 1), (usize::MAX, 1)];

#[test]
fn a_wrong_length_gives_an_error_or_the_true_count() {
    for how in [How::Seq, How::Map, How::SizeHint, How::Tuple, How::Struct] {
        for (claimed, actual) in LIES {
            let liar = Liar { how, claimed, actual };
            let count = match how {
                How::Tuple | How::Struct => Vec::new(),
                _ => (actual as i32).to_be_bytes().into(),
            };
            let truth = [count, vec![0xff; 8 * actual]].concat();

            let (mut streamed, mut buffer) = (Vec::new(), vec![0; truth.len()]);
            let (results, peak) = peak_during(|| {
                [
                    to_vec(&liar),
                    to_writer(&mut streamed, &liar).map(|()| streamed),
                    to_slice(&mut buffer, &liar).map(|len| buffer[..len].to_vec()),
                ]
            });
            assert!(peak < 8 << 20, "{how:?} of {actual} said to be {claimed} took {peak} bytes");
            for bytes in results.into_iter().flatten() {
                assert!(bytes == truth, "{how:?} of {actual} said to be {claimed}");
            }
        }
    }
}

#[test]
fn a_size_hint_is_never_the_count() {
    for claimed in [0, 1, 3] {
        let liar = Liar { how: How::SizeHint, claimed, actual: 2 };
        assert_eq!(to_vec(&liar).unwrap(), [unhex("00000002"), vec![0xff; 16]].concat());
    }
}

#[test]
fn a_value_that_grows_each_time_it_is_asked_is_written_whole() {
    struct Growing(Cell<usize>);
    impl Serialize for Growing {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            self.0.set(self.0.get() + 5000);
            vec![7i64; self.0.get()].serialize(serializer)
        }
    }
    let growing = Growing(Cell::new(0));
    let read: Vec<i64> = from_slice(&to_vec(&growing).unwrap()).unwrap();
    assert_eq!(read, vec![7; growing.0.get()]);
}

#[test]
fn a_value_that_can_be_serialized_only_once_is_written() {
    struct Draining(Cell<Vec<u8>>);
    impl Serialize for Draining {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.collect_seq(self.0.take())
        }
    }
    assert_eq!(to_vec(&Draining(Cell::new(vec![1, 2]))).unwrap(), unhex("00000002 0102"));
}

/// Panics when it is written, and when it is read from a non-zero byte.
#[derive(Debug)]
struct Bomb(#[expect(dead_code, reason = "gives leak checkers something to find")] String);

impl Serialize for Bomb {
    fn serialize<S: Serializer>(&self, _: S) -> Result<S::Ok, S::Error> {
        panic!("a Serialize impl panicked");
    }
}

impl<'de> Deserialize<'de> for Bomb {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        assert!(!bool::deserialize(deserializer)?, "a Deserialize impl panicked");
        Ok(Self("on the heap".into()))
    }
}

#[test]
fn a_panic_while_writing_leaves_the_vector_as_it_was() {
    for len in [0, 3, 10_000] {
        let mut vec = vec![1, 2, 3];
        let value = (vec![1i64; len], Bomb(String::new()));
        catch_unwind(AssertUnwindSafe(|| append_to_vec(&mut vec, &value))).unwrap_err();
        assert_eq!(vec, [1, 2, 3]);
    }
}

#[test]
fn a_panic_while_reading_unwinds_cleanly() {
    let bytes = unhex("00000005 00 00 00 01 00");
    catch_unwind(|| from_slice::<Vec<Bomb>>(&bytes).is_ok()).unwrap_err();
    catch_unwind(|| from_reader::<Vec<Bomb>, _>(bytes.as_slice()).is_ok()).unwrap_err();
}

#[test]
fn the_error_of_a_serialize_impl_keeps_its_message_and_gains_a_path() {
    struct Refusing;
    impl Serialize for Refusing {
        fn serialize<S: Serializer>(&self, _: S) -> Result<S::Ok, S::Error> {
            Err(serde::ser::Error::custom("not today"))
        }
    }
    assert_mentions(&write_error(&vec![None, Some(Refusing)]), &["not today", "[1]"]);
}
