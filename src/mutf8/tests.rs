//! Every fast path against a plain reference, and the whole against the JDK's `readUTF`.

#![allow(unsafe_code)]

extern crate std;

use alloc::{format, string::String, vec, vec::Vec};
use core::mem::MaybeUninit;

use fastrand::Rng;

use super::*;

const UNTOUCHED: u8 = 0xfe;

/// Characters at the edges of each encoded length. The last four are those that change.
const EDGES: [char; 15] = [
    'a',
    '\x01',
    '\x7f',
    '\u{80}',
    'ж',
    '\u{7ff}',
    '\u{800}',
    '中',
    '\u{d7ff}',
    '\u{e000}',
    '\u{ffff}',
    '\0',
    '\u{10000}',
    '😀',
    '\u{10ffff}',
];

const EDGE_BYTES: [u8; 19] = [
    0x00, 0x41, 0x7f, 0x80, 0x9f, 0xa0, 0xaf, 0xb0, 0xbf, 0xc0, 0xc1, 0xc2, 0xdf, 0xe0, 0xec, 0xed,
    0xef, 0xf0, 0xff,
];

fn reference_encoding(text: &str) -> Vec<u8> {
    encode_units(&text.encode_utf16().collect::<Vec<_>>())
}

/// Runs `write` on `len` bytes in the middle of a buffer, and checks that it kept within them.
fn written<T>(
    offset: usize,
    len: usize,
    write: impl FnOnce(&mut [MaybeUninit<u8>]) -> T,
) -> (T, Vec<u8>) {
    let mut buffer = vec![MaybeUninit::new(UNTOUCHED); offset + len + 64];
    let result = write(&mut buffer[offset..offset + len]);
    // SAFETY: the buffer began initialised, and nothing here writes uninitialised bytes.
    let mut bytes: Vec<u8> = buffer.iter().map(|byte| unsafe { byte.assume_init() }).collect();
    let inside = bytes.drain(offset..offset + len).collect();
    assert!(bytes.iter().all(|&byte| byte == UNTOUCHED));
    (result, inside)
}

/// `scan` is the vector path wherever the processor has one.
fn check_text(text: &str, offset: usize) {
    let (bytes, expected) = (text.as_bytes(), reference_encoding(text));
    for (unchanged, copy) in [
        written(offset, bytes.len(), |out| copy_if_unchanged(text, out)),
        written(offset, bytes.len(), |out| scan::copy_if_unchanged(bytes, out)),
        written(offset, bytes.len(), |out| scan::portable::copy_if_unchanged(bytes, out)),
    ] {
        assert_eq!(unchanged, expected == bytes, "{text:?}");
        assert!(!unchanged || copy == bytes, "{text:?}");
    }
    if bytes.len() <= SHORT {
        assert_eq!(written(offset, bytes.len(), |out| copy_short(text, out)).1, bytes);
    }
    assert_eq!(encoded_len(text), expected.len(), "{text:?}");
    assert_eq!(bytes.len() + scan::growth(bytes), expected.len(), "{text:?}");
    assert_eq!(bytes.len() + scan::portable::growth(bytes), expected.len(), "{text:?}");
    assert_eq!(written(offset, expected.len(), |out| encode(text, out)).1, expected, "{text:?}");
    assert_eq!(written(offset, expected.len(), |out| transcode::encode(text, out)).1, expected);
    assert_eq!(scan::decode_canonical(&expected).as_deref(), Some(text));
    assert_eq!(transcode::decode_canonical(&expected).as_deref(), Some(text));
    assert_eq!(as_str(&expected), (expected == bytes).then_some(text));
}

