//! The adapters that the format knows, and their reserved names.

use crate::error::{Error, Fault};

/// The independent things that an adapter can decide about a field.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Aspect {
    Count,
    Text,
    Null,
    /// How an integer, a character or a variant is spelled.
    Form,
    Dim,
}

impl Aspect {
    /// Its adapters, as a set of [`Adapter::bit`]s.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn adapters(self) -> u32 {
        const SETS: [u32; 5] = {
            let (mut sets, mut index) = ([0; 5], 0);
            while index < Adapter::ALL.len() {
                if let Some(aspect) = Adapter::ALL[index].aspect() {
                    sets[aspect as usize] |= Adapter::ALL[index].bit();
                }
                index += 1;
            }
            sets
        };
        SETS[self as usize]
    }
}

macro_rules! adapters {
    ($($(#[$doc:meta])* $adapter:ident $name:literal $($aspect:ident)?;)*) => {
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub(crate) enum Adapter {
            $($(#[$doc])* $adapter,)*
        }

        impl Adapter {
            const ALL: &[Self] = &[$(Self::$adapter),*];

            /// The newtype name that stands for it. No Rust type can be called so.
            #[cfg_attr(not(debug_assertions), inline(always))]
            pub(crate) const fn marker(self) -> &'static str {
                match self {
                    $(Self::$adapter => concat!("$java:", $name),)*
                }
            }

            /// A constant once optimised, as the name is.
            #[cfg_attr(not(debug_assertions), inline(always))]
            pub(crate) fn from_marker(name: &str) -> Option<Self> {
                let [b'$', b'j', b'a', b'v', b'a', b':', rest @ ..] = name.as_bytes() else { return None };
                Self::from_name(rest)
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn from_name(name: &[u8]) -> Option<Self> {
                $(if name == $name.as_bytes() {
                    return Some(Self::$adapter);
                })*
                None
            }

            /// The first in a set of bits. Unlike a table, this is clear to the compiler from some of them.
            #[cfg_attr(not(debug_assertions), inline(always))]
            pub(super) fn first_of(set: u32) -> Option<Self> {
                $(if set & Self::$adapter.bit() != 0 {
                    return Some(Self::$adapter);
                })*
                None
            }

            pub(super) const fn name(self) -> &'static str {
                match self {
                    $(Self::$adapter => $name,)*
                }
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            pub(super) const fn aspect(self) -> Option<Aspect> {
                match self {
                    $(Self::$adapter => [$(Aspect::$aspect)?].first().copied(),)*
                }
            }
        }
    };
}

adapters! {
    LenU8 "len_u8" Count;
    LenU16 "len_u16" Count;
    LenI16 "len_i16" Count;
    LenI32 "len_i32" Count;
    LenI64 "len_i64" Count;
    LenVInt "len_vint" Count;
    LenVarint "len_varint" Count;
    SameLen "same_len" Count;
    Product "product" Count;
    Uuid "uuid" Count;
    Utf8 "utf8" Text;
    Chars "chars" Text;
    NullInverted "null_inverted" Null;
    NullAsMinusOne "null_as_minus_one" Null;
    NullAsEmpty "null_as_empty" Null;
    VInt "vint" Form;
    Varint "varint" Form;
    ZigZag "zigzag" Form;
    EpochMillis "epoch_millis" Form;
    CodePoint "code_point" Form;
    TagU8 "tag_u8" Form;
    ByName "by_name" Form;
    Dim "dim" Dim;
    /// Lets an adapter learn that this format is ours: inside this marker alone, the plain encoding
    /// claims to be human-readable, which no other binary format does.
    Ask "ask";
    Tagged "tagged";
    Writable "writable";
}

impl Adapter {
    /// Those under which a layout can have its `known_len`.
    pub(super) const KNOWING_A_LENGTH: u32 =
        Self::SameLen.bit() | Self::Product.bit() | Self::NullAsMinusOne.bit();

    /// The letter that stands for it in a type.
    pub(crate) const fn key(self) -> char {
        (b'A' + self as u8) as char
    }

    pub(crate) const fn from_key(key: char) -> Self {
        Self::ALL[key as usize - 'A' as usize]
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn bit_of_key(key: u8) -> u32 {
        1_u32.unbounded_shl(key.wrapping_sub(b'A').into())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) const fn bit(self) -> u32 {
        1 << self as u32
    }

    #[cold]
    pub(super) fn misapplied(self, found: &'static str) -> Error {
        Fault::Misapplied { adapter: self.name(), found }.into()
    }
}
