//! The `dataoutput` command, run as a process.
#![cfg(feature = "cli")]

#[path = "../support/mod.rs"]
mod support;

mod cat;
mod convert;
mod damage;
mod inspect;
mod numpy;
mod output;
mod recognition;
mod sparse;

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use serde_dataoutput::nd4j::{NdArray, UiEvent, UiLogWriter};
use serde_json::Value;

/// A folder to run the command in.
struct Desk(tempfile::TempDir);

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn put(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    fn put_array(&self, name: &str, array: &NdArray) {
        self.put(name, serde_dataoutput::to_vec(array).unwrap());
    }

    fn put_log(&self, name: &str, events: impl IntoIterator<Item = UiEvent>) {
        let mut log = UiLogWriter::append(self.path(name)).unwrap();
        events.into_iter().for_each(|event| log.write(&event).unwrap());
    }

    fn get(&self, name: &str) -> Vec<u8> {
        support::read(&self.path(name))
    }

    fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names =
            Vec::from_iter(entries.map(|e| e.unwrap().file_name().into_string().unwrap()));
        names.sort();
        names
    }

    /// `line` is split at spaces, and a word such as `@nd4j/x.bin` is a file in `tests/vectors`.
    fn command(&self, line: &str) -> Command {
        let path = |word: &str| word.strip_prefix('@').map_or(word.into(), support::vector_path);
        let mut command = Command::new(env!("CARGO_BIN_EXE_dataoutput"));
        command.args(line.split_whitespace().map(path)).current_dir(self.0.path());
        command
    }

    fn run(&self, line: &str) -> Output {
        self.command(line).output().unwrap()
    }

    /// What a run prints that succeeds without a remark.
    #[track_caller]
    fn ok(&self, line: &str) -> String {
        let Output { status, stdout, stderr } = self.run(line);
        assert_eq!((status.code(), &*String::from_utf8_lossy(&stderr)), (Some(0), ""), "{line}");
        String::from_utf8(stdout).unwrap()
    }

    #[track_caller]
    fn lines(&self, line: &str) -> Vec<Value> {
        self.ok(line).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    fn report(&self, path: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("inspect {path} --json"))).unwrap()
    }

    /// Checks that a run fails as it should, says all of `words`, and leaves nothing behind.
    #[track_caller]
    fn fails(&self, line: &str, words: &[&str]) {
        let before = self.names();
        let message = failure(self.run(line));
        assert!(words.iter().all(|word| message.contains(word)), "{line}: {message}");
        assert_eq!(self.names(), before, "{line}");
    }
}

/// The one line of a run that failed.
#[track_caller]
fn failure(output: Output) -> String {
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1), "{message}");
    assert!(message.starts_with("dataoutput: ") && message.lines().count() == 1, "{message}");
    assert_inert(&message);
    message
}

/// A colour, a window title, an 8-bit escape, a line break, and a change of direction.
const ACTIVE_TEXT: &str = "\x1b[31m\x1b]0;x\x07\u{9b}2J\r\n\x7f\u{202e}";

#[track_caller]
fn assert_inert(text: &str) {
    assert!(!text.contains(|c: char| c.is_control() && c != '\n' || c == '\u{202e}'), "{text:?}");
}

#[test]
fn usage_errors_exit_with_2() {
    let desk = Desk::new();
    for line in ["", "show x", "inspect", "convert a", "convert a b.txt", "convert a b --to csv"] {
        let output = desk.run(line);
        assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0), "{line}");
    }
}

#[test]
fn every_help_has_examples() {
    for command in ["", "inspect", "cat", "convert"] {
        let help = Desk::new().ok(&format!("{command} --help"));
        assert!(help.contains(&format!("Examples:\n  dataoutput {command}")), "{help}");
    }
}
