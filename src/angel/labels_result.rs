use alloc::vec::Vec;

use serde::Deserializer;
use serde_derive::{Deserialize, Serialize};

use crate::{Error, ErrorKind, Result};

/// One partition's answer: the nodes that have a label, and their labels.
///
/// This is `GetLabelsPartResult` of sona 0.1.0 and of Angel 2.4.0 to 3.2.0: an `i32` count, that
/// many `i64` keys, then as many `f32` values. Order, repeated keys and NaN payloads are kept.
///
/// ```
/// use serde_dataoutput::angel::GetLabelsPartResult;
///
/// let from_java = [0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 42, 0x3f, 0x80, 0, 0];
/// let result: GetLabelsPartResult = serde_dataoutput::from_slice(&from_java)?;
/// assert_eq!(result.keys(), [42]);
/// assert_eq!(result.values(), [1.0]);
/// # Ok::<(), serde_dataoutput::Error>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct GetLabelsPartResult(#[serde(deserialize_with = "Columns::deserialize_equal")] Columns);

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename = "GetLabelsPartResult")]
struct Columns {
    keys: Vec<i64>,
    #[serde(with = "crate::with::same_len")]
    values: Vec<f32>,
}

impl Columns {
    fn checked(self) -> Result<Self> {
        let (keys, values) = (self.keys.len(), self.values.len());
        if keys != values {
            let message = format_args!("{keys} keys but {values} values; each key needs one value");
            return Err(Error::new(ErrorKind::InvalidValue, message));
        }
        Ok(self)
    }

    /// Formats such as JSON give each list a length of its own, so the two may disagree.
    fn deserialize_equal<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let columns: Self = serde::Deserialize::deserialize(deserializer)?;
        columns.checked().map_err(serde::de::Error::custom)
    }
}

impl GetLabelsPartResult {
    /// Pairs each key with the value at the same index.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::InvalidValue`] if the lengths differ. Java would write such a message, and its
    /// reader would lose its place.
    ///
    /// ```
    /// use serde_dataoutput::angel::GetLabelsPartResult;
    ///
    /// assert_eq!(GetLabelsPartResult::new(vec![1, 2], vec![0.0, 1.0])?.len(), 2);
    /// assert!(GetLabelsPartResult::new(vec![1, 2], vec![0.0]).is_err());
    /// # Ok::<(), serde_dataoutput::Error>(())
    /// ```
    pub fn new(keys: Vec<i64>, values: Vec<f32>) -> Result<Self> {
        Columns { keys, values }.checked().map(Self)
    }

    /// The node ids.
    pub fn keys(&self) -> &[i64] {
        &self.0.keys
    }

    /// The labels, one for each key.
    pub fn values(&self) -> &[f32] {
        &self.0.values
    }

    /// The number of labels.
    pub fn len(&self) -> usize {
        self.0.keys.len()
    }

    /// Whether there are no labels.
    pub fn is_empty(&self) -> bool {
        self.0.keys.is_empty()
    }

    /// Each node id with its label, in the order of the message.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (i64, f32)> + '_ {
        self.keys().iter().copied().zip(self.values().iter().copied())
    }

    /// The keys and the values, without a copy.
    pub fn into_parts(self) -> (Vec<i64>, Vec<f32>) {
        (self.0.keys, self.0.values)
    }

    /// Gathers the partitions' answers in one map. As in Angel, a repeated key keeps its last value.
    ///
    /// For another kind of map, collect `parts.iter().flat_map(GetLabelsPartResult::iter)`.
    ///
    /// ```
    /// use serde_dataoutput::angel::GetLabelsPartResult;
    ///
    /// let first = GetLabelsPartResult::from_iter([(1, 0.5), (2, 1.0)]);
    /// let second = GetLabelsPartResult::from_iter([(2, 3.0)]);
    /// let labels = GetLabelsPartResult::merge([&first, &second]);
    /// assert_eq!(labels, [(1, 0.5), (2, 3.0)].into());
    /// ```
    #[cfg(feature = "std")]
    pub fn merge<'a>(
        parts: impl IntoIterator<Item = &'a Self>,
    ) -> std::collections::HashMap<i64, f32> {
        let mut labels = std::collections::HashMap::new();
        parts.into_iter().for_each(|part| labels.extend(part.iter()));
        labels
    }
}

impl FromIterator<(i64, f32)> for GetLabelsPartResult {
    fn from_iter<I: IntoIterator<Item = (i64, f32)>>(pairs: I) -> Self {
        let (keys, values) = pairs.into_iter().unzip();
        Self(Columns { keys, values })
    }
}
