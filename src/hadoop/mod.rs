//! Ready types.
