//! Conformance of the cli part with its real counterpart.
