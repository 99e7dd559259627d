//! Input and types that other binary serde formats have been reported to mishandle.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::num::NonZeroU8;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use serde_dataoutput::{Error, ErrorKind, from_reader, from_slice, records, tagged, to_vec, with};

use crate::check::{assert_error, assert_mentions, both_ways, read_error, unhex, write_error};
use crate::model::{Point, Shape};
use crate::support::allocation::peak_during;

const LARGEST_COUNT: [u8; 4] = i32::MAX.to_be_bytes();

#[track_caller]
fn assert_claim_is_cheap<T: DeserializeOwned>(bytes: &[u8]) {
    let (error, peak) = peak_during(|| read_error::<T>(bytes));
    assert_eq!(error.kind(), ErrorKind::UnexpectedEnd, "{error}");
    assert!(peak <= 256 << 10, "{peak} bytes were allocated");
}

#[test]
fn a_huge_count_without_a_body_allocates_little() {
    assert_claim_is_cheap::<Vec<String>>(&LARGEST_COUNT);
    assert_claim_is_cheap::<Vec<u8>>(&LARGEST_COUNT);
    assert_claim_is_cheap::<Vec<f64>>(&LARGEST_COUNT);
    assert_claim_is_cheap::<Vec<Point>>(&LARGEST_COUNT);
    assert_claim_is_cheap::<Vec<[[u64; 32]; 32]>>(&LARGEST_COUNT);
    assert_claim_is_cheap::<ByteBuf>(&LARGEST_COUNT);
    assert_claim_is_cheap::<VecDeque<i64>>(&LARGEST_COUNT);
    assert_claim_is_cheap::<HashSet<i64>>(&LARGEST_COUNT);
    assert_claim_is_cheap::<HashMap<String, String>>(&LARGEST_COUNT);
    assert_claim_is_cheap::<BTreeMap<i32, i32>>(&LARGEST_COUNT);
}

