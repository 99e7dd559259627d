//! Conformance of the hadoop part with its real counterpart.
