//! The command line that every benchmark takes.

use std::sync::LazyLock;

use clap::Parser;

/// Prints Markdown tables of serde_dataoutput beside its peers.
#[derive(Parser)]
pub struct Options {
    /// Run only rows whose table title and name together contain every one of these, in any case.
    /// `a|b` asks for either.
    pub filters: Vec<String>,
    /// Milliseconds spent timing each contender of a row.
    #[arg(long, default_value_t = 10, value_name = "MS")]
    pub budget: u64,
    /// Leave out the JVM.
    #[arg(long)]
    pub no_jvm: bool,
    /// List the time of every peer, and not only the best of each column.
    #[arg(long)]
    pub all: bool,
}

impl Options {
    /// Whether the filters let this row run.
    pub fn selects(&self, title: &str, row: &str) -> bool {
        let name = format!("{title} {row}").to_lowercase();
        self.filters.iter().all(|any| any.to_lowercase().split('|').any(|one| name.contains(one)))
    }
}

/// The options of this run.
pub fn options() -> &'static Options {
    static OPTIONS: LazyLock<Options> = LazyLock::new(Options::parse);
    &OPTIONS
}
