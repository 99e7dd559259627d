//! The files that people mistake for ours.

use std::fmt;

macro_rules! look_alikes {
    ($($variant:ident: $phrase:literal $(= $pattern:pat)?,)*) => {
        /// What a file that this crate does not read appears to be. `Display` gives a phrase such as
        /// `a gzip file`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum LookAlike {
            $(
                #[doc = concat!("It looks like ", $phrase, ".")]
                $variant,
            )*
        }

        impl LookAlike {
            fn by_signature(head: &[u8]) -> Option<Self> {
                match head {
                    $($($pattern => Some(Self::$variant),)?)*
                    _ => None,
                }
            }
        }

        impl fmt::Display for LookAlike {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(match self {
                    $(Self::$variant => $phrase,)*
                })
            }
        }
    };
}

look_alikes! {
    Empty: "an empty file" = [],
    JavaSerialization: "Java object serialization" = [0xac, 0xed, ..],
    JavaClass: "a Java class file" = [0xca, 0xfe, 0xba, 0xbe, ..],
    Gzip: "a gzip file" = [0x1f, 0x8b, ..],
    Bzip2: "a bzip2 file" = [b'B', b'Z', b'h', b'1'..=b'9', 0x31, 0x41, ..],
    Xz: "an xz file" = [0xfd, b'7', b'z', b'X', b'Z', 0, ..],
    Zstd: "a Zstandard file" = [0x28, 0xb5, 0x2f, 0xfd, ..],
    Zip: "a zip of other files" = [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..],
    Hdf5: "an HDF5 file" = [0x89, b'H', b'D', b'F', ..],
    Parquet: "a Parquet file" = [b'P', b'A', b'R', b'1', 0..0x20, ..],
    Orc: "an ORC file" = [b'O', b'R', b'C', 0..0x20, ..],
    Avro: "an Avro file" = [b'O', b'b', b'j', 1, ..],
    Arrow: "an Arrow file" = [b'A', b'R', b'R', b'O', b'W', b'1', 0, ..],
    Matlab: "a MATLAB file" = [b'M', b'A', b'T', b'L', b'A', b'B', b' ', b'5' | b'7', b'.', ..],
    Pickle: "a Python pickle" = [0x80, 2..=5, 1..=255, ..],
    HadoopChecksums: "Hadoop's checksums of another file" = [b'c', b'r', b'c', 0, ..],
    GitLfsPointer: "a Git LFS pointer",
    Json: "JSON text",
    Csv: "CSV text",
    Text: "text",
    Folder: "a folder of other files",
    Stream: "a pipe or a device",
    Unknown: "bytes with no known signature",
}

impl LookAlike {
    pub(super) fn of_head(head: &[u8]) -> Self {
        Self::by_signature(head)
            .or_else(|| as_text(head).map(Self::of_text))
            .unwrap_or(Self::Unknown)
    }

    fn of_text(text: &str) -> Self {
        let first_line = text.lines().next().unwrap_or_default();
        if first_line.starts_with("version https://git-lfs") {
            Self::GitLfsPointer
        } else if text.trim_start().starts_with('{') {
            Self::Json
        } else if first_line.contains([',', ';', '\t']) {
            Self::Csv
        } else {
            Self::Text
        }
    }
}

/// `head` may end inside a character.
fn as_text(head: &[u8]) -> Option<&str> {
    let text = head.utf8_chunks().next()?.valid();
    let is_printable = text.chars().all(|c| !c.is_control() || c.is_ascii_whitespace());
    (is_printable && !text.is_empty() && head.len() - text.len() < 4).then_some(text)
}
