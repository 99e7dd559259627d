//! Loops over elements that are written and read by Java's calls.

use alloc::vec::Vec;

use super::{DataInput, DataOutput, Source};
use crate::error::Result;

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
            let start = self.position();
            write(element, self).map_err(|error| error.in_element(index))?;
            self.finish_element(start).map_err(|error| error.at(start))
        })
    }

    /// Ends the element that began at `start`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn finish_element(&mut self, start: u64) -> Result<()> {
        if self.position() == start { self.config.limits.spend_empty_element() } else { Ok(()) }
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
