//! The adapters that only mark a field: the format does the rest.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::marker::{Adapt, Seed, Under, declare, functions, mark, unmark};
use crate::layout::Adapter;

macro_rules! markers {
    ($($(#[$doc:meta])* $module:ident $type:ident;)*) => {$(
        declare!($(#[$doc])* $module $type);

        impl<T: ?Sized, A: Adapt<T>> Adapt<T> for $type<A> {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn write<S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error>
            where
                T: Serialize,
            {
                mark::<{ Adapter::$type.key() }, S>(Under::<A, T>::new(value), serializer)
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error>
            where
                T: Deserialize<'de>,
            {
                unmark::<{ Adapter::$type.key() }, D, _>(Seed::<A, T>::NEW, deserializer)
            }
        }

        #[cfg(feature = "serde_with")]
        impl<T: ?Sized, A: serde_with::SerializeAs<T>> serde_with::SerializeAs<T> for $type<A> {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn serialize_as<S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error> {
                mark::<{ Adapter::$type.key() }, S>(serde_with::ser::SerializeAsWrap::<T, A>::new(value), serializer)
            }
        }

        #[cfg(feature = "serde_with")]
        impl<'de, T, A: serde_with::DeserializeAs<'de, T>> serde_with::DeserializeAs<'de, T> for $type<A> {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn deserialize_as<D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
                unmark::<{ Adapter::$type.key() }, D, _>(super::marker::SeedAs::<A, T>::NEW, deserializer)
            }
        }
    )*};
}

markers! {
    /// The count is one unsigned byte.
    len_u8 LenU8;
    /// The count is an unsigned `short`.
    len_u16 LenU16;
    /// The count is a signed `short`, as in Kafka's strings.
    len_i16 LenI16;
    /// The count is an `int`. That is the default for all but `writeUTF` strings, which it frees
    /// from their limit.
    len_i32 LenI32;
    /// The count is a `long`.
    len_i64 LenI64;
    /// The count is Hadoop's `writeVInt`.
    len_vint LenVInt;
    /// The count is a seven-bit varint, as in Lucene.
    len_varint LenVarint;
    /// No count is written: the length is that of the nearest earlier field of this struct that is
    /// itself a sequence.
    same_len SameLen;
    /// An integer that is a dimension of a later [`product`] field. It may not be negative.
    dim Dim;
    /// No count is written: the length is the product of the latest run of [`dim`] fields in this
    /// struct.
    ///
    /// ```
    /// use serde_dataoutput::with;
    ///
    /// #[derive(serde::Serialize)]
    /// struct Image {
    ///     #[serde(with = "with::dim")] rows: i16,
    ///     #[serde(with = "with::dim")] cols: i16,
    ///     #[serde(with = "with::product")] cells: Vec<u8>,
    /// }
    ///
    /// let bytes = serde_dataoutput::to_vec(&Image { rows: 1, cols: 2, cells: vec![8, 9] })?;
    /// assert_eq!(bytes, [0, 1, 0, 2, 8, 9]);
    /// # Ok::<(), serde_dataoutput::Error>(())
    /// ```
    product Product;
    /// A string as standard UTF-8, which is `getBytes(UTF_8)`, after a count of bytes: an `int`
    /// unless a count adapter says otherwise.
    utf8 Utf8;
    /// A string as `writeChars`, after a count of UTF-16 units: an `int` unless a count adapter says
    /// otherwise.
    chars Chars;
    /// An `Option` whose flag is true for null.
    null_inverted NullInverted;
    /// An `Option` of a collection or string with no flag: null is a count of -1.
    ///
    /// `writeUTF` has no such count, so a string needs [`Utf8`], [`Chars`] or a count adapter too.
    /// Under an unsigned count, -1 is the largest value, which no length may then have.
    null_as_minus_one NullAsMinusOne;
    /// An integer as Hadoop's `writeVInt` or `writeVLong`.
    vint VInt;
    /// An integer in groups of seven bits, lowest first. A negative one takes five bytes, or ten if
    /// it is an `i64`, as in Lucene and Mahout.
    varint Varint;
    /// A signed integer, zigzag-folded and then written as a [`varint`], as in Kafka and Avro.
    zigzag ZigZag;
    /// A `char` as an `int` code point, so that it may be above U+FFFF.
    code_point CodePoint;
    /// An enum whose variant index is one unsigned byte.
    tag_u8 TagU8;
    /// An enum whose variant goes by name: `writeUTF`, unless string adapters say otherwise.
    /// `ByName<Text>` is Hadoop's `writeEnum`.
    by_name ByName;
    /// A `uuid::Uuid` as two `long`s, high first: its 16 bytes with no count.
    uuid Uuid;
}

/// [`text`] as a type, to combine with the adapter `A`.
pub type Text<A = super::Plain> = LenVInt<Utf8<A>>;

/// A string as Hadoop's `Text`: short for `LenVInt<Utf8>`.
pub mod text {
    super::functions!(super::Text);
}
