//! A string that holds whatever a `java.lang.String` can.

use alloc::{
    string::{FromUtf16Error, String},
    vec::Vec,
};
use core::fmt::{self, Write};

/// A Java string without loss: UTF-16 units, which need not be valid Unicode.
///
/// Java lets a string hold half of a surrogate pair, as `substring` leaves when it cuts through an
/// emoji. A Rust `String` cannot, so reading one there is an error. A `JavaString` field takes it
/// and writes it back unchanged.
///
/// Strings are ordered by unit, as `String.compareTo` orders them. `Display` shows a lone surrogate
/// as U+FFFD, and `Debug` as an escape.
///
/// ```
/// use serde_dataoutput::JavaString;
///
/// let whole = JavaString::from("a😀");
/// assert_eq!(whole.units(), [0x61, 0xd83d, 0xde00]);
/// assert_eq!(whole, "a😀");
///
/// let cut = JavaString::from(&whole.units()[..2]);
/// assert_eq!(format!("{cut:?}"), r#""a\u{d83d}""#);
/// assert_eq!(cut.to_string_lossy(), "a\u{fffd}");
/// assert!(String::try_from(cut).is_err());
/// ```
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct JavaString {
    units: Vec<u16>,
}

impl JavaString {
    /// The empty string.
    pub const fn new() -> Self {
        Self { units: Vec::new() }
    }

    /// The UTF-16 units: Java's `char`s.
    pub fn units(&self) -> &[u16] {
        &self.units
    }

    /// The UTF-16 units, without a copy.
    pub fn into_units(self) -> Vec<u16> {
        self.units
    }

    /// The number of units, as Java's `length()`.
    pub fn len(&self) -> usize {
        self.units.len()
    }

    /// Whether there are no units.
    pub fn is_empty(&self) -> bool {
        self.units.is_empty()
    }

    /// The text, with U+FFFD for each lone surrogate. `String::try_from` refuses those instead.
    pub fn to_string_lossy(&self) -> String {
        String::from_utf16_lossy(&self.units)
    }
}

impl From<Vec<u16>> for JavaString {
    fn from(units: Vec<u16>) -> Self {
        Self { units }
    }
}

impl From<&[u16]> for JavaString {
    fn from(units: &[u16]) -> Self {
        units.to_vec().into()
    }
}

impl From<&str> for JavaString {
    fn from(text: &str) -> Self {
        text.encode_utf16().collect()
    }
}

impl From<String> for JavaString {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl FromIterator<u16> for JavaString {
    fn from_iter<I: IntoIterator<Item = u16>>(units: I) -> Self {
        Vec::from_iter(units).into()
    }
}

impl From<JavaString> for Vec<u16> {
    fn from(string: JavaString) -> Self {
        string.units
    }
}

/// Fails on a lone surrogate.
impl TryFrom<&JavaString> for String {
    type Error = FromUtf16Error;

    fn try_from(string: &JavaString) -> Result<Self, FromUtf16Error> {
        Self::from_utf16(&string.units)
    }
}

/// Fails on a lone surrogate.
impl TryFrom<JavaString> for String {
    type Error = FromUtf16Error;

    fn try_from(string: JavaString) -> Result<Self, FromUtf16Error> {
        Self::try_from(&string)
    }
}

impl AsRef<[u16]> for JavaString {
    fn as_ref(&self) -> &[u16] {
        &self.units
    }
}

macro_rules! compare_with_text {
    ($($text:ty),*) => {$(
        impl PartialEq<$text> for JavaString {
            fn eq(&self, text: &$text) -> bool {
                text.encode_utf16().eq(self.units.iter().copied())
            }
        }

        impl PartialEq<JavaString> for $text {
            fn eq(&self, string: &JavaString) -> bool {
                string == self
            }
        }
    )*};
}

compare_with_text!(str, &str, String);

impl fmt::Display for JavaString {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.to_string_lossy())
    }
}

impl fmt::Debug for JavaString {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        for decoded in char::decode_utf16(self.units.iter().copied()) {
            match decoded {
                // Unlike a `char`, a string leaves this quote bare.
                Ok('\'') => f.write_char('\'')?,
                Ok(character) => write!(f, "{}", character.escape_debug())?,
                Err(lone) => write!(f, "\\u{{{:x}}}", lone.unpaired_surrogate())?,
            }
        }
        f.write_char('"')
    }
}
