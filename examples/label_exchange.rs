//! Asks a Java process for the labels of some nodes over a pipe, in Angel's messages.
//!
//! Needs a JDK: it runs `examples/java/LabelServer.java` from source.

use std::error::Error;
use std::io::BufReader;
use std::process::{Command, Stdio};

use serde_dataoutput::angel::{GetLabelsPartParam, GetLabelsPartResult, PartitionKey};

fn main() -> Result<(), Box<dyn Error>> {
    let mut server = Command::new("java")
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/java/LabelServer.java"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .map_err(|error| format!("cannot start `java`, which this example needs: {error}"))?;
    let mut to_java = server.stdin.take().expect("piped above");
    let mut from_java = BufReader::new(server.stdout.take().expect("piped above"));

    let partitions = [0, 1, 2].map(|partition_id| {
        let start_col = 1000 * i64::from(partition_id);
        PartitionKey { partition_id, start_col, end_col: start_col + 1000, ..Default::default() }
    });
    let nodes = [2999, 7, 1500, 8, 42];

    let mut answers = Vec::new();
    for request in GetLabelsPartParam::split(&partitions, &nodes)? {
        serde_dataoutput::to_writer(&mut to_java, &request)?;
        let answer: GetLabelsPartResult = serde_dataoutput::from_reader(&mut from_java)?;
        let partition = request.part_key.partition_id;
        println!("partition {partition}: asked for {:?}, got {:?}", request.nodes, answer.keys());
        answers.push(answer);
    }
    drop(to_java);
    server.wait()?;

    let labels = GetLabelsPartResult::merge(&answers);
    for node in nodes {
        println!("node {node}: {:?}", labels.get(&node));
    }
    assert_eq!(labels, [(7, 1.0), (42, 0.0), (1500, 2.0), (2999, 1.0)].into());
    Ok(())
}
