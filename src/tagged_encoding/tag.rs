//! The byte in front of every value. These are stored in users' files: none may ever change.

use crate::bulk::Kind;

/// Closes a map.
pub(super) const END: u8 = 0x00;
pub(super) const NULL: u8 = 0x01;
pub(super) const FALSE: u8 = 0x02;
pub(super) const TRUE: u8 = 0x03;
pub(super) const I8: u8 = 0x04;
pub(super) const U8: u8 = 0x05;
pub(super) const I16: u8 = 0x06;
pub(super) const U16: u8 = 0x07;
pub(super) const I32: u8 = 0x08;
pub(super) const U32: u8 = 0x09;
pub(super) const I64: u8 = 0x0a;
pub(super) const U64: u8 = 0x0b;
pub(super) const I128: u8 = 0x0c;
pub(super) const U128: u8 = 0x0d;
pub(super) const F32: u8 = 0x0e;
pub(super) const F64: u8 = 0x0f;
/// Plus the elements' tag, with `TRUE` for booleans.
pub(super) const ARRAY: u8 = 0x10;
pub(super) const FIRST_ARRAY: u8 = ARRAY + TRUE;
pub(super) const LAST_ARRAY: u8 = ARRAY + F64;
/// Only in front of `NULL` or another `SOME`; any other content stands for itself.
pub(super) const SOME: u8 = 0x20;
pub(super) const STRING: u8 = 0x21;
pub(super) const BYTES: u8 = 0x22;
pub(super) const LIST: u8 = 0x23;
pub(super) const MAP: u8 = 0x24;
pub(super) const VARIANT: u8 = 0x25;
pub(super) const NEW_NAME: u8 = 0x26;
pub(super) const NAME: u8 = 0x27;
/// Plus the name's number.
pub(super) const SHORT_NAME: u8 = 0x30;
pub(super) const LAST_SHORT_NAME: u8 = 0x5f;
/// Plus the length.
pub(super) const SHORT_STRING: u8 = 0x60;
pub(super) const LAST_SHORT_STRING: u8 = 0x7f;
/// Plus the value, from 0 to 127.
pub(super) const SMALL_INT: u8 = 0x80;

/// In the order of their tags, from `TRUE` on.
const KINDS: [Kind; 13] = {
    use Kind::*;
    [Bool, I8, U8, I16, U16, I32, U32, I64, U64, I128, U128, F32, F64]
};

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn array_of(kind: Kind) -> u8 {
    FIRST_ARRAY + KINDS.iter().take_while(|&&other| other != kind).count() as u8
}

/// Both tests pass for integers of every size, so neither is mispredicted.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn is_integer(tag: u8) -> bool {
    tag.cast_signed() <= U64.cast_signed() && tag >= I8
}

/// How many more bytes the value has, if its tag alone says so.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn size_after(tag: u8) -> Option<usize> {
    const UNKNOWN: u8 = u8::MAX;
    static SIZES: [u8; 256] = {
        let (mut sizes, mut tag) = ([0; 256], 0);
        while tag < SMALL_INT {
            sizes[tag as usize] = match tag {
                NULL | FALSE | TRUE | SHORT_NAME..=LAST_SHORT_NAME => 0,
                I8..=U128 => 1 << ((tag - I8) / 2),
                F32 => 4,
                F64 => 8,
                SHORT_STRING..=LAST_SHORT_STRING => tag - SHORT_STRING,
                _ => UNKNOWN,
            };
            tag += 1;
        }
        sizes
    };
    Some(SIZES[usize::from(tag)]).filter(|&size| size != UNKNOWN).map(usize::from)
}

/// The tag that holds this name's number, if there is one.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn short_name(number: usize) -> Option<u8> {
    (number <= usize::from(LAST_SHORT_NAME - SHORT_NAME)).then(|| SHORT_NAME + number as u8)
}