fn check_body(body: &[u8]) {
    let shared = str::from_utf8(body).ok().filter(|_| body.iter().all(|&byte| byte < 0xf0));
    assert_eq!(as_str(body), shared, "{body:02x?}");
    assert_eq!(scan::is_shared_utf8(body), shared.is_some(), "{body:02x?}");
    assert_eq!(scan::portable::is_shared_utf8(body), shared.is_some(), "{body:02x?}");
    assert_eq!(decode(body), units::decode_text(body), "{body:02x?}");
    assert_eq!(scan::decode_canonical(body), transcode::decode_canonical(body), "{body:02x?}");

    let followed = [body, &[0xff; SHORT]].concat();
    let short_ascii = shared.filter(|text| text.is_ascii() && text.len() <= SHORT);
    assert_eq!(
        ascii_start(followed.first_chunk().unwrap(), body.len()),
        short_ascii,
        "{body:02x?}"
    );

    // Where the processor has AVX-512, dispatch would never reach this for long bodies.
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    if avx2::available() {
        // SAFETY: the processor has AVX2.
        assert_eq!(unsafe { avx2::is_shared_utf8(body) }, shared.is_some(), "{body:02x?}");
    }
}

fn random_text(rng: &mut Rng) -> String {
    let alphabet = &EDGES[..rng.usize(1..=EDGES.len())];
    let rarity = 1 << rng.u32(0..8);
    let len = rng.usize(0..300) >> rng.u32(0..4);
    (0..len)
        .map(|_| if rng.u32(..rarity) == 0 { alphabet[rng.usize(..alphabet.len())] } else { 'x' })
        .collect()
}

#[test]
fn agrees_with_the_jdk_table() {
    let table = include_str!("../../tests/vectors/jdk/read_utf_table.json");
    let table: serde_json::Value = serde_json::from_str(table).unwrap();
    let cases = table["cases"].as_array().unwrap();
    assert!(cases.len() > 100);
    for case in cases.iter().filter(|case| case["verdict"] != "EOFException") {
        let input = hex::decode(case["input"].as_str().unwrap()).unwrap();
        let body = &input[2..][..usize::from(u16::from_be_bytes([input[0], input[1]]))];
        check_body(body);
        let Some(units) = case["utf16"].as_str() else {
            assert!(matches!(decode(body), Err(Fault::Malformed { .. })), "{case}");
            assert!(decode_units(body).is_err(), "{case}");
            continue;
        };
        let units: Vec<u16> =
            units.split_whitespace().map(|unit| u16::from_str_radix(unit, 16).unwrap()).collect();
        assert_eq!(decode_units(body).as_ref(), Ok(&units), "{case}");
        assert_eq!(case["canonical"], encode_units(&units) == body, "{case}");
        match String::from_utf16(&units) {
            Ok(text) => assert_eq!(decode(body), Ok(text), "{case}"),
            Err(_) => assert!(matches!(decode(body), Err(Fault::LoneSurrogate { .. })), "{case}"),
        }
    }
}

#[test]
fn faults_give_their_offset() {
    assert_eq!(decode(b"ab\xe2\x82"), Err(Fault::Malformed { at: 2 }));
    assert_eq!(decode("a😀".as_bytes()), Err(Fault::Malformed { at: 1 }));
    let overlong_pair_lone = b"\xc1\x81\xed\xa0\xbd\xed\xb8\x80\xed\xa0\xbdz";
    assert_eq!(decode(overlong_pair_lone), Err(Fault::LoneSurrogate { at: 8 }));
    assert_eq!(decode(b"\xed\xa0\xbd\xff"), Err(Fault::Malformed { at: 3 }));
}

#[test]
fn one_odd_character_is_found_at_every_place_in_every_length() {
    check_text("", 0);
    for len in (0..=70).chain([127, 128, 161, 193, 330, 600]) {
        for place in 0..=len {
            for odd in ['\0', '😀', 'ж'] {
                let mut text: String = ('a'..='z').cycle().take(len).collect();
                text.insert(place, odd);
                check_text(&text, (len + place) % 64);
            }
            for stray in [0x80, 0xc2, 0xe1] {
                let mut body = vec![b'x'; len];
                body.insert(place, stray);
                check_body(&body);
            }
        }
    }
}

