use serde::{Deserialize, Serialize};
use serde_dataoutput::hadoop::*;
use serde_dataoutput::io::{DataInput, DataOutput, Writable};
use serde_dataoutput::{ErrorKind, from_slice, to_vec};
use serde_json::json;

use crate::assert_is_vector;
use crate::support::{vector, vector_json};

fn bytes_of(value: &impl Writable) -> Vec<u8> {
    let mut bytes = Vec::new();
    DataOutput::append_to_vec(&mut bytes, |out| value.write(out)).unwrap();
    bytes
}

#[test]
fn numbers() {
    let values = (
        BooleanWritable(true),
        ByteWritable(-2),
        ShortWritable(-300),
        IntWritable(0x0102_0304),
        LongWritable(i64::MIN),
        FloatWritable(1.5),
        DoubleWritable(-0.1),
        NullWritable,
        VIntWritable(-113),
        VLongWritable(1 << 32),
    );
    assert_is_vector("writables_fixed", &values);
    let natural =
        json!([true, -2, -300, 0x0102_0304, i64::MIN, 1.5, -0.1, null, -113, 1_i64 << 32]);
    assert_eq!(json!(values), natural);

    let bytes = vector("hadoop/writables_fixed.bin");
    let mut rest = bytes.as_slice();
    let classes = vector_json("hadoop/writables_fixed.json");
    for (index, len) in [1, 1, 2, 4, 8, 4, 8, 0, 2, 6].into_iter().enumerate() {
        let class =
            format!("org.apache.hadoop.io.{}", classes["items"][index]["class"].as_str().unwrap());
        let bytes = rest.split_off(..len).unwrap();
        let value = AnyWritable::from_class(&class, bytes).unwrap().unwrap();
        assert_eq!((value.class_name(), &json!(value)), (class.as_str(), &natural[index]));
        let mut written = Vec::new();
        DataOutput::append_to_vec(&mut written, |out| value.write(out)).unwrap();
        assert_eq!(written, bytes);
        assert!(AnyWritable::from_class(&class, &[bytes, &[0]].concat()).is_err());
    }
}

#[test]
fn text() {
    let items = vector_json("hadoop/text.json")["items"].take();
    let texts: [Text; 6] = std::array::from_fn(|at| items[at]["value"].as_str().unwrap().into());
    assert_is_vector("text", &texts);
}

