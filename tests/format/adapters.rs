//! The adapters for counts, strings, nulls, integers and enums, against the JDK's idiom vectors.

use std::collections::BTreeMap;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use serde_dataoutput::{Config, ErrorKind, from_slice, tagged, to_vec, to_vec_checked, with};

use crate::check::{
    assert_error, assert_mentions, both_ways, read_error, reads, unhex, write_error, writes,
};
use crate::dice::Dice;
use crate::model::{Day, Sample, Shape};
use crate::support::allocation::peak_during;
use crate::support::vector;

/// Declares newtypes that put one adapter on any type.
macro_rules! adapted {
    ($($name:ident = $adapter:literal,)*) => {$(
        #[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
        #[serde(bound(serialize = "T: Serialize", deserialize = "T: Deserialize<'de>"))]
        struct $name<T>(#[serde(with = $adapter)] T);
    )*};
}

adapted! {
    LenU8 = "with::len_u8",
    LenU16 = "with::len_u16",
    LenI64 = "with::len_i64",
    LenVInt = "with::len_vint",
    Utf8 = "with::utf8",
    Chars = "with::chars",
    Inverted = "with::null_inverted",
    MinusOne = "with::null_as_minus_one",
    VInt = "with::vint",
    Varint = "with::varint",
    ZigZag = "with::zigzag",
    CodePoint = "with::code_point",
    TagU8 = "with::tag_u8",
    ByName = "with::by_name",
    TwoLongs = "with::uuid",
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Millis(#[serde(with = "with::epoch_millis")] SystemTime);

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct AsEmpty(#[serde(with = "with::null_as_empty")] Option<Vec<u8>>);

fn idiom(name: &str) -> Vec<u8> {
    vector(&format!("jdk/idiom_{name}.bin"))
}

#[test]
fn counts() {
    let list = || vec![10i32, -20, 30];
    both_ways(&(list(), LenU16(list()), LenU8(list())), &idiom("counts"));
    both_ways(&BTreeMap::from([("a".to_owned(), 1i64), ("bé".to_owned(), -2)]), &idiom("map"));
}

#[test]
fn long_strings() {
    let text = || String::from("a\0😀");
    both_ways(&(Utf8(text()), Chars(text())), &idiom("long_string"));
    both_ways(&Utf8("x".repeat(70_000)), &[unhex("00011170"), vec![b'x'; 70_000]].concat());
    assert_eq!(from_slice::<Utf8<&str>>(&idiom("long_string")[..10]).unwrap().0, text());
}

#[test]
fn nulls() {
    both_ways(
        &(Some("x".to_owned()), None::<String>, Some(7i64), None::<i64>),
        &idiom("nullable_flag"),
    );
    both_ways(&[Inverted(None), Inverted(Some(42i32))], &idiom("nullable_inverted"));
    let arrays = [None, Some(vec![]), Some(vec![0xcau8, 0xfe])];
    both_ways(&arrays.clone().map(|array| MinusOne(array.map(ByteBuf::from))), &idiom("minus_one"));
    both_ways(&arrays.map(MinusOne), &idiom("minus_one"));

    both_ways(&[AsEmpty(None), AsEmpty(Some(vec![1]))], &unhex("00000000 00000001 01"));
    writes(Config::new(), &AsEmpty(Some(vec![])), &unhex("00000000"));
}

#[test]
fn enums() {
    both_ways(&(TagU8(Day::Wednesday), Day::Wednesday, ByName(Day::Wednesday)), &idiom("enum"));
    assert_mentions(&read_error::<ByName<Day>>(b"\0\x06FRIDAY"), &["FRIDAY", "MONDAY"]);
    assert_mentions(&read_error::<TagU8<Day>>(&[200]), &["200"]);
}

#[test]
fn uuids_instants_and_big_numbers() {
    both_ways(&TwoLongs(uuid::uuid!("123e4567-e89b-12d3-a456-426614174000")), &idiom("uuid"));
    let instant = UNIX_EPOCH - Duration::from_millis(1500);
    both_ways(&(Millis(instant), -2i64, 500_000_000i32), &idiom("instant"));
    writes(Config::new(), &Millis(UNIX_EPOCH - Duration::from_nanos(1)), &[0xff; 8]);

    let integers = ["00", "7f", "0080", "80", "ff7f", "010000000000000000"].map(unhex);
    both_ways(&integers, &idiom("biginteger"));
    both_ways(&[(unhex("fe1dc6"), 3i32), (unhex("01"), -3)], &idiom("bigdecimal"));
}

#[test]
fn a_magic_constant_is_checked() {
    type Header = (u8, with::Magic<i16, -2>);
    both_ways::<Header>(&(1, with::Magic::new()), &unhex("01 fffe"));
    assert_mentions(&read_error::<Header>(&unhex("01 0003")), &["-2", "3"]);
}

#[test]
fn a_value_that_does_not_fit_is_never_cut_down() {
    both_ways(&LenU8(vec![7u8; 255]), &[vec![255], vec![7; 255]].concat());
    both_ways(&LenU16(vec![(); 65_535]), &[0xff, 0xff]);

    struct Filtered(usize);
    impl Serialize for Filtered {
        fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.collect_seq((0..self.0).filter(|_| true).map(|_| 7u8))
        }
    }
    writes(Config::new(), &LenU8(Filtered(2)), &[2, 7, 7]);
    writes(Config::new(), &LenVInt(Filtered(200)), &[unhex("8fc8"), vec![7; 200]].concat());

    struct Variant256;
    impl Serialize for Variant256 {
        fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.serialize_unit_variant("Wide", 256, "Last")
        }
    }
    for error in [
        write_error(&LenU8(vec![0i32; 300])),
        write_error(&LenU8(vec![""; 256])),
        write_error(&LenU8(Filtered(256))),
        write_error(&LenU8(Utf8("é".repeat(128)))),
        write_error(&LenU16(ByteBuf::from(vec![0; 65_536]))),
        write_error(&TagU8(Variant256)),
        // Under an unsigned count, the largest length would read as null.
        write_error(&LenU8(MinusOne(Some(vec![0u8; 255])))),
    ] {
        assert_eq!(error.kind(), ErrorKind::InvalidValue, "{error}");
    }
}

#[test]
fn bytes_that_do_not_fit_the_field_are_invalid() {
    for error in [
        read_error::<VInt<i8>>(&unhex("8e 0100")),
        read_error::<VInt<i32>>(&unhex("8c 80000000")),
        read_error::<Varint<u32>>(&unhex("ffffffff1f")),
        read_error::<Varint<u64>>(&[0xff; 11]),
        read_error::<ZigZag<i16>>(&unhex("808004")),
        read_error::<CodePoint<char>>(&unhex("00110000")),
        read_error::<CodePoint<char>>(&unhex("0000d800")),
        read_error::<Utf8<String>>(&unhex("00000002 c080")),
        read_error::<Chars<String>>(&unhex("00000001 d83d")),
        read_error::<MinusOne<Option<Vec<u8>>>>(&unhex("fffffffe")),
        read_error::<LenI64<Vec<u8>>>(&[0xff; 8]),
        read_error::<LenVInt<Vec<u8>>>(&[0xff]),
    ] {
        assert_eq!(error.kind(), ErrorKind::InvalidData, "{error}");
    }
    reads(Config::new(), &[2], &Inverted(None::<u8>));
}

#[test]
fn claimed_counts_allocate_nothing() {
    let (largest_int, largest_long) = (unhex("7fffffff"), unhex("7fffffffffffffff"));
    let (_, peak) = peak_during(|| {
        read_error::<Utf8<String>>(&largest_int);
        read_error::<Chars<String>>(&largest_int);
        read_error::<LenI64<Vec<f64>>>(&largest_long);
        read_error::<LenI64<Vec<String>>>(&largest_long);
        read_error::<LenI64<Chars<String>>>(&largest_long);
    });
    assert!(peak < 256 << 10, "{peak}");
}

#[test]
fn an_adapter_on_the_wrong_type_is_an_error_that_names_it() {
    #[track_caller]
    fn refused<T: Serialize + serde::de::DeserializeOwned>(value: T, adapter: &str) {
        assert_error(&write_error(&value), ErrorKind::Unsupported, &[adapter]);
        assert_error(&read_error::<T>(&[1; 300]), ErrorKind::Unsupported, &[adapter]);
    }
    // In each case the next field is one that the adapter would suit.
    refused((LenU16(1i32), vec![1u8]), "len_u16");
    refused((LenU16(()), vec![1u8]), "len_u16");
    refused((LenU16((vec![1u8], 2u8)), vec![1u8]), "len_u16");
    refused((TagU8(1u8), Day::Monday), "tag_u8");
    refused((TagU8(vec![Day::Monday]), Day::Monday), "tag_u8");
    refused((Utf8(vec![String::new()]), String::new()), "utf8");
    refused((Utf8(Shape::Empty), String::new()), "utf8");
    refused((VInt(1.0f64), 1i32), "vint");
    refused((Inverted(1u8), Some(1u8)), "null_inverted");
    refused((MinusOne(Some(1u8)), Some(vec![1u8])), "null_as_minus_one");
    refused(LenU8(LenU16(vec![1u8])), "len_u16");
}

#[test]
fn an_adapter_reaches_neither_the_elements_nor_the_next_field() {
    both_ways(&(LenU8(vec![vec![1u8]]), vec![2u8]), &unhex("01 00000001 01  00000001 02"));
    both_ways(&(LenU8(None::<Vec<u8>>), vec![2u8]), &unhex("00  00000001 02"));
    both_ways(&(Utf8(None::<String>), "a".to_owned()), &unhex("00  0001 61"));
    both_ways(&(TagU8(Ok::<_, ()>(Day::Tuesday)), Day::Tuesday), &unhex("00 00000001  00000001"));
}

#[test]
fn json_and_the_tagged_encoding_look_as_they_do_without_adapters() {
    let time = UNIX_EPOCH + Duration::from_nanos(1);
    let adapted = (
        LenU8(vec![0u8; 300]),
        Chars("é".to_owned()),
        TagU8(Day::Monday),
        ZigZag(-1),
        AsEmpty(Some(vec![])),
        Millis(time),
    );
    let bare = (vec![0u8; 300], "é", Day::Monday, -1, Some(Vec::<u8>::new()), time);
    let json = serde_json::to_string(&bare).unwrap();
    assert_eq!(serde_json::to_string(&adapted).unwrap(), json);
    assert_eq!(adapted, serde_json::from_str(&json).unwrap());

    let bytes = tagged::to_vec(&bare).unwrap();
    assert_eq!(tagged::to_vec(&adapted).unwrap(), bytes);
    assert_eq!(adapted, tagged::from_slice(&bytes).unwrap());
}

#[test]
fn every_sample_passes_the_checked_writer_and_the_tagged_encoding() {
    for sample in Dice(9).several::<Sample>(500) {
        let plain = to_vec(&sample).unwrap();
        assert_eq!(to_vec_checked(&sample).unwrap(), plain, "{sample:?}");
        // serde's own form of a `SystemTime` refuses the years before 1970.
        if !matches!(sample, Sample::Tags(.., time) if time < UNIX_EPOCH) {
            let read: Sample =
                tagged::from_slice(&tagged::to_vec_checked(&sample).unwrap()).unwrap();
            assert_eq!(to_vec(&read).unwrap(), plain, "{sample:?}");
        }
    }
}

#[cfg(feature = "serde_with")]
#[test]
fn adapters_compose_inside_collections() {
    #[serde_with::serde_as]
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Index {
        #[serde_as(as = "with::LenU8<Vec<with::LenU16<Vec<with::ZigZag>>>>")]
        rows: Vec<Vec<i32>>,
        #[serde_as(as = "with::LenVInt<BTreeMap<with::Text, Option<with::TagU8>>>")]
        days: BTreeMap<String, Option<Day>>,
        #[serde_as(as = "Vec<with::NullAsMinusOne<with::LenI16<with::Utf8>>>")]
        names: Vec<Option<String>>,
        #[serde_as(as = "Option<with::EpochMillis>")]
        seen: Option<SystemTime>,
    }
    let index = Index {
        rows: vec![vec![-1, 64]],
        days: [("a".into(), Some(Day::Tuesday))].into(),
        names: vec![None, Some("é".into())],
        seen: Some(UNIX_EPOCH),
    };
    both_ways(
        &index,
        &unhex("01 0002 01 8001  01 0161 0101  00000002 ffff 0002c3a9  01 0000000000000000"),
    );
    let json = serde_json::to_string(&index).unwrap();
    assert!(
        json.starts_with(r#"{"rows":[[-1,64]],"days":{"a":"TUESDAY"},"names":[null,"é"],"#),
        "{json}"
    );
    assert_eq!(serde_json::from_str::<Index>(&json).unwrap(), index);
}

#[test]
fn three_adapters_combine_as_two_do() {
    #[derive(Debug, Serialize, Deserialize)]
    struct Note(#[serde(with = "with::NullAsMinusOne::<with::LenI16<with::Utf8>>")] Option<String>);
    both_ways(&(Note(Some("é".into())), Note(None)), &unhex("0002 c3a9 ffff"));
}
