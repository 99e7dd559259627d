//! Whole slices at once: recognising them behind serde's element-wise calls, and swapping them.

#[allow(unsafe_code)]
mod fixed_array;
mod growth;
#[allow(unsafe_code)]
mod packed;
#[allow(unsafe_code)]
mod pages;
#[allow(unsafe_code)]
pub(crate) mod pairs;
mod primitive;
#[allow(unsafe_code)]
mod swap;
mod type_name;
#[allow(unsafe_code)]
mod vec_visitor;

pub(crate) use fixed_array::FixedArray;
pub(crate) use growth::{Filling, exact_len, make_room};
pub(crate) use packed::{Packed, unpack_into, unpack_onto};
pub(crate) use pages::advise_huge_pages;
pub(crate) use primitive::Kind;
pub use primitive::Primitive;
pub(crate) use swap::in_place::{push_zeros, unpack_in_place};
pub(crate) use type_name::name_after;
pub(crate) use vec_visitor::{Elements, visit_elements, wants_hint};
