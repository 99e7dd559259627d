//! Seeded values. `Dice.java` makes the same draws, so Java knows the values without our bytes.

use std::collections::BTreeMap;
use std::hash::Hash;

use half::{bf16, f16};
use indexmap::IndexMap;
use serde_bytes::ByteBuf;
use serde_dataoutput::JavaString;

const EDGE_CODE_POINTS: [usize; 12] =
    [0, 1, 0x7f, 0x80, 0x7ff, 0x800, 0xd7ff, 0xe000, 0xfeff, 0xffff, 0x10000, 0x10ffff];

/// SplitMix64 and its state.
pub struct Dice(pub u64);

impl Dice {
    pub fn roll<T: Random>(&mut self) -> T {
        T::random(self)
    }

    pub fn several<T: Random>(&mut self, count: usize) -> Vec<T> {
        (0..count).map(|_| self.roll()).collect()
    }

    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ (z >> 31)
    }

    pub fn below(&mut self, bound: usize) -> usize {
        (self.next() % bound as u64) as usize
    }

    /// Mostly short, and sometimes longer than a SIMD register.
    pub fn length(&mut self) -> usize {
        let bound = if self.below(8) == 0 { 70 } else { 4 };
        self.below(bound)
    }

    /// Any magnitude, with the neighbours of each power of two made likely.
    fn integer(&mut self) -> u64 {
        match self.below(3) {
            0 => self.next(),
            1 => (self.next() as i64 >> self.below(64)) as u64,
            _ => (1 << self.below(64)) - self.below(2) as u64,
        }
    }

    /// The bits of a float with this exponent mask. Half are NaN, infinite, subnormal or zero.
    fn float_bits(&mut self, exponent: u64) -> u64 {
        let bits = self.integer();
        match self.below(4) {
            0 => bits | exponent,
            1 => bits & !exponent,
            _ => self.next(),
        }
    }

    /// A character from the first `alphabets` of ASCII, 2 bytes, 3 bytes, edges and emoji.
    pub fn code_point(&mut self, alphabets: usize) -> char {
        let code = match self.below(alphabets) {
            0 => 0x20 + self.below(0x5f),
            1 => 0x80 + self.below(0x780),
            2 => 0x800 + self.below(0xd000),
            3 => EDGE_CODE_POINTS[self.below(EDGE_CODE_POINTS.len())],
            _ => 0x10000 + self.below(0x100000),
        };
        char::from_u32(code as u32).unwrap()
    }

    /// ASCII, with anything from none to all of its characters drawn from wider alphabets.
    fn text(&mut self) -> String {
        let alphabets = 1 + self.below(5);
        let rarity = 1 << self.below(6);
        let bound = if self.below(4) == 0 { 150 } else { 18 };
        let characters = (0..self.below(bound)).map(|_| {
            let alphabets = if self.below(rarity) == 0 { alphabets } else { 1 };
            self.code_point(alphabets)
        });
        characters.collect()
    }

    /// A UTF-16 unit, which is a surrogate half of the time.
    fn unit(&mut self) -> u16 {
        if self.below(2) == 0 { 0xd800 + self.below(0x800) as u16 } else { self.roll() }
    }
}

/// A type that [`Dice`] can make up.
pub trait Random {
    fn random(dice: &mut Dice) -> Self;
}

/// Implements [`Random`] from one expression a type.
macro_rules! random {
    ($dice:ident; $($([$($generics:tt)*])? for $($ty:ty),+ => $value:expr;)*) => {
        $(random!(@each $dice [$($($generics)*)?] $value; $($ty),+);)*
    };
    (@each $dice:ident $generics:tt $value:expr; $($ty:ty),+) => {
        $(random!(@one $dice $generics $value; $ty);)+
    };
    (@one $dice:ident [$($generics:tt)*] $value:expr; $ty:ty) => {
        impl<$($generics)*> Random for $ty {
            fn random($dice: &mut Dice) -> Self {
                $value
            }
        }
    };
}
pub(crate) use random;

random! { dice;
    for bool => dice.below(2) == 1;
    for i8, i16, i32, i64, u8, u16, u32, u64 => dice.integer() as Self;
    for i128, u128 => (dice.integer() as Self) << 64 | dice.integer() as Self;
    for f16, bf16 => Self::from_bits(dice.roll());
    for f32 => Self::from_bits(dice.float_bits(0x7f80_0000) as u32);
    for f64 => Self::from_bits(dice.float_bits(0x7ff0_0000_0000_0000));
    for char => dice.code_point(3);
    for String => dice.text();
    for JavaString => (0..dice.length()).map(|_| dice.unit()).collect::<Vec<_>>().into();
    for ByteBuf => dice.roll::<Vec<u8>>().into();
    [T: Random] for Vec<T> => (0..dice.length()).map(|_| dice.roll()).collect();
    [T: Random] for Option<T> => dice.roll::<bool>().then(|| dice.roll());
    [T: Random] for Box<T> => Box::new(dice.roll());
    [T: Random, const N: usize] for [T; N] => std::array::from_fn(|_| dice.roll());
    [A: Random, B: Random] for (A, B) => (dice.roll(), dice.roll());
    [K: Random + Ord, V: Random] for BTreeMap<K, V> => Self::from_iter(dice.roll::<Vec<(K, V)>>());
    [K: Random + Hash + Eq, V: Random] for IndexMap<K, V> => Self::from_iter(dice.roll::<Vec<(K, V)>>());
}

random! { _dice; for () => {}; }
