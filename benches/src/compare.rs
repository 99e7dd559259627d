//! Rows in which the format and its peers make the same kind of call on the same value.

use std::cell::RefCell;
use std::hint::black_box;
use std::io::{BufReader, BufWriter, Write};

use peers::{Codec, Source, Stream, last};
use serde::{Serialize, de::DeserializeOwned};

use crate::{Row, Table};

/// The column of the serde crates.
pub const SERDE: &str = "Best serde crate";

/// A kind of call on bytes in memory.
#[derive(Clone, Copy, PartialEq)]
pub enum Call {
    /// Encode into a vector that is cleared and used again.
    Reused,
    /// Encode into a new vector.
    Fresh,
    /// Encode into a slice that is large enough.
    Slice,
    /// Count the bytes.
    Size,
    /// Decode an owned value from a slice.
    Decode,
}

impl Call {
    /// The three ways to encode, and decoding.
    pub const BOTH_WAYS: [Self; 4] = [Self::Reused, Self::Fresh, Self::Slice, Self::Decode];

    fn name(self) -> &'static str {
        match self {
            Self::Reused => "to reused Vec",
            Self::Fresh => "to fresh Vec",
            Self::Slice => "to slice",
            Self::Size => "size",
            Self::Decode => "from slice",
        }
    }
}

/// Our calls in the plain encoding.
pub fn ours<T: Serialize + DeserializeOwned>() -> Codec<T> {
    Codec {
        name: "ours",
        to_vec: |value| serde_dataoutput::to_vec(value).unwrap(),
        append: Some(|value, out| serde_dataoutput::append_to_vec(out, value).unwrap()),
        to_slice: Some(|value, out| {
            serde_dataoutput::to_slice(out, value).unwrap();
        }),
        size: Some(|value| serde_dataoutput::serialized_size(value).unwrap()),
        from_slice: |bytes| serde_dataoutput::from_slice(bytes).unwrap(),
    }
}

/// `to_writer` and `from_reader`.
pub fn our_stream<T: Serialize + DeserializeOwned>() -> Stream<T> {
    Stream {
        name: "from_reader",
        write: |values, sink| {
            for value in values {
                serde_dataoutput::to_writer(&mut *sink, value).unwrap();
            }
        },
        read: |source, count| {
            last((0..count).map(|_| serde_dataoutput::from_reader(&mut *source).unwrap()))
        },
    }
}

/// `to_writer` and `records`.
pub fn our_records<T: Serialize + DeserializeOwned>() -> Stream<T> {
    Stream {
        name: "records",
        read: |source, _| last(serde_dataoutput::records(source).map(Result::unwrap)),
        ..our_stream()
    }
}

/// Copying the encoded bytes, which is the least that any format could do.
pub fn memcpy() -> Codec<Vec<u8>> {
    Codec {
        name: "memcpy",
        to_vec: |bytes| bytes.clone(),
        append: Some(|bytes, out| out.extend_from_slice(bytes)),
        to_slice: Some(|bytes, out| out[..bytes.len()].copy_from_slice(bytes)),
        size: None,
        from_slice: |bytes| bytes.to_vec(),
    }
}

/// The buffer that all the contenders of a row write to. With one each, their places
/// in the cache and their alignments would differ, and so would their times.
#[derive(Default)]
pub struct Buffer(RefCell<Vec<u8>>);

type Work<'a> = Box<dyn FnMut() + 'a>;

/// A row for one kind of call, to which peers are added a column at a time.
pub struct Contest<'t, 'a> {
    /// For what else the row needs: targets, other peers, and `run`.
    pub row: Row<'t, 'a>,
    call: Call,
    buffer: &'a Buffer,
}

impl<'t, 'a> Contest<'t, 'a> {
    /// Starts the row `case: call`, unless it is filtered out.
    pub fn new<T: PartialEq>(
        table: &'t mut Table,
        (case, call): (&str, Call),
        buffer: &'a Buffer,
        ours: &Codec<T>,
        value: &'a T,
    ) -> Option<Self> {
        let row = table.row(format!("{case}: {}", call.name()))?;
        Some(Self { row: row.ours(work(ours, value, call, buffer)?), call, buffer })
    }