#[test]
fn text_keeps_what_is_not_utf8() {
    for case in vector_json("hadoop/text_read_table.json")["cases"].as_array().unwrap() {
        let read = from_slice::<Text>(&hex::decode(case["input"].as_str().unwrap()).unwrap());
        let Some(written) = case["readFields_then_write"].as_str() else {
            assert!(read.is_err(), "{case}");
            continue;
        };
        let text = read.unwrap();
        assert_eq!(hex::encode(to_vec(&text).unwrap()), written);
        assert_eq!(serde_json::from_value::<Text>(json!(text)).unwrap(), text);
        assert_eq!(
            text.as_str().is_none(),
            case["toString_utf16"].as_str().unwrap().contains("fffd")
        );
    }
    assert_eq!(format!("{:?}", Text::from(b"\x1b\xff".as_slice())), r#"b"\x1b\xff""#);
}

#[test]
fn bytes() {
    let values = [vec![], vec![0, 0xff, 0x10], vec![1, 2]].map(BytesWritable);
    assert_is_vector("bytes_writable", &values);
    assert_eq!(values.each_ref().map(bytes_of).concat(), vector("hadoop/bytes_writable.bin"));
}

#[test]
fn arrays() {
    let numbers = ArrayWritable(vec![IntWritable(1), IntWritable(-1)]);
    let texts = ArrayWritable(vec![Text::from("a"), Text::from("")]);
    let bytes = vector("hadoop/array_writable.bin");
    assert!(bytes.starts_with(&[bytes_of(&numbers), bytes_of(&texts)].concat()));
    assert_eq!(ArrayWritable::read(&mut DataInput::new(&bytes)).ok().as_ref(), Some(&numbers));
    assert_is_vector("array_writable", &(numbers, texts, ArrayWritable::<Text>(vec![])));
}

#[test]
fn rows_and_the_obsolete_string() {
    let bytes = vector("hadoop/assorted.bin");
    let mut input = DataInput::new(&bytes);
    let rows = TwoDArrayWritable::<IntWritable>::read(&mut input).unwrap();
    let words = Utf8::read(&mut input).unwrap();
    assert_eq!(json!([rows, words]), json!([[[1, -2], [], [3]], "a\0é😀"]));
    let bytes = &bytes[..input.position() as usize];
    assert_eq!([bytes_of(&rows), bytes_of(&words)].concat(), bytes);
    assert_eq!(to_vec(&(rows, words)).unwrap(), bytes);
}

#[cfg(feature = "gzip")]
#[test]
fn the_less_common_classes() {
    let value = crate::assorted::assorted();
    crate::assert_reads_as("assorted", &vector("hadoop/assorted.bin"), &value);
    assert_eq!(from_slice::<crate::assorted::Assorted>(&to_vec(&value).unwrap()).unwrap(), value);
}

#[test]
fn billions_of_empty_elements_are_refused() {
    let rows = b"\0\0\0\x02\x7f\xff\xff\xff\x7f\xff\xff\xff";
    assert!(from_slice::<TwoDArrayWritable<NullWritable>>(rows).is_err());
    let error = TwoDArrayWritable::<NullWritable>::read(&mut DataInput::new(rows)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::LimitExceeded);
    let error = ArrayWritable::<NullWritable>::read(&mut DataInput::new(&rows[4..])).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::LimitExceeded);
}

#[test]
fn empty_elements_are_counted_over_the_whole_value() {
    #[derive(Clone, Debug, Default, Serialize, Deserialize)]
    #[allow(dead_code)]
    struct Cached(#[serde(skip)] u64, #[serde(skip)] u64);

    let million = 1_000_000_i32.to_be_bytes();
    let nested = [[0, 0, 0, 2], million, million].concat();
    let read = ArrayWritable::<ArrayWritable<NullWritable>>::read(&mut DataInput::new(&nested));
    assert_eq!(read.unwrap_err().kind(), ErrorKind::LimitExceeded);
    let read = from_slice::<TwoDArrayWritable<Cached>>(&nested);
    assert_eq!(read.unwrap_err().kind(), ErrorKind::LimitExceeded);
    let written = to_vec(&TwoDArrayWritable(vec![vec![NullWritable; 1_000_000]; 2]));
    assert_eq!(written.unwrap_err().kind(), ErrorKind::LimitExceeded);
}

#[test]
fn writable_utils_strings() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct One(#[serde(with = "writable_utils::string")] Option<String>);
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Many(#[serde(with = "writable_utils::string_array")] Vec<Option<String>>);

    let strings = [None, Some(String::new()), Some("a\0é😀".into())];
    assert_is_vector("utils_string", &strings.clone().map(One));
    assert_eq!(
        json!(Many(strings.to_vec())),
        vector_json("hadoop/utils_string_array.json")["value"]
    );
    assert_is_vector("utils_string_array", &Many(strings.to_vec()));
    assert!(from_slice::<One>(&(-2_i32).to_be_bytes()).unwrap_err().message().contains("negative"));
    assert!(from_slice::<One>(b"\0\0\0\x01\xff").unwrap_err().message().contains("UTF-8"));
}

#[test]
fn writable_utils_enum() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[serde(rename_all = "UPPERCASE")]
    enum Mode {
        Block,
        Sized(i32),
    }
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Field(#[serde(with = "writable_utils::enum_name")] Mode);

    assert_is_vector("utils_enum", &Field(Mode::Block));
    assert!(from_slice::<Field>(b"\x04NONE").unwrap_err().message().contains("NONE"));
    assert!(to_vec(&Field(Mode::Sized(1))).unwrap_err().message().contains("without fields"));
}
