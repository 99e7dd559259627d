//! The JVM's times, from the JMH benchmarks in `tests/jvm/jmh`.

use std::time::Duration;

use harness::compare::Call;

/// Times the Java class `workload` on the value that `bytes` hold, with our own bytes as its input.
///
/// Java's encoders reuse their buffer, so they stand beside that one of our three ways to encode.
pub fn time(workload: Option<&str>, call: Call, bytes: &[u8]) -> Option<Duration> {
    let method = match call {
        Call::Reused => "encode",
        Call::Decode => "decode",
        _ => return None,
    };
    let workload = workload?;
    let mut java = harness::java("jmh", "peer.Main")?;
    let file = tempfile::NamedTempFile::new().expect("a temporary file");
    std::fs::write(&file, bytes).expect("writing the JVM's input");
    Some(harness::timings(java.args([workload, method]).arg(file.path()))[method])
}
