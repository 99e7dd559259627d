//! The plain encoding against its speed and memory targets.

mod arrays;
mod jmh;
mod memory;
mod records;
mod streams;
mod strings;

const BIG_ENDIAN: &str = "Best big-endian Rust";
const JVM: &str = "JVM";
const MEMCPY: &str = "memcpy";

fn main() {
    arrays::run();
    records::run();
    strings::run();
    streams::run();
    memory::run();
}
