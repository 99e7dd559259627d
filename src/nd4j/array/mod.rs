//! The array behind every form.

mod dims;
mod elements;
mod gather;
mod layout;
#[cfg(feature = "ndarray")]
mod ndarray;
mod readable;
pub(super) mod shape_info;
mod strings;

use std::borrow::Cow;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

pub use elements::{Element, Elements};
pub use layout::{Layout, Order};
use readable::Readable;
pub(super) use strings::Offsets;
pub use strings::RawString;

use super::{DataType, Generation};
use crate::{Error, ErrorKind, Result, with};

/// An n-dimensional array, as ND4J's `INDArray`: a [`Layout`] over typed [`Elements`].
///
/// Through serde its bytes are the *stream form* of `Nd4j.write` and `Nd4j.saveBinary`, which is
/// read as any release wrote it, compressed or not, and written as the current ones do. It is two
/// buffers, the shape info and the data, each laid out as:
///
/// | Field | Bytes |
/// |---|---|
/// | allocation mode | `writeUTF`: `MIXED_DATA_TYPES` |
/// | count | `i64` (`i32` up to 1.0.0-beta) |
/// | type | `writeUTF`, such as `FLOAT` |
/// | elements | big-endian |
///
/// That form cannot hold strings; [`FlatArray`](super::FlatArray) can. Human-readable formats get
/// `{"shape": [2], "order": "c", "elements": {"FLOAT": [1.5, "NaN"]}}`.
///
/// Arrays are equal if their shapes, types and values are, however they are stored.
///
/// ```
/// use serde_dataoutput::nd4j::NdArray;
///
/// let array = NdArray::new(&[2, 3], vec![1f32, 2., 3., 4., 5., 6.])?;
/// let bytes = serde_dataoutput::to_vec(&array)?; // for Nd4j.read
///
/// let back: NdArray = serde_dataoutput::from_slice(&bytes)?;
/// assert_eq!(back.shape(), [2, 3]);
/// assert_eq!(back.get::<f32>(&[1, 0]), Some(&4.0));
/// # Ok::<(), serde_dataoutput::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct NdArray {
    layout: Layout,
    elements: Elements,
}

impl NdArray {
    /// An array of `elements` in row-major order.
    ///
    /// # Errors
    ///
    /// `InvalidValue` unless their count is the product of `shape`.
    pub fn new(shape: &[usize], elements: impl Into<Elements>) -> Result<Self> {
        Self::with_layout(Layout::new(shape, Order::RowMajor)?, elements)
    }

    /// An array of `elements` that lie as `layout` says.
    ///
    /// # Errors
    ///
    /// `InvalidValue` if the layout reaches past the elements, or is contiguous and leaves some
    /// over.
    pub fn with_layout(layout: Layout, elements: impl Into<Elements>) -> Result<Self> {
        let elements = elements.into();
        if layout.is_contiguous(layout.order()) && layout.len() != elements.len() {
            let (shape, needed, given) = (layout.shape(), layout.len(), elements.len());
            let message = format!("shape {shape:?} has {needed} elements, but {given} were given");
            return Err(Error::new(ErrorKind::InvalidValue, message));
        }
        layout.check_within(elements.len(), ErrorKind::InvalidValue)?;
        Ok(Self { layout, elements })
    }

    /// An array of rank 0.
    pub fn scalar<T: Element>(value: T) -> Self {
        Self { layout: Layout::contiguous(&[], Order::RowMajor), elements: vec![value].into() }
    }

    /// An array of rank 1.
    pub fn vector(elements: impl Into<Elements>) -> Self {
        let elements = elements.into();
        Self { layout: Layout::contiguous(&[elements.len()], Order::RowMajor), elements }
    }

    /// For readers, which have called [`Layout::check_within`] before reading the elements.
    #[inline]
    pub(super) fn from_checked(layout: Layout, elements: Elements) -> Self {
        debug_assert!(layout.check_within(elements.len(), ErrorKind::InvalidData).is_ok());
        Self { layout, elements }
    }

