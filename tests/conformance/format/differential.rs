//! Both sides make up the same values from a seed, and each reads what the other wrote.

use serde_dataoutput::Config;

use crate::dice::Dice;
use crate::model::{Sample, assert_agrees_with_java};
use crate::support::{java, read, stdout_of};

const VALUES: usize = 12_000;

/// `DIFFERENTIAL_SEED` moves the test to other values.
pub fn seed(offset: u64) -> u64 {
    let base = std::env::var("DIFFERENTIAL_SEED").map_or(2027, |seed| seed.parse::<u32>().unwrap());
    u64::from(base) + offset
}

fn exchange_with(peer: &str, config: Config, seed: u64) {
    let samples = Dice(seed).several::<Sample>(VALUES);
    let mut bytes = Vec::new();
    samples.iter().for_each(|sample| config.append_to_vec(&mut bytes, sample).unwrap());

    let folder = tempfile::tempdir().unwrap();
    let files = ["from_rust", "from_java"].map(|name| folder.path().join(name));
    std::fs::write(&files[0], bytes).unwrap();
    let mut command = java("format", "conformance.Differential");
    let agreed =
        stdout_of(command.args([peer, &seed.to_string(), &VALUES.to_string()]).args(&files));

    assert_eq!(agreed, VALUES.to_string().as_bytes());
    assert_agrees_with_java(config, &samples, &read(&files[1]));
}

#[test]
fn data_output_stream() {
    exchange_with("JDK", Config::new().canonical_nan(true), seed(0));
}

#[test]
fn netty_byte_buf() {
    exchange_with("NETTY", Config::new(), seed(1));
}

#[test]
fn systemds_cache_data_output() {
    exchange_with("SYSTEMDS", Config::new(), seed(2));
}
