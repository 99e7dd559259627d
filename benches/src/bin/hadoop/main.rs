//! SequenceFiles beside Hadoop, the `sequencefile` crate, the file system and the codec libraries.

mod codecs;
mod lines;
mod memory;
mod uncompressed;

fn main() {
    let folder = tempfile::tempdir().expect("a temporary folder");
    uncompressed::records(folder.path());
    uncompressed::large_values(folder.path());
    codecs::run(folder.path());
    memory::run(folder.path());
}
