//! A `tokio-util` codec for values in length-prefixed frames, as Netty sends them.

use core::fmt;
use core::marker::PhantomData;

use bytes::{Buf, BufMut, BytesMut};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio_util::codec::{Decoder, Encoder};

use crate::{Config, Error, ErrorKind, Result};

/// The big-endian number in front of each frame: one of the widths of Netty's `LengthFieldPrepender`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LengthField {
    /// One byte, unsigned.
    U8 = 1,
    /// Two bytes, unsigned.
    U16 = 2,
    /// Three bytes, unsigned.
    U24 = 3,
    /// A Java `int`.
    #[default]
    I32 = 4,
    /// A Java `long`.
    I64 = 8,
}

impl LengthField {
    const fn width(self) -> usize {
        self as usize
    }

    const fn largest(self) -> u64 {
        match self {
            Self::U8 | Self::U16 | Self::U24 => (1 << (8 * self.width())) - 1,
            Self::I32 | Self::I64 => (1 << (8 * self.width() - 1)) - 1,
        }
    }
}

/// Reads one `In` from each frame, and writes each `Out` as one frame.
///
/// By default a frame is an `i32` length and then that many bytes. Its peer in Netty is
/// `LengthFieldPrepender(4)` with `LengthFieldBasedFrameDecoder(limit, 0, 4, 0, 4)`.
///
/// The buffer grows as a frame's bytes arrive, whatever length the frame claims.
///
/// # Errors
///
/// Besides those of [`from_slice`](crate::from_slice) and [`to_vec`](crate::to_vec):
///
/// - [`ErrorKind::LimitExceeded`] for a frame over [`max_frame_len`](Self::max_frame_len), in either
///   direction. An incoming one is refused as soon as its length has arrived.
/// - [`ErrorKind::InvalidValue`] for a value too long for the length field.
/// - [`ErrorKind::InvalidData`] for a negative length.
/// - [`ErrorKind::UnexpectedEnd`] if the stream ends inside a frame.
///
/// Offsets count from the start of the stream. A value that fails to encode sends nothing.
///
/// # Examples
///
/// ```
/// use futures_util::{SinkExt, StreamExt};
/// use serde_dataoutput::interop::tokio::FrameCodec;
/// use tokio_util::codec::Framed;
///
/// # #[tokio::main(flavor = "current_thread")]
/// # async fn main() -> serde_dataoutput::Result<()> {
/// // A `TcpStream` goes in the same place.
/// let (near, far) = tokio::io::duplex(1024);
/// let mut client = Framed::new(near, FrameCodec::<i64, Vec<i32>>::new());
/// let mut server = Framed::new(far, FrameCodec::<Vec<i32>, i64>::new().max_frame_len(1024));
///
/// client.send(vec![1, 2, 3]).await?;
/// assert_eq!(server.next().await.transpose()?, Some(vec![1, 2, 3]));
/// server.send(6).await?;
/// assert_eq!(client.next().await.transpose()?, Some(6));
/// # Ok(())
/// # }
/// ```
pub struct FrameCodec<In, Out = In> {
    framing: Framing,
    config: Config,
    /// Bytes of the incoming stream that earlier frames took.
    position: u64,
    /// The value being sent, kept apart until it is known to be whole and within the limit.
    outgoing: Vec<u8>,
    messages: PhantomData<fn(Out) -> In>,
}

#[derive(Clone, Copy, Debug)]
struct Framing {
    field: LengthField,
    includes_itself: bool,
    max_frame_len: usize,
}

impl Framing {
    /// What the length field counts besides the body.
    fn surplus(self) -> u64 {
        if self.includes_itself { self.field.width() as u64 } else { 0 }
    }

    fn within_limit(self, body_len: u64) -> Result<usize> {
        let limit = self.max_frame_len;
        usize::try_from(body_len).ok().filter(|&len| len <= limit).ok_or_else(|| {
            let message = format_args!(
                "a frame of {body_len} bytes is over the limit of {limit}; \
                 if that size is expected, raise FrameCodec::max_frame_len"
            );
            Error::new(ErrorKind::LimitExceeded, message)
        })
    }

