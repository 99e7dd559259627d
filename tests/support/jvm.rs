//! Builds and starts the Java programs in `tests/jvm`.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::process::Command;

use super::{project_path, read};

/// A command that runs `main_class` of the Maven module `tests/jvm/<module>`, built if stale.
pub fn java(module: &str, main_class: &str) -> Command {
    let folder = project_path("tests/jvm").join(module);
    build_if_stale(&folder);

    let jars = fs::read_to_string(folder.join("target/classpath.txt")).expect("Maven's class path");
    let entries = [folder.join("target/classes")].into_iter().chain(std::env::split_paths(&jars));
    let mut command = Command::new("java");
    // These programs are short-lived, so a quick start counts for more than peak speed.
    command.args(["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Dfile.encoding=UTF-8", "-cp"]);
    command.arg(std::env::join_paths(entries).expect("a class path")).arg(main_class);
    command
}

/// Runs a command that must succeed, and returns its standard output.
pub fn stdout_of(command: &mut Command) -> Vec<u8> {
    let program = command.get_program().to_owned();
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {program:?}: {error}"));
    assert!(
        output.status.success(),
        "{program:?} ended with {}\n{}\n{}",
        output.status,
        String::from_utf8_lossy(&output.stdout[output.stdout.len().saturating_sub(4096)..]),
        String::from_utf8_lossy(&output.stderr),
    );
    output.stdout
}

fn build_if_stale(folder: &Path) {
    let pom_path = folder.join("pom.xml");
    let pom = String::from_utf8(read(&pom_path)).expect("a UTF-8 pom");
    let target = folder.join("target");
    fs::create_dir_all(&target).expect("the module's target folder");
    // A file lock keeps out other test binaries as well as other threads.
    let lock = File::create(target.join("build.lock")).expect("the build lock");
    lock.lock().expect("the build lock");

    let mut inputs = DefaultHasher::new();
    hash_tree(folder, &mut inputs);
    hash_tree(&project_path("tests/jvm/pom.xml"), &mut inputs);
    if pom.contains("${examples.java}") {
        hash_tree(&project_path("examples/java"), &mut inputs);
    }
    if pom.contains("${systemds.jar}") {
        stdout_of(Command::new("sh").arg(project_path("tests/jvm/fetch-systemds.sh")));
    }

    let fingerprint = inputs.finish().to_string();
    let stamp = target.join("built-from.txt");
    if fs::read_to_string(&stamp).is_ok_and(|built| built == fingerprint) {
        return;
    }
    // Until the build has succeeded, the classes match no state of the sources.
    fs::write(&stamp, "").expect("the build stamp");
    stdout_of(Command::new("mvn").args(["-B", "-q", "compile", "-f"]).arg(pom_path));
    fs::write(&stamp, fingerprint).expect("the build stamp");
}

fn hash_tree(path: &Path, hasher: &mut DefaultHasher) {
    path.hash(hasher);
    if path.is_file() {
        return read(path).hash(hasher);
    }
    let entries = fs::read_dir(path).unwrap_or_else(|error| panic!("{path:?}: {error}"));
    let mut children: Vec<_> = entries.map(|entry| entry.expect("a folder entry").path()).collect();
    children.retain(|child| !child.ends_with("target"));
    children.sort();
    children.iter().for_each(|child| hash_tree(child, hasher));
}
