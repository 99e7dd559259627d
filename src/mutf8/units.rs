//! One UTF-16 unit at a time, exactly as `writeUTF` and `readUTF` go.

use alloc::{string::String, vec::Vec};

use super::Fault;

/// The body that `writeUTF` writes for these units, however long it is.
pub(crate) fn encode_units(units: &[u16]) -> Vec<u8> {
    let mut body = Vec::with_capacity(units.len());
    for &unit in units {
        match unit {
            0x01..=0x7f => body.push(unit as u8),
            0x00 | 0x80..=0x7ff => body.extend([0xc0 | (unit >> 6) as u8, continuation(unit)]),
            _ => body.extend([
                0xe0 | (unit >> 12) as u8,
                continuation(unit >> 6),
                continuation(unit),
            ]),
        }
    }
    body
}

#[inline(always)]
fn continuation(bits: u16) -> u8 {
    0x80 | (bits & 0x3f) as u8
}

/// The units that `readUTF` reads from this body.
pub(crate) fn decode_units(body: &[u8]) -> Result<Vec<u16>, Fault> {
    let count = body.iter().filter(|&&byte| byte & 0xc0 != 0x80).count();
    let mut units = Vec::with_capacity(count);
    let mut at = 0;
    while at < body.len() {
        units.push(take_unit(body, &mut at)?);
    }
    Ok(units)
}

/// The text that `readUTF` reads from this body, overlong forms included.
#[cold]
pub(super) fn decode_text(body: &[u8]) -> Result<String, Fault> {
    let units = decode_units(body)?;
    let mut text = String::with_capacity(body.len());
    let mut at = 0;
    for decoded in char::decode_utf16(units) {
        let character = decoded.map_err(|_| Fault::LoneSurrogate { at })?;
        text.push(character);
        for _ in 0..character.len_utf16() {
            take_unit(body, &mut at)?;
        }
    }
    Ok(text)
}

#[inline(always)]
fn take_unit(body: &[u8], at: &mut usize) -> Result<u16, Fault> {
    let bits = |byte: u8, mask: u8| u16::from(byte & mask);
    let (unit, len) = match body[*at..] {
        [a @ 0x00..=0x7f, ..] => (u16::from(a), 1),
        [a @ 0xc0..=0xdf, b @ 0x80..=0xbf, ..] => (bits(a, 0x1f) << 6 | bits(b, 0x3f), 2),
        [a @ 0xe0..=0xef, b @ 0x80..=0xbf, c @ 0x80..=0xbf, ..] => {
            (bits(a, 0x0f) << 12 | bits(b, 0x3f) << 6 | bits(c, 0x3f), 3)
        }
        _ => return Err(Fault::Malformed { at: *at }),
    };
    *at += len;
    Ok(unit)
}
