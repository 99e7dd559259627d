//! Modified UTF-8, against the JDK's own verdicts.

use std::borrow::Cow;

use serde::Deserialize;
use serde_dataoutput::io::DataInput;
use serde_dataoutput::{Config, ErrorKind, JavaString, from_slice, take_from_slice, to_vec};

use crate::check::{assert_error, both_ways, read_error, reads, unhex, write_error};
use crate::dice::Dice;
use crate::support::vector_json;

/// UTF-16 units from the vectors' notation, `"0041 d83d"`.
pub fn units(text: &serde_json::Value) -> Vec<u16> {
    let units = text.as_str().unwrap().split_whitespace();
    units.map(|unit| u16::from_str_radix(unit, 16).unwrap()).collect()
}

fn with_count(body: &[u8]) -> Vec<u8> {
    [&(body.len() as u16).to_be_bytes(), body].concat()
}

/// `writeUTF`, one unit at a time, as the documentation of `DataOutput` states it.
fn write_utf(units: impl Iterator<Item = u16>) -> Vec<u8> {
    let tail = |bits: u16| 0x80 | (bits & 0x3f) as u8;
    let body = units.flat_map(|unit| match unit {
        1..0x80 => vec![unit as u8],
        0 | 0x80..0x800 => vec![0xc0 | (unit >> 6) as u8, tail(unit)],
        _ => vec![0xe0 | (unit >> 12) as u8, tail(unit >> 6), tail(unit)],
    });
    with_count(&body.collect::<Vec<_>>())
}

/// `readUTF` on a body, likewise.
fn read_utf(body: &[u8]) -> Option<Vec<u16>> {
    let mut bytes = body.iter().map(|&byte| u16::from(byte));
    let mut units = Vec::new();
    while let Some(lead) = bytes.next() {
        let mut tail = || bytes.next().filter(|byte| byte & 0xc0 == 0x80).map(|byte| byte & 0x3f);
        units.push(match lead {
            ..0x80 => lead,
            0xc0..0xe0 => (lead & 0x1f) << 6 | tail()?,
            0xe0..0xf0 => (lead & 0x0f) << 12 | tail()? << 6 | tail()?,
            _ => return None,
        });
    }
    Some(units)
}

/// Asserts that `bytes` read as `java`'s units, or are refused where it has none.
#[track_caller]
fn assert_reads_as(bytes: &[u8], java: Option<Vec<u16>>) {
    let Some(units) = java else {
        assert_eq!(read_error::<String>(bytes).kind(), ErrorKind::InvalidData, "{bytes:02x?}");
        assert_eq!(read_error::<JavaString>(bytes).kind(), ErrorKind::InvalidData, "{bytes:02x?}");
        return assert!(DataInput::new(bytes).read_utf().is_err(), "{bytes:02x?}");
    };
    match String::from_utf16(&units) {
        Ok(text) => {
            reads(Config::new(), bytes, &text);
            assert_eq!(DataInput::new(bytes).read_utf().unwrap(), text);
        }
        Err(_) => {
            assert_error(&read_error::<String>(bytes), ErrorKind::InvalidData, &["JavaString"])
        }
    }
    assert_eq!(from_slice::<JavaString>(bytes).unwrap(), JavaString::from(units));
}

#[test]
fn reading_agrees_with_every_row_of_the_read_utf_table() {
    let table = vector_json("jdk/read_utf_table.json");
    for case in table["cases"].as_array().unwrap() {
        let input = unhex(case["input"].as_str().unwrap());
        match case["verdict"].as_str().unwrap() {
            "ok" => {
                let consumed = case["consumed"].as_u64().unwrap() as usize;
                assert_reads_as(&input[..consumed], Some(units(&case["utf16"])));
                let (string, rest) = take_from_slice::<JavaString>(&input).unwrap();
                assert_eq!(rest, &input[consumed..], "{case}");
                assert_eq!(
                    to_vec(&string).unwrap() == input[..consumed],
                    case["canonical"],
                    "{case}"
                );
            }
            "UTFDataFormatException" => assert_reads_as(&input, None),
            "EOFException" => {
                assert_eq!(read_error::<String>(&input).kind(), ErrorKind::UnexpectedEnd, "{case}");
            }
            other => panic!("unknown verdict {other}"),
        }
    }
}

