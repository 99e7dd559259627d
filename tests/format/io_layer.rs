//! Java's calls without serde, replaying the calls that wrote the JDK's vectors.

use serde::{Deserialize, Serialize};
use serde_dataoutput::io::{DataInput, DataOutput, Writable};
use serde_dataoutput::{Config, ErrorKind, JavaString, Result, with};
use serde_json::Value;

use crate::check::{both_ways, both_ways_with, read_error, unhex, writes};
use crate::strings::units;
use crate::support::allocation::peak_during;
use crate::support::{damage, flaky, vector, vector_json};

const VECTORS: [&str; 18] = [
    "floats",
    "integers",
    "utf_basic",
    "utf_len_32768",
    "utf_lone_surrogates",
    "utf_max_ascii",
    "idiom_bigdecimal",
    "idiom_biginteger",
    "idiom_counts",
    "idiom_enum",
    "idiom_instant",
    "idiom_long_string",
    "idiom_map",
    "idiom_minus_one",
    "idiom_nullable_flag",
    "idiom_nullable_inverted",
    "idiom_shared_count",
    "idiom_uuid",
];

/// One call of `DataOutput` with its argument. Floats are their bits.
#[derive(Debug, PartialEq)]
enum Call {
    Boolean(bool),
    Byte(i8),
    Short(i16),
    Char(u16),
    Int(i32),
    Long(i64),
    Float(u32),
    Double(u64),
    Utf(String),
    LoneSurrogates(JavaString),
    Chars(Vec<u16>),
    Bytes(Vec<u8>),
}

impl Call {
    fn parse(call: &Value) -> Self {
        let value = &call["value"];
        let (number, text) = (|| value.as_i64().unwrap(), || value.as_str().unwrap());
        let bits = || u64::from_str_radix(&text()[2..], 16).unwrap();
        match call["op"].as_str().unwrap() {
            "writeBoolean" => Self::Boolean(value.as_bool().unwrap()),
            "writeByte" => Self::Byte(number() as i8),
            "writeShort" => Self::Short(number() as i16),
            "writeChar" => Self::Char(number() as u16),
            "writeInt" => Self::Int(number() as i32),
            "writeLong" => Self::Long(number()),
            "writeFloat" => Self::Float(bits() as u32),
            "writeDouble" => Self::Double(bits()),
            "writeUTF" if value.is_object() => Self::LoneSurrogates(units(&value["utf16"]).into()),
            "writeUTF" => Self::Utf(text().into()),
            "writeChars" => Self::Chars(text().encode_utf16().collect()),
            "write" => Self::Bytes(unhex(text())),
            other => panic!("unknown call {other}"),
        }
    }

    fn write(&self, out: &mut DataOutput<'_>) -> Result<()> {
        match self {
            Self::Boolean(value) => out.write_boolean(*value),
            Self::Byte(value) => out.write_byte(*value),
            Self::Short(value) => out.write_short(*value),
            Self::Char(value) => out.write_char(*value),
            Self::Int(value) => out.write_int(*value),
            Self::Long(value) => out.write_long(*value),
            Self::Float(bits) => out.write_float(f32::from_bits(*bits)),
            Self::Double(bits) => out.write_double(f64::from_bits(*bits)),
            Self::Utf(text) => out.write_utf(text),
            Self::LoneSurrogates(text) => out.write_java_string(text),
            Self::Chars(units) => out.write_array(units),
            Self::Bytes(bytes) => out.write_all(bytes),
        }
    }

    /// Makes the reading call that matches this one.
    fn read(&self, input: &mut DataInput<'_>) -> Result<Self> {
        Ok(match self {
            Self::Boolean(_) => Self::Boolean(input.read_boolean()?),
            Self::Byte(_) => Self::Byte(input.read_byte()?),
            Self::Short(_) => Self::Short(input.read_short()?),
            Self::Char(_) => Self::Char(input.read_char()?),
            Self::Int(_) => Self::Int(input.read_int()?),
            Self::Long(_) => Self::Long(input.read_long()?),
            Self::Float(_) => Self::Float(input.read_float()?.to_bits()),
            Self::Double(_) => Self::Double(input.read_double()?.to_bits()),
            Self::Utf(_) => Self::Utf(input.read_utf()?.into()),
            Self::LoneSurrogates(_) => Self::LoneSurrogates(input.read_java_string()?),
            Self::Chars(units) => Self::Chars(input.read_array(units.len())?),
            Self::Bytes(bytes) => Self::Bytes(input.read_slice(bytes.len())?.into()),
        })
    }
}

