use serde_derive::{Deserialize, Serialize};

/// Names one partition of a matrix, and the rows and columns it holds.
///
/// This is `com.tencent.angel.PartitionKey` of Angel 2.4.0 to 3.3.0: 36 bytes, the fields in the
/// order below. [`Default`] gives what Java's constructor without arguments does.
///
/// ```
/// use serde_dataoutput::angel::PartitionKey;
///
/// let key = PartitionKey { matrix_id: 7, start_col: 0, end_col: 1000, ..Default::default() };
/// assert_eq!(serde_dataoutput::to_vec(&key)?.len(), 36);
/// # Ok::<(), serde_dataoutput::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct PartitionKey {
    /// The matrix that the partition belongs to.
    pub matrix_id: i32,
    /// The partition's number within its matrix.
    pub partition_id: i32,
    /// The first row.
    pub start_row: i32,
    /// One past the last row.
    pub end_row: i32,
    /// The first column. In a matrix of labels, the columns are the node ids.
    pub start_col: i64,
    /// One past the last column.
    pub end_col: i64,
    /// Java's `indexNum`, which is -1 unless it was set.
    pub index_num: i32,
}

impl Default for PartitionKey {
    fn default() -> Self {
        Self {
            matrix_id: 0,
            partition_id: 0,
            start_row: -1,
            end_row: -1,
            start_col: -1,
            end_col: -1,
            index_num: -1,
        }
    }
}
