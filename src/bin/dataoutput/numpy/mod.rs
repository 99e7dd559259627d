//! NumPy's `.npy` and `.npz`, and the `.npz` in which SciPy keeps a CSR matrix.

mod csr_reader;
mod csr_writer;
mod names;
mod npy_reader;
mod npy_writer;
mod npz;
mod pattern;

pub use csr_reader::{Band, Csr};
pub use csr_writer::write_csr;
pub use names::entry_names;
pub use npy_reader::NpyReader;
pub use npy_writer::write_npy;
pub use npz::{NpzReader, NpzWriter};
