//! The codecs whose streams are their library's own format: zlib, gzip, bzip2 and zstd.

use super::{Decoded, Decoder, Encoder, damaged, over_limit};
use crate::Result;

/// The least and the most by which an output buffer's initialized part grows at a time.
const MIN_GROWTH: usize = 4 << 10;
const MAX_GROWTH: usize = 256 << 10;

/// A library's decompressor, driven one buffer at a time.
pub(super) trait Stepper: Send {
    fn restart(&mut self) -> Result<()>;
    fn step(&mut self, input: &[u8], output: &mut [u8]) -> Result<Step>;
}

pub(super) struct Step {
    read: usize,
    written: usize,
    ended: bool,
}

impl<S: Stepper> Decoder for S {
    fn decode(&mut self, mut stored: &[u8], out: &mut Decoded, limit: usize) -> Result<()> {
        out.len = 0;
        // Like Hadoop, take streams that follow one another as one.
        while !stored.is_empty() {
            self.restart()?;
            loop {
                let step = self.step(stored, out.room(out.len.clamp(MIN_GROWTH, MAX_GROWTH)))?;
                stored = &stored[step.read..];
                out.len += step.written;
                if out.len > limit {
                    return Err(over_limit(limit));
                }
                if step.ended {
                    break;
                }
                if step.read == 0 && step.written == 0 {
                    return Err(damaged("the stream stops before its end"));
                }
            }
        }
        Ok(())
    }
}

#[cfg(feature = "gzip")]
impl Stepper for flate2::Decompress {
    fn restart(&mut self) -> Result<()> {
        self.reset(true);
        Ok(())
    }

    fn step(&mut self, input: &[u8], output: &mut [u8]) -> Result<Step> {
        let (read, written) = (self.total_in(), self.total_out());
        let status = self.decompress(input, output, flate2::FlushDecompress::None);
        Ok(Step {
            ended: status.map_err(damaged)? == flate2::Status::StreamEnd,
            read: (self.total_in() - read) as usize,
            written: (self.total_out() - written) as usize,
        })
    }
}

#[cfg(feature = "gzip")]
impl Encoder for flate2::Compress {
    fn encode(&mut self, raw: &[u8], stored: &mut Vec<u8>) -> Result<()> {
        self.reset();
        loop {
            stored.reserve(raw.len() / 4 + MIN_GROWTH);
            let rest = &raw[self.total_in() as usize..];
            let status = self.compress_vec(rest, stored, flate2::FlushCompress::Finish);
            if status.map_err(std::io::Error::other)? == flate2::Status::StreamEnd {
                return Ok(());
            }
        }
    }
}

#[cfg(feature = "bzip2")]
impl Stepper for bzip2::Decompress {
    fn restart(&mut self) -> Result<()> {
        *self = Self::new(false);
        Ok(())
    }

    fn step(&mut self, input: &[u8], output: &mut [u8]) -> Result<Step> {
        let (read, written) = (self.total_in(), self.total_out());
        Ok(Step {
            ended: self.decompress(input, output).map_err(damaged)? == bzip2::Status::StreamEnd,
            read: (self.total_in() - read) as usize,
            written: (self.total_out() - written) as usize,
        })
    }
}

#[cfg(feature = "bzip2")]
pub(super) struct Bzip2Encoder;

#[cfg(feature = "bzip2")]
impl Encoder for Bzip2Encoder {
    fn encode(&mut self, raw: &[u8], stored: &mut Vec<u8>) -> Result<()> {
        use std::io::Write;
        // The level is only a block size, in units of 100 kB. A block larger than the input
        // compresses no better, and costs both sides megabytes for every stream.
        let level = bzip2::Compression::new((raw.len() / 80_000 + 1).min(9) as u32);
        let mut encoder = bzip2::write::BzEncoder::new(stored, level);
        encoder.write_all(raw)?;
        encoder.finish()?;
        Ok(())
    }
}

#[cfg(feature = "zstd")]
impl Stepper for zstd::stream::raw::Decoder<'static> {
    fn restart(&mut self) -> Result<()> {
        Ok(zstd::stream::raw::Operation::reinit(self)?)
    }

    fn step(&mut self, input: &[u8], output: &mut [u8]) -> Result<Step> {
        let status =
            zstd::stream::raw::Operation::run_on_buffers(self, input, output).map_err(damaged)?;
        Ok(Step {
            read: status.bytes_read,
            written: status.bytes_written,
            ended: status.remaining == 0,
        })
    }
}

#[cfg(feature = "zstd")]
impl Encoder for zstd::bulk::Compressor<'static> {
    fn encode(&mut self, raw: &[u8], stored: &mut Vec<u8>) -> Result<()> {
        stored.reserve(zstd::zstd_safe::compress_bound(raw.len()));
        let start = stored.len() as u64;
        let mut tail = std::io::Cursor::new(stored);
        tail.set_position(start);
        self.compress_to_buffer(raw, &mut tail)?;
        Ok(())
    }
}
