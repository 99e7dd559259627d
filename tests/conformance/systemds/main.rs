//! Conformance of the systemds part with its real counterpart.
