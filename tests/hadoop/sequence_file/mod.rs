mod damage;
mod files;
mod golden;
mod properties;
mod samples;
mod typed;

use samples::*;

/// The name, bytes and description of each file that Hadoop wrote, if its codec is built in.
fn golden_files() -> Vec<(String, Vec<u8>, serde_json::Value)> {
    let mut files = described_files(&crate::support::vector_path("hadoop"), "seq_");
    assert_eq!(files.len(), 36);
    files.retain(|(_, _, facts)| {
        facts["codec"].is_null() || CODECS.iter().any(|codec| facts["codec"] == codec.class_name())
    });
    files
}