    /// Adds peers under a column.
    pub fn against<T: PartialEq>(
        mut self,
        column: &'static str,
        peers: &[Codec<T>],
        value: &'a T,
    ) -> Self {
        for peer in peers {
            if let Some(work) = work(peer, value, self.call, self.buffer) {
                self.row = self.row.peer(column, peer.name, work);
            }
        }
        self
    }
}

fn work<'a, T: PartialEq>(
    codec: &Codec<T>,
    value: &'a T,
    call: Call,
    Buffer(buffer): &'a Buffer,
) -> Option<Work<'a>> {
    let Codec { name, to_vec, append, to_slice, size, from_slice } = *codec;
    let bytes = to_vec(value);
    assert!(from_slice(&bytes) == *value, "{name} reads back another value");
    Some(match (call, append, to_slice) {
        (Call::Decode, ..) => Box::new(move || keep(from_slice(black_box(&bytes)))),
        (Call::Size, ..) => {
            let size = size?;
            Box::new(move || keep(size(black_box(value))))
        }
        (Call::Reused, Some(append), _) => Box::new(move || {
            let out = &mut *buffer.borrow_mut();
            out.clear();
            append(black_box(value), out);
        }),
        (Call::Slice, _, Some(to_slice)) => {
            let len = bytes.len().max(buffer.borrow().len());
            buffer.borrow_mut().resize(len, 0);
            Box::new(move || to_slice(black_box(value), &mut buffer.borrow_mut()))
        }
        // A fresh vector is also the best call of a peer that lacks the one asked for.
        _ => Box::new(move || keep(to_vec(black_box(value)))),
    })
}

fn keep<T>(result: T) {
    black_box(&result);
}

/// Starts the row `case: to_writer`: each value is written by one call to a `BufWriter`.
pub fn writing<'t, 'a, T>(
    table: &'t mut Table,
    case: &str,
    Buffer(buffer): &'a Buffer,
    (ours, values): (&Stream<T>, &'a [T]),
    peers: &[(&'static str, &Stream<T>)],
) -> Option<Row<'t, 'a>> {
    let work = |&Stream { write, .. }: &Stream<T>| {
        move || write_all(write, black_box(values), &mut buffer.borrow_mut())
    };
    let row = table.row(format!("{case}: to_writer"))?.ours(work(ours));
    Some(peers.iter().fold(row, |row, (column, peer)| row.peer(column, peer.name, work(peer))))
}

/// Starts the row `case: <name of ours>`: the values are read back through a `BufReader`.
pub fn reading<'t, 'a, T: PartialEq + 'a>(
    table: &'t mut Table,
    case: &str,
    (ours, values): (&Stream<T>, &[T]),
    peers: &[(&'static str, &Stream<T>)],
) -> Option<Row<'t, 'a>> {
    let work = |&Stream { name, write, read }: &Stream<T>| {
        let (mut bytes, count) = (Vec::new(), values.len());
        write_all(write, values, &mut bytes);
        let work = move || read(&mut Source(BufReader::new(black_box(&bytes))), count);
        assert!(work().as_ref() == values.last(), "{name} reads back another value");
        work
    };
    let row = table.row(format!("{case}: {}", ours.name))?.ours(work(ours));
    Some(peers.iter().fold(row, |row, (column, peer)| row.peer(column, peer.name, work(peer))))
}

fn write_all<T>(write: fn(&[T], &mut peers::Sink<'_>), values: &[T], out: &mut Vec<u8>) {
    out.clear();
    let mut sink = BufWriter::new(out);
    write(values, &mut sink);
    sink.flush().unwrap();
}

/// The same peers, all under one column.
pub fn under<'p, T>(
    column: &'static str,
    peers: &'p [Stream<T>],
) -> Vec<(&'static str, &'p Stream<T>)> {
    peers.iter().map(|peer| (column, peer)).collect()
}
