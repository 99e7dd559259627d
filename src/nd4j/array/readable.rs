//! How an array looks in JSON and other human-readable formats.

use std::borrow::Cow;

use serde_derive::{Deserialize, Serialize};

use super::{Elements, Layout, NdArray, Order};
use crate::Result;

/// The elements follow one another in `order`.
#[derive(Serialize, Deserialize)]
#[serde(rename = "NdArray")]
pub(super) struct Readable<'a> {
    shape: Cow<'a, [usize]>,
    #[serde(default)]
    order: Order,
    elements: Cow<'a, Elements>,
}

impl<'a> Readable<'a> {
    pub(super) fn of(array: &'a NdArray) -> Self {
        let order = array.layout().order();
        Self { shape: array.shape().into(), order, elements: array.elements_in(order) }
    }

    pub(super) fn into_array(self) -> Result<NdArray> {
        NdArray::with_layout(Layout::new(&self.shape, self.order)?, self.elements.into_owned())
    }
}

/// JSON has no NaN or infinity, so those are Java's words for them.
pub(super) mod floats {
    use half::{bf16, f16};
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use crate::nd4j::array::elements::Number;

    #[derive(serde_derive::Serialize, serde_derive::Deserialize)]
    #[serde(untagged, expecting = "a number, \"NaN\", \"Infinity\" or \"-Infinity\"")]
    enum Value {
        Finite(f64),
        Named(Name),
    }

    #[derive(serde_derive::Serialize, serde_derive::Deserialize)]
    enum Name {
        NaN,
        Infinity,
        #[serde(rename = "-Infinity")]
        NegativeInfinity,
    }

    impl From<f64> for Value {
        fn from(number: f64) -> Self {
            match number {
                f64::INFINITY => Self::Named(Name::Infinity),
                f64::NEG_INFINITY => Self::Named(Name::NegativeInfinity),
                _ if number.is_nan() => Self::Named(Name::NaN),
                _ => Self::Finite(number),
            }
        }
    }

    impl From<Value> for f64 {
        fn from(value: Value) -> Self {
            match value {
                Value::Finite(number) => number,
                Value::Named(Name::NaN) => f64::NAN,
                Value::Named(Name::Infinity) => f64::INFINITY,
                Value::Named(Name::NegativeInfinity) => f64::NEG_INFINITY,
            }
        }
    }

    pub(in crate::nd4j::array) trait Float: Number {
        const NEAREST: fn(f64) -> Self;
    }

    impl Float for f64 {
        const NEAREST: fn(f64) -> Self = |number| number;
    }

    impl Float for f32 {
        const NEAREST: fn(f64) -> Self = |number| number as f32;
    }

    impl Float for f16 {
        const NEAREST: fn(f64) -> Self = f16::from_f64;
    }

    impl Float for bf16 {
        const NEAREST: fn(f64) -> Self = bf16::from_f64;
    }

    pub(in crate::nd4j::array) fn serialize<T: Float + Serialize, S: Serializer>(
        floats: &[T],
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        if !serializer.is_human_readable() {
            return floats.serialize(serializer);
        }
        serializer.collect_seq(floats.iter().map(|float| Value::from(float.nearest_f64())))
    }

    pub(in crate::nd4j::array) fn deserialize<'de, T, D>(
        deserializer: D,
    ) -> Result<Vec<T>, D::Error>
    where
        T: Float + Deserialize<'de>,
        D: Deserializer<'de>,
    {
        if !deserializer.is_human_readable() {
            return Vec::deserialize(deserializer);
        }
        let values = Vec::<Value>::deserialize(deserializer)?;
        Ok(values.into_iter().map(|value| T::NEAREST(value.into())).collect())
    }
}
