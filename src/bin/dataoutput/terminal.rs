//! Standard output and standard error.

use std::fmt::{self, Display, Write as _};
use std::io::{self, BufWriter, StdoutLock, Write};

use serde_dataoutput::{Error, Result};

use crate::watched::Watched;

pub type Stdout<'a> = BufWriter<&'a mut Watched<StdoutLock<'static>>>;

/// Lets `write` print. That nobody reads any more, as after `| head`, is not a failure.
pub fn print(write: impl FnOnce(&mut Stdout<'_>) -> Result<()>) -> Result<()> {
    let mut stdout = Watched::new(io::stdout().lock());
    let mut out = BufWriter::with_capacity(64 << 10, &mut stdout);
    let outcome = write(&mut out).and_then(|()| Ok(out.flush()?));
    drop(out);
    match stdout.into_failure() {
        Some(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        Some(error) => Err(Error::from(error).in_file("standard output")),
        None => outcome,
    }
}

/// Puts one line on standard error.
pub fn tell(message: impl Display) {
    // There is nowhere left to report a failure of this.
    _ = io::stderr().write_all(format!("dataoutput: {}\n", Inert(&message.to_string())).as_bytes());
}

/// Whether `c` could move the cursor, break the line or reorder the text around it.
pub fn is_active(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Text from a file, shown with its active characters escaped.
pub struct Inert<'a>(pub &'a str);

impl Display for Inert<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let show = |c: char| if is_active(c) { c.escape_default().fmt(f) } else { f.write_char(c) };
        self.0.chars().try_for_each(show)
    }
}
