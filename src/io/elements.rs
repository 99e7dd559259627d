//! Loops over elements that are written and read by Java's calls.

use alloc::vec::Vec;
use core::mem;

use super::{DataInput, DataOutput, Source};
use crate::error::Result;

#[derive(Clone, Copy, Default)]
pub struct ElementStart {
    outer_has_written: bool,
}

impl DataOutput<'_> {
    /// Calls `write` for each element, with no count. An error gets the element's index.
    ///
    /// # Errors
    /// Those of `write`, and [`LimitExceeded`](crate::ErrorKind::LimitExceeded) beyond
    /// [`max_empty_elements`](crate::Config::max_empty_elements).
    pub fn write_elements<T>(
        &mut self,
        elements: impl IntoIterator<Item = T>,
        mut write: impl FnMut(T, &mut Self) -> Result<()>,
    ) -> Result<()> {
        elements.into_iter().enumerate().try_for_each(|(index, element)| {
            let start = self.begin_element();
            write(element, self).map_err(|error| error.in_element(index))?;
            self.finish_element(start).map_err(|error| error.at(self.position()))
        })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn begin_element(&mut self) -> ElementStart {
        ElementStart { outer_has_written: mem::take(&mut self.has_written) }
    }

    /// Counts the element against the limit if it took no bytes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn finish_element(&mut self, start: ElementStart) -> Result<()> {
        if self.has_written {
            return Ok(());
        }
        self.has_written = start.outer_has_written;
        self.config.limits.spend_empty_element()
    }
}

impl DataInput<'_> {
    /// Calls `read` for each of `count` elements. The count may come from the input, as memory
    /// follows the elements that arrive. An error gets the element's index.
    ///
    /// # Errors
    /// Those of `read`, and [`LimitExceeded`](crate::ErrorKind::LimitExceeded) beyond
    /// [`max_empty_elements`](crate::Config::max_empty_elements).
    pub fn read_elements<T>(
        &mut self,
        count: usize,
        mut read: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let element = |index| {
            let start = self.position();
            let element = read(self).map_err(|error| error.in_element(index))?;
            self.finish_element(start).map(|()| element).map_err(|error| error.at(start))
        };
        (0..count).map(element).collect()
    }
}