    /// The shape, strides and order.
    #[inline]
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The size of each dimension.
    #[inline]
    pub fn shape(&self) -> &[usize] {
        self.layout.shape()
    }

    /// The type of the elements.
    #[inline]
    pub fn data_type(&self) -> DataType {
        self.elements.data_type()
    }

    /// The number of elements.
    #[inline]
    pub fn len(&self) -> usize {
        self.layout.len()
    }

    /// Whether there are no elements.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.layout.is_empty()
    }

    /// The element at `index`. `None` if that is outside the shape, or the type is not `T`.
    pub fn get<T: Element>(&self, index: &[usize]) -> Option<&T> {
        self.elements.as_slice()?.get(self.layout.position(index)?)
    }

    /// The elements as they are stored, to be indexed by [`Layout::position`].
    #[inline]
    pub fn stored_elements(&self) -> &Elements {
        &self.elements
    }

    /// The elements one after another in `order`. They are copied only if they are not stored so.
    pub fn elements_in(&self, order: Order) -> Cow<'_, Elements> {
        if self.is_stored_in(order) {
            Cow::Borrowed(&self.elements)
        } else {
            Cow::Owned(self.elements.gather(&self.layout, order))
        }
    }

    /// As [`elements_in`](Self::elements_in), giving up the array.
    pub fn into_elements(self, order: Order) -> Elements {
        if self.is_stored_in(order) { self.elements } else { self.elements_in(order).into_owned() }
    }

    /// The elements in row-major order.
    ///
    /// # Errors
    ///
    /// `InvalidValue` if their type is not `T`.
    pub fn into_vec<T: Element>(self) -> Result<Vec<T>> {
        self.into_elements(Order::RowMajor).into_vec()
    }

    /// The elements in row-major order, each as the nearest `f64`. `None` for strings.
    pub fn to_f64_vec(&self) -> Option<Vec<f64>> {
        self.elements_in(Order::RowMajor).to_f64_vec()
    }

    /// The same values, stored in `order`.
    pub fn into_order(self, order: Order) -> Self {
        let layout = Layout::contiguous(self.shape(), order);
        Self { layout, elements: self.into_elements(order) }
    }

    #[inline]
    fn is_stored_in(&self, order: Order) -> bool {
        self.layout.is_contiguous(order) && self.elements.len() == self.len()
    }

    /// Runs `write` on the array as ND4J's readers need it: with no gaps, in its declared order.
    #[inline]
    pub(super) fn with_compact<T>(&self, write: impl FnOnce(&Self) -> T) -> T {
        let order = self.layout.order();
        let copy;
        write(if self.is_stored_in(order) {
            self
        } else {
            let elements = self.elements.gather(&self.layout, order);
            copy = Self { layout: Layout::contiguous(self.shape(), order), elements };
            &copy
        })
    }
}

/// What a header says of numbers that follow it one after another, and so can be read in pieces.
#[derive(Debug)]
pub(super) struct PlainElements {
    pub(super) layout: Layout,
    pub(super) data_type: DataType,
    pub(super) generation: Generation,
    pub(super) little_endian: bool,
}

impl PartialEq for NdArray {
    fn eq(&self, other: &Self) -> bool {
        let order = self.layout.order();
        if self.shape() != other.shape() {
            return false;
        }
        if self.is_stored_in(order) && other.is_stored_in(order) {
            return self.elements == other.elements;
        }
        let pairs = self.layout.positions(order).zip(other.layout.positions(order));
        self.elements.equal_at(&other.elements, pairs)
    }
}

impl Serialize for NdArray {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            Readable::of(self).serialize(serializer)
        } else {
            with::writable::serialize(self, serializer)
        }
    }
}

impl<'de> Deserialize<'de> for NdArray {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            Readable::deserialize(deserializer)?.into_array().map_err(de::Error::custom)
        } else {
            with::writable::deserialize(deserializer)
        }
    }
}
