//! Readers and writers that fail, are interrupted and go short.

use std::error::Error as _;
use std::io;

use serde_dataoutput::{Error, ErrorKind, from_reader, from_slice, records, to_vec, to_writer};

use crate::goldens::sample_bytes;
use crate::model::Sample;
use crate::support::damage::positions;
use crate::support::flaky::{self, failing, interrupted, short, stuttering};

#[track_caller]
fn assert_is_the_failure(error: &Error) {
    assert_eq!(error.kind(), ErrorKind::Io, "{error}");
    let source = error.source().and_then(|source| source.downcast_ref::<io::Error>());
    assert_eq!(source.map(io::Error::kind), Some(flaky::FAILURE), "{error}");
}

/// The golden samples, and one value that is larger than any buffer.
fn cases() -> impl Iterator<Item = (Sample, Vec<u8>, Vec<usize>)> {
    let small = sample_bytes().into_iter().map(|bytes| (bytes.to_vec(), positions(bytes.len())));
    let large = Sample::WideArrays((0..20_000).collect(), (0..10_000).collect(), vec![-1; 3]);
    let large = to_vec(&large).unwrap();
    let large_positions = (0..large.len()).step_by(8191).collect();
    small
        .chain([(large, large_positions)])
        .map(|(bytes, at)| (from_slice(&bytes).unwrap(), bytes, at))
}

#[test]
fn a_writer_may_fail_or_be_interrupted_anywhere() {
    for (sample, bytes, positions) in cases() {
        for at in positions {
            let mut writer = failing(Vec::new(), at);
            assert_is_the_failure(&to_writer(&mut writer, &sample).unwrap_err());
            assert_eq!(writer.inner, bytes[..at]);

            let mut writer = interrupted(Vec::new(), at);
            to_writer(&mut writer, &sample).unwrap();
            assert_eq!(writer.inner, bytes);
        }
    }
}

#[test]
fn a_reader_may_fail_or_be_interrupted_anywhere() {
    for (_, bytes, positions) in cases() {
        for at in positions {
            assert_is_the_failure(&from_reader::<Sample, _>(failing(&bytes[..], at)).unwrap_err());
            let read: Sample = from_reader(interrupted(&bytes[..], at)).unwrap();
            assert_eq!(to_vec(&read).unwrap(), bytes);
        }
    }
}

#[test]
fn streams_may_pass_a_few_bytes_at_a_time() {
    for (sample, bytes, _) in cases() {
        for step in [1, 7, 1000] {
            let mut writer = stuttering(Vec::new(), step);
            to_writer(&mut writer, &sample).unwrap();
            assert_eq!(writer.inner, bytes);

            let read: Sample = from_reader(stuttering(&bytes[..], step)).unwrap();
            assert_eq!(to_vec(&read).unwrap(), bytes);
        }
    }
}

#[test]
fn a_full_writer_is_an_error() {
    assert_eq!(to_writer(&mut [0u8; 3][..], &1i32).unwrap_err().kind(), ErrorKind::Io);
}

#[test]
fn records_are_whole_however_the_stream_is_split() {
    let bytes = sample_bytes().concat().repeat(6);
    for step in [1, 5, 4096, usize::MAX] {
        let records = records::<Sample, _>(stuttering(&bytes[..], step));
        let again: Vec<u8> = records.flat_map(|record| to_vec(&record.unwrap()).unwrap()).collect();
        assert_eq!(again, bytes);
    }
}

#[test]
fn records_before_a_cut_or_a_failure_are_delivered() {
    let samples = &sample_bytes()[..12];
    let bytes = samples.concat();
    let ends: Vec<usize> =
        (0..=samples.len()).map(|count| samples[..count].concat().len()).collect();
    for at in positions(bytes.len()) {
        let whole = ends.iter().filter(|&&end| end <= at).count() - 1;

        let mut read: Vec<_> = records::<Sample, _>(failing(&bytes[..], at)).collect();
        assert_is_the_failure(&read.pop().unwrap().unwrap_err());
        assert_eq!(read.into_iter().map(Result::unwrap).count(), whole);

        let mut read: Vec<_> = records::<Sample, _>(short(&bytes[..at], 64)).collect();
        if !ends.contains(&at) {
            assert_eq!(read.pop().unwrap().unwrap_err().kind(), ErrorKind::UnexpectedEnd);
        }
        assert_eq!(read.into_iter().map(Result::unwrap).count(), whole);
    }
}

#[test]
fn a_record_is_delivered_without_waiting_for_the_next() {
    /// A peer that sends nothing more until it has had an answer.
    struct Waiting;
    impl io::Read for Waiting {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            panic!("this read would block");
        }
    }
    for bytes in sample_bytes() {
        let record = records::<Sample, _>(io::Read::chain(bytes, Waiting)).next().unwrap();
        assert_eq!(to_vec(&record.unwrap()).unwrap(), bytes);
    }
}

#[test]
fn a_writer_that_is_handed_over_is_flushed_so_that_its_failure_is_seen() {
    let buffered = io::BufWriter::new(failing(Vec::new(), 2));
    assert_is_the_failure(&to_writer(buffered, &1i32).unwrap_err());
}

#[test]
fn a_borrowed_writer_is_left_to_its_owner_to_flush() {
    let mut buffered = io::BufWriter::new(Vec::new());
    to_writer(&mut buffered, &1i32).unwrap();
    assert_eq!((buffered.buffer(), buffered.get_ref().len()), (&[0, 0, 0, 1][..], 0));
}
