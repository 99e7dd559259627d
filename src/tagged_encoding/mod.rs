//! The self-describing encoding, as `docs/tagged.md` specifies it. The plain encoding hands over to
//! it for a field marked `tagged`, and for a struct with `flatten`.

mod access;
mod compound;
mod decoder;
mod encoder;
mod lookahead;
mod names;
mod table;
mod tag;

pub(crate) use compound::{OutermostMap, open_map};
pub(crate) use decoder::read;
pub(crate) use encoder::write;
