//! Serde types as keys and values.

use serde::{Deserialize, Serialize};
use serde_dataoutput::hadoop::sequence_file::*;
use serde_dataoutput::hadoop::*;
use serde_dataoutput::{ErrorKind, Result};

use super::*;
use crate::support::{vector, vector_json};

/// A file with one record, of which `value` is the value.
fn file_of<V: Serialize + ?Sized>(class: &str, value: &V) -> Result<Vec<u8>> {
    let mut writer = Writer::new(Vec::new(), &Header::new(NullWritable::CLASS, class))?;
    writer.append(&(), value)?;
    writer.finish()
}

fn value_in<V: serde::de::DeserializeOwned>(file: &[u8]) -> Result<V> {
    Ok(Reader::new(file)?.records::<NullWritable, V>().next().unwrap()?.1)
}

#[test]
fn plain_rust_types_stand_for_hadoops_classes() {
    let file = vector("hadoop/seq_none.bin");
    let reader = || Reader::new(file.as_slice()).unwrap();
    let plain: Vec<(i64, String)> = reader().records().collect::<Result<_>>().unwrap();
    let facts = vector_json("hadoop/seq_none.json");
    let mut writer = Writer::new(Vec::new(), reader().header()).unwrap();
    let (mut borrowing, mut wrapped) = (reader(), reader().records::<LongWritable, Text>());
    for (index, (key, value)) in plain.iter().enumerate() {
        assert_eq!(facts["records"][index], serde_json::json!({"key": key, "value": value}));
        assert_eq!(borrowing.read().unwrap(), Some((*key, value.as_str())));
        assert_eq!(wrapped.next().unwrap().unwrap(), (LongWritable(*key), value.as_str().into()));
        writer.append(key, value).unwrap();
    }
    assert_eq!(records_of(&writer.finish().unwrap()).unwrap(), records_of(&file).unwrap());
}

#[test]
fn integers_and_long_strings_take_the_form_of_the_class() {
    let file = file_of(VLongWritable::CLASS, &300_i64).unwrap();
    assert!(file.ends_with(&[0x8e, 0x01, 0x2c]));
    assert_eq!(value_in::<i32>(&file).unwrap(), 300);
    assert_eq!(value_in::<VLongWritable>(&file).unwrap(), VLongWritable(300));
    assert!(file_of(VIntWritable::CLASS, &(1_i64 << 31)).is_err());

    let long = "é".repeat(70_000);
    assert_eq!(value_in::<String>(&file_of(Text::CLASS, &long).unwrap()).unwrap(), long);
}

#[test]
fn text_that_is_not_utf8_is_kept_or_refused() {
    let text = Text::from(vec![0xe9]);
    let file = file_of(Text::CLASS, &text).unwrap();
    assert_eq!(value_in::<Text>(&file).unwrap(), text);
    assert_eq!(Reader::new(file.as_slice()).unwrap().read().unwrap(), Some(((), text.as_bytes())));
    assert!(value_in::<String>(&file).unwrap_err().message().contains("hadoop::Text"));
}

#[test]
fn the_type_of_another_class_is_refused() {
    #[derive(Serialize)]
    struct Name(String);

    let file = file_of(LongWritable::CLASS, &1_i64).unwrap();
    for error in
        [value_in::<f64>(&file).unwrap_err(), value_in::<DoubleWritable>(&file).unwrap_err()]
    {
        assert_eq!((error.path().as_str(), error.offset()), ("value", Some(file.len() as u64 - 8)));
        assert!(
            error.message().contains("LongWritable") && error.message().contains("DoubleWritable")
        );
    }
    for outcome in [
        file_of(LongWritable::CLASS, &1_i32),
        file_of(LongWritable::CLASS, "sixteen"),
        file_of(FloatWritable::CLASS, &IntWritable(1)),
        file_of(Text::CLASS, &Name("written with writeUTF".into())),
        file_of(Text::CLASS, &vec![1_u8]),
        file_of(BytesWritable::CLASS, &vec![1_i32]),
        file_of(MapWritable::CLASS, &std::collections::BTreeMap::from([(1, 2)])),
    ] {
        assert_eq!(outcome.unwrap_err().kind(), ErrorKind::InvalidValue);
    }
}

#[test]
fn a_bad_record_is_left_out_and_the_rest_go_on() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Page {
        id: i32,
        title: String,
    }

    let page = |title: &str| Page { id: 7, title: title.into() };
    for compression in compressions() {
        let header =
            Header::new(IntWritable::CLASS, "com.example.Page").with_compression(compression);
        let mut writer = Writer::new(Vec::new(), &header).unwrap();
        assert_eq!(
            writer.append(&1, &page(&"x".repeat(70_000))).unwrap_err().path(),
            "value.title"
        );
        writer.append(&2, &7).unwrap();
        writer.append(&3, &page("home")).unwrap();
        let file = writer.finish().unwrap();

        let mut reader = Reader::new(file.as_slice()).unwrap();
        let error = reader.read::<i32, Page>().unwrap_err();
        assert_eq!(error.path(), "value.title");
        assert!(error.offset().is_some_and(|offset| (50..file.len() as u64).contains(&offset)));
        assert_eq!(reader.read().unwrap(), Some((3, page("home"))));
        assert_eq!(Reader::new(file.as_slice()).unwrap().records::<i32, Page>().count(), 1);
    }
}
