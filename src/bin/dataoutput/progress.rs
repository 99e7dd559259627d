//! How far long work has come, and whether it has been told to stop.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use serde_dataoutput::{Error, ErrorKind, Result};
use signal_hook::consts::TERM_SIGNALS;
use signal_hook::flag;

/// Work that is over sooner shows no bar.
const PATIENCE: Duration = Duration::from_millis(250);

/// The signal that asked the process to end, or 0.
static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// A bar on standard error, if that is a terminal. Dropping it clears the line.
pub struct Progress {
    bar: ProgressBar,
    is_pending: AtomicBool,
}

impl Progress {
    pub fn new(total: u64) -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%, {eta} left");
        let bar = ProgressBar::with_draw_target(Some(total), ProgressDrawTarget::hidden())
            .with_style(style.expect("the template is valid"))
            .with_finish(ProgressFinish::AndClear);
        Self { bar, is_pending: AtomicBool::new(true) }
    }

    /// Keeps the bar from ever showing, unless `wanted`.
    pub fn only_if(self, wanted: bool) -> Self {
        self.is_pending.store(wanted, Ordering::Relaxed);
        self
    }

    /// Counts work as done. Fails if a signal has come, so that the work unwinds and tidies up.
    pub fn advance(&self, done: u64) -> Result<()> {
        self.bar.inc(done);
        if self.bar.elapsed() > PATIENCE && self.is_pending.swap(false, Ordering::Relaxed) {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        check_signals()
    }

    /// As `advance`, given all that has been done so far.
    pub fn reach(&self, position: u64) -> Result<()> {
        self.advance(position.saturating_sub(self.bar.position()))
    }
}

/// From now on the first Ctrl-C or `kill` takes effect at the next step, and only the second at once.
pub fn defer_signals() -> Result<()> {
    let has_come = Arc::new(AtomicBool::new(false));
    for &signal in TERM_SIGNALS {
        flag::register_conditional_default(signal, has_come.clone())?;
        flag::register(signal, has_come.clone())?;
        flag::register_usize(signal, SIGNAL.clone(), signal as usize)?;
    }
    // With any handler, passing `ulimit -f` is an error of the write and not the end of the process.
    #[cfg(unix)]
    flag::register(signal_hook::consts::SIGXFSZ, Arc::default())?;
    Ok(())
}

pub fn check_signals() -> Result<()> {
    match SIGNAL.load(Ordering::Relaxed) {
        0 => Ok(()),
        _ => Err(Error::new(ErrorKind::Io, "interrupted")),
    }
}

/// Ends the process by the signal that was deferred, if any, as a shell's loop expects.
pub fn end_if_interrupted() {
    if let signal @ 1.. = SIGNAL.load(Ordering::Relaxed) {
        _ = signal_hook::low_level::emulate_default_handler(signal as i32);
    }
}