fn load(name: &str) -> (Vec<Call>, Vec<u8>) {
    let json = vector_json(&format!("jdk/{name}.json"));
    (
        json["ops"].as_array().unwrap().iter().map(Call::parse).collect(),
        vector(&format!("jdk/{name}.bin")),
    )
}

fn read_all(calls: &[Call], mut input: DataInput<'_>) -> Result<Vec<Call>> {
    let read = calls.iter().map(|call| call.read(&mut input)).collect::<Result<_>>()?;
    input.expect_end().map(|()| read)
}

#[test]
fn the_same_calls_write_the_same_bytes_as_java() {
    for (calls, java) in VECTORS.map(load) {
        let replay = |out: &mut DataOutput<'_>| calls.iter().try_for_each(|call| call.write(out));
        let (mut vec, mut slice) = (Vec::new(), vec![0; java.len()]);
        let mut stream = flaky::stuttering(Vec::new(), 3);
        DataOutput::append_to_vec(&mut vec, replay).unwrap();
        DataOutput::to_writer(&mut stream, replay).unwrap();
        assert_eq!(DataOutput::to_slice(&mut slice, replay).unwrap(), java.len());
        assert_eq!(DataOutput::measure(replay).unwrap(), java.len());
        assert_eq!([vec, slice, stream.inner], [java.as_slice(); 3]);
    }
}

#[test]
fn the_matching_calls_read_what_java_wrote() {
    for (calls, java) in VECTORS.map(load) {
        assert_eq!(read_all(&calls, DataInput::new(&java)).unwrap(), calls);
        let mut stream = flaky::stuttering(java.as_slice(), 3);
        assert_eq!(read_all(&calls, DataInput::from_reader(&mut stream)).unwrap(), calls);
    }
}

#[test]
fn damaged_vectors_are_survived_and_cut_ones_refused() {
    for name in VECTORS {
        let (calls, java) = load(name);
        damage::assert_survives(name, &java, 1 << 20, |mut damaged| {
            let is_cut = damaged.len() < java.len();
            let sliced = read_all(&calls, DataInput::new(damaged)).map_err(|error| error.kind());
            let streamed = read_all(&calls, DataInput::from_reader(&mut damaged));
            assert_eq!(streamed.map_err(|error| error.kind()), sliced);
            assert!(!is_cut || sliced == Err(ErrorKind::UnexpectedEnd));
        });
    }
}

#[test]
fn canonical_nan_gives_the_vector_of_data_output_stream() {
    let (calls, java) = load("nan_canonical");
    writes(Config::new().canonical_nan(true), &Replay(calls), &java);
}

struct Replay(Vec<Call>);

impl Writable for Replay {
    fn write(&self, out: &mut DataOutput<'_>) -> Result<()> {
        self.0.iter().try_for_each(|call| call.write(out))
    }

    fn read(_: &mut DataInput<'_>) -> Result<Self> {
        unreachable!("calls are only replayed for writing")
    }
}

impl Serialize for Replay {
    fn serialize<S: serde::Serializer>(
        &self,
        serializer: S,
    ) -> std::result::Result<S::Ok, S::Error> {
        with::writable::serialize(self, serializer)
    }
}

