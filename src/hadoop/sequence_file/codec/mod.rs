//! Hadoop's compression codecs. Every value or block section is a complete stream of its own.

#[cfg(any(feature = "snappy", feature = "lz4"))]
mod chunked;
#[cfg(any(feature = "gzip", feature = "bzip2", feature = "zstd"))]
mod standard;

use crate::{Error, ErrorKind, Result};

/// A codec of `org.apache.hadoop.io.compress`.
///
/// Each needs a Cargo feature, and `codecs` turns on all of them. Opening or creating a file whose
/// codec is not built in is an error that names the feature.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Codec {
    /// `DefaultCodec`, a zlib stream. Feature `gzip`.
    Zlib,
    /// `DeflateCodec`, the same zlib stream under another name. Feature `gzip`.
    Deflate,
    /// `GzipCodec`. Feature `gzip`.
    Gzip,
    /// `BZip2Codec`. Feature `bzip2`.
    Bzip2,
    /// `SnappyCodec`. Feature `snappy`.
    Snappy,
    /// `Lz4Codec`. Feature `lz4`.
    Lz4,
    /// `ZStandardCodec`, for which Hadoop needs its native library. Feature `zstd`.
    Zstd,
}

impl Codec {
    const ALL: [Self; 7] =
        [Self::Zlib, Self::Deflate, Self::Gzip, Self::Bzip2, Self::Snappy, Self::Lz4, Self::Zstd];

    /// The name of the Java class.
    pub const fn class_name(self) -> &'static str {
        match self {
            Self::Zlib => "org.apache.hadoop.io.compress.DefaultCodec",
            Self::Deflate => "org.apache.hadoop.io.compress.DeflateCodec",
            Self::Gzip => "org.apache.hadoop.io.compress.GzipCodec",
            Self::Bzip2 => "org.apache.hadoop.io.compress.BZip2Codec",
            Self::Snappy => "org.apache.hadoop.io.compress.SnappyCodec",
            Self::Lz4 => "org.apache.hadoop.io.compress.Lz4Codec",
            Self::Zstd => "org.apache.hadoop.io.compress.ZStandardCodec",
        }
    }

    pub(super) fn from_class_name(name: &str) -> Result<Self> {
        Self::ALL.into_iter().find(|codec| codec.class_name() == name).ok_or_else(|| {
            let known = "zlib, gzip, bzip2, Snappy, LZ4 and zstd";
            let message = format!("the codec {name:?} is not supported; Hadoop's own {known} are");
            Error::new(ErrorKind::Unsupported, message)
        })
    }

    pub(super) fn decoder(self) -> Result<Box<dyn Decoder>> {
        match self {
            #[cfg(feature = "gzip")]
            Self::Zlib | Self::Deflate => Ok(Box::new(flate2::Decompress::new(true))),
            #[cfg(feature = "gzip")]
            Self::Gzip => Ok(Box::new(flate2::Decompress::new_gzip(GZIP_WINDOW_BITS))),
            #[cfg(feature = "bzip2")]
            Self::Bzip2 => Ok(Box::new(bzip2::Decompress::new(false))),
            #[cfg(feature = "snappy")]
            Self::Snappy => Ok(Box::new(chunked::Chunked::new(chunked::Snappy::new()))),
            #[cfg(feature = "lz4")]
            Self::Lz4 => Ok(Box::new(chunked::Chunked::new(chunked::Lz4))),
            #[cfg(feature = "zstd")]
            Self::Zstd => Ok(Box::new(zstd::stream::raw::Decoder::new()?)),
            #[allow(unreachable_patterns, reason = "reached when a feature is off")]
            _ => Err(self.not_built_in()),
        }
    }

    /// An encoder at the level that Hadoop uses by default.
    pub(super) fn encoder(self) -> Result<Box<dyn Encoder>> {
        match self {
            #[cfg(feature = "gzip")]
            Self::Zlib | Self::Deflate => {
                Ok(Box::new(flate2::Compress::new(flate2::Compression::default(), true)))
            }
            #[cfg(feature = "gzip")]
            Self::Gzip => {
                let level = flate2::Compression::default();
                Ok(Box::new(flate2::Compress::new_gzip(level, GZIP_WINDOW_BITS)))
            }
            #[cfg(feature = "bzip2")]
            Self::Bzip2 => Ok(Box::new(standard::Bzip2Encoder)),
            #[cfg(feature = "snappy")]
            Self::Snappy => Ok(Box::new(chunked::Chunked::new(chunked::Snappy::new()))),
            #[cfg(feature = "lz4")]
            Self::Lz4 => Ok(Box::new(chunked::Chunked::new(chunked::Lz4))),
            #[cfg(feature = "zstd")]
            Self::Zstd => Ok(Box::new(zstd::bulk::Compressor::new(3)?)),
            #[allow(unreachable_patterns, reason = "reached when a feature is off")]
            _ => Err(self.not_built_in()),
        }
    }

    fn not_built_in(self) -> Error {
        let feature = match self {
            Self::Zlib | Self::Deflate | Self::Gzip => "gzip",
            Self::Bzip2 => "bzip2",
            Self::Snappy => "snappy",
            Self::Lz4 => "lz4",
            Self::Zstd => "zstd",
        };
        let class = self.class_name();
        let message = format!("{class} needs the feature `{feature}` of serde_dataoutput");
        Error::new(ErrorKind::Unsupported, message)
    }
}

#[cfg(feature = "gzip")]
const GZIP_WINDOW_BITS: u8 = 15;

pub(super) trait Encoder: Send {
    /// Appends one complete stream of `raw` to `stored`.
    fn encode(&mut self, raw: &[u8], stored: &mut Vec<u8>) -> Result<()>;
}

pub(super) trait Decoder: Send {
    /// Replaces the contents of `out` with all that `stored` holds, which must not exceed `limit`.
    fn decode(&mut self, stored: &[u8], out: &mut Decoded, limit: usize) -> Result<()>;
}

/// A reused buffer for a decoder's output. The libraries write to initialized memory, so it keeps
/// its greatest length rather than be zeroed for every stream.
#[derive(Default)]
pub(super) struct Decoded {
    storage: Vec<u8>,
    len: usize,
}

impl Decoded {
    #[inline]
    pub(super) fn bytes(&self) -> &[u8] {
        &self.storage[..self.len]
    }

    /// At least `wanted` bytes of room after the contents.
    #[allow(dead_code, reason = "unused when no codec is built in")]
    fn room(&mut self, wanted: usize) -> &mut [u8] {
        if self.storage.len() - self.len < wanted {
            self.storage.resize(self.len + wanted, 0);
        }
        &mut self.storage[self.len..]
    }
}

#[cold]
pub(super) fn over_limit(limit: usize) -> Error {
    let message = format!(
        "a record or block takes more than {limit} bytes when not compressed; \
         `max_decompressed_len` raises the limit"
    );
    Error::new(ErrorKind::LimitExceeded, message)
}

#[cold]
#[allow(dead_code, reason = "unused when no codec is built in")]
fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::invalid_data(format_args!("the compressed data is damaged: {cause}"))
}
