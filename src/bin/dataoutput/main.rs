//! The `dataoutput` command: looks inside ND4J, SystemDS and Hadoop files, and converts them.

mod arguments;
mod array;
mod cat;
mod convert;
mod input;
mod inspect;
mod json;
mod number;
mod numpy;
mod plain_file;
mod progress;
mod records;
mod terminal;
mod watched;

use std::process::ExitCode;

use clap::Parser;
use serde_dataoutput::{Error, ErrorKind, Result};

use arguments::Command;

fn main() -> ExitCode {
    let outcome = run(Command::parse());
    progress::end_if_interrupted();
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            terminal::tell(error);
            ExitCode::FAILURE
        }
    }
}

fn run(command: Command) -> Result<()> {
    let (outcome, input) = match &command {
        Command::Inspect { path, json } => (inspect::run(path, *json), path),
        Command::Cat { path } => (cat::run(path), path),
        Command::Convert(conversion) => (convert::run(conversion), &conversion.input),
    };
    outcome.map_err(|error| error.in_file(input))
}

/// Fails because of what was asked, and not because of a fault in a file.
fn refuse<T>(reason: impl std::fmt::Display) -> Result<T> {
    Err(Error::new(ErrorKind::Unsupported, reason))
}
