import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;

/** The Java side of the quickstart: {@code java examples/java/Order.java > examples/data/order.bin} */
public final class Order {
  long id = 42;
  String customer = "Zo\u00eb";
  double[] prices = {9.5, 120.0, 0.25};
  String coupon = null;

  void write(DataOutput out) throws IOException {
    out.writeLong(id);
    out.writeUTF(customer);
    out.writeInt(prices.length);
    for (double price : prices) out.writeDouble(price);
    out.writeBoolean(coupon != null);
    if (coupon != null) out.writeUTF(coupon);
  }

  public static void main(String[] args) throws IOException {
    try (DataOutputStream out = new DataOutputStream(System.out)) {
      new Order().write(out);
    }
  }
}
