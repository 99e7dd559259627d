//! The crate's one error type.

mod fault;
mod path;

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use core::fmt::{self, Display};

pub(crate) use fault::Fault;
pub(crate) use path::{Inert, Path, Step};

/// A result whose error is this crate's [`Error`].
pub type Result<T, E = Error> = core::result::Result<T, E>;

/// What went wrong, in terms that a program can act on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input ends inside a value. More of it might complete the value.
    UnexpectedEnd,
    /// The input goes on after the value.
    TrailingBytes,
    /// The bytes break the format's rules.
    InvalidData,
    /// The value cannot be written in its layout: a string is too long, or two lengths disagree.
    InvalidValue,
    /// The type, attribute or file needs something that this encoding or build does not have.
    Unsupported,
    /// A limit was reached, such as one of [`Config`](crate::Config)'s.
    LimitExceeded,
    /// The value does not fit the buffer given to [`to_slice`](crate::to_slice).
    BufferFull,
    /// The reader or writer failed. The error's `source` is the `io::Error`.
    Io,
    /// A type's own `Serialize` or `Deserialize` refused, in its own words.
    Custom,
}

/// A failure to read or write, with its cause and place.
///
/// ```
/// use serde_dataoutput::{ErrorKind, from_slice};
///
/// #[derive(Debug, serde::Deserialize)]
/// struct Order { id: i32, items: Vec<String> }
///
/// let error = from_slice::<Order>(b"\0\0\0\x07\0\0\0\x01\0\x05te").unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::UnexpectedEnd);
/// assert_eq!(error.path(), "items[0]");
/// assert_eq!(error.offset(), Some(10));
/// ```
// A pointer that is never null would make `Result<()>` smaller, but derived readers slower.
pub struct Error([Option<Box<Details>>; 1]);

#[derive(Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    offset: Option<u64>,
    path: Path,
    #[cfg(feature = "std")]
    file: Option<std::path::PathBuf>,
    #[cfg(feature = "std")]
    source: Option<std::io::Error>,
}

impl Details {
    fn new(kind: ErrorKind, message: String) -> Box<Self> {
        Box::new(Self {
            kind,
            message,
            offset: None,
            path: Path::default(),
            #[cfg(feature = "std")]
            file: None,
            #[cfg(feature = "std")]
            source: None,
        })
    }
}

impl Error {
    /// Costs nothing to build, which keeps derived code small enough to inline. It says that the
    /// value nests too deeply, and also stands in for failures whose details are found elsewhere.
    pub(crate) const CONSTANT: Self = Self([None]);
    const CONSTANT_KIND: ErrorKind = ErrorKind::LimitExceeded;
    const CONSTANT_MESSAGE: &str =
        "the value nests too deeply; `Config::max_depth` sets the limit, 256 by default";

    /// An error of your own, for use in a [`Writable`](crate::io::Writable).
    #[cold]
    pub fn new(kind: ErrorKind, message: impl Display) -> Self {
        Self([Some(Details::new(kind, message.to_string()))])
    }

    /// Short for [`Error::new`] with [`ErrorKind::InvalidData`].
    #[cold]
    pub fn invalid_data(message: impl Display) -> Self {
        Self::new(ErrorKind::InvalidData, message)
    }

    /// The category of the failure.
    pub fn kind(&self) -> ErrorKind {
        self.0[0].as_ref().map_or(Self::CONSTANT_KIND, |details| details.kind)
    }

    /// The cause, and the remedy where there is one, without the place.
    pub fn message(&self) -> &str {
        self.0[0].as_ref().map_or(Self::CONSTANT_MESSAGE, |details| &details.message)
    }

    /// Where the item at fault begins, in bytes from the start of the input or output.
    pub fn offset(&self) -> Option<u64> {
        self.0[0].as_ref()?.offset
    }

    /// The field at fault, such as `orders[3].customer.name`; empty for the value as a whole.
    ///
    /// A field goes by its position where its name is in doubt: serde mixes aliases in with the
    /// names. A map's entries go by position too.
    pub fn path(&self) -> String {
        self.0[0].as_ref().map(|details| details.path.to_string()).unwrap_or_default()
    }

    /// The file at fault, if the call was given a path.
    #[cfg(feature = "std")]
    pub fn file(&self) -> Option<&std::path::Path> {
        self.0[0].as_ref()?.file.as_deref()
    }

    /// Sets the offset, unless there is one already.
    #[cold]
    #[must_use]
    pub fn at(self, offset: u64) -> Self {
        self.edit(|details| details.offset = details.offset.or(Some(offset)))
    }

    /// Adds `start` to the offset, for a value that was read out of something larger.
    #[cold]
    #[must_use]
    pub fn shifted(self, start: u64) -> Self {
        self.edit(|details| {
            details.offset = Some(start.saturating_add(details.offset.unwrap_or(0)))
        })
    }

