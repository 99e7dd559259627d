//! Telling a generic type by its name. That proves nothing, so it only ever chooses between ways
//! that are both sound.

use core::any::type_name;

/// What follows `start` in the name of `T`. A constant once optimised.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn name_after<T: ?Sized>(start: &str) -> Option<&'static [u8]> {
    // `strip_prefix` is inlined too late, when its callers have been judged too large.
    match type_name::<T>().as_bytes().split_at_checked(start.len()) {
        Some((found, rest)) if found == start.as_bytes() => Some(rest),
        _ => None,
    }
}
