//! Every form of ND4J: streams, `BinarySerde`, FlatArrays, histograms, logs, graphs and model zips.
#![no_main]

use std::io::{Cursor, Read};

use serde_dataoutput::io::DataInput;
use serde_dataoutput::nd4j::{
    Codec, CompressionDescriptor, FileKind, FlatArray, FlatArrayView, Generation, ModelZip,
    NdArray, Order, SameDiffGraph, UiHistogram, UiLog, UiLogWriter, binary_serde, read_arrays,
    stream,
};
use serde_dataoutput::{ErrorKind, Result, from_reader, from_slice, take_from_slice, to_vec};
use serde_dataoutput_fuzz::{Case, damage_readable, round_trip, within, write_every_way};

/// Deflate packs about a thousand bytes into one, and a growing vector holds them several times.
const EXPANSION: usize = 8 << 10;
/// Larger arrays are read, but not walked or written.
const MOST_ELEMENTS: usize = 4096;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some(case) = Case::new(input) else { return };
    // Each entry may stand for 2 MiB, by a stated limit. A few show all that there is to see.
    let is_threshold = case.bytes.windows(9).any(|window| window == b"THRESHOLD");
    if is_threshold && case.bytes.len() > 200 {
        return;
    }
    let budget = case.budget(EXPANSION) + if is_threshold { 120 << 20 } else { 0 };
    _ = FileKind::of_bytes(case.bytes);
    match case.form % 9 {
        0 => stream_form(case, budget),
        1 => binary_serde_record(case, budget),
        2 => flat_array(case, budget),
        3 => histogram(case, budget),
        4 => log(case, budget),
        5 => graph(case, budget),
        6 => model_zip(case, budget),
        7 => descriptor(case),
        _ => file(case, budget),
    }
});

/// What an array is, whatever its order and strides. Printing makes NaN equal to itself.
fn content(array: &NdArray) -> String {
    let elements = (array.len() <= MOST_ELEMENTS).then(|| array.elements_in(Order::default()));
    format!("{} {:?} {elements:?}", array.data_type(), array.shape())
}

/// Whatever was read must be usable, and must come back from each form that takes it.
fn use_array(case: Case<'_>, array: &NdArray) {
    if array.len() > MOST_ELEMENTS {
        return;
    }
    let expected = content(array);
    assert_eq!(content(&array.clone().into_order(Order::ColumnMajor)), expected);
    assert!(array.to_f64_vec().is_none_or(|numbers| numbers.len() == array.len()));
    if let Ok(stored) = stream_pieces(case, array) {
        assert_eq!(content(&from_slice(&stored).unwrap()), expected);
    }

    let codec = if case.option(7) { Codec::Gzip } else { Codec::Noop };
    let from_record = |bytes: Vec<u8>| binary_serde::from_slice(&bytes).unwrap().array;
    let flat =
        |flat: FlatArray| flat.to_bytes().map(|it| FlatArray::from_bytes(&it).unwrap().into());
    let read_back: Result<NdArray> = match case.options >> 4 & 7 {
        0 => write_every_way(case, Default::default(), array).map(|it| from_slice(&it).unwrap()),
        1 => stream::to_compressed_vec(array, codec).map(|bytes| from_slice(&bytes).unwrap()),
        2 => binary_serde::to_vec(array).map(from_record),
        3 => binary_serde::to_compressed_vec(array, codec).map(from_record),
        4 => flat(FlatArray::new(array.clone())),
        _ => return damage_readable(case, array).iter().for_each(|array| drop(content(array))),
    };
    match read_back {
        Ok(again) => assert_eq!(content(&again), expected),
        Err(error) => {
            assert!(matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::InvalidValue))
        }
    }
}

fn stream_pieces(case: Case<'_>, array: &NdArray) -> Result<Vec<u8>> {
    let (sink, order) = (case.stuttering(Vec::new()), Order::default());
    let mut writer = stream::Writer::new(sink, array.data_type(), array.shape(), order)?;
    writer.write_elements(&array.elements_in(order))?;
    Ok(writer.finish()?.inner)
}

fn drain(mut reader: stream::Reader<impl Read>) -> Result<()> {
    while reader.next_piece()?.is_some() {}
    Ok(())
}

fn stream_form(case: Case<'_>, budget: usize) {
    let sliced = within(budget, || take_from_slice::<NdArray>(case.bytes)).ok();
    let streamed = within(budget, || from_reader(case.stuttering(case.bytes))).ok();
    assert_eq!(sliced.as_ref().map(|(array, _)| content(array)), streamed.as_ref().map(content));

    let used = case.bytes.len() - sliced.map_or(0, |(_, rest)| rest.len());
    let open = || stream::Reader::new(case.stuttering(&case.bytes[..used]));
    let whole = within(budget, || open()?.into_array()).ok();
    assert_eq!(whole.as_ref().map(content), streamed.as_ref().map(content));
    assert_eq!(within(budget, || drain(open()?)).is_ok(), whole.is_some());
    whole.inspect(|array| use_array(case, array));
}

