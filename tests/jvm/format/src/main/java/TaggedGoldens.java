import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Writes tests/golden/tagged_*.bin, whose values tests/format/tagged_goldens.rs also has. */
public final class TaggedGoldens {
  public static void main(String[] args) throws IOException {
    Path folder = Path.of(args[0]);
    Files.write(folder.resolve("tagged_scalars.bin"), TaggedPeer.bytesOf(scalars()));
    Files.write(folder.resolve("tagged_arrays.bin"), TaggedPeer.bytesOf(arrays()));
    Files.write(folder.resolve("tagged_records.bin"), TaggedPeer.bytesOf(records()));
    Files.write(folder.resolve("tagged_names.bin"), TaggedPeer.bytesOf(names()));
    Files.write(folder.resolve("tagged_inside_plain.bin"), insidePlain());
  }

  private static Object scalars() {
    BigInteger twoTo64 = BigInteger.ONE.shiftLeft(64);
    return List.of(
        Arrays.asList(null, false, true, new Tagged.Some(null), new Tagged.Some(new Tagged.Some(null))),
        List.of(0, 127, 128, 255, 256, 65535, 65536, 1L << 32, twoTo64.subtract(BigInteger.ONE), twoTo64),
        List.of(-1, -128, -129, -32768, -32769, Integer.MIN_VALUE - 1L, Long.MIN_VALUE, twoTo64.negate()),
        List.of(1.5f, -0.0, Double.longBitsToDouble(0xfff8000000000001L)),
        List.of("", "a\0😀", "x".repeat(31), "x".repeat(32), "é".repeat(100)),
        '€');
  }

  private static Object arrays() {
    short[] shorts = new short[64];
    Arrays.fill(shorts, (short) -2);
    return List.of(
        ByteBuffer.wrap(new byte[] {0, -1}),
        new byte[] {1, -2},
        new boolean[] {true, false},
        new float[] {0.5f},
        new double[] {-2.0, 1e300},
        shorts,
        IntStream.range(0, 64).toArray(),
        IntStream.range(0, 64).asLongStream().toArray(),
        List.of(1, -1, 300));
  }

  private static Object records() {
    Object polygon = fields("name", "p", "points", List.of(fields("id", 1, "layer", -2, "weight", 0.5)));
    return List.of(
        fields("id", 300, "day", DayOfWeek.MONDAY, "shape", new Tagged.Variant("Circle", 2.0), "note", "a"),
        fields("id", 5, "day", DayOfWeek.MONDAY, "shape", new Tagged.Variant("Rectangle", List.of(3, 4))),
        fields("id", 6, "day", DayOfWeek.TUESDAY, "shape", new Tagged.Variant("Polygon", polygon)));
  }

  /** More names than have a tag of their own, a map too large for names, and other keys. */
  private static Object names() {
    return List.of(numbered(50), numbered(50), numbered(65), fields(List.of(1, 2), "pair"));
  }

  private static byte[] insidePlain() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    out.writeShort(7);
    Tagged.write(out, fields("id", 1));
    // A struct with flatten.
    out.writeInt(Integer.MIN_VALUE);
    Tagged.write(out, fields("id", 2, "more", true));
    out.writeUTF("end");
    return bytes.toByteArray();
  }

  private static Map<Object, Object> numbered(int count) {
    Map<Object, Object> map = new LinkedHashMap<>();
    for (int i = 0; i < count; i++) map.put("k" + i, i);
    return map;
  }

  private static Map<Object, Object> fields(Object... keysAndValues) {
    Map<Object, Object> map = new LinkedHashMap<>();
    for (int i = 0; i < keysAndValues.length; i += 2) map.put(keysAndValues[i], keysAndValues[i + 1]);
    return map;
  }
}
