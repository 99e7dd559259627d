//! Conformance of the format part with its real counterpart.
