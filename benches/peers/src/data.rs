//! Types with nothing but `derive` on them, and seeded values of each.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::ops::RangeInclusive;
use std::time::{Duration, SystemTime};

use fastrand::Rng;
use half::f16;
use serde::{Deserialize, Serialize};
pub use uuid::Uuid;

/// A type with random values.
pub trait Sample: Sized {
    fn sample(rng: &mut Rng) -> Self;
}

/// The same `count` values in every run.
pub fn many<T: Sample>(count: usize) -> Vec<T> {
    let mut rng = Rng::with_seed(count as u64);
    (0..count).map(|_| T::sample(&mut rng)).collect()
}

/// The same value in every run.
pub fn one<T: Sample>() -> T {
    T::sample(&mut Rng::with_seed(1))
}

macro_rules! samples {
    (|$rng:ident| $($type:ty => $value:expr,)*) => {$(
        impl Sample for $type {
            fn sample($rng: &mut Rng) -> Self {
                $value
            }
        }
    )*};
}

// Integers have every magnitude, so that formats with varints meet neither their best case nor
// their worst.
samples! { |rng|
    bool => rng.bool(),
    u8 => rng.u8(..),
    i8 => rng.i8(..),
    i16 => rng.i16(..) >> rng.u32(..16),
    i32 => rng.i32(..) >> rng.u32(..32),
    i64 => rng.i64(..) >> rng.u32(..64),
    i128 => rng.i128(..) >> rng.u32(..128),
    f16 => f16::from_f32(rng.f32()),
    f32 => rng.f32(),
    f64 => rng.f64(),
    char => rng.char('!'..='я'),
    String => words(rng, LATIN, 3..=24),
    Uuid => Uuid::from_u128(rng.u128(..)),
    SystemTime => SystemTime::UNIX_EPOCH + Duration::from_millis(rng.u64(..1 << 41)),
    (i32, f64) => (Sample::sample(rng), rng.f64()),
    Log => Log {
        time: 1_700_000_000_000 + rng.i64(0..1 << 32),
        host: words(rng, LATIN, 8..=14),
        service: words(rng, LATIN, 4..=12),
        user: words(rng, LATIN, 3..=12),
        message: words(rng, LATIN, 15..=45),
        status: rng.i32(200..600),
    },
    Event => match rng.u8(..4) {
        0 => Event::Idle,
        1 => Event::Key(Sample::sample(rng)),
        2 => Event::Moved { x: rng.f32(), y: rng.f32() },
        _ => Event::Scrolled(Sample::sample(rng), Sample::sample(rng)),
    },
    Level => [Level::Debug, Level::Info, Level::Warning, Level::Error][rng.usize(..4)],
}

impl<T: Sample> Sample for Option<T> {
    fn sample(rng: &mut Rng) -> Self {
        rng.bool().then(|| T::sample(rng))
    }
}

impl<T: Sample, const N: usize> Sample for [T; N] {
    fn sample(rng: &mut Rng) -> Self {
        std::array::from_fn(|_| T::sample(rng))
    }
}

/// Up to eight elements.
impl<T: Sample> Sample for Vec<T> {
    fn sample(rng: &mut Rng) -> Self {
        (0..rng.usize(0..=8)).map(|_| T::sample(rng)).collect()
    }
}

pub const LATIN: &str = "abcdefghijklmnopqrstuvwxyz -./0123456789";
pub const CYRILLIC: &str = "абвгдежзийклмнопрстуфхцчшщыэюя     ";
pub const CHINESE: &str = "的一是不了人我在有他这中大来上个国，。";
/// One character in ten is above U+FFFF.
pub const EMOJI: &str = "abcdefghijklmnop  😀🚀";

fn words(rng: &mut Rng, alphabet: &str, bytes: RangeInclusive<usize>) -> String {
    let (alphabet, len): (Vec<char>, _) = (alphabet.chars().collect(), rng.usize(bytes));
    let mut text = String::new();
    while text.len() < len {
        text.push(alphabet[rng.usize(..alphabet.len())]);
    }
    text
}

/// `count` strings of random characters, each about as long in UTF-8 as `bytes` says.
pub fn texts(count: usize, alphabet: &str, bytes: RangeInclusive<usize>) -> Vec<String> {
    let mut rng = Rng::with_seed(count as u64);
    (0..count).map(|_| words(&mut rng, alphabet, bytes.clone())).collect()
}

/// Declares a struct whose fields are sampled each on its own.
macro_rules! records {
    ($($(#[$attribute:meta])* struct $name:ident { $($field:ident: $type:ty),* $(,)? })*) => {$(
        $(#[$attribute])*
        #[derive(Clone, PartialEq, Serialize, Deserialize)]
        pub struct $name {
            $(pub $field: $type),*
        }

        impl Sample for $name {
            fn sample(rng: &mut Rng) -> Self {
                Self { $($field: Sample::sample(rng)),* }
            }
        }
    )*};
}

records! {
    /// Seven integers, 31 bytes.
    #[derive(speedy::Readable, speedy::Writable)]
    struct Trade { id: i64, time: i64, price: i32, quantity: i32, account: i32, venue: i16, side: i8 }

    #[derive(speedy::Readable, speedy::Writable)]
    struct Point { x: f32, y: f32, z: f32 }

    #[derive(speedy::Readable, speedy::Writable)]
    struct Labels { keys: Vec<i64>, values: Vec<f32> }

    /// Sixteen numbers and flags.
    struct Wide {
        a: i64, b: i32, c: f64, d: bool, e: i16, f: f32, g: i64, h: u8,
        i: i32, j: f64, k: i32, l: bool, m: i64, n: f32, o: i16, p: i32,
    }

    struct Profile { id: i64, age: Option<i16>, score: Option<f64>, team: Option<i32>, nick: Option<String> }

    struct Address { city: String, postcode: i32, place: Point }
    struct Customer { id: i64, name: String, address: Address }
    struct Line { product: i64, quantity: i16, price: f64 }
    struct Order { id: i64, customer: Customer, lines: Vec<Line>, note: Option<String> }
}

/// A record with four short strings.
#[derive(Clone, PartialEq, Serialize, Deserialize, speedy::Readable, speedy::Writable)]
pub struct Log {
    pub time: i64,
    pub host: String,
    pub service: String,
    pub user: String,
    pub message: String,
    pub status: i32,
}

/// A [`Log`] that borrows its strings.
#[derive(Deserialize)]
pub struct LogRef<'a> {
    pub time: i64,
    pub host: &'a str,
    pub service: &'a str,
    pub user: &'a str,
    pub message: &'a str,
    pub status: i32,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Event {
    Idle,
    Key(i32),
    Moved { x: f32, y: f32 },
    Scrolled(i16, i64),
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Level {
    Debug,
    Info,
    Warning,
    Error,
}

/// What stands beside a struct whose one field has an adapter.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Field<T> {
    pub field: T,
}

pub type Weights = BTreeMap<i32, f64>;
pub type Counts = HashMap<String, i64>;
pub type Queue = VecDeque<f64>;
