//! The loops over a sequence's elements and a map's entries.

use serde::Serialize;

use super::encoder::Encoder;
use super::mode::Mode;
use crate::error::Result;
use crate::io::DataOutput;
use crate::layout::{Frame, MaybeLayout, site};

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn write_part<T: Serialize + ?Sized>(
    value: &T,
    out: &mut DataOutput<'_>,
    depth: usize,
    mode: impl Mode,
    index: usize,
    site: impl MaybeLayout,
) -> Result<()> {
    value
        .serialize(Encoder::new(out, &mut Frame::new(depth), mode).at(site))
        .map_err(|error| error.in_element(index))
}

/// A trait, for the reason that `layout::NoLayout` gives. The methods return how many there were.
pub(super) trait Element: Serialize + Sized {
    #[inline(never)]
    fn write_all(
        items: impl Iterator<Item = Self>,
        out: &mut DataOutput<'_>,
        depth: usize,
        mode: impl Mode,
    ) -> Result<usize> {
        write_each(items, out, depth, mode, site::ELEMENT)
    }

    /// With no check left that can fail, the sizes of variants are added up without a branch.
    fn measure_all(
        items: impl Iterator<Item = Self>,
        out: &mut DataOutput<'_>,
        depth: usize,
        mode: impl Mode,
    ) -> Result<usize> {
        const AMPLE_DEPTH: usize = 16;
        if depth >= AMPLE_DEPTH && out.is_measuring() {
            write_each(items, out, depth, mode, site::ELEMENT)
        } else {
            Self::measure_near_limit(items, out, depth, mode)
        }
    }

    #[cold]
    #[inline(never)]
    fn measure_near_limit(
        items: impl Iterator<Item = Self>,
        out: &mut DataOutput<'_>,
        depth: usize,
        mode: impl Mode,
    ) -> Result<usize> {
        write_each(items, out, depth, mode, site::ANY)
    }

    #[inline(never)]
    fn write_all_entries(
        entries: impl Iterator<Item = (Self, impl Serialize)>,
        out: &mut DataOutput<'_>,
        depth: usize,
        mode: impl Mode,
    ) -> Result<usize> {
        for_each_element(
            entries,
            out,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |(key, value), index, out| {
                write_part(&key, out, depth, mode, index, site::ELEMENT)?;
                write_part(&value, out, depth, mode, index, site::ELEMENT)
            },
        )
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn write_each(
    items: impl Iterator<Item: Serialize>,
    out: &mut DataOutput<'_>,
    depth: usize,
    mode: impl Mode,
    site: impl MaybeLayout,
) -> Result<usize> {
    for_each_element(
        items,
        out,
        #[cfg_attr(not(debug_assertions), inline(always))]
        |item, index, out| write_part(&item, out, depth, mode, index, site),
    )
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn for_each_element<T>(
    items: impl Iterator<Item = T>,
    out: &mut DataOutput<'_>,
    write: impl Fn(T, usize, &mut DataOutput<'_>) -> Result<()>,
) -> Result<usize> {
    out.locally(
        #[cfg_attr(not(debug_assertions), inline(always))]
        |out| {
            let mut given = 0;
            for item in items {
                let start = out.begin_element();
                write(item, given, out)?;
                out.finish_element(start)?;
                given += 1;
            }
            Ok(given)
        },
    )
}

impl<T: Serialize> Element for T {}
