//! Conformance of the nd4j part with its real counterpart.
