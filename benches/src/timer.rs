//! The best of many batches, with the contenders taking turns so that noise falls on all alike.

use std::hint::black_box;
use std::time::{Duration, Instant};

/// Long enough for reading the clock not to count.
const BATCH: Duration = Duration::from_micros(100);
/// A call longer than this is not helped by a warm cache.
const LONG_CALL: Duration = Duration::from_millis(5);
const MIN_ROUNDS: u32 = 3;

/// How long one call of `work` takes, dropping its result included.
pub fn time<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    black_box(work());
    start.elapsed()
}

/// Makes a number of calls and says how long they took.
pub(crate) type Job<'a> = Box<dyn FnMut(u32) -> Duration + 'a>;

pub(crate) fn repeating<'a, T>(mut work: impl FnMut() -> T + 'a) -> Job<'a> {
    Box::new(move |calls| {
        time(|| {
            for _ in 0..calls {
                black_box(&work());
            }
        })
    })
}

pub(crate) fn self_timed<'a>(mut work: impl FnMut() -> Duration + 'a) -> Job<'a> {
    Box::new(move |calls| (0..calls).map(|_| work()).sum())
}

struct Runner<'j, 'a> {
    job: &'j mut Job<'a>,
    calls: u32,
    last: Duration,
    best_nanos: f64,
    spent: Duration,
}

impl Runner<'_, '_> {
    fn take_turn(&mut self) {
        let start = Instant::now();
        if self.last < LONG_CALL {
            // The other contenders have had the cache since the last turn.
            (self.job)(1);
        }
        self.last = (self.job)(self.calls);
        let nanos = self.last.as_nanos() as f64 / f64::from(self.calls);
        self.best_nanos = self.best_nanos.min(nanos);
        self.spent += start.elapsed();
    }
}

/// The nanoseconds that one call of each job takes at best.
pub(crate) fn race(jobs: &mut [Job<'_>], budget: Duration) -> Vec<f64> {
    // Freeing a large block raises glibc's thresholds for handing memory back to the kernel, as in
    // any long-running program. Without it a row's time would depend on the rows before it.
    drop(black_box(Vec::<u8>::with_capacity(30 << 20)));

    let mut runners: Vec<_> = jobs.iter_mut().map(calibrate).collect();
    for round in 0.. {
        let due = |runner: &Runner| round < MIN_ROUNDS || runner.spent < budget;
        if !runners.iter().any(due) {
            break;
        }
        runners.iter_mut().filter(|runner| due(runner)).for_each(Runner::take_turn);
    }
    runners.iter().map(|runner| runner.best_nanos).collect()
}

fn calibrate<'j, 'a>(job: &'j mut Job<'a>) -> Runner<'j, 'a> {
    let (mut calls, mut last) = (1, job(1));
    if last < LONG_CALL {
        last = job(1);
    }
    while last < BATCH && calls < 1 << 20 {
        calls *= 2;
        last = job(calls);
    }
    Runner { job, calls, last, best_nanos: f64::INFINITY, spent: Duration::ZERO }
}
