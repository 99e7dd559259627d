//! The whole-slice paths against the same values taken one at a time.

use std::collections::{BinaryHeap, VecDeque};
use std::fmt;

use half::{bf16, f16};
use serde::de::{DeserializeOwned, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_dataoutput::{Config, ErrorKind, from_slice, to_vec, with};

use crate::check::{assert_error, both_ways, both_ways_with, read_error, reads, unhex, writes};
use crate::dice::{Dice, Random};
use crate::model::Point;
use crate::support::allocation::peak_during;

fn one_at_a_time<T: Serialize>(config: Config, values: &[T]) -> Vec<u8> {
    let mut bytes = config.to_vec(&(values.len() as i32)).unwrap();
    values.iter().for_each(|value| config.append_to_vec(&mut bytes, value).unwrap());
    bytes
}

fn check_every_size<T: Serialize + DeserializeOwned + Random>() {
    let values = Dice(6).several::<T>(9100);
    for (little_endian, canonical_nan) in
        [(false, false), (false, true), (true, false), (true, true)]
    {
        let exact = Config::new().little_endian(little_endian);
        let config = exact.canonical_nan(canonical_nan);
        for len in (0..=70).chain([127, 128, 129, 255, 257, 1025, 9001]) {
            // Both the source and the destination start at a different alignment each time.
            let shift = len % 33;
            let slice = &values[shift..][..len];
            let bytes = one_at_a_time(config, slice);
            writes(config, slice, &bytes);

            let mut shifted = vec![0; shift];
            config.append_to_vec(&mut shifted, &slice).unwrap();
            assert_eq!(shifted[shift..], bytes);
            let sliced: Vec<T> = config.from_slice(&shifted[shift..]).unwrap();
            let streamed: Vec<T> = config.from_reader(bytes.as_slice()).unwrap();
            assert_eq!(one_at_a_time(exact, &sliced), bytes);
            assert_eq!(one_at_a_time(exact, &streamed), bytes);
        }
    }
}

macro_rules! every_size {
    ($($name:ident: $ty:ty,)*) => {
        $(#[test]
        fn $name() {
            check_every_size::<$ty>();
        })*
    };
}

every_size! {
    bools: bool, i8s: i8, u8s: u8, i16s: i16, u16s: u16, i32s: i32, u32s: u32, i64s: i64, u64s: u64,
    i128s: i128, u128s: u128, f16s: f16, bf16s: bf16, f32s: f32, f64s: f64, chars: char,
    sparse_pairs: (i32, f64), structs: Point,
}

#[test]
fn every_alignment_of_input_and_output_gives_the_same_values() {
    let values = Dice(7).several::<i64>(67);
    let bytes = one_at_a_time(Config::new(), &values);
    for shift in 0..64 {
        let mut buffer = vec![0; shift + bytes.len()];
        serde_dataoutput::to_slice(&mut buffer[shift..], &values).unwrap();
        assert_eq!(buffer[shift..], bytes);
        assert_eq!(from_slice::<Vec<i64>>(&buffer[shift..]).unwrap(), values);
    }
}

#[test]
fn other_containers_have_the_bytes_of_a_vec() {
    let bytes = unhex("00000003 0001 0002 0003");
    let mut wrapped = VecDeque::from([2i16, 3]);
    wrapped.push_front(1);
    both_ways(&wrapped, &bytes);
    both_ways(&Box::<[i16]>::from([1, 2, 3]), &bytes);
    both_ways(&std::sync::Arc::<[i16]>::from([1, 2, 3]), &bytes);
}

#[test]
fn a_deque_is_written_whole_wherever_it_wraps() {
    let values = Dice(8).several::<i32>(40);
    let bytes = one_at_a_time(Config::new(), &values);
    for split in 0..=values.len() {
        let mut deque = VecDeque::with_capacity(values.len());
        deque.extend(&values[split..]);
        values[..split].iter().rev().for_each(|&value| deque.push_front(value));
        both_ways::<VecDeque<i32>>(&deque, &bytes);
    }
    both_ways(&VecDeque::from(["a".to_owned()]), &unhex("00000001 0001 61"));
}

#[test]
fn fixed_arrays_are_read_as_their_elements_are() {
    fn check<T: Serialize + DeserializeOwned + Random + Copy + fmt::Debug, const LEN: usize>()
    where
        [T; LEN]: Serialize + DeserializeOwned,
    {
        let values = Dice(9).several::<T>(50 * LEN);
        let rows = values.as_chunks::<LEN>().0.to_vec();
        for config in [Config::new(), Config::new().little_endian(true)] {
            let cells = &one_at_a_time(config, &values)[4..];
            let bytes = [&config.to_vec(&50_i32).unwrap(), cells].concat();
            both_ways_with(config, &rows, &bytes);
            both_ways_with(config, &rows[0], &cells[..size_of::<[T; LEN]>()]);
        }
    }
    check::<u8, 32>();
    check::<bool, 5>();
    check::<i16, 1>();
    check::<f16, 2>();
    check::<f32, 3>();
    check::<f64, 17>();
    check::<i128, 2>();
    reads(Config::new(), &[0, 2, 255], &[false, true, true]);
    reads(Config::new(), &unhex("00000001 00 02"), &vec![[false, true]]);
}

#[test]
fn a_users_own_array_visitor_is_not_skipped() {
    #[derive(Debug)]
    struct Swapped(#[allow(dead_code, reason = "compared as text")] [u8; 2]);
    struct Swapping;
    impl<'de> Visitor<'de> for Swapping {
        type Value = [u8; 2];

        fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
            formatter.write_str("two bytes")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<[u8; 2], A::Error> {
            let (first, second) = (seq.next_element()?, seq.next_element()?);
            Ok([second, first].map(Option::unwrap_or_default))
        }
    }
    impl<'de> Deserialize<'de> for Swapped {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            deserializer.deserialize_tuple(2, Swapping).map(Self)
        }
    }
    reads(Config::new(), &[1, 2], &Swapped([2, 1]));
}

/// The error names no element only while serde's visitor is recognised.
#[test]
fn a_fixed_array_is_one_item() {
    assert_error(&read_error::<[i16; 3]>(&[0; 5]), ErrorKind::UnexpectedEnd, &["6 bytes"]);
}

#[test]
fn only_what_is_left_of_a_slice_iterator_is_written() {
    struct Middle(Vec<i16>);
    impl Serialize for Middle {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            let mut iter = self.0.iter();
            iter.next();
            iter.next_back();
            serializer.collect_seq(iter)
        }
    }
    writes(Config::new(), &Middle(vec![1, 2, 3, 4]), &unhex("00000002 0002 0003"));
}

