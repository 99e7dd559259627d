//! A constant that is checked on reading.

use core::any::type_name;
use core::fmt;
use core::marker::PhantomData;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

/// A field that takes no memory, is written as the integer `VALUE` of type `T`, and fails to read
/// anything else: a magic number or a version. In every format it looks like that integer.
///
/// ```
/// use serde_dataoutput::{from_slice, to_vec, with::Magic};
///
/// #[derive(Debug, Default, serde::Serialize, serde::Deserialize)]
/// struct Header { magic: Magic<u32, 0xCAFE_BABE>, version: Magic<u8, 2> }
///
/// assert_eq!(to_vec(&Header::default())?, [0xca, 0xfe, 0xba, 0xbe, 2]);
/// let error = from_slice::<Header>(&[0xca, 0xfe, 0xba, 0xbe, 3]).unwrap_err();
/// assert_eq!(error.to_string(), "in version at byte 4: expected the constant 2 (0x2), found 3 (0x3)");
/// # Ok::<(), serde_dataoutput::Error>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Magic<T, const VALUE: i128>(PhantomData<T>);

impl<T, const VALUE: i128> Magic<T, VALUE> {
    /// The constant.
    pub const fn new() -> Self {
        Self(PhantomData)
    }
}

impl<T, const VALUE: i128> fmt::Debug for Magic<T, VALUE> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Magic({VALUE})")
    }
}

impl<T: Serialize + TryFrom<i128>, const VALUE: i128> Serialize for Magic<T, VALUE> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let too_wide = |_| {
            ser::Error::custom(format_args!(
                "the constant {VALUE} does not fit `{}`",
                type_name::<T>()
            ))
        };
        T::try_from(VALUE).map_err(too_wide)?.serialize(serializer)
    }
}

impl<'de, T: Deserialize<'de> + Into<i128>, const VALUE: i128> Deserialize<'de>
    for Magic<T, VALUE>
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let found = T::deserialize(deserializer)?.into();
        if found == VALUE {
            return Ok(Self::new());
        }
        let bits =
            |value: i128| value as u128 & u128::MAX >> (128 - 8 * size_of::<T>().clamp(1, 16));
        Err(de::Error::custom(format_args!(
            "expected the constant {VALUE} ({:#x}), found {found} ({:#x})",
            bits(VALUE),
            bits(found)
        )))
    }
}
