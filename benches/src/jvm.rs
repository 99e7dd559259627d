//! Peers that run on the JVM, from the Maven modules in `tests/jvm`.

use std::collections::BTreeMap;
use std::process::Command;
use std::sync::LazyLock;
use std::time::Duration;

pub use crate::launcher::stdout_of;
use crate::{launcher, options};

/// A command that runs `main_class` of `tests/jvm/<module>`, which is built first if it is stale.
/// `None` with `--no-jvm`, or if Java or Maven is not installed.
///
/// The JVM has its default compiler and collector. Set others through `JDK_JAVA_OPTIONS`.
pub fn java(module: &str, main_class: &str) -> Option<Command> {
    static INSTALLED: LazyLock<bool> = LazyLock::new(|| {
        let path = std::env::var_os("PATH").unwrap_or_default();
        let found = |tool| std::env::split_paths(&path).any(|folder| folder.join(tool).is_file());
        let installed = found("java") && found("mvn");
        if !installed {
            eprintln!("`java` and `mvn` are not both on the PATH, so the JVM is left out");
        }
        installed
    });
    if options().no_jvm || !*INSTALLED {
        return None;
    }
    // The tests' `-XX` flags trade peak speed for a quick start, which would be unfair here.
    let for_tests = launcher::java(module, main_class);
    let mut command = Command::new(for_tests.get_program());
    command.args(for_tests.get_args().filter(|arg| !arg.as_encoded_bytes().starts_with(b"-XX:")));
    Some(command)
}

/// Runs a peer that prints lines of `name<TAB>nanoseconds`, and gives the best time of each name.
/// Other lines, such as logging, are passed over.
pub fn timings(command: &mut Command) -> BTreeMap<String, Duration> {
    let mut best = BTreeMap::new();
    for line in String::from_utf8_lossy(&stdout_of(command)).lines() {
        let Some((name, Ok(nanos))) = line.split_once('\t').map(|(name, n)| (name, n.parse()))
        else {
            continue;
        };
        let time = Duration::from_nanos(nanos);
        best.entry(name.to_owned()).and_modify(|best| *best = time.min(*best)).or_insert(time);
    }
    best
}
