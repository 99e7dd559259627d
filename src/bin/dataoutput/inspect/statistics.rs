//! Non-zeros, extremes and mean, in one pass.

use serde_derive::Serialize;

use crate::number::{Number, Scalar};

/// Small enough that no sum of doubles multiplied by it overflows.
const SHRINK: f64 = 1.0 / (1u128 << 64) as f64;

/// NaNs count as non-zeros, and are left out of the last three.
#[derive(Default, Serialize)]
pub struct Statistics {
    pub non_zeros: u64,
    pub nans: u64,
    pub min: Option<Number>,
    pub max: Option<Number>,
    pub mean: Option<Number>,
}

#[derive(Default)]
pub struct Tally {
    so_far: Statistics,
    count: u64,
    sum: f64,
    shrunk_sum: f64,
}

impl Tally {
    pub fn add_all<T: Scalar>(&mut self, values: &[T]) {
        let is_nan = |value: &&T| value.partial_cmp(value).is_none();
        let nans = values.iter().filter(is_nan).count() as u64;
        self.count += values.len() as u64;
        self.so_far.nans += nans;
        self.so_far.non_zeros +=
            values.iter().filter(|&&value| value != T::default()).count() as u64;

        let Some(&first) = values.iter().find(|value| !is_nan(value)) else { return };
        let (mut min, mut max, mut sum, mut shrunk_sum) = (first, first, 0.0, 0.0);
        for &value in values.iter().filter(|value| !is_nan(value)) {
            min = if value < min { value } else { min };
            max = if value > max { value } else { max };
            let double = value.number().nearest_double();
            sum += double;
            shrunk_sum += double * SHRINK;
        }
        self.extend_to(min.number());
        self.extend_to(max.number());
        self.sum += sum;
        self.shrunk_sum += shrunk_sum;
    }

    fn extend_to(&mut self, number: Number) {
        let Statistics { min, max, .. } = &mut self.so_far;
        *min = min.filter(|&min| min <= number).or(Some(number));
        *max = max.filter(|&max| max >= number).or(Some(number));
    }

    /// The statistics of `cells` values of type `T`, of which those not added are zero.
    pub fn finish_with_zeros<T: Scalar>(mut self, cells: u128) -> Statistics {
        if cells > self.count.into() {
            self.extend_to(T::default().number());
        }
        self.mean_of(cells)
    }

    pub fn finish(self) -> Statistics {
        let cells = self.count.into();
        self.mean_of(cells)
    }

    fn mean_of(self, cells: u128) -> Statistics {
        let count = (cells - u128::from(self.so_far.nans)) as f64;
        let mean =
            if self.sum.is_finite() { self.sum / count } else { self.shrunk_sum / count / SHRINK };
        Statistics { mean: (count > 0.0).then_some(Number::Double(mean)), ..self.so_far }
    }
}