    /// Puts a field's name at the front of the path.
    #[cold]
    #[must_use]
    pub fn in_field(self, name: impl Display) -> Self {
        self.within(Step::Name(name.to_string().into()))
    }

    /// Puts an element's index at the front of the path.
    #[cold]
    #[must_use]
    pub fn in_element(self, index: usize) -> Self {
        self.within(Step::Element(index))
    }

    /// Names the file, unless one is named already.
    #[cfg(feature = "std")]
    #[cold]
    #[must_use]
    pub fn in_file(self, file: impl AsRef<std::path::Path>) -> Self {
        self.edit(|details| _ = details.file.get_or_insert_with(|| file.as_ref().to_owned()))
    }

    #[cold]
    pub(crate) fn within(self, step: Step) -> Self {
        self.edit(|details| details.path.prepend(step))
    }

    /// For the faults that reading and writing share: the bytes are to blame, not the value.
    #[cold]
    pub(crate) fn blaming_input(self) -> Self {
        match self.kind() {
            ErrorKind::InvalidValue => self.with_kind(ErrorKind::InvalidData),
            _ => self,
        }
    }

    #[cold]
    pub(crate) fn with_kind(self, kind: ErrorKind) -> Self {
        self.edit(|details| details.kind = kind)
    }

    #[cold]
    pub(crate) fn without_path(self) -> Self {
        self.edit(|details| details.path = Path::default())
    }

    #[cold]
    pub(crate) fn with_remedy(self, remedy: &str) -> Self {
        self.edit(|details| details.message.extend(["; ", remedy]))
    }

    fn edit(self, change: impl FnOnce(&mut Details)) -> Self {
        let constant = || Details::new(Self::CONSTANT_KIND, Self::CONSTANT_MESSAGE.into());
        let [details] = self.0;
        let mut details = details.unwrap_or_else(constant);
        change(&mut details);
        Self([Some(details)])
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(details) = &self.0[0] else { return f.write_str(Self::CONSTANT_MESSAGE) };
        #[cfg(feature = "std")]
        if let Some(file) = &details.file {
            write!(f, "{}: ", Inert(&file.to_string_lossy()))?;
        }
        match (details.path.is_empty(), details.offset) {
            (true, None) => {}
            (true, Some(offset)) => write!(f, "at byte {offset}: ")?,
            (false, None) => write!(f, "in {:#}: ", details.path)?,
            (false, Some(offset)) => write!(f, "in {:#} at byte {offset}: ", details.path)?,
        }
        Inert(&details.message).fmt(f)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Error({:?}, {self})", self.kind())
    }
}

impl core::error::Error for Error {
    #[cfg(feature = "std")]
    fn source(&self) -> Option<&(dyn core::error::Error + 'static)> {
        Some(self.0[0].as_ref()?.source.as_ref()?)
    }
}

impl serde::ser::Error for Error {
    #[cold]
    fn custom<T: Display>(message: T) -> Self {
        Self::new(ErrorKind::Custom, message)
    }
}

impl serde::de::Error for Error {
    #[cold]
    fn custom<T: Display>(message: T) -> Self {
        Self::new(ErrorKind::Custom, message)
    }
}

/// An `Error` that travelled through a `Read` or `Write` comes back as it was.
#[cfg(feature = "std")]
impl From<std::io::Error> for Error {
    #[cold]
    fn from(error: std::io::Error) -> Self {
        error.downcast().unwrap_or_else(|error: std::io::Error| {
            let kind = match error.kind() {
                std::io::ErrorKind::UnexpectedEof => ErrorKind::UnexpectedEnd,
                _ => ErrorKind::Io,
            };
            Self::new(kind, &error).edit(|details| details.source = Some(error))
        })
    }
}

/// A reader's or writer's failure keeps its `io::ErrorKind`.
#[cfg(feature = "std")]
impl From<Error> for std::io::Error {
    fn from(error: Error) -> Self {
        use std::io::ErrorKind as Io;
        let source = error.0[0].as_ref().and_then(|details| details.source.as_ref());
        let kind = match (source, error.kind()) {
            (Some(source), _) => source.kind(),
            (None, ErrorKind::UnexpectedEnd) => Io::UnexpectedEof,
            (None, ErrorKind::InvalidValue) => Io::InvalidInput,
            (None, ErrorKind::Unsupported) => Io::Unsupported,
            (None, ErrorKind::BufferFull) => Io::WriteZero,
            (None, ErrorKind::Io) => Io::Other,
            (None, _) => Io::InvalidData,
        };
        Self::new(kind, error)
    }
}

#[cfg(test)]
mod tests {
    use super::Error;

    #[test]
    fn is_one_pointer_and_crosses_threads() {
        fn size_of_shared<T: Send + Sync + 'static>() -> usize {
            size_of::<T>()
        }
        assert_eq!(size_of_shared::<Error>(), size_of::<usize>());
    }
}
