//! The `GetLabels` messages of the Angel parameter server.
//!
//! A client [splits](GetLabelsPartParam::split) its node ids among the partitions of a matrix,
//! sends each partition a [`GetLabelsPartParam`], and gets a [`GetLabelsPartResult`] back from each.
//! Angel writes to a Netty `ByteBuf`, whose bytes are this crate's with the default
//! [`Config`](crate::Config).

mod labels_param;
mod labels_result;
mod partition_key;

pub use labels_param::GetLabelsPartParam;
pub use labels_result::GetLabelsPartResult;
pub use partition_key::PartitionKey;
