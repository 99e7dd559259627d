//! The most heap that decoding and streaming hold at once, at a usual size and at ten times it.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use harness::{Counting, MemoryTable, peak_during};
use peers::data::{Log, Sample, Trade, many};
use serde::{Serialize, de::DeserializeOwned};
use serde_dataoutput::{from_reader, from_slice, records, to_vec, to_writer};

/// What counts as a constant buffer.
const CONSTANT: usize = 256 << 10;

pub fn run() {
    COUNT.store(true, Relaxed);
    let mut table = MemoryTable::new("Memory");
    rows::<f64>(&mut table, "f64 x 1M", 1_000_000, 1);
    rows::<f64>(&mut table, "f64 x 10M", 10_000_000, 1);
    rows::<Trade>(&mut table, "7 integers x 100k", 100_000, 2);
    rows::<Trade>(&mut table, "7 integers x 1M", 1_000_000, 2);
    rows::<Log>(&mut table, "logs x 10k", 10_000, 2);
    rows::<Log>(&mut table, "logs x 100k", 100_000, 2);
    table.print();
}

/// Decoding from a slice may hold `copies` times the value.
fn rows<T>(table: &mut MemoryTable, case: &str, count: usize, copies: usize)
where
    T: Sample + Clone + Serialize + DeserializeOwned,
{
    if !table.wants(case) {
        return;
    }
    let values = many::<T>(count);
    let size = peak(|| values.clone());
    let bytes = to_vec(&values).unwrap();
    let mut row = |call, peak, limit| table.row(&format!("{case}: {call}"), size, peak, limit);

    row("from slice", peak(|| from_slice::<Vec<T>>(&bytes).unwrap()), copies * size + CONSTANT);
    let read = || -> Vec<T> { from_reader(&bytes[..]).unwrap() };
    row("from_reader", peak(read), 2 * size + CONSTANT);
    row("to_writer", peak(|| to_writer(io::sink(), &values).unwrap()), CONSTANT);
    // Past its count, a list is its elements one after another.
    let stream = || assert_eq!(records::<T, _>(&bytes[4..]).flatten().count(), count);
    row("records", peak(stream), CONSTANT);
}

fn peak<T>(work: impl FnOnce() -> T) -> usize {
    peak_during(|| std::hint::black_box(work())).1
}

static COUNT: AtomicBool = AtomicBool::new(false);

/// Counts only once the timed tables are done, so as not to slow them.
#[global_allocator]
static ALLOCATOR: CountingOnDemand = CountingOnDemand;
struct CountingOnDemand;

macro_rules! forward {
    ($($name:ident($($argument:ident: $type:ty),*) $(-> $output:ty)?;)*) => {$(
        unsafe fn $name(&self, $($argument: $type),*) $(-> $output)? {
            // SAFETY: the caller's contract is the same for both.
            unsafe {
                if COUNT.load(Relaxed) { Counting.$name($($argument),*) } else { System.$name($($argument),*) }
            }
        }
    )*};
}

// SAFETY: `Counting` takes its blocks from `System`, so either can free the other's.
unsafe impl GlobalAlloc for CountingOnDemand {
    forward! {
        alloc(layout: Layout) -> *mut u8;
        alloc_zeroed(layout: Layout) -> *mut u8;
        realloc(block: *mut u8, layout: Layout, size: usize) -> *mut u8;
        dealloc(block: *mut u8, layout: Layout);
    }
}