fn binary_serde_record(case: Case<'_>, budget: usize) {
    if let Ok(record) = within(budget, || binary_serde::from_slice(case.bytes)) {
        use_array(case, &record.array);
    }
    let generation = [None, Some(Generation::Beta2To3)][usize::from(case.option(0))];
    let read = |mut input: DataInput<'_>| {
        let record = within(budget, || binary_serde::read(&mut input, generation)).ok()?;
        Some((content(&record.array), input.position()))
    };
    let streamed = read(DataInput::from_reader(&mut case.stuttering(case.bytes)));
    assert_eq!(read(DataInput::new(case.bytes)), streamed);
}

fn use_view(case: Case<'_>, budget: usize, view: &FlatArrayView<'_>) {
    let last: Vec<_> = view.shape().iter().map(|side| side.saturating_sub(1)).collect();
    let (float, long, _) = (view.get::<f32>(&last), view.get::<i64>(&last), view.get_string(&last));
    if let Ok(array) = within(budget, || view.to_array()) {
        assert_eq!(float.map(f32::to_bits), array.get::<f32>(&last).map(|it| it.to_bits()));
        assert_eq!(long.as_ref(), array.get(&last));
        use_array(case, &array);
    }
}

fn flat_array(case: Case<'_>, budget: usize) {
    if let Ok(view) = within(budget, || FlatArrayView::from_bytes(case.bytes)) {
        use_view(case, budget, &view);
    }
    let Ok(flat) = within(budget, || FlatArray::from_bytes(case.bytes)) else { return };
    if flat.array().len() <= MOST_ELEMENTS {
        let again: FlatArray = from_slice(&to_vec(&flat).unwrap()).unwrap();
        assert_eq!(content(again.array()), content(flat.array()));
        damage_readable(case, &flat).inspect(|flat| drop(flat.to_bytes()));
    }
}

fn histogram(case: Case<'_>, budget: usize) {
    let Ok(histogram) = within(budget, || UiHistogram::from_bytes(case.bytes)) else { return };
    let draw =
        |histogram: &UiHistogram| (histogram.len() <= MOST_ELEMENTS).then(|| histogram.to_string());
    if histogram.arrays().all(|(_, array)| array.len() <= MOST_ELEMENTS) {
        let again = UiHistogram::from_bytes(&histogram.to_bytes().unwrap()).unwrap();
        assert_eq!(draw(&again), draw(&histogram));
        damage_readable(case, &histogram).as_ref().map(draw);
    }
}

fn log(case: Case<'_>, budget: usize) {
    let Ok(log) = within(budget, || UiLog::from_reader(case.stuttering(case.bytes))) else {
        return;
    };
    let contents = |log: &UiLog| -> Vec<_> {
        log.arrays().into_iter().map(|(name, array)| (name, content(&array))).collect()
    };
    let mut writer = UiLogWriter::new(Vec::new()).unwrap();
    log.events.iter().for_each(|event| writer.write(event).unwrap());
    let again = UiLog::from_reader(&writer.into_inner()[..]).unwrap();
    assert_eq!(contents(&again), contents(&log));
}

fn graph(case: Case<'_>, budget: usize) {
    if let Ok(graph) = within(budget, || SameDiffGraph::from_bytes(case.bytes)) {
        _ = graph.generation();
        graph.arrays().take(8).for_each(|(_, view)| use_view(case, budget, view));
    }
}

fn model_zip(case: Case<'_>, budget: usize) {
    within(budget, || {
        let Ok(mut model) = ModelZip::new(Cursor::new(case.bytes)) else { return };
        _ = model.configuration();
        for name in model.array_names() {
            let in_pieces = model.array_reader(name).and_then(drain);
            assert_eq!(model.array(name).is_ok(), in_pieces.is_ok());
        }
    });
}

/// A file is recognised by its bytes, and its large forms have readers of their own.
fn file(case: Case<'_>, budget: usize) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, case.bytes).unwrap();
    let arrays = within(budget, || read_arrays(&file)).unwrap_or_default();
    let whole = within(budget, || stream::Reader::open(&file)?.into_array()).ok();
    assert_eq!(within(budget, || drain(stream::Reader::open(&file)?)).is_ok(), whole.is_some());
    let from_bytes = match FileKind::of_file(&file).unwrap() {
        Some(FileKind::Stream) => from_slice(case.bytes),
        Some(FileKind::BinarySerde) => binary_serde::from_slice(case.bytes).map(|it| it.array),
        Some(FileKind::FlatArray) => FlatArray::from_bytes(case.bytes).map(NdArray::from),
        _ => return,
    };
    let expected = from_bytes.ok().as_ref().map(content);
    assert_eq!(arrays.first().map(|(_, array)| content(array)), expected);
    assert_eq!(whole.as_ref().map(content), expected);
}

fn descriptor(case: Case<'_>) {
    round_trip::<CompressionDescriptor>(case, case.config());
    if let Ok(descriptor) = CompressionDescriptor::from_native_bytes(case.bytes) {
        let again = CompressionDescriptor::from_native_bytes(&descriptor.to_native_bytes());
        assert_eq!(again.unwrap(), descriptor);
    }
}
