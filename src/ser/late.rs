//! Keeping a write out of a derived `serialize` until that has been optimised and inlined.
//!
//! Derive has an arm for each unit variant. While each arm is one call, the compiler merges them.
//! With the write inlined first, they would stay a jump that the processor cannot predict.

use core::hint::select_unpredictable;

/// Calls `work` through a pointer that is known only once `always` is known to be true. From then
/// on it is an ordinary inlined call; if that never happens, it is an indirect one.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn late<A, R, F: FnOnce(A) -> R>(always: bool, argument: A, work: F) -> R {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn call<A, R>(argument: A, work: impl FnOnce(A) -> R) -> R {
        work(argument)
    }

    select_unpredictable::<fn(A, F) -> R>(always, call, |_, _| unreachable!())(argument, work)
}
