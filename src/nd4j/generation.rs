//! The three eras of ND4J's formats.

use std::fmt;

use serde_derive::{Deserialize, Serialize};

/// The range of ND4J releases whose layout a record has. No format stores a version, so this is
/// inferred from the bytes. `Display` names the releases.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub enum Generation {
    /// Up to 1.0.0-beta: shapes are 32-bit.
    UpToBeta,
    /// 1.0.0-beta2 and beta3: shapes are 64-bit.
    Beta2To3,
    /// From 1.0.0-beta4: shapes are 64-bit and state the element type, and types are renumbered.
    #[default]
    Current,
}

impl fmt::Display for Generation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::UpToBeta => "ND4J 1.0.0-beta or older",
            Self::Beta2To3 => "ND4J 1.0.0-beta2 or beta3",
            Self::Current => "ND4J 1.0.0-beta4 or newer",
        })
    }
}
