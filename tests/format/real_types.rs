//! Types from the standard library and from popular crates get the bytes that `docs/types.md` gives.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, LinkedList, VecDeque};
use std::ffi::CString;
use std::fmt::Debug;
use std::marker::PhantomData;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::num::{NonZeroI32, Wrapping};
use std::ops::Bound;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, UNIX_EPOCH};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_dataoutput::{ErrorKind, tagged, to_vec_checked};

use crate::check::{assert_error, both_ways, read_error, unhex, write_error};

/// Asserts that `value` has the bytes `hex`, that the page says so, and that `tagged` carries it too.
#[track_caller]
fn documented<T: Serialize + DeserializeOwned + Debug>(value: T, hex: &str) {
    both_ways(&value, &unhex(hex));
    assert_eq!(to_vec_checked(&value).unwrap(), unhex(hex));
    assert!(
        include_str!("../../docs/types.md").contains(&format!("`{hex}`")),
        "{hex} is not documented"
    );

    let read: T = tagged::from_slice(&tagged::to_vec(&value).unwrap()).unwrap();
    assert_eq!(format!("{read:?}"), format!("{value:?}"));
}

#[test]
fn std_wrappers_add_nothing() {
    let seven = "00000007";
    documented(Box::new(7), seven);
    documented(Rc::new(7), seven);
    documented(Arc::new(7), seven);
    documented(Cow::<i32>::Owned(7), seven);
    documented(Wrapping(7), seven);
    documented((NonZeroI32::new(7).unwrap(), PhantomData::<String>), seven);
    documented(7usize, "0000000000000007");
}

#[test]
fn std_collections() {
    let one_short = "00000001 0007";
    documented(VecDeque::from([7i16]), one_short);
    documented(LinkedList::from([7i16]), one_short);
    documented(HashSet::from([7i16]), one_short);
    documented(BTreeSet::from([7i16]), one_short);
    documented(HashMap::from([(7i16, true)]), "00000001 0007 01");
    documented(BTreeMap::from([(7i16, true)]), "00000001 0007 01");
}

#[test]
fn std_enums_and_ranges() {
    documented(Err::<i32, i8>(7), "00000001 07");
    documented(Bound::Included(7i8), "00000001 07");
    documented(1i16..7, "0001 0007");
    documented(1i16..=7, "0001 0007");
}

#[test]
fn std_time() {
    documented(Duration::from_millis(1500), "0000000000000001 1dcd6500");
    documented(UNIX_EPOCH + Duration::from_millis(1500), "0000000000000001 1dcd6500");
    assert_error(
        &write_error(&(UNIX_EPOCH - Duration::from_secs(1))),
        ErrorKind::Custom,
        &["UNIX_EPOCH"],
    );
}

#[test]
fn std_addresses_and_paths() {
    let address = Ipv4Addr::new(10, 0, 0, 1);
    documented(address, "0a000001");
    documented(Ipv6Addr::LOCALHOST, "00000000000000000000000000000001");
    documented(IpAddr::V4(address), "00000000 0a000001");
    documented(SocketAddr::from((address, 80)), "00000000 0a000001 0050");
    documented(PathBuf::from("a/b"), "0003 612f62");
    documented(CString::from(c"ab"), "00000002 6162");
}

#[test]
fn uuid() {
    #[derive(Debug, Serialize, Deserialize)]
    struct Compact(#[serde(with = "uuid::serde::compact")] uuid::Uuid);

    let id = uuid::uuid!("123e4567-e89b-12d3-a456-426614174000");
    documented(id, "00000010 123e4567e89b12d3a456426614174000");
    documented(Compact(id), "123e4567e89b12d3a456426614174000");
}

#[test]
fn chrono() {
    #[derive(Debug, Serialize, Deserialize)]
    struct Millis(#[serde(with = "chrono::serde::ts_milliseconds")] chrono::DateTime<chrono::Utc>);

    let instant = chrono::DateTime::from_timestamp_millis(1500).unwrap();
    documented(instant, "0018 313937302d30312d30315430303a30303a30312e3530305a");
    documented(instant.date_naive(), "000a 313937302d30312d3031");
    documented(instant.time(), "000c 30303a30303a30312e353030");
    documented(Millis(instant), "00000000000005dc");
    documented(chrono::TimeDelta::milliseconds(1500), "0000000000000001 1dcd6500");
}

#[test]
fn time() {
    #[derive(Debug, Serialize, Deserialize)]
    struct Millis(#[serde(with = "time::serde::timestamp::milliseconds_i64")] time::OffsetDateTime);

    let instant = time::OffsetDateTime::UNIX_EPOCH + time::Duration::milliseconds(1500);
    documented(instant.date(), "000007b2 0001");
    documented(instant.time(), "00 00 01 1dcd6500");
    documented(instant, "000007b2 0001 00 00 01 1dcd6500 00 00 00");
    documented(Millis(instant), "00000000000005dc");
    documented(time::Duration::milliseconds(1500), "0000000000000001 1dcd6500");
}

#[test]
fn indexmap() {
    documented(indexmap::IndexMap::from([(9i8, true), (1, false)]), "00000002 09 01 01 00");
    documented(indexmap::IndexSet::from([9i8, 1]), "00000002 09 01");
}

#[test]
fn serde_bytes() {
    documented(serde_bytes::ByteBuf::from([0xca, 0xfe]), "00000002 cafe");
    documented(serde_bytes::ByteArray::new([0xca, 0xfe]), "00000002 cafe");
    documented(vec![0xcau8, 0xfe], "00000002 cafe");
    documented([0xcau8, 0xfe], "cafe");
}

#[test]
fn ndarray() {
    let row = ndarray::array![[1i16, 2]];
    documented(row.clone(), "01 0000000000000001 0000000000000002 00000002 0001 0002");
    documented(row.into_dyn(), "01 00000002 0000000000000001 0000000000000002 00000002 0001 0002");

    let transposed = ndarray::array![[1u8, 2], [3, 4]].reversed_axes();
    assert!(serde_dataoutput::to_vec(&transposed).unwrap().ends_with(&[1, 3, 2, 4]));
}

#[test]
fn half() {
    documented(half::f16::from_f32(1.5), "3e00");
    documented(half::bf16::from_f32(1.5), "3fc0");
}

#[test]
fn types_that_ask_what_comes_next_need_a_tagged_field() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Price(#[serde(with = "tagged")] rust_decimal::Decimal);

    let amount = rust_decimal::Decimal::new(150, 2);
    let plain = serde_dataoutput::to_vec(&amount).unwrap();
    assert_error(&read_error::<rust_decimal::Decimal>(&plain), ErrorKind::Unsupported, &["tagged"]);
    both_ways(&Price(amount), &tagged::to_vec(&amount).unwrap());
}
