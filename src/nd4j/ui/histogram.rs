//! `org.nd4j.graph.UIHistogram`.

use serde_derive::{Deserialize, Serialize};

use crate::nd4j::{DataType, FlatArray, NdArray};
use crate::{Error, ErrorKind, Result};

/// Far more bins than a chart has pixels.
const MAX_SAMPLED_BINS: usize = 1 << 24;

/// ND4J's `UIHistogramType`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum HistogramKind {
    /// Bins are categories, with no bounds.
    Discrete,
    /// Bins divide one range equally.
    EqualSpacing,
    /// Each bin has bounds of its own.
    Custom,
}

/// A histogram as SameDiff's UI log holds it (1.0.0-beta4 onward): a FlatBuffers table.
///
/// | Slot | Field | Type |
/// |---|---|---|
/// | 0 | kind | `i8` |
/// | 1 | number of bins | `u32` |
/// | 2 | bin ranges | [`FlatArray`]: minimum and maximum, or for `Custom` the bounds as 2 × bins |
/// | 3 | y | [`FlatArray`]: one number for each bin |
/// | 4 | labels | vector of strings |
///
/// Through serde it is an `i32` count and then the FlatBuffer. Human-readable formats get its
/// `kind`, `y`, `bin_ranges` and `labels`. `Display` draws it, with bars as long as the format's
/// width, or 40.
///
/// ```
/// use serde_dataoutput::nd4j::UiHistogram;
///
/// let histogram = UiHistogram::from_samples(&[0.0, 0.5, 1.5, 1.0, 2.0, 1.2], 2)?;
/// assert_eq!(format!("{histogram:4}"), "[0, 1)  ██   2\n[1, 2]  ████ 4\n");
/// assert_eq!(UiHistogram::from_bytes(&histogram.to_bytes()?)?, histogram);
/// # Ok::<(), serde_dataoutput::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct UiHistogram(pub(super) Parts);

/// The fields, which agree with one another once they are inside a [`UiHistogram`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "UiHistogram")]
pub(super) struct Parts {
    pub(super) kind: HistogramKind,
    pub(super) y: Option<FlatArray>,
    pub(super) bin_ranges: Option<FlatArray>,
    pub(super) labels: Option<Vec<String>>,
}

/// One bin of a [`UiHistogram`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bin<'a> {
    /// Its label, if the histogram has them.
    pub label: Option<&'a str>,
    /// Its lower and upper bound, unless the histogram is discrete.
    pub bounds: Option<(f64, f64)>,
    /// Its height, as the nearest `f64`. [`UiHistogram::y`] has the exact number.
    pub value: f64,
}

impl UiHistogram {
    /// A histogram of categories. `y` is a vector with the height of each.
    ///
    /// # Errors
    ///
    /// `InvalidValue` unless `y` is numeric and of rank 1.
    pub fn discrete(y: NdArray) -> Result<Self> {
        Self::build(HistogramKind::Discrete, y, None)
    }

    /// A histogram whose bins divide `min..=max` equally.
    ///
    /// # Errors
    ///
    /// As [`discrete`](Self::discrete), and unless `min` and `max` are finite and in order.
    pub fn equal_spacing(min: f64, max: f64, y: NdArray) -> Result<Self> {
        Self::build(HistogramKind::EqualSpacing, y, Some(NdArray::vector(vec![min, max])))
    }

    /// A histogram with a lower and an upper bound for each bin.
    ///
    /// # Errors
    ///
    /// As [`discrete`](Self::discrete), and unless each bin has one pair of bounds, in order.
    pub fn custom(bounds: &[(f64, f64)], y: NdArray) -> Result<Self> {
        if let Some(bin) = bounds.iter().position(|&(lower, upper)| !in_order(lower, upper)) {
            return Err(invalid_value(format!("bin {bin} has bounds {:?}", bounds[bin])));
        }
        let (mut rows, uppers): (Vec<f64>, Vec<f64>) = bounds.iter().copied().unzip();
        rows.extend(uppers);
        Self::build(HistogramKind::Custom, y, Some(NdArray::new(&[2, bounds.len()], rows)?))
    }

    /// Counts `samples` into `bins` equal bins from the least to the greatest. A bin includes its
    /// lower bound, and the last its upper bound too.
    ///
    /// As in NumPy, equal samples get a range of 1 around them, and no samples the range 0 to 1.
    ///
    /// # Errors
    ///
    /// `InvalidValue` for a sample that is not finite, and unless `bins` is from 1 to 2^24.
    pub fn from_samples<T: Copy + Into<f64>>(samples: &[T], bins: usize) -> Result<Self> {
        if !(1..=MAX_SAMPLED_BINS).contains(&bins) {
            return Err(invalid_value(format!("{bins} bins; use 1 to {MAX_SAMPLED_BINS}")));
        }
        let values = || samples.iter().map(|&sample| sample.into());
        if let Some((index, value)) = values().enumerate().find(|(_, value)| !value.is_finite()) {
            return Err(invalid_value(format!("sample {index} is {value}, which no bin holds")));
        }
        let (min, max) = match values().reduce(f64::min).zip(values().reduce(f64::max)) {
            Some((min, max)) if min < max => (min, max),
            Some((only, _)) => (only - 0.5, only + 0.5),
            None => (0.0, 1.0),
        };

        let edges: Vec<f64> = (0..bins).map(|bin| edge(min, max, bin, bins)).collect();
        let scale = bins as f64 / (max - min);
        let mut counts = vec![0i64; bins];
        for value in values() {
            // The edges that `bins` reports decide, and rounding can put the estimate beside them.
            let estimate = (((value - min) * scale) as usize).min(bins - 1);
            let holds = edges[estimate] <= value
                && edges.get(estimate + 1).is_none_or(|&upper| value < upper);
            let search = || edges.partition_point(|&lower| lower <= value) - 1;
            counts[if holds { estimate } else { search() }] += 1;
        }
        Self::equal_spacing(min, max, NdArray::vector(counts))
    }

