//! `examples/java/Tagged.java` reads what the crate writes, and the crate reads what it writes.

use std::io::Seek;
use std::process::Command;
use std::time::UNIX_EPOCH;

use serde::de::IgnoredAny;
use serde_dataoutput::{from_slice, tagged, to_vec, to_writer};

use crate::dice::Dice;
use crate::differential::seed;
use crate::model::Sample;
use crate::support::{damage, java, project_path, read, stdout_of};

/// What Java writes after reading each input, or `None` where it refuses one.
fn through_java(inputs: &[Vec<u8>]) -> Vec<Option<Vec<u8>>> {
    let mut file = tempfile::tempfile().unwrap();
    to_writer(&mut file, inputs).unwrap();
    file.rewind().unwrap();
    // A small heap turns an allocation on a count's word into a failure.
    let mut peer = java("format", "TaggedPeer");
    let outputs: Vec<_> =
        from_slice(&stdout_of(peer.env("JDK_JAVA_OPTIONS", "-Xmx64m").stdin(file))).unwrap();
    assert_eq!(outputs.len(), inputs.len());
    outputs
}

#[test]
fn random_values_come_back_from_java_unchanged() {
    let mut samples = Dice(seed(3)).several::<Sample>(10_000);
    // serde's own form of a `SystemTime` refuses the years before 1970.
    samples.retain(|sample| !matches!(sample, Sample::Tags(.., time) if *time < UNIX_EPOCH));
    samples.push(Sample::WideArrays(
        (0..9000).collect(),
        vec![u64::MAX; 100],
        vec![i128::MIN; 100],
    ));

    let sent: Vec<_> = samples.iter().map(|sample| tagged::to_vec(sample).unwrap()).collect();
    for (sample, returned) in samples.iter().zip(through_java(&sent)) {
        let read: Sample = tagged::from_slice(&returned.expect("Java refused a value")).unwrap();
        assert_eq!(to_vec(&read).unwrap(), to_vec(sample).unwrap(), "{sample:?}");
    }
}

#[test]
fn a_long_string_and_many_names_come_back_as_the_same_bytes() {
    let keys = |from: usize| (from..from + 60).map(|key| (key.to_string(), key.into())).collect();
    let maps: Vec<serde_json::Map<_, _>> = (0..40).map(|index| keys(index * 30)).collect();
    let sent =
        tagged::to_vec(&serde_json::json!({ "text": "é".repeat(70_000), "maps": maps })).unwrap();
    assert!(through_java(std::slice::from_ref(&sent)) == [Some(sent)]);
}

#[test]
fn java_refuses_the_damaged_bytes_that_the_crate_does() {
    let mut inputs = vec![[0x23, 1].repeat(100_000), vec![0x20; 100_000]];
    for name in ["scalars", "arrays", "records", "names"] {
        let golden = read(&project_path(&format!("tests/golden/tagged_{name}.bin")));
        inputs
            .extend(damage::cuts(&golden).map(<[u8]>::to_vec).chain(damage::corruptions(&golden)));
    }
    for (input, from_java) in inputs.iter().zip(through_java(&inputs)) {
        let ours = tagged::from_slice::<IgnoredAny>(input);
        assert!(ours.is_ok() || from_java.is_none(), "{ours:?} for {}", hex::encode(input));
    }
}

#[test]
fn the_file_compiles_alone_for_java_8() {
    let classes = tempfile::tempdir().unwrap();
    let mut javac = Command::new("javac");
    javac.args(["--release", "8", "-Xlint:all,-options", "-Werror", "-d"]).arg(classes.path());
    stdout_of(javac.arg(project_path("examples/java/Tagged.java")));
    assert!(classes.path().join("Tagged.class").is_file());
}
