//! Every vector cut and corrupted, and streams that fail, are interrupted and go short.

use std::io::{Read, Write};

use serde_dataoutput::io::{DataInput, DataOutput};
use serde_dataoutput::nd4j::{
    FileKind, FlatArray, NdArray, SameDiffGraph, UiHistogram, UiLog, UiLogWriter, binary_serde,
    stream,
};
use serde_dataoutput::{ErrorKind, Result, from_reader, from_slice, to_writer};

use crate::expected::rows;
use crate::support::damage::{assert_survives, cuts};
use crate::support::flaky;
use crate::{bytes, can_read, vectors};

const MEMORY_CAP: usize = 1 << 20;

/// The vectors with this prefix, and the files of old releases with this extension.
fn samples(prefix: &str, extension: &str) -> Vec<(String, Vec<u8>)> {
    let old =
        rows::<3>(&bytes("beta3/values.tsv")).into_iter().map(|[file, ..]| format!("beta3/{file}"));
    let old =
        old.filter(|file| file.ends_with(extension) && file.contains("float-") && can_read(file));
    let vectors = vectors(prefix).into_iter().map(|vector| (vector.name, vector.bytes));
    vectors.chain(old.map(|file| (file.clone(), bytes(&file)))).collect()
}

/// Whatever was read has to be usable.
fn use_array(array: NdArray) {
    assert_eq!(
        array.elements_in(Default::default()).len(),
        array.shape().iter().product::<usize>()
    );
}

#[test]
fn stream_form() {
    for (name, bytes) in samples("stream_", ".stream") {
        assert!(cuts(&bytes).all(|cut| from_slice::<NdArray>(cut).is_err()), "{name}");
        assert_survives(&name, &bytes, MEMORY_CAP, |bytes| {
            let whole = from_slice::<NdArray>(bytes).map(use_array);
            let in_pieces = stream::Reader::new(bytes).and_then(drain);
            assert_eq!(whole.is_ok(), in_pieces.is_ok());
        });
    }
}

fn drain(mut reader: stream::Reader<impl Read>) -> Result<usize> {
    let mut count = 0;
    while let Some(piece) = reader.next_piece()? {
        count += piece.len();
    }
    Ok(count)
}

#[test]
fn binary_serde_records() {
    let strings = ("strings".to_owned(), bytes("m2.1/strings.serde"));
    for (name, bytes) in samples("binaryserde_", ".serde").into_iter().chain([strings]) {
        assert!(cuts(&bytes).all(|cut| binary_serde::from_slice(cut).is_err()), "{name}");
        assert_survives(&name, &bytes, MEMORY_CAP, |bytes| {
            binary_serde::from_slice(bytes).map(|record| use_array(record.array))
        });
    }
}

#[test]
fn flat_arrays() {
    for vector in vectors("flatarray") {
        assert!(
            cuts(&vector.bytes).all(|cut| FlatArray::from_bytes(cut).is_err()),
            "{}",
            vector.name
        );
        assert_survives(&vector.name, &vector.bytes, MEMORY_CAP, |bytes| {
            FlatArray::from_bytes(bytes).map(|flat| (flat.to_bytes(), use_array(flat.into())))
        });
    }
}

#[test]
fn histograms() {
    for vector in vectors("histogram_") {
        assert_survives(&vector.name, &vector.bytes, MEMORY_CAP, |bytes| {
            let histogram = UiHistogram::from_bytes(bytes);
            (FileKind::of_bytes(bytes), histogram.map(|it| (it.to_string(), it.to_bytes())))
        });
    }
}

#[test]
fn logs() {
    for vector in vectors("uilog_") {
        assert_survives(&vector.name, &vector.bytes, MEMORY_CAP, |bytes| {
            UiLog::from_reader(bytes).map(|log| log.arrays())
        });
    }
}

#[test]
fn graphs() {
    assert_survives("graph.fb", &bytes("m2.1/graph.fb"), MEMORY_CAP, |bytes| {
        FileKind::of_bytes(bytes);
        let graph = SameDiffGraph::from_bytes(bytes)?;
        graph.arrays().try_for_each(|(_, view)| view.to_array().map(use_array))
    });
}

#[test]
#[cfg(feature = "model-zip")]
fn model_zips() {
    use serde_dataoutput::nd4j::ModelZip;
    use std::io::{Cursor, Seek};

    fn weights(zip: impl Read + Seek) -> Result<NdArray> {
        ModelZip::new(zip)?.array("coefficients")
    }
    let bytes = bytes("m2.1/model.zip");
    let sound = weights(Cursor::new(&bytes)).unwrap();
    assert_survives("model.zip", &bytes, MEMORY_CAP, |bytes| {
        assert!(weights(Cursor::new(bytes)).map_or(true, |array| array == sound));
    });
    assert_eq!(weights(flaky::stuttering(Cursor::new(&bytes), 3)).unwrap(), sound);
    assert_eq!(weights(flaky::failing(Cursor::new(&bytes), 10)).unwrap_err().kind(), ErrorKind::Io);
}

fn check_reader<T: PartialEq + std::fmt::Debug>(
    name: &str,
    read: impl Fn(&mut dyn Read) -> Result<T>,
) {
    let bytes = &bytes(name)[..];
    let sound = read(&mut { bytes }).unwrap();
    assert_eq!(read(&mut flaky::stuttering(bytes, 1)).unwrap(), sound);
    for at in 0..bytes.len() {
        assert_eq!(read(&mut flaky::interrupted(bytes, at)).unwrap(), sound, "{name} at {at}");
        let error = read(&mut flaky::failing(bytes, at)).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Io, "{name} at {at}: {error}");
    }
}

#[test]
fn flaky_readers() {
    let names =
        ["stream_double.bin", "stream_compressed_gzip.bin", "stream_compressed_threshold_091.bin"];
    for name in names.into_iter().filter(|name| can_read(name)) {
        check_reader(name, |reader| from_reader::<NdArray, _>(reader));
        check_reader(name, |reader| drain(stream::Reader::new(reader)?));
    }
    for name in ["binaryserde_a_float16.bin", "binaryserde_c_long.bin", "m2.1/strings.serde"] {
        check_reader(name, |reader| binary_serde::read(&mut DataInput::from_reader(reader), None));
    }
    check_reader("uilog_current.bin", |reader| UiLog::from_reader(reader));
}

fn check_writer(write: impl Fn(&mut dyn Write) -> Result<()>) {
    let mut sound = Vec::new();
    write(&mut sound).unwrap();
    for at in 0..sound.len() {
        for mut writer in
            [flaky::interrupted(Vec::new(), at), flaky::stuttering(Vec::new(), at + 1)]
        {
            write(&mut writer).unwrap();
            assert_eq!(writer.inner, sound);
        }
        assert_eq!(write(&mut flaky::failing(Vec::new(), at)).unwrap_err().kind(), ErrorKind::Io);
    }
}

#[test]
fn flaky_writers() {
    let array = NdArray::vector(vec![1.5f32, 2.5, 3.5]);
    check_writer(|writer| to_writer(writer, &array));
    check_writer(|writer| to_writer(writer, &FlatArray::new(array.clone())));
    check_writer(|writer| DataOutput::to_writer(writer, |out| binary_serde::write(out, &array)));
    check_writer(|writer| {
        let mut writer = stream::Writer::new(writer, array.data_type(), &[3], Default::default())?;
        writer.write_elements(array.stored_elements())?;
        writer.finish().map(drop)
    });
    let event = UiLog::from_reader(&bytes("uilog_current.bin")[..]).unwrap().events.remove(1);
    check_writer(|writer| UiLogWriter::new(writer)?.write(&event));
}
