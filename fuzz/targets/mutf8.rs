//! Modified UTF-8 against `readUTF` and `writeUTF` done one unit at a time.
#![no_main]

use serde_dataoutput::io::{DataInput, DataOutput};
use serde_dataoutput::{Config, JavaString, from_reader, from_slice, take_from_slice};
use serde_dataoutput_fuzz::{Case, write_every_way};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some(case) = Case::new(input) else { return };
    // Repeating the bytes reaches the limit of 65,535 from a short input.
    let times =
        if case.options == 0xff { case.edits[1].0 / case.bytes.len().max(1) + 1 } else { 1 };
    let bytes = case.bytes.repeat(times);
    match case.form % 3 {
        0 => read(case, &bytes),
        1 => write(case, &String::from_utf8_lossy(&bytes).encode_utf16().collect::<Vec<_>>()),
        _ => {
            let units = bytes.as_chunks().0.iter().map(|&unit| u16::from_be_bytes(unit));
            write(case, &units.collect::<Vec<_>>());
        }
    }
});

fn decode(mut body: &[u8]) -> Option<Vec<u16>> {
    let mut units = Vec::new();
    while let Some(&first) = body.split_off_first() {
        let (more, bits) = match first >> 4 {
            0..=7 => (0, first),
            12 | 13 => (1, first & 0x1f),
            14 => (2, first & 0x0f),
            _ => return None,
        };
        units.push(body.split_off(..more)?.iter().try_fold(u16::from(bits), |unit, &byte| {
            (byte >> 6 == 2).then_some(unit << 6 | u16::from(byte & 0x3f))
        })?);
    }
    Some(units)
}

fn encode(units: &[u16]) -> Vec<u8> {
    let mut body = Vec::new();
    for &unit in units {
        let six = |shift: u32| 0x80 | (unit >> shift) as u8 & 0x3f;
        match unit {
            1..0x80 => body.push(unit as u8),
            0 | 0x80..0x800 => body.extend([0xc0 | (unit >> 6) as u8, six(0)]),
            _ => body.extend([0xe0 | (unit >> 12) as u8, six(6), six(0)]),
        }
    }
    body
}

fn counted(body: &[u8]) -> Option<Vec<u8>> {
    Some([&u16::try_from(body.len()).ok()?.to_be_bytes(), body].concat())
}

fn read(case: Case<'_>, body: &[u8]) {
    let Some(wire) = counted(body) else { return };
    let units = decode(body);
    let text = units.as_ref().and_then(|units| String::from_utf16(units).ok());

    assert_eq!(from_slice::<JavaString>(&wire).ok().map(JavaString::into_units), units);
    assert_eq!(from_slice::<String>(&wire).ok(), text);
    assert_eq!(from_reader::<String, _>(case.stuttering(&wire[..])).ok(), text);
    assert_eq!(DataInput::new(&wire).read_utf().ok().as_deref(), text.as_deref());
    // With bytes behind it, a short string is read by looking past its end.
    let followed = [&wire[..], &[case.edits[0].1; 64]].concat();
    assert_eq!(take_from_slice::<String>(&followed).ok().map(|(text, _)| text), text);
    let shared = text.as_deref().filter(|text| text.as_bytes() == body);
    assert_eq!(from_slice::<&str>(&wire).ok(), shared);
}

fn write(case: Case<'_>, units: &[u16]) {
    let body = encode(units);
    let wire = counted(&body);
    assert_eq!(write_every_way(case, Config::new(), &JavaString::from(units)).ok(), wire);
    if let Ok(text) = String::from_utf16(units) {
        assert_eq!(write_every_way(case, Config::new(), &text).ok(), wire);
        assert_eq!(JavaString::from(text.as_str()).units(), units);
        // With room to spare, a string takes the path that copies while it checks.
        let mut roomy = Vec::with_capacity(body.len() + 2 + usize::from(case.edits[0].1));
        let outcome = DataOutput::append_to_vec(&mut roomy, |out| out.write_utf(&text));
        assert_eq!(outcome.ok().map(|()| roomy), wire);
    }
    read(case, &body);
}