#[test]
fn unsigned_calls_and_arrays_have_the_bytes_of_single_calls() {
    let java =
        unhex("ff fffe 00000002 3fe0000000000000 c000000000000000 00000005 3fe0000000000000");
    let mut bytes = Vec::new();
    DataOutput::append_to_vec(&mut bytes, |out| {
        out.write_unsigned_byte(0xff)?;
        out.write_unsigned_short(0xfffe)?;
        out.write_count(2)?;
        out.write_double_array(&[0.5, -2.0])?;
        assert_eq!(out.position(), 23);
        out.write_pairs(&[5], &[0.5])
    })
    .unwrap();
    assert_eq!(bytes, java);

    let mut input = DataInput::new(&java);
    assert_eq!(
        (input.read_unsigned_byte().unwrap(), input.read_unsigned_short().unwrap()),
        (0xff, 0xfffe)
    );
    let count = input.read_count().unwrap();
    assert_eq!(input.read_array::<f64>(count).unwrap(), [0.5, -2.0]);
    assert_eq!((input.position(), input.remaining()), (23, Some(12)));
    let (mut indexes, mut values) = (vec![4], vec![1.0]);
    input.read_pairs_onto(1, &mut indexes, &mut values).unwrap();
    assert_eq!((indexes, values), (vec![4, 5], vec![1.0, 0.5]));
    assert_eq!(input.read_byte_or_end().unwrap(), None);
}

#[test]
fn what_java_could_not_read_is_not_written() {
    let mut bytes = vec![1];
    let errors = [
        DataOutput::append_to_vec(&mut bytes, |out| out.write_count(1 << 31)),
        DataOutput::append_to_vec(&mut bytes, |out| out.write_utf(&"\0".repeat(32_768))),
        DataOutput::append_to_vec(&mut bytes, |out| out.write_pairs(&[1, 2], &[1.0])),
    ];
    assert_eq!(errors.map(|result| result.unwrap_err().kind()), [ErrorKind::InvalidValue; 3]);
    assert_eq!(bytes, [1]);
}

#[test]
fn a_claimed_length_allocates_nothing() {
    let claims: [fn(&mut DataInput<'_>, usize) -> Result<()>; 4] = [
        |input, len| input.read_array::<f64>(len).map(drop),
        |input, len| input.read_slice(len).map(drop),
        |input, len| input.read_pairs_onto(len, &mut Vec::new(), &mut Vec::new()),
        |input, len| input.skip(len),
    ];
    for claim in claims {
        for len in [1 << 30, usize::MAX / 8 + 1, usize::MAX] {
            let mut stream = &[0; 100][..];
            for mut input in [DataInput::new(&[0; 100]), DataInput::from_reader(&mut stream)] {
                let (result, peak) = peak_during(|| claim(&mut input, len));
                assert_eq!(result.unwrap_err().kind(), ErrorKind::UnexpectedEnd);
                assert!(peak < 256 << 10, "{peak}");
            }
        }
    }
}

/// A list that ends at a zero, which derive cannot express.
#[derive(Debug, PartialEq)]
struct Terminated(Vec<i16>);

impl Writable for Terminated {
    fn write(&self, out: &mut DataOutput<'_>) -> Result<()> {
        out.write_array(&self.0)?;
        out.write_short(0)
    }

    fn read(input: &mut DataInput<'_>) -> Result<Self> {
        let shorts = std::iter::repeat_with(|| input.read_short());
        shorts.take_while(|short| !matches!(short, Ok(0))).collect::<Result<_>>().map(Self)
    }
}

#[test]
fn a_writable_nests_in_a_derived_struct() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Outer {
        before: u8,
        #[serde(with = "with::writable")]
        list: Terminated,
        after: u8,
    }
    let outer = Outer { before: 7, list: Terminated(vec![1, 2]), after: 8 };
    both_ways(&outer, &unhex("07 0001 0002 0000 08"));
    both_ways_with(Config::new().little_endian(true), &outer, &unhex("07 0100 0200 0000 08"));
    assert_eq!(
        serde_json::from_str::<Outer>(&serde_json::to_string(&outer).unwrap()).unwrap(),
        outer
    );

    let error = read_error::<Outer>(&unhex("07 0001 00"));
    assert_eq!((error.path().to_string(), error.offset()), ("list".into(), Some(3)));
}
