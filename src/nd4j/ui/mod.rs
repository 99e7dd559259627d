//! SameDiff's UI log and the histograms in it.

mod bars;
mod event;
mod frames;
mod histogram;
mod histogram_bytes;
mod log;
mod writer;

pub use event::{EventSubtype, UiEvent, UiValue};
pub use frames::UnfinishedFrame;
pub(super) use frames::has_signature;
pub use histogram::{Bin, HistogramKind, UiHistogram};
pub(super) use histogram_bytes::slot::Y as HISTOGRAM_Y_SLOT;
pub use log::{UiLog, UiLogReader};
pub use writer::UiLogWriter;