#[test]
fn random_text_matches_the_reference() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..2000 {
        check_text(&random_text(&mut rng), rng.usize(..64));
    }
    for character in EDGES {
        check_text(&String::from(character).repeat(1000), 0);
    }
    check_text(&('\0'..=char::MAX).step_by(61).collect::<String>(), 0);
}

#[test]
fn damaged_bodies_match_the_reference() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..4000 {
        let mut body = reference_encoding(&random_text(&mut rng));
        let place = rng.usize(..=body.len());
        let damage = EDGE_BYTES[rng.usize(..EDGE_BYTES.len())];
        match (rng.u8(..3), body.get_mut(place)) {
            (0, Some(byte)) => *byte = damage,
            (1, _) => body.insert(place, damage),
            _ => body.truncate(place),
        }
        check_body(&body);
    }
}

#[test]
fn every_triple_of_edge_bytes_matches_the_reference_across_vector_borders() {
    for (before, after) in [(0, 0), (14, 30), (30, 0), (31, 40), (61, 0), (62, 2), (158, 3)] {
        for a in EDGE_BYTES {
            for b in EDGE_BYTES {
                for c in EDGE_BYTES {
                    check_body(&[&vec![b'x'; before][..], &[a, b, c], &vec![b'x'; after]].concat());
                }
            }
        }
    }
}

#[test]
fn damaged_pairs_match_the_reference_across_vector_borders() {
    for before in (0..2).chain(52..=64) {
        let sound = reference_encoding(&("x".repeat(before) + "😀\u{10ffff}"));
        for place in before..sound.len() {
            check_body(&sound[..place]);
            for damage in EDGE_BYTES {
                let mut body = sound.clone();
                body[place] = damage;
                check_body(&body);
            }
        }
    }
}

#[test]
fn block_searches_match_a_byte_loop() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..20_000 {
        let mut blocks = [[b'x'; 16]; 4];
        for _ in 0..rng.u8(..6) {
            blocks.as_flattened_mut()[rng.usize(..64)] = rng.u8(..);
        }
        let (bytes, first) = (blocks.as_flattened(), blocks[0]);
        let expected = (
            bytes.is_ascii(),
            bytes.iter().map(|byte| byte & 0x8f).collect::<Vec<_>>(),
            !bytes.iter().any(|&byte| changes(byte)),
            first.iter().position(|byte| !byte.is_ascii()),
            first.iter().position(|&byte| changes(byte)),
            first.iter().position(|byte| matches!(byte, 0xc0 | 0xed | 0xf0..)),
        );
        macro_rules! answers {
            ($($module:ident)::+) => {{
                use $($module)::+::*;
                (all_ascii(blocks), masked(blocks, [[0x8f; 16]; 4]).concat(), all_unchanged(blocks), first_not_ascii(first), first_to_encode(first), first_to_decode(first))
            }};
        }
        assert_eq!(answers!(block), expected, "{bytes:02x?}");
        assert_eq!(answers!(block::portable), expected, "{bytes:02x?}");
    }
}

#[test]
fn a_buffer_of_the_wrong_length_panics() {
    for text in ["a\0", "a long run of text before the last 😀", "😀 and then a long run of text"]
    {
        for len in [0, encoded_len(text) - 1, encoded_len(text) + 1] {
            for encode in [encode, transcode::encode] {
                assert!(
                    std::panic::catch_unwind(|| written(0, len, |out| encode(text, out))).is_err()
                );
            }
        }
    }
}

#[test]
fn java_strings_order_and_print_as_expected() {
    // By UTF-16 unit, as in Java; by code point it is the other way round.
    assert!(JavaString::from("😀").cmp(&"\u{ffff}".into()).is_lt());
    let text = "it's \"ж\"\n\0😀";
    assert_eq!(format!("{:?}", JavaString::from(text)), format!("{text:?}"));
    assert_eq!(format!("{:>3}", JavaString::from(vec![0xdc00])), "  \u{fffd}");
    assert_eq!(String::try_from(JavaString::from(text)).unwrap(), text);
    assert_ne!(JavaString::from(vec![0xdc00]), "\u{fffd}");
}