#[test]
fn an_element_with_its_own_impl_is_not_taken_for_its_primitive() {
    #[derive(Debug, Clone, Copy, Serialize, Deserialize)]
    #[serde(from = "i16", into = "i16")]
    #[repr(transparent)]
    struct Negated(i16);
    impl From<i16> for Negated {
        fn from(wire: i16) -> Self {
            Self(-wire)
        }
    }
    impl From<Negated> for i16 {
        fn from(value: Negated) -> Self {
            -value.0
        }
    }
    both_ways(&vec![Negated(1), Negated(2)], &unhex("00000002 ffff fffe"));
}

/// Takes up to the given number of elements and doubles them. Like serde's own, it makes a `Vec`.
struct Doubling(usize);

impl<'de> Visitor<'de> for Doubling {
    type Value = Vec<f64>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("numbers")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Vec<f64>, A::Error> {
        let elements = std::iter::from_fn(|| seq.next_element::<f64>().transpose());
        elements.take(self.0).map(|element| Ok(element? * 2.0)).collect()
    }
}

#[derive(Debug)]
struct Doubled<const MOST: usize>(#[allow(dead_code, reason = "compared as text")] Vec<f64>);

impl<'de, const MOST: usize> Deserialize<'de> for Doubled<MOST> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Doubling(MOST)).map(Self)
    }
}

#[test]
fn a_users_own_vec_visitor_is_not_skipped() {
    reads(Config::new(), &to_vec(&vec![1.0; 100]).unwrap(), &Doubled::<1000>(vec![2.0; 100]));
}

#[test]
fn elements_that_a_visitor_leaves_are_not_read_as_the_next_field() {
    let bytes = to_vec(&(vec![1.0, 2.0], 3.0)).unwrap();
    let read = serde_dataoutput::take_from_slice::<(Doubled<1>, f64)>(&bytes);
    assert!(read.is_err(), "{read:?}");
}

#[test]
fn only_a_collection_that_its_visitor_builds_is_sized_by_it() {
    let bytes = to_vec(&Dice(11).several::<i64>(1000)).unwrap();
    // Its own vector would take as much again.
    assert_eq!(peak_during(|| from_slice::<Vec<i64>>(&bytes).unwrap()).1, 8000);
    assert_eq!(peak_during(|| from_slice::<VecDeque<i64>>(&bytes).unwrap()).1, 8000);
    assert_eq!(from_slice::<BinaryHeap<i64>>(&bytes).unwrap().capacity(), 1000);
}

#[test]
fn deserialize_in_place_replaces_the_old_elements() {
    #[derive(Debug)]
    struct Reused(#[allow(dead_code, reason = "compared as text")] Vec<i16>);
    impl<'de> Deserialize<'de> for Reused {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let mut old = vec![9; 3];
            Vec::deserialize_in_place(deserializer, &mut old).map(|()| Self(old))
        }
    }
    reads(Config::new(), &unhex("00000001 0001"), &Reused(vec![1]));
    reads(Config::new(), &unhex("00000004 0001 0002 0003 0004"), &Reused(vec![1, 2, 3, 4]));
}

#[test]
fn arrays_under_adapters_have_the_same_elements() {
    #[derive(Debug, Serialize, Deserialize)]
    struct Adapted(
        #[serde(with = "with::len_u16")] Vec<f64>,
        #[serde(with = "with::same_len")] Vec<i16>,
        #[serde(with = "with::null_as_minus_one")] Option<Vec<f64>>,
    );
    let mut dice = Dice(10);
    for len in [0, 1, 31, 33, 1000, 20_000] {
        let (doubles, shorts) = (dice.several::<f64>(len), dice.several::<i16>(len));
        let counted = one_at_a_time(Config::new(), &doubles);
        let bytes = [&counted[2..], &one_at_a_time(Config::new(), &shorts)[4..], &counted].concat();
        both_ways(&Adapted(doubles.clone(), shorts, Some(doubles)), &bytes);
    }
}