    /// Labels the bins.
    ///
    /// # Errors
    ///
    /// `InvalidValue` unless there is one label for each.
    pub fn with_labels(self, labels: impl IntoIterator<Item = impl Into<String>>) -> Result<Self> {
        let labels = Some(labels.into_iter().map(Into::into).collect());
        Parts { labels, ..self.0 }.checked().map_err(invalid_value)
    }

    fn build(kind: HistogramKind, y: NdArray, bin_ranges: Option<NdArray>) -> Result<Self> {
        let (y, bin_ranges) = (Some(y.into()), bin_ranges.map(FlatArray::new));
        Parts { kind, y, bin_ranges, labels: None }.checked().map_err(invalid_value)
    }

    /// Which of the three kinds it is.
    pub fn kind(&self) -> HistogramKind {
        self.0.kind
    }

    /// The number of bins.
    pub fn len(&self) -> usize {
        self.y().map_or(0, NdArray::len)
    }

    /// Whether there are no bins.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The height of each bin, in its own type. Only a histogram with no bins can lack it.
    pub fn y(&self) -> Option<&NdArray> {
        self.0.y.as_ref().map(FlatArray::array)
    }

    /// The bounds as they are stored. [`bins`](Self::bins) has each bin's own.
    pub fn bin_ranges(&self) -> Option<&NdArray> {
        self.0.bin_ranges.as_ref().map(FlatArray::array)
    }

    /// Those two arrays, under ND4J's names for them: `y` and `binranges`.
    pub fn arrays(&self) -> impl Iterator<Item = (&'static str, &NdArray)> {
        let named = [("y", self.y()), ("binranges", self.bin_ranges())];
        named.into_iter().filter_map(|(name, array)| Some((name, array?)))
    }

    /// The label of each bin, if there are any.
    pub fn labels(&self) -> Option<&[String]> {
        self.0.labels.as_deref()
    }

    /// Each bin, in order.
    pub fn bins(&self) -> impl ExactSizeIterator<Item = Bin<'_>> {
        let numbers =
            |array: Option<&NdArray>| array.and_then(NdArray::to_f64_vec).unwrap_or_default();
        let (ranges, bins) = (numbers(self.bin_ranges()), self.len());
        numbers(self.y()).into_iter().enumerate().map(move |(bin, value)| {
            let bounds = match self.kind() {
                HistogramKind::Discrete => None,
                HistogramKind::EqualSpacing => {
                    Some([bin, bin + 1].map(|at| edge(ranges[0], ranges[1], at, bins)).into())
                }
                HistogramKind::Custom => Some((ranges[bin], ranges[bins + bin])),
            };
            Bin { label: self.labels().map(|labels| labels[bin].as_str()), bounds, value }
        })
    }
}

impl Parts {
    /// The histogram, or what is inconsistent in it.
    pub(super) fn checked(self) -> Result<UiHistogram, String> {
        let histogram = UiHistogram(self);
        let (bins, ranges) = (histogram.len(), histogram.bin_ranges());
        if histogram.y().into_iter().chain(ranges).any(|array| array.data_type() == DataType::Utf8)
        {
            return Err("a histogram's arrays must be numeric, not strings".into());
        }
        if let Some(y) = histogram.y().filter(|y| y.shape().len() != 1) {
            return Err(format!("y has shape {:?}; it must be a vector", y.shape()));
        }
        if let Some(labels) = histogram.labels().filter(|labels| labels.len() != bins) {
            return Err(format!("{} labels for {bins} bins", labels.len()));
        }
        match (histogram.kind(), ranges) {
            (HistogramKind::Discrete, _) => {}
            (_, None) if bins == 0 => {}
            (_, None) => return Err(format!("{bins} bins have no ranges")),
            (HistogramKind::EqualSpacing, Some(ranges)) => match ranges.to_f64_vec().as_deref() {
                Some(&[min, max]) if min.is_finite() && max.is_finite() && min <= max => {}
                Some(&[min, max]) => return Err(format!("the bins run from {min} to {max}")),
                _ => return Err(format!("the range has {} numbers, not 2", ranges.len())),
            },
            (HistogramKind::Custom, Some(ranges)) if ranges.shape() != [2, bins] => {
                return Err(format!("the bounds of {bins} bins have shape {:?}", ranges.shape()));
            }
            (HistogramKind::Custom, _) => {}
        }
        Ok(histogram)
    }
}

/// The lower bound of `bin` among `bins` equal ones, which never falls as `bin` rises.
fn edge(min: f64, max: f64, bin: usize, bins: usize) -> f64 {
    let (width, fraction) = (max - min, bin as f64 / bins as f64);
    match bin {
        0 => min,
        _ if bin == bins => max,
        _ if width.is_finite() => (min + width * fraction).min(max),
        _ => 2.0 * (min / 2.0 + (max / 2.0 - min / 2.0) * fraction),
    }
}

fn in_order(lower: f64, upper: f64) -> bool {
    lower <= upper
}

fn invalid_value(message: String) -> Error {
    Error::new(ErrorKind::InvalidValue, message)
}
