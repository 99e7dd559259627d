//! Peak memory: exactly, as heap bytes on one thread, or as resident pages of a whole process.

use std::process::{Command, Stdio};

pub use crate::allocation::{Counting, peak_during};
use crate::markdown::{print_table, size, three_digits, verdict};
use crate::options;

/// Runs `work`, and returns its result with the most that the resident size grew by meanwhile, in
/// bytes. Unlike [`peak_during`] it sees every thread and needs no allocator, but it needs Linux.
pub fn peak_resident<T>(work: impl FnOnce() -> T) -> (T, usize) {
    reset_resident_peak();
    let before = resident_high_water_mark();
    let result = work();
    (result, resident_high_water_mark().saturating_sub(before))
}

fn reset_resident_peak() {
    // Otherwise later work could reuse freed pages that are still resident, and seem to need none.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: `malloc_trim` has no preconditions.
    unsafe {
        libc::malloc_trim(0);
    }
    std::fs::write("/proc/self/clear_refs", "5").expect("resetting the peak resident size");
}

fn resident_high_water_mark() -> usize {
    let status = std::fs::read_to_string("/proc/self/status").expect("the process's status");
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).expect("VmHWM");
    line.trim_end_matches("kB").trim().parse::<usize>().expect("a number of kB") * 1024
}

/// Runs a command that must succeed, discarding its output, and returns its peak resident bytes.
///
/// Linux starts a child's peak at its parent's, so this process's resident size is a floor.
#[expect(clippy::zombie_processes, reason = "`wait4` reaps the child")]
pub fn peak_resident_of(command: &mut Command) -> usize {
    reset_resident_peak();
    let child = command.stdout(Stdio::null()).spawn().expect("starting the command");
    let mut status = 0;
    // SAFETY: `rusage` is plain integers, and both pointers are to live locals.
    let (reaped, usage) = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::wait4(child.id() as libc::pid_t, &mut status, 0, &mut usage), usage)
    };
    assert!(reaped > 0 && status == 0, "{command:?} failed with wait status {status}");
    usage.ru_maxrss as usize * 1024
}

/// A table of peaks against their limits.
pub struct MemoryTable {
    title: String,
    rows: Vec<Vec<String>>,
}

impl MemoryTable {
    /// An empty table.
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), rows: Vec::new() }
    }

    /// Whether the command line asks for this row.
    pub fn wants(&self, row: &str) -> bool {
        options().selects(&self.title, row)
    }

    /// Adds a row. All three figures are bytes: those of the data, the peak, and the most allowed.
    pub fn row(&mut self, name: &str, data: usize, peak: usize, limit: usize) {
        let ratio = three_digits(peak as f64 / data as f64);
        let limit = format!("{} {}", size(limit), verdict(peak <= limit));
        self.rows.push(vec![name.into(), size(data), size(peak), ratio, limit]);
    }

    /// Prints the table as Markdown, if it has a row.
    pub fn print(self) {
        print_table(&self.title, &["Work", "Data", "Peak", "Peak / data", "Limit"], &self.rows);
    }
}
