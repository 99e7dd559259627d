//! The tokio codec on its own. The conformance suite puts it opposite Netty.
#![cfg(feature = "tokio")]

use bytes::BytesMut;
use serde_dataoutput::interop::tokio::{FrameCodec, LengthField};
use serde_dataoutput::{Config, ErrorKind, Result};
use tokio_util::codec::{Decoder, Encoder};

use crate::check::{assert_error, unhex};
use crate::support::allocation::peak_during;
use crate::support::damage;

type Codec = FrameCodec<Vec<i16>>;

/// `[1, 2]`, `[]` and `[3]`, as `LengthFieldPrepender(4)` framed them.
const NETTY: &[u8] = include_bytes!("../golden/netty_frames.bin");

fn values() -> [Vec<i16>; 3] {
    [vec![1, 2], vec![], vec![3]]
}

/// Feeds `bytes` to the codec `step` at a time, then ends the stream.
fn decode_all(mut codec: Codec, bytes: &[u8], step: usize) -> Result<Vec<Vec<i16>>> {
    let (mut buffer, mut values) = (BytesMut::new(), Vec::new());
    for piece in bytes.chunks(step) {
        buffer.extend_from_slice(piece);
        while let Some(value) = codec.decode(&mut buffer)? {
            values.push(value);
        }
    }
    assert_eq!(codec.decode_eof(&mut buffer)?, None);
    Ok(values)
}

#[test]
fn frames_are_nettys_however_they_arrive() {
    let (mut codec, mut sent) = (Codec::new(), BytesMut::new());
    values().into_iter().for_each(|value| codec.encode(value, &mut sent).unwrap());
    assert_eq!(sent, NETTY);
    for step in 1..=NETTY.len() {
        assert_eq!(decode_all(Codec::new(), NETTY, step).unwrap(), values());
    }
}

#[test]
fn a_stream_may_end_only_between_frames() {
    for cut in damage::cuts(NETTY) {
        let read = decode_all(Codec::new(), cut, 5).map(|values| values.len());
        let whole_frames = [0, 12, 20].iter().position(|&end| end == cut.len());
        assert_eq!(
            read.map_err(|error| error.kind()),
            whole_frames.ok_or(ErrorKind::UnexpectedEnd)
        );
    }
}

#[test]
fn a_claimed_length_allocates_nothing() {
    let (result, peak) = peak_during(|| decode_all(Codec::new(), &unhex("0fffffff 00"), 1));
    assert_eq!(result.unwrap_err().kind(), ErrorKind::UnexpectedEnd);
    assert!(peak < 1024, "{peak}");
    damage::assert_survives("frames", NETTY, 4096, |bytes| decode_all(Codec::new(), bytes, 7));
}

#[test]
fn the_limit_holds_in_both_directions() {
    assert_eq!(decode_all(Codec::new().max_frame_len(8), NETTY, 1).unwrap(), values());
    let error = decode_all(Codec::new().max_frame_len(7), &NETTY[..4], 1).unwrap_err();
    assert_error(&error, ErrorKind::LimitExceeded, &["8 bytes", "max_frame_len"]);
    let error = decode_all(Codec::new(), &unhex("10000001"), 4).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::LimitExceeded);

    let mut sent = BytesMut::new();
    let error = Codec::new().max_frame_len(7).encode(vec![1, 2], &mut sent).unwrap_err();
    assert_eq!((error.kind(), sent.len()), (ErrorKind::LimitExceeded, 0));
}

#[test]
fn a_length_must_fit_its_field() {
    let mut codec =
        FrameCodec::<Vec<u8>>::new().length_field(LengthField::U8).length_includes_itself(true);
    let mut sent = BytesMut::new();
    assert_eq!(codec.encode(vec![0; 251], &mut sent).unwrap_err().kind(), ErrorKind::InvalidValue);
    codec.encode(vec![0; 250], &mut sent).unwrap();
    assert_eq!((sent[0], sent.len()), (255, 255));

    for (codec, header) in [
        (Codec::new().max_frame_len(usize::MAX), "ffffffff"),
        (Codec::new().length_field(LengthField::I64), "8000000000000000"),
        (Codec::new().length_includes_itself(true), "00000003"),
    ] {
        assert_eq!(
            decode_all(codec, &unhex(header), 1).unwrap_err().kind(),
            ErrorKind::InvalidData
        );
    }
}

#[test]
fn a_bad_frame_gives_its_place_in_the_stream_and_is_passed_over() {
    let mut buffer =
        BytesMut::from(&[&NETTY[..12], &unhex("00000005 00000000 ff"), &NETTY[20..]].concat()[..]);
    let mut codec = Codec::new();
    assert_eq!(codec.decode(&mut buffer).unwrap(), Some(vec![1, 2]));
    let error = codec.decode(&mut buffer).unwrap_err();
    assert_eq!((error.kind(), error.offset()), (ErrorKind::TrailingBytes, Some(20)));
    assert_eq!(codec.decode(&mut buffer).unwrap(), Some(vec![3]));
}

#[test]
fn the_config_applies_to_the_value_alone() {
    let (mut codec, mut sent) =
        (Codec::new().config(Config::new().little_endian(true)), BytesMut::new());
    codec.encode(vec![1], &mut sent).unwrap();
    assert_eq!(sent, unhex("00000006 01000000 0100"));
    assert_eq!(decode_all(codec.clone(), &sent, 3).unwrap(), [[1]]);
}
