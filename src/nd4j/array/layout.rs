//! Where each element of an array lies.

use std::fmt;

use serde_derive::{Deserialize, Serialize};

use super::dims::Dims;
use super::shape_info::Notation;
use crate::nd4j::limits::{MAX_BROADCAST, MAX_RANK};
use crate::{Error, ErrorKind, Result};

/// Which index changes fastest from one stored element to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Order {
    /// The last index, as in C. ND4J's `'c'`.
    #[default]
    #[serde(rename = "c")]
    RowMajor,
    /// The first index, as in Fortran. ND4J's `'f'`.
    #[serde(rename = "f")]
    ColumnMajor,
}

impl Order {
    /// The axes of an array of this rank, from the fastest to the slowest.
    #[inline]
    fn axes(self, rank: usize) -> impl Iterator<Item = usize> {
        (0..rank).map(move |step| if self == Self::RowMajor { rank - 1 - step } else { step })
    }
}

/// An array's shape, strides and order.
///
/// The element count is always the product of the shape. ND4J's empty array of rank 0 would break
/// that rule, so it has the shape `[0]` here, and only a FlatArray writes it back with rank 0.
///
/// ```
/// use serde_dataoutput::nd4j::{Layout, Order};
///
/// let layout = Layout::new(&[2, 3], Order::ColumnMajor)?;
/// assert_eq!(layout.strides(), [1, 2]);
/// assert_eq!(layout.position(&[1, 2]), Some(5));
/// # Ok::<(), serde_dataoutput::Error>(())
/// ```
#[derive(Clone)]
pub struct Layout {
    dims: Dims,
    order: Order,
    len: usize,
    pub(super) notation: Notation,
}

impl Layout {
    /// A layout whose elements follow one another in `order`.
    ///
    /// # Errors
    ///
    /// `InvalidValue` for more than 32 dimensions, or a shape whose product overflows.
    pub fn new(shape: &[usize], order: Order) -> Result<Self> {
        element_count(shape.iter().copied(), ErrorKind::InvalidValue)?;
        Ok(Self::contiguous(shape, order))
    }

    /// A layout with strides of its own, counted in elements. `order` is the one it is written in.
    ///
    /// # Errors
    ///
    /// As [`new`](Self::new), and if a stride is missing or leads before the first element.
    /// `LimitExceeded` past [`MAX_BROADCAST`](crate::nd4j::limits::MAX_BROADCAST).
    pub fn with_strides(shape: &[usize], strides: &[i64], order: Order) -> Result<Self> {
        if shape.len() != strides.len() {
            let message = format!("{} strides for {} dimensions", strides.len(), shape.len());
            return Err(Error::new(ErrorKind::InvalidValue, message));
        }
        let len = checked_len(
            shape.iter().copied().zip(strides.iter().copied()),
            ErrorKind::InvalidValue,
        )?;
        let dims = Dims::from_fn(shape.len(), |axis| (shape[axis], strides[axis]));
        Ok(Self::from_checked(dims, len, order, Notation::PLAIN))
    }

    /// `len` is what [`checked_len`] gave for `dims`.
    #[inline]
    pub(super) fn from_checked(dims: Dims, len: usize, order: Order, notation: Notation) -> Self {
        Self { dims, order, len, notation }
    }

    /// `shape` must have passed [`element_count`].
    pub(in crate::nd4j) fn contiguous(shape: &[usize], order: Order) -> Self {
        let stride = |axis| {
            let faster = order.axes(shape.len()).take_while(|&other| other != axis);
            faster.map(|other| shape[other].max(1) as i64).product()
        };
        let dims = Dims::from_fn(shape.len(), |axis| (shape[axis], stride(axis)));
        Self::from_checked(dims, shape.iter().product(), order, Notation::PLAIN)
    }

    /// The size of each dimension. A scalar has none.
    #[inline]
    pub fn shape(&self) -> &[usize] {
        self.dims.get().0
    }

    /// How many elements apart the neighbours along each dimension are stored. The stride of a
    /// dimension of size 1 means nothing, and is kept as it was read.
    #[inline]
    pub fn strides(&self) -> &[i64] {
        self.dims.get().1
    }

    /// The order that the array declares.
    #[inline]
    pub fn order(&self) -> Order {
        self.order
    }

    /// The number of elements: the product of the shape.
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no elements.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Whether the elements follow one another in `order`, with no gaps. A vector's do in both.
    #[inline]
    pub fn is_contiguous(&self, order: Order) -> bool {
        let (shape, strides) = self.dims.get();
        let mut step = 1;
        self.is_empty()
            || order.axes(shape.len()).all(|axis| {
                let follows = shape[axis] == 1 || strides[axis] == step as i64;
                step *= shape[axis];
                follows
            })
    }

    /// Where the element at `index` is stored. `None` if the index is outside the shape.
    #[inline]
    pub fn position(&self, index: &[usize]) -> Option<usize> {
        let inside = index.len() == self.shape().len()
            && index.iter().zip(self.shape()).all(|(at, size)| at < size);
        inside.then(|| index.iter().zip(self.strides()).map(|(&at, &by)| at * by as usize).sum())
    }

    /// Where every element is stored, visiting them in `order`.
    pub fn positions(&self, order: Order) -> impl Iterator<Item = usize> + use<> {
        let (Axis { size, stride }, starts) = self.runs(order);
        starts.flat_map(move |start| (0..size).map(move |at| start + at * stride))
    }