#[test]
fn nested_claims_do_not_multiply() {
    #[derive(Deserialize)]
    struct Tree(#[expect(dead_code)] Vec<Tree>);
    #[derive(Deserialize)]
    struct Index(#[expect(dead_code)] HashMap<u8, Index>);

    // The padding makes a million elements plausible at each of the levels.
    let padded = |level: &str| [unhex(level).repeat(100), vec![0xff; 1 << 20]].concat();
    let (trees, indexes) = (padded("000f0000"), padded("000f0000 00"));
    let (_, peak) = peak_during(|| (read_error::<Tree>(&trees), read_error::<Index>(&indexes)));
    assert!(peak <= 64 * trees.len(), "{peak} bytes were allocated");
}

#[test]
fn a_count_that_the_input_could_hold_is_not_taken_for_large_elements() {
    // A `None` takes one byte, so the count is plausible; but the first element is already bad.
    type Large = Option<(NonZeroU8, [[u64; 32]; 4])>;
    let bytes = [unhex("000186a0 01 00"), vec![0; 100_000]].concat();
    let (_, peak) = peak_during(|| read_error::<Vec<Large>>(&bytes));
    assert!(peak <= 2 << 20, "{peak} bytes were allocated");
}

#[test]
fn a_huge_count_of_elements_without_bytes_meets_a_limit() {
    #[derive(Deserialize)]
    struct Skipped {
        #[serde(skip)]
        _cache: u8,
    }
    for error in [
        read_error::<Vec<()>>(&LARGEST_COUNT),
        read_error::<Vec<Skipped>>(&LARGEST_COUNT),
        read_error::<BTreeMap<(), ()>>(&LARGEST_COUNT),
    ] {
        assert_error(&error, ErrorKind::LimitExceeded, &["max_empty_elements"]);
    }
}

#[test]
fn a_negative_count_is_invalid() {
    for count in ["ffffffff", "80000001"].map(unhex) {
        assert_eq!(read_error::<Vec<u8>>(&count).kind(), ErrorKind::InvalidData);
        assert_eq!(read_error::<Vec<String>>(&count).kind(), ErrorKind::InvalidData);
        assert_eq!(read_error::<ByteBuf>(&count).kind(), ErrorKind::InvalidData);
        assert_eq!(read_error::<BTreeMap<u8, u8>>(&count).kind(), ErrorKind::InvalidData);
    }
    assert_eq!(read_error::<Vec<u8>>(&unhex("80000000")).kind(), ErrorKind::InvalidData);
}

#[test]
fn endless_nesting_of_any_kind_meets_a_limit() {
    #![expect(dead_code, reason = "no value of these types is ever read")]
    #[derive(Deserialize)]
    struct Node {
        next: Option<Box<Node>>,
    }
    #[derive(Deserialize)]
    #[serde(transparent)]
    struct OnlyOptions(Option<Box<OnlyOptions>>);
    #[derive(Deserialize)]
    #[serde(transparent)]
    struct OnlyLists(Vec<OnlyLists>);
    #[derive(Deserialize)]
    #[serde(transparent)]
    struct OnlyMaps(BTreeMap<(), OnlyMaps>);
    #[derive(Deserialize)]
    struct OnlyNewtypes(Box<OnlyNewtypes>);
    #[derive(Deserialize)]
    enum OnlyVariants {
        End,
        More(Box<OnlyVariants>),
    }

    let (ones, counts) = (vec![1; 500_000], unhex("00000001").repeat(125_000));
    for error in [
        read_error::<Node>(&ones),
        read_error::<OnlyOptions>(&ones),
        read_error::<OnlyLists>(&counts),
        read_error::<OnlyMaps>(&counts),
        read_error::<OnlyNewtypes>(&[]),
        read_error::<OnlyVariants>(&counts),
    ] {
        assert_error(&error, ErrorKind::LimitExceeded, &["max_depth"]);
    }
}

#[test]
fn leftover_bytes_are_an_error() {
    let error = from_slice::<u8>(&[1, 2]).unwrap_err();
    assert_error(&error, ErrorKind::TrailingBytes, &["take_from_slice"]);
    assert_eq!(error.offset(), Some(1));
}

#[test]
fn a_clean_end_of_records_is_told_from_a_cut_record() {
    assert_eq!(records::<(u8, u8), _>(&[][..]).count(), 0);

    let mut cut = records::<(u8, u8), _>(&[1][..]);
    assert_eq!(cut.next().unwrap().unwrap_err().kind(), ErrorKind::UnexpectedEnd);
    assert!(cut.next().is_none(), "an error ends the records");
}

#[test]
fn a_field_left_out_by_skip_serializing_if_is_refused() {
    fn is_zero(value: &u8) -> bool {
        *value == 0
    }
    #[derive(Serialize)]
    struct Sparse {
        #[serde(skip_serializing_if = "is_zero")]
        amount: u8,
        b: Option<u8>,
    }
    #[derive(Serialize)]
    enum Message {
        Sparse {
            #[serde(skip_serializing_if = "is_zero")]
            amount: u8,
        },
    }
    let words = ["amount", "tagged", "to_vec_checked"];
    assert_mentions(&write_error(&Sparse { amount: 0, b: Some(0) }), &words);
    assert_mentions(&write_error(&Message::Sparse { amount: 0 }), &words);
    assert_eq!(to_vec(&Sparse { amount: 5, b: Some(0) }).unwrap(), [5, 1, 0]);
}

#[test]
fn the_message_of_a_type_survives() {
    let error = read_error::<(u16, NonZeroU8)>(&[0, 0, 0]);
    assert_mentions(&error, &["expected a nonzero u8", "byte 2"]);
}

#[test]
fn an_unknown_variant_is_an_error_that_gives_its_index() {
    assert_mentions(&read_error::<Shape>(&unhex("00000063")), &["99"]);
    assert_mentions(&read_error::<Shape>(&unhex("ffffffff")), &["-1"]);
}

#[test]
fn a_type_that_asks_what_comes_next_is_sent_to_tagged() {
    let error = read_error::<serde_json::Value>(&[0; 8]);
    assert_error(&error, ErrorKind::Unsupported, &["tagged"]);
}

#[test]
fn an_error_gives_its_path_and_offset() {
    #[derive(Debug, Serialize, Deserialize)]
    struct Customer {
        id: u8,
        name: String,
    }
    #[derive(Debug, Serialize, Deserialize)]
    struct Order {
        customer: Customer,
    }
    #[derive(Debug, Serialize, Deserialize)]
    struct Ledger {
        orders: Vec<Order>,
    }
    let order = |name: &str| Order { customer: Customer { id: 7, name: name.into() } };
    let mut ledger = Ledger { orders: ["a", "b", "c", "d"].map(order).into() };
    let mut bytes = unhex("00000004 07000161 07000162 07000163 07000164");
    both_ways(&ledger, &bytes);

    bytes[19] = 0xff;
    let errors: [Error; 2] = [
        from_slice::<Ledger>(&bytes).unwrap_err(),
        from_reader::<Ledger, _>(&bytes[..]).unwrap_err(),
    ];
    for error in errors {
        let offset = error.offset().unwrap();
        assert!((17..=19).contains(&offset), "{error}");
        assert_error(
            &error,
            ErrorKind::InvalidData,
            &["orders[3].customer.name", &offset.to_string()],
        );
    }

    ledger.orders[2] = order(&"x".repeat(70_000));
    assert_mentions(&write_error(&ledger), &["orders[2].customer.name"]);
}

#[test]
fn aliases_never_put_a_wrong_name_in_the_path() {
    #[derive(Deserialize)]
    #[expect(dead_code)]
    struct Aliased {
        #[serde(alias = "aaa_first", alias = "zzz_first")]
        first: u8,
        second: u8,
        #[serde(alias = "aaa_third")]
        third: u8,
    }
    let names = ["first", "second", "third"];
    for (position, right) in names.into_iter().enumerate() {
        let bytes = vec![0; position];
        let errors =
            [from_slice::<Aliased>(&bytes).err(), from_reader::<Aliased, _>(&bytes[..]).err()];
        for error in errors.map(Option::unwrap) {
            let path = error.path().to_string();
            let is_position = path.contains(&position.to_string())
                && !names.iter().any(|name| path.contains(name));
            assert!(path == right || is_position, "{path:?} for the field {right}");
        }
    }
}

#[test]
fn errors_are_small_and_cross_threads() {
    fn is_shareable<E: std::error::Error + Send + Sync + 'static>(_: &E) -> bool {
        size_of::<E>() == size_of::<usize>()
    }
    assert!(is_shareable(&read_error::<u8>(&[])));
}

#[test]
fn endless_nesting_through_adapters_and_flatten_meets_a_limit() {
    #![expect(dead_code, reason = "no value of these types is ever read")]
    #[derive(Deserialize)]
    #[serde(transparent)]
    struct Adapted(#[serde(with = "with::NullAsMinusOne::<with::LenU8>")] Option<Vec<Adapted>>);
    #[derive(Deserialize)]
    struct Tagged(#[serde(with = "tagged")] serde_json::Value);
    #[derive(Deserialize)]
    struct Flat {
        #[serde(flatten)]
        rest: BTreeMap<String, serde_json::Value>,
    }

    let lists = unhex("2301").repeat(100_000);
    for error in [
        read_error::<Adapted>(&[1; 100_000]),
        read_error::<Tagged>(&lists),
        read_error::<Flat>(&[unhex("80000000 24 60"), lists.clone()].concat()),
    ] {
        assert_error(&error, ErrorKind::LimitExceeded, &["max_depth"]);
    }
}

#[test]
fn a_cyclic_value_meets_the_depth_limit_on_writing() {
    struct Cycle;
    impl Serialize for Cycle {
        fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            vec![Cycle].serialize(serializer)
        }
    }
    assert_error(&write_error(&Cycle), ErrorKind::LimitExceeded, &["max_depth"]);
    assert_eq!(tagged::to_vec(&Cycle).unwrap_err().kind(), ErrorKind::LimitExceeded);
}
