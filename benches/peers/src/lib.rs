//! The workloads of the format's benchmarks, and the other crates' code for each.
//!
//! This crate does not depend on `serde_dataoutput`, and it hands out function pointers. So the peers
//! are compiled once, and a change to the format rebuilds only its own side of each comparison.

pub mod big_endian;
pub mod data;
pub mod plain;
pub mod self_describing;
pub mod stand_ins;

use std::io::{self, BufRead, BufReader, BufWriter, Read};

/// The buffered stream that every contender writes to.
pub type Sink<'a> = BufWriter<&'a mut Vec<u8>>;
/// The buffered stream that every contender reads from.
///
/// `BufReader`'s own `read_exact` is just too large to be sure of inlining, and is three times as
/// slow without it. Which contender got it would change from one build to the next.
pub struct Source<'a>(pub BufReader<&'a [u8]>);

impl Read for Source<'_> {
    #[inline]
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }

    #[inline]
    fn read_exact(&mut self, buffer: &mut [u8]) -> io::Result<()> {
        if self.0.buffer().len() < buffer.len() {
            return self.0.read_exact(buffer);
        }
        buffer.copy_from_slice(&self.0.buffer()[..buffer.len()]);
        self.0.consume(buffer.len());
        Ok(())
    }
}

/// One crate's best calls for a type in memory. `None` stands for a call that it lacks.
pub struct Codec<T> {
    pub name: &'static str,
    pub to_vec: fn(&T) -> Vec<u8>,
    pub append: Option<fn(&T, &mut Vec<u8>)>,
    pub to_slice: Option<fn(&T, &mut [u8])>,
    pub size: Option<fn(&T) -> usize>,
    pub from_slice: fn(&[u8]) -> T,
}

/// One crate's calls for values that follow each other in a stream.
pub struct Stream<T> {
    pub name: &'static str,
    /// Writes each value with a call of its own.
    pub write: fn(&[T], &mut Sink<'_>),
    /// Reads this many values, and returns the last.
    pub read: fn(&mut Source<'_>, usize) -> Option<T>,
}

/// The last of the values, each of which the optimiser has to produce.
pub fn last<T>(values: impl Iterator<Item = T>) -> Option<T> {
    let mut last = None;
    for value in values {
        last = Some(value);
        std::hint::black_box(&last);
    }
    last
}