    fn read_length(self, mut header: &[u8]) -> Result<usize> {
        let length = header.get_uint(self.field.width());
        if !(self.surplus()..=self.field.largest()).contains(&length) {
            return Err(Error::invalid_data(format_args!(
                "{length:#x} is not a frame length; check that the peer uses the same length field"
            )));
        }
        self.within_limit(length - self.surplus())
    }

    fn write_frame(self, body: &[u8], stream: &mut BytesMut) -> Result<()> {
        let length = self.within_limit(body.len() as u64)? as u64 + self.surplus();
        if length > self.field.largest() {
            let message = format_args!("a length of {length} does not fit {:?}", self.field);
            return Err(Error::new(ErrorKind::InvalidValue, message));
        }
        stream.reserve(self.field.width() + body.len());
        stream.put_uint(length, self.field.width());
        stream.put_slice(body);
        Ok(())
    }
}

impl<In, Out> FrameCodec<In, Out> {
    /// A codec for frames of up to 256 MiB behind an `i32` length, with the default [`Config`].
    pub const fn new() -> Self {
        Self {
            framing: Framing {
                field: LengthField::I32,
                includes_itself: false,
                max_frame_len: 256 << 20,
            },
            config: Config::new(),
            position: 0,
            outgoing: Vec::new(),
            messages: PhantomData,
        }
    }

    /// Sets the most bytes that a frame may hold, not counting its length field.
    #[must_use]
    pub const fn max_frame_len(mut self, bytes: usize) -> Self {
        self.framing.max_frame_len = bytes;
        self
    }

    /// Sets the width of the length field.
    #[must_use]
    pub const fn length_field(mut self, field: LengthField) -> Self {
        self.framing.field = field;
        self
    }

    /// Makes the length count its own bytes too, as `LengthFieldPrepender(width, true)` does.
    #[must_use]
    pub const fn length_includes_itself(mut self, on: bool) -> Self {
        self.framing.includes_itself = on;
        self
    }

    /// Sets the options and limits for the values. The length field stays big-endian.
    #[must_use]
    pub const fn config(mut self, config: Config) -> Self {
        self.config = config;
        self
    }
}

impl<In: DeserializeOwned, Out> Decoder for FrameCodec<In, Out> {
    type Item = In;
    type Error = Error;

    fn decode(&mut self, stream: &mut BytesMut) -> Result<Option<In>> {
        let width = self.framing.field.width();
        let Some((header, rest)) = stream.split_at_checked(width) else { return Ok(None) };
        let len = self.framing.read_length(header).map_err(|error| error.at(self.position))?;
        let Some(body) = rest.get(..len) else { return Ok(None) };

        let body_start = self.position + width as u64;
        let value = self.config.from_slice(body).map_err(|error| error.shifted(body_start));
        stream.advance(width + len);
        self.position = body_start + len as u64;
        value.map(Some)
    }

    fn decode_eof(&mut self, stream: &mut BytesMut) -> Result<Option<In>> {
        let value = self.decode(stream)?;
        if value.is_none() && !stream.is_empty() {
            let message = format!("the stream ends {} bytes into a frame", stream.len());
            return Err(Error::new(ErrorKind::UnexpectedEnd, message).at(self.position));
        }
        Ok(value)
    }
}

impl<In, Out: Serialize> Encoder<Out> for FrameCodec<In, Out> {
    type Error = Error;

    fn encode(&mut self, value: Out, stream: &mut BytesMut) -> Result<()> {
        self.outgoing.clear();
        self.config.append_to_vec(&mut self.outgoing, &value)?;
        self.framing.write_frame(&self.outgoing, stream)
    }
}

impl<In, Out> Default for FrameCodec<In, Out> {
    fn default() -> Self {
        Self::new()
    }
}

/// The copy has the same settings, and is ready for a stream of its own.
impl<In, Out> Clone for FrameCodec<In, Out> {
    fn clone(&self) -> Self {
        Self { framing: self.framing, config: self.config, ..Self::new() }
    }
}

impl<In, Out> fmt::Debug for FrameCodec<In, Out> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FrameCodec")
            .field("framing", &self.framing)
            .field("config", &self.config)
            .finish_non_exhaustive()
    }
}
