//! The format against a live JVM. Needs a JDK, Maven and Python's pip.

#[path = "../../support/mod.rs"]
mod support;

#[path = "../../format/dice.rs"]
mod dice;
#[path = "../../format/model.rs"]
mod model;

mod differential;
mod goldens;
#[cfg(feature = "tokio")]
mod netty;
mod tagged;
