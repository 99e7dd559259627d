//! Holding the fields that a type reads against those that it wrote.

use alloc::collections::{BTreeMap, BTreeSet, VecDeque};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::error::{Error, ErrorKind, Step};
use crate::io::Observer;
use crate::ser::{Journal, WrittenField, WrittenStruct};

#[derive(Default)]
pub(super) struct Matcher {
    /// By type name, in the order of writing, which is the order of reading.
    unread: BTreeMap<&'static str, VecDeque<WrittenStruct>>,
    /// The names that `skip_serializing_if` left out somewhere.
    omitted: BTreeSet<&'static str>,
    open: Vec<OpenStruct>,
    path: Vec<Step>,
    /// What belongs at each offset where a field was left out, in order.
    pub(super) fillings: Vec<(usize, Vec<u8>)>,
    pub(super) mismatch: Option<Error>,
}

struct OpenStruct {
    /// `None` if the type writes itself as something else.
    written: Option<WrittenStruct>,
    names: &'static [&'static str],
    path_len: usize,
}

impl Matcher {
    pub(super) fn new(journal: Journal, omitted: BTreeSet<&'static str>) -> Self {
        let mut unread = BTreeMap::<_, VecDeque<_>>::new();
        for written in journal {
            unread.entry(written.name).or_default().push_back(written);
        }
        Self { unread, omitted, ..Self::default() }
    }

    fn complain(&mut self, path_len: usize, field: Option<&'static str>, message: String) {
        let steps = self
            .path
            .iter()
            .take(path_len)
            .cloned()
            .chain(field.map(|name| Step::Name(name.into())));
        self.mismatch.get_or_insert_with(|| {
            steps.rfold(Error::new(ErrorKind::InvalidValue, message), Error::within)
        });
    }

    fn never_written(&mut self, path_len: usize, names: &[&'static str]) {
        let message = match names {
            [] => "a field of this tuple struct is read but was not written, so the others may shift; give the \
                   fields names, or remove its `skip_serializing` or `skip_serializing_if`"
                .into(),
            _ => format!(
                "`{}` is read but never written; remove its `skip_serializing`, or make that `skip`",
                names.join("` or `")
            ),
        };
        self.complain(path_len, names.first().copied().filter(|_| names.len() == 1), message);
    }

    fn written_field(&self, position: usize) -> Option<&WrittenField> {
        self.open.last()?.written.as_ref()?.fields.get(position)
    }
}

impl Observer for Matcher {
    fn enter(&mut self, step: Step) {
        self.path.push(step);
    }

    fn enter_field(&mut self, position: usize, is_named: bool) {
        let name = self.written_field(position).and_then(|field| field.name).filter(|_| is_named);
        self.enter(name.map_or(Step::Position(position), |name| Step::Name(name.into())));
    }

    fn leave(&mut self) {
        self.path.pop();
    }

    fn open_struct(&mut self, name: &'static str, names: &'static [&'static str]) {
        let written = self.unread.get_mut(name).and_then(VecDeque::pop_front);
        let mut written_names =
            written.iter().flat_map(|written| &written.fields).filter_map(|field| field.name);
        if let Some(unread) = written_names.find(|name| !names.contains(name)) {
            let message = format!(
                "`{unread}` is written but never read; remove its `skip_deserializing`, or make that `skip` (if the \
                 cause is a skipped variant or a `tag` attribute, use the `tagged` encoding)"
            );
            self.complain(self.path.len(), Some(unread), message);
        }
        self.open.push(OpenStruct { written, names, path_len: self.path.len() });
    }

    fn close_struct(&mut self, count: Option<usize>) {
        let Some(OpenStruct { written: Some(written), names, path_len }) = self.open.pop() else {
            return;
        };
        if count > Some(written.fields.len()) {
            let is_unwritten =
                |name: &&str| written.fields.iter().all(|field| field.name != Some(name));
            self.never_written(
                path_len,
                &names.iter().copied().filter(is_unwritten).collect::<Vec<_>>(),
            );
        } else if count.is_some_and(|count| count < written.fields.len()) {
            let message = "a field is written but never read; remove its `skip_deserializing`, or make that `skip`";
            self.complain(path_len, None, message.into());
        }
    }

    fn is_omitted(&mut self, position: usize) -> bool {
        self.written_field(position).is_some_and(|field| field.is_omitted)
    }

    fn fill(&mut self, offset: u64, bytes: &[u8]) {
        self.fillings.push((offset as usize, bytes.into()));
    }

    fn absent_field(&mut self, names: &[&'static str]) {
        if !names.iter().any(|name| self.omitted.contains(name)) {
            self.never_written(self.path.len(), names);
        }
    }
}
