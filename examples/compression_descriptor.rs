//! One field list gives ND4J's compression descriptor in both byte orders and both lengths.

use serde_dataoutput::nd4j::{CompressionAlgorithm, CompressionDescriptor, DataType};

fn main() -> serde_dataoutput::Result<()> {
    let descriptor =
        CompressionDescriptor::new(DataType::Float, 1000, CompressionAlgorithm::Float16)?;
    println!("{descriptor:#?}\n");

    let native = descriptor.to_native_bytes();
    println!("through serde, big-endian:  {}", hex::encode(serde_dataoutput::to_vec(&descriptor)?));
    println!("as ND4J's toByteBuffer:     {}", hex::encode(native));
    assert_eq!(CompressionDescriptor::from_native_bytes(&native)?, descriptor);

    // Older releases end the descriptor before its data type.
    let old = CompressionDescriptor::from_native_bytes(&native[..CompressionDescriptor::OLD_LEN])?;
    println!("data type of the older form: {:?}", old.original_data_type);
    assert_eq!(old.original_data_type, DataType::Unknown);
    Ok(())
}
