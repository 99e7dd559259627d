//! Hadoop's own framing of raw Snappy and LZ4 blocks.
//!
//! A stream is a series of groups. A group is an i32 uncompressed length, then as many chunks as
//! it takes to produce that length. A chunk is an i32 stored length and one raw block.

use super::{Decoded, Decoder, Encoder, damaged, over_limit};
use crate::Result;
use crate::io::DataOutput;

/// The size of the buffers in Hadoop's decompressors, which a stored chunk has to fit.
const HADOOP_BUFFER_LEN: usize = 256 << 10;

pub(super) trait RawBlocks: Send {
    /// The most that Hadoop itself puts in one chunk.
    const MAX_CHUNK_LEN: usize;
    /// No block yields more than this many times its own length.
    const MAX_RATIO: usize;

    fn max_stored_len(raw_len: usize) -> usize;
    fn compress(&mut self, raw: &[u8], stored: &mut [u8]) -> std::io::Result<usize>;
    fn decompress(stored: &[u8], raw: &mut [u8]) -> Result<usize>;
}

pub(super) struct Chunked<B> {
    blocks: B,
    chunk: Decoded,
}

impl<B> Chunked<B> {
    pub(super) fn new(blocks: B) -> Self {
        Self { blocks, chunk: Decoded::default() }
    }
}

impl<B: RawBlocks> Encoder for Chunked<B> {
    fn encode(&mut self, raw: &[u8], stored: &mut Vec<u8>) -> Result<()> {
        DataOutput::append_to_vec(stored, |out| {
            if raw.is_empty() {
                return out.write_count(0);
            }
            for piece in raw.chunks(B::MAX_CHUNK_LEN) {
                let chunk = self.chunk.room(B::max_stored_len(piece.len()));
                let len = self.blocks.compress(piece, chunk)?;
                out.write_count(piece.len())?;
                out.write_count(len)?;
                out.write_all(&chunk[..len])?;
            }
            Ok(())
        })
    }
}

impl<B: RawBlocks> Decoder for Chunked<B> {
    fn decode(&mut self, mut stored: &[u8], out: &mut Decoded, limit: usize) -> Result<()> {
        out.len = 0;
        while !stored.is_empty() {
            let mut missing = take_len(&mut stored)?;
            if missing == 0 && !stored.is_empty() {
                return Err(damaged("there are bytes after its closing group"));
            }
            if missing > stored.len().saturating_mul(B::MAX_RATIO) {
                return Err(damaged("a group claims more bytes than it can hold"));
            }
            if missing > limit - out.len {
                return Err(over_limit(limit));
            }
            while missing > 0 {
                let len = take_len(&mut stored)?;
                let chunk = stored.split_off(..len).ok_or_else(|| damaged("a chunk is cut"))?;
                let most = missing.min(len.saturating_mul(B::MAX_RATIO));
                let produced = B::decompress(chunk, &mut out.room(most)[..most])?;
                out.len += produced;
                missing -= produced;
            }
        }
        Ok(())
    }
}

fn take_len(stored: &mut &[u8]) -> Result<usize> {
    let (len, rest) = stored.split_first_chunk().ok_or_else(|| damaged("a group is cut"))?;
    *stored = rest;
    usize::try_from(i32::from_be_bytes(*len)).map_err(|_| damaged("a length is negative"))
}

#[cfg(feature = "snappy")]
pub(super) struct Snappy(snap::raw::Encoder);

#[cfg(feature = "snappy")]
impl Snappy {
    pub(super) fn new() -> Self {
        Self(snap::raw::Encoder::new())
    }
}

#[cfg(feature = "snappy")]
impl RawBlocks for Snappy {
    const MAX_CHUNK_LEN: usize = HADOOP_BUFFER_LEN - (HADOOP_BUFFER_LEN / 6 + 32);
    // The longest copy, 64 bytes, takes three.
    const MAX_RATIO: usize = 22;

    fn max_stored_len(raw_len: usize) -> usize {
        snap::raw::max_compress_len(raw_len)
    }

    fn compress(&mut self, raw: &[u8], stored: &mut [u8]) -> std::io::Result<usize> {
        Ok(self.0.compress(raw, stored)?)
    }

    fn decompress(stored: &[u8], raw: &mut [u8]) -> Result<usize> {
        snap::raw::Decoder::new().decompress(stored, raw).map_err(damaged)
    }
}

#[cfg(feature = "lz4")]
pub(super) struct Lz4;

#[cfg(feature = "lz4")]
impl RawBlocks for Lz4 {
    const MAX_CHUNK_LEN: usize = HADOOP_BUFFER_LEN - (HADOOP_BUFFER_LEN / 255 + 16);
    // Each byte of a match's length adds at most 255.
    const MAX_RATIO: usize = 255;

    fn max_stored_len(raw_len: usize) -> usize {
        lz4_flex::block::get_maximum_output_size(raw_len)
    }

    fn compress(&mut self, raw: &[u8], stored: &mut [u8]) -> std::io::Result<usize> {
        lz4_flex::block::compress_into(raw, stored).map_err(std::io::Error::other)
    }

    fn decompress(stored: &[u8], raw: &mut [u8]) -> Result<usize> {
        lz4_flex::block::decompress_into(stored, raw).map_err(damaged)
    }
}
