use alloc::vec::Vec;

use serde_derive::{Deserialize, Serialize};

use super::PartitionKey;
use crate::{Error, ErrorKind, Result};

/// Asks one partition for the labels of some nodes.
///
/// This is `GetLabelsPartParam` of sona 0.1.0 and of Angel 2.4.0 and 3.1.0: an `i32` matrix id, a
/// [`PartitionKey`], an `i32` count and that many `i64` ids. Java lets the key be null but cannot
/// read such a request back, so here it is required.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct GetLabelsPartParam {
    /// The matrix that holds the labels.
    pub matrix_id: i32,
    /// The partition that is asked.
    pub part_key: PartitionKey,
    /// The ids of the nodes.
    pub nodes: Vec<i64>,
}

impl GetLabelsPartParam {
    /// Shares `nodes` out among the partitions of one matrix, as Angel's client does.
    ///
    /// The requests come in column order, each with its ids sorted. A partition that holds none of
    /// the nodes gets no request.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::InvalidValue`] if a node is in the columns of no partition.
    ///
    /// ```
    /// use serde_dataoutput::angel::{GetLabelsPartParam, PartitionKey};
    ///
    /// let partitions = [0, 10, 20]
    ///     .map(|start_col| PartitionKey { start_col, end_col: start_col + 10, ..Default::default() });
    /// let requests = GetLabelsPartParam::split(&partitions, &[25, 7, 3])?;
    /// assert_eq!(requests.len(), 2);
    /// assert_eq!(requests[0].nodes, [3, 7]);
    /// assert_eq!(requests[1].nodes, [25]);
    /// # Ok::<(), serde_dataoutput::Error>(())
    /// ```
    pub fn split(partitions: &[PartitionKey], nodes: &[i64]) -> Result<Vec<Self>> {
        let mut partitions = partitions.to_vec();
        partitions.sort_by_key(|key| key.start_col);
        let mut nodes = nodes.to_vec();
        nodes.sort_unstable();

        let mut requests = Vec::new();
        let mut left = nodes.as_slice();
        for part_key in partitions {
            if left.first().is_none_or(|&node| node < part_key.start_col) {
                break;
            }
            let (taken, rest) =
                left.split_at(left.partition_point(|&node| node < part_key.end_col));
            if !taken.is_empty() {
                requests.push(Self {
                    matrix_id: part_key.matrix_id,
                    part_key,
                    nodes: taken.into(),
                });
            }
            left = rest;
        }
        match left.first() {
            None => Ok(requests),
            Some(node) => Err(Error::new(
                ErrorKind::InvalidValue,
                format_args!("node {node} is in the columns of no partition"),
            )),
        }
    }
}
