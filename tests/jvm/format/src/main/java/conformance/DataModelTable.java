package conformance;

import java.io.DataOutput;
import java.io.IOException;
import java.util.HexFormat;

/** One row for each case of tests/format/data_model.rs: its name, then the hex of Java's calls. */
final class DataModelTable {
  private final StringBuilder text = new StringBuilder();

  static String write() throws IOException {
    DataModelTable table = new DataModelTable();
    table.numbers();
    table.strings();
    table.containers();
    table.enums();
    return table.text.toString();
  }

  private void numbers() throws IOException {
    row("bool", false, true);
    row("i8", Byte.MIN_VALUE);
    row("i16", (short) -2);
    row("i32", -0x01020304);
    row("i64", Long.MIN_VALUE + 1);
    row("i128", -1L, -2L);
    row("u8", (byte) 200);
    row("u16", (short) 0xfffe);
    row("u32", 0x80000001);
    row("u64", 0xf102030405060708L);
    row("u128", 1L, 2L);
    row("usize", 5L, -5L);
    row("f32", -1.5f, Float.MIN_VALUE, Float.POSITIVE_INFINITY);
    row("f64", Math.PI, -0.0, Double.NaN);
    row("f16", (short) 0x3e00);
    row("bf16", (short) (Float.floatToIntBits(1.5f) >> 16));
  }

  private void strings() throws IOException {
    row("char", '\0', 'é', '€', '\uffff');
    row("string", "", "plain", "Привет", "a\0😀");
    row("java_string", "a\ud83db");
    row("bytes", 3, new byte[] {0, 1, -1});
  }

  private void containers() throws IOException {
    row("none", false);
    row("some", true, 7);
    row("some_none", true, false);
    row("unit");
    row("unit_struct");
    row("newtype_struct", 2.5);
    row("tuple", (byte) 1, "two", 3L);
    row("tuple_struct", (byte) -1, "x");
    row("array", (short) 1, (short) 2, (short) 3);
    row("named_struct", 1, (short) -2, 0.5);
    row("recursive_struct", (byte) 1, true, (byte) 2, false);
    row("empty_seq", 0);
    row("seq", 3, 10, -20, 30);
    row("seq_of_strings", 2, "a", "");
    row("seq_of_seqs", 2, 1, 4, 0.25, 0);
    row("seq_of_units", 5);
    row("set", 2, 1L, 9L);
    row("map", 2, "a", 1L, "bé", -2L);
  }

  private void enums() throws IOException {
    row("unit_variant", 0);
    row("newtype_variant", 1, 2.0);
    row("tuple_variant", 2, 3, 4);
    row("struct_variant", 3, "p", 1, 1, (short) -2, 0.5);
  }

  private void row(String name, Object... values) throws IOException {
    byte[] bytes =
        Peer.SYSTEMDS.bytesOf(
            out -> {
              for (Object value : values) write(out, value);
            });
    text.append((name + " " + HexFormat.of().formatHex(bytes)).strip()).append('\n');
  }

  private static void write(DataOutput out, Object value) throws IOException {
    if (value instanceof Boolean v) out.writeBoolean(v);
    else if (value instanceof Byte v) out.writeByte(v);
    else if (value instanceof Short v) out.writeShort(v);
    else if (value instanceof Character v) out.writeChar(v);
    else if (value instanceof Integer v) out.writeInt(v);
    else if (value instanceof Long v) out.writeLong(v);
    else if (value instanceof Float v) out.writeFloat(v);
    else if (value instanceof Double v) out.writeDouble(v);
    else if (value instanceof String v) out.writeUTF(v);
    else out.write((byte[]) value);
  }
}