    /// The fastest axis in `order`, and the position at which each run along it starts.
    pub(super) fn runs(&self, order: Order) -> (Axis, impl Iterator<Item = usize> + use<>) {
        let mut axes = order
            .axes(self.shape().len())
            .filter(|&axis| self.shape()[axis] > 1)
            .map(|axis| Axis { size: self.shape()[axis], stride: self.strides()[axis] as usize });
        let fastest = axes.next().unwrap_or(Axis { size: 1, stride: 1 });
        let mut slower: Vec<(Axis, usize)> = axes.map(|axis| (axis, 0)).collect();
        let mut next = 0;
        let starts = (0..self.len / fastest.size).map(move |_| {
            let start = next;
            for (axis, at) in &mut slower {
                if *at + 1 < axis.size {
                    *at += 1;
                    next += axis.stride;
                    break;
                }
                next -= *at * axis.stride;
                *at = 0;
            }
            start
        });
        (fastest, starts)
    }

    /// Checks that every position lies among `stored` elements.
    #[inline]
    pub(in crate::nd4j) fn check_within(&self, stored: usize, fault: ErrorKind) -> Result<()> {
        let (shape, strides) = self.dims.get();
        let dims = shape.iter().copied().zip(strides.iter().copied());
        let needed = if self.is_empty() { 0 } else { span(dims).unwrap_or(usize::MAX) };
        if needed <= stored && (stored == 0 || needed > 0) {
            return Ok(());
        }
        Err(outside_data(self, needed, stored, fault))
    }

    /// Checks that no element can be reached twice. Where one element may cost far more than its
    /// bytes in the input, repeating it would multiply two limits.
    pub(in crate::nd4j) fn check_no_repeats(&self, what: &str) -> Result<()> {
        if self.is_contiguous(self.order) {
            return Ok(());
        }
        let (shape, strides) = self.dims.get();
        let mut dims: Vec<_> = shape.iter().copied().zip(strides.iter().copied()).collect();
        dims.retain(|&(size, _)| size > 1);
        dims.sort_by_key(|&(_, stride)| stride);
        let clears_the_smaller =
            |axis: usize| span(dims[..axis].iter().copied()) <= Some(dims[axis].1 as usize);
        if (0..dims.len()).all(clears_the_smaller) {
            return Ok(());
        }
        let message = format!("strides {strides:?} overlap, which those of {what} may not");
        Err(Error::new(ErrorKind::LimitExceeded, message))
    }
}

#[cold]
fn outside_data(layout: &Layout, needed: usize, stored: usize, fault: ErrorKind) -> Error {
    let (shape, strides) = layout.dims.get();
    let described = format!("shape {shape:?} with strides {strides:?}");
    Error::new(fault, format!("{described} needs {needed} elements, but the data has {stored}"))
}

#[derive(Clone, Copy)]
pub(super) struct Axis {
    pub(super) size: usize,
    pub(super) stride: usize,
}

/// The element count of these sizes and strides, if an array can have them.
#[inline]
pub(super) fn checked_len(
    dims: impl ExactSizeIterator<Item = (usize, i64)> + Clone,
    fault: ErrorKind,
) -> Result<usize> {
    let len = element_count(dims.clone().map(|dim| dim.0), fault)?;
    match span(dims.clone()) {
        _ if len == 0 => Ok(0),
        Some(span) if len <= span.saturating_mul(MAX_BROADCAST) => Ok(len),
        span => Err(bad_strides(dims.unzip(), span, fault)),
    }
}

#[cold]
fn bad_strides(
    (shape, strides): (Vec<usize>, Vec<i64>),
    span: Option<usize>,
    fault: ErrorKind,
) -> Error {
    let Some(span) = span else {
        let message = format!("strides {strides:?} of shape {shape:?} point outside the data");
        return Error::new(fault, message);
    };
    let message = format!(
        "strides {strides:?} repeat {span} stored elements to fill shape {shape:?}; \
         the limit is {MAX_BROADCAST} times each"
    );
    Error::new(ErrorKind::LimitExceeded, message)
}

#[inline]
fn element_count(
    shape: impl ExactSizeIterator<Item = usize> + Clone,
    fault: ErrorKind,
) -> Result<usize> {
    // A zero must not hide an overflow among the other sizes, which strides are made from.
    let (mut product, mut has_zero) = (1usize, false);
    for size in shape.clone() {
        product = product.saturating_mul(size.max(1));
        has_zero |= size == 0;
    }
    if shape.len() > MAX_RANK || product > isize::MAX as usize {
        return Err(bad_shape(shape.collect(), fault));
    }
    Ok(if has_zero { 0 } else { product })
}

#[cold]
fn bad_shape(shape: Vec<usize>, fault: ErrorKind) -> Error {
    if shape.len() > MAX_RANK {
        return Error::new(fault, format!("{} dimensions; ND4J allows {MAX_RANK}", shape.len()));
    }
    Error::new(fault, format!("the product of shape {shape:?} overflows"))
}

/// One more than the furthest position of an element.
#[inline]
fn span(dims: impl Iterator<Item = (usize, i64)>) -> Option<usize> {
    dims.filter(|&(size, _)| size > 1).try_fold(1usize, |span, (size, stride)| {
        span.checked_add((size - 1).checked_mul(usize::try_from(stride).ok()?)?)
    })
}

impl fmt::Debug for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Layout")
            .field("shape", &self.shape())
            .field("strides", &self.strides())
            .field("order", &self.order)
            .finish()
    }
}
