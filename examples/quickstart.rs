//! A derived struct reads what `examples/java/Order.java` wrote, and writes the same bytes.

use serde::{Deserialize, Serialize};

/// The fields in the order of the Java class's `write` method.
#[derive(Debug, Serialize, Deserialize)]
struct Order {
    id: i64,
    customer: String,
    prices: Vec<f64>,
    coupon: Option<String>,
}

fn main() -> serde_dataoutput::Result<()> {
    let from_java = include_bytes!("data/order.bin");

    let order: Order = serde_dataoutput::from_slice(from_java)?;
    println!("{order:?}\n");
    println!("{}", serde_dataoutput::explain::<Order>(from_java));

    assert_eq!(serde_dataoutput::to_vec(&order)?, from_java);
    println!("Written again, it is the same {} bytes.", from_java.len());
    Ok(())
}
