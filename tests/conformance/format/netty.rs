//! The tokio codec opposite Netty's own frame handlers, on loopback.

use std::io::{BufRead, BufReader};
use std::net::{IpAddr, SocketAddr};
use std::process::{Child, Stdio};
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use serde_dataoutput::ErrorKind;
use serde_dataoutput::interop::tokio::{FrameCodec, LengthField};
use tokio::net::TcpStream;
use tokio_util::codec::{FramedRead, FramedWrite};

use crate::dice::Dice;
use crate::support::java;

type Codec = FrameCodec<Vec<String>>;

/// A running `NettyPeer`, with one address for each framing.
struct Peer {
    process: Child,
    addresses: Vec<SocketAddr>,
}

impl Peer {
    fn start(framings: &[(LengthField, bool)]) -> Self {
        let mut command = java("format", "conformance.NettyPeer");
        command
            .args(framings.iter().map(|&(field, includes)| format!("{},{includes}", field as u8)));
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(process.stdout.take().unwrap()).lines().map(Result::unwrap);
        let addresses = lines.take(framings.len()).map(|line| {
            let (address, port) = line.split_once(' ').unwrap();
            SocketAddr::new(address.parse::<IpAddr>().unwrap(), port.parse().unwrap())
        });
        let peer = Self { addresses: addresses.collect(), process };
        assert_eq!(peer.addresses.len(), framings.len(), "the peer did not start");
        peer
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        // Waiting closes its standard input, which stops it.
        self.process.wait().unwrap();
    }
}

/// Sends all of `messages` without waiting for answers, while it gathers the answers.
async fn exchange(
    address: SocketAddr,
    receiving: Codec,
    sending: Codec,
    messages: &[Vec<String>],
) -> Vec<serde_dataoutput::Result<Vec<String>>> {
    let (reader, writer) = TcpStream::connect(address).await.unwrap().into_split();
    let mut writer = FramedWrite::new(writer, sending);
    let mut outgoing = futures_util::stream::iter(messages.iter().cloned().map(Ok));
    let answers = FramedRead::new(reader, receiving).take(messages.len()).collect();
    let both = async { tokio::join!(writer.send_all(&mut outgoing), answers) };
    let (sent, answers) = tokio::time::timeout(Duration::from_secs(60), both).await.unwrap();
    sent.unwrap();
    answers
}

#[tokio::test]
async fn every_length_field_is_understood_both_ways() {
    use LengthField::*;
    let framings = [U8, U16, U24, I32, I64].map(|field| [(field, false), (field, true)]).concat();
    let peer = Peer::start(&framings);

    let mut candidates = Dice(8).several::<Vec<String>>(300);
    candidates.extend([vec!["x".repeat(40_000)], vec!["😀".repeat(10_000); 20]]);
    for (&(field, includes_itself), &address) in framings.iter().zip(&peer.addresses) {
        let codec = Codec::new().length_field(field).length_includes_itself(includes_itself);
        let room = (1u128 << (8 * field as u32)) - 8;
        let mut messages = candidates.clone();
        messages
            .retain(|message| (serde_dataoutput::serialized_size(message).unwrap() as u128) < room);

        let answers = exchange(address, codec.clone(), codec, &messages).await;
        messages.iter_mut().for_each(|message| message.reverse());
        assert!(
            answers.into_iter().map(Result::unwrap).eq(messages),
            "{field:?} {includes_itself}"
        );
    }
}

#[tokio::test]
async fn an_answer_over_the_limit_is_refused() {
    let peer = Peer::start(&[(LengthField::I32, false)]);
    let messages = [vec!["small".into()], vec!["x".repeat(100)]];
    let answers =
        exchange(peer.addresses[0], Codec::new().max_frame_len(100), Codec::new(), &messages).await;
    assert_eq!(answers[0].as_ref().unwrap(), &messages[0]);
    assert_eq!(answers[1].as_ref().unwrap_err().kind(), ErrorKind::LimitExceeded);
}
