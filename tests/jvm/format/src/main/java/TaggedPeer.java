import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;

/**
 * Reads a counted list of byte strings from standard input, each as one tagged value, and writes a
 * list with each value encoded again, or with null where Tagged refused the bytes.
 */
public final class TaggedPeer {
  public static void main(String[] args) throws IOException {
    DataInputStream in = new DataInputStream(new BufferedInputStream(System.in));
    DataOutputStream out = new DataOutputStream(new BufferedOutputStream(System.out));
    int count = in.readInt();
    out.writeInt(count);
    for (int i = 0; i < count; i++) {
      byte[] again = rewrite(in.readNBytes(in.readInt()));
      out.writeBoolean(again != null);
      if (again != null) {
        out.writeInt(again.length);
        out.write(again);
      }
    }
    out.flush();
  }

  private static byte[] rewrite(byte[] bytes) throws IOException {
    DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes));
    Object value;
    try {
      value = Tagged.read(in);
    } catch (IOException refused) {
      return null;
    }
    return in.available() == 0 ? bytesOf(value) : null;
  }

  static byte[] bytesOf(Object value) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Tagged.write(new DataOutputStream(bytes), value);
    return bytes.toByteArray();
  }
}
