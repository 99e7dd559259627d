//! The plain encoding: the whole data model, the adapters and Angel's messages.
#![no_main]

use serde::Serialize;
use serde_dataoutput::angel::{GetLabelsPartParam, GetLabelsPartResult};
use serde_dataoutput::{Config, ErrorKind};
use serde_dataoutput_fuzz::model::Sample;
use serde_dataoutput_fuzz::nested::{Hint, Node};
use serde_dataoutput_fuzz::{Case, assert_same_outcome, round_trip, write_every_way};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some(case) = Case::new(input) else { return };
    let config = case.config();
    match case.form % 5 {
        0 => samples(case, config),
        1 => tree(case, config),
        2 => borrowed(case, config),
        3 => drop(round_trip::<GetLabelsPartParam>(case, config)),
        _ => drop(round_trip::<GetLabelsPartResult>(case, config)),
    }
});

fn samples(case: Case<'_>, config: Config) {
    let mut rest = case.bytes;
    for record in config.records::<Sample, _>(case.stuttering(case.bytes)).take(4) {
        let sliced = config.take_from_slice(rest).map(|(sample, after)| {
            rest = after;
            sample
        });
        assert_same_outcome(&sliced, &record);
    }
    if let Some((sample, bytes)) = round_trip::<Sample>(case, config) {
        assert_eq!(config.to_vec_checked(&sample).unwrap(), bytes);
    }
}

fn tree(case: Case<'_>, config: Config) {
    let Some((node, _)) = round_trip::<Node>(case, config) else { return };
    // A tagged list becomes an array only as a slice, so bytes may differ where values do not.
    let assert_holds_node = |bytes: &[u8]| {
        assert_eq!(format!("{:?}", config.from_slice::<Node>(bytes).unwrap()), format!("{node:?}"));
    };

    let bytes = Hint::Unknown.during(|| write_every_way(case, config, &node)).unwrap();
    assert_holds_node(&bytes);
    let sent = Hint::Unknown.during(|| write_across_buffers(case, config, &node));
    assert_eq!(sent.unwrap(), bytes);

    let lie = Hint::Claims(case.edits[1].0 << (case.edits[1].1 % 49));
    for outcome in lie.during(|| [config.to_vec(&node), write_across_buffers(case, config, &node)])
    {
        match outcome {
            Ok(bytes) => assert_holds_node(&bytes),
            Err(error) => assert_eq!(error.kind(), ErrorKind::InvalidValue, "{error}"),
        }
    }
}

/// Writes `value` just before the end of a writer's first or largest buffer.
fn write_across_buffers(
    case: Case<'_>,
    config: Config,
    value: &impl Serialize,
) -> serde_dataoutput::Result<Vec<u8>> {
    let shorts = if case.option(3) { 64 << 10 } else { 1 << 10 } - usize::from(case.edits[0].1);
    let mut sent = Vec::new();
    config.max_depth(usize::MAX).to_writer(&mut sent, &(vec![0u16; shorts], value))?;
    Ok(sent.split_off(size_of::<i32>() + 2 * shorts))
}

fn borrowed(case: Case<'_>, config: Config) {
    let owned = config.take_from_slice::<(Vec<u8>, Vec<String>)>(case.bytes);
    if let Ok(lent) = config.take_from_slice::<(&[u8], Vec<&str>)>(case.bytes) {
        assert_eq!(format!("{lent:?}"), format!("{:?}", owned.unwrap()));
    }
}