#[test]
fn each_row_of_the_table_keeps_its_verdict_inside_longer_text() {
    let table = vector_json("jdk/read_utf_table.json");
    let cases = table["cases"].as_array().unwrap().iter();
    for case in cases.filter(|case| case["verdict"] != "EOFException") {
        let input = unhex(case["input"].as_str().unwrap());
        let body = &input[2..][..usize::from(u16::from_be_bytes([input[0], input[1]]))];
        assert_eq!(read_utf(body), case.get("utf16").map(units), "the model is wrong on {case}");
        for (before, after) in [(0, 40), (3, 2), (7, 9), (15, 0), (30, 70), (63, 1), (127, 130)] {
            for filler in ["x", "я"] {
                let [before, after] = [before, after].map(|count| filler.repeat(count));
                let body = [before.as_bytes(), body, after.as_bytes()].concat();
                assert_reads_as(&with_count(&body), read_utf(&body));
            }
        }
    }
}

#[test]
fn writing_agrees_with_the_limit_table() {
    for case in vector_json("jdk/write_utf_limit_table.json")["cases"].as_array().unwrap() {
        let text = case["text"].as_str().unwrap().repeat(case["times"].as_u64().unwrap() as usize);
        let lossless = JavaString::from(text.as_str());
        if case["verdict"] == "ok" {
            let bytes = write_utf(text.encode_utf16());
            assert_eq!(bytes.len(), case["bytes_written"]);
            both_ways(&text, &bytes);
            both_ways(&lossless, &bytes);
        } else {
            assert_error(&write_error(&text), ErrorKind::InvalidValue, &["utf8"]);
            assert_eq!(write_error(&lossless).kind(), ErrorKind::InvalidValue);
        }
    }
}

#[test]
fn nul_and_emoji_take_their_modified_forms() {
    both_ways(&String::from("a\0😀"), &unhex("0009 61 c080 eda0bd edb880"));
}

#[test]
fn an_odd_character_is_found_at_every_position_of_every_length() {
    for odd in ['\0', 'é', '\u{d7ff}', '😀'] {
        for len in (1..=36).chain([63, 64, 65, 127, 128, 129]) {
            for position in 0..len {
                let text: String =
                    (0..len).map(|at| if at == position { odd } else { 'a' }).collect();
                both_ways(&text, &write_utf(text.encode_utf16()));
            }
        }
    }
}

#[test]
fn random_text_and_its_corruptions_agree_with_the_model() {
    let mut dice = Dice(3);
    for _ in 0..1500 {
        let pieces = 1 + dice.below(6);
        let text = dice.several::<String>(pieces).concat() + ".";
        let mut bytes = write_utf(text.encode_utf16());
        both_ways(&text, &bytes);

        let at = 2 + dice.below(bytes.len() - 2);
        bytes[at] = [0, 0x80, 0xa0, 0xb0, 0xc0, 0xe0, 0xed, 0xf0, dice.roll()][dice.below(9)];
        assert_reads_as(&bytes, read_utf(&bytes[2..]));
    }
}

#[test]
fn text_and_bytes_are_borrowed_when_they_need_no_conversion() {
    #[derive(Deserialize)]
    struct View<'a> {
        name: &'a str,
        #[serde(borrow)]
        plain: Cow<'a, str>,
        #[serde(borrow)]
        converted: Cow<'a, str>,
        raw: &'a [u8],
    }
    let bytes = unhex("0003 e282ac  0002 4100  0002 c080  00000002 cafe");
    let view: View = from_slice(&bytes).unwrap();
    assert_eq!((view.name, view.raw), ("€", &[0xca, 0xfe][..]));
    assert!(matches!(view.plain, Cow::Borrowed("A\0")));
    assert!(matches!(view.converted, Cow::Owned(text) if text == "\0"));
}

#[test]
fn a_str_that_cannot_be_borrowed_is_an_error() {
    let error = from_slice::<&str>(&unhex("0002 c080")).unwrap_err();
    crate::check::assert_mentions(&error, &["borrow"]);
}

#[test]
fn a_char_is_one_utf16_unit() {
    assert_error(&write_error(&'😀'), ErrorKind::InvalidValue, &["with::code_point"]);
    assert_error(&write_error(&vec!['a', '😀']), ErrorKind::InvalidValue, &["[1]"]);
    assert_error(&read_error::<char>(&unhex("d83d")), ErrorKind::InvalidData, &["u16"]);
    assert_error(
        &read_error::<Vec<char>>(&unhex("00000001 dc00")),
        ErrorKind::InvalidData,
        &["u16"],
    );
}
