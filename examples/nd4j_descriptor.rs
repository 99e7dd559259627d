//! Describes a compressed buffer for ND4J, and reads the description back.

use serde_dataoutput::Config;
use serde_dataoutput::nd4j::{CompressionAlgorithm, CompressionDescriptor, DataType};

fn main() -> serde_dataoutput::Result<()> {
    let descriptor =
        CompressionDescriptor::new(DataType::Float, 1000, CompressionAlgorithm::Float16)?;

    // In Java: CompressionDescriptor.fromByteBuffer(ByteBuffer.wrap(bytes).order(nativeOrder()))
    let bytes = descriptor.to_native_bytes();
    let native = Config::new().little_endian(cfg!(target_endian = "little"));
    println!("{}", native.explain::<CompressionDescriptor>(&bytes));
    assert_eq!(CompressionDescriptor::from_native_bytes(&bytes)?, descriptor);

    let old = CompressionDescriptor::from_native_bytes(&bytes[..CompressionDescriptor::OLD_LEN])?;
    println!(
        "Up to 1.0.0-beta3 the last field is missing, and reads as {}.",
        old.original_data_type
    );
    Ok(())
}
