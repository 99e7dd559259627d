import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.lang.reflect.Array;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Reads and writes the tagged encoding of serde_dataoutput, which docs/tagged.md specifies. Copy
 * this file into your project; it needs Java 8 and nothing else.
 *
 * <pre>
 * Rust                           read gives                   write also takes
 * None, ()                       null
 * bool, f32, f64                 Boolean, Float, Double
 * integers                       Long, or BigInteger beyond   Byte, Short, Integer
 * String, char, unit variant     String                       Character, Enum
 * Vec of u8, bytes               byte[]                       ByteBuffer
 * Vec of bool, f32 or f64        boolean[], float[], double[]
 * other sequences, tuples        List                         Collection, short[], int[], long[]
 * struct, map                    Map, in the order written
 * variant with content           Tagged.Variant
 * Some(x)                        x; Tagged.Some if x is null
 * </pre>
 */
public final class Tagged {
  private static final int END = 0x00, NULL = 0x01, FALSE = 0x02, TRUE = 0x03;
  /** From I8 to U128, each width has an even tag for signed and the next for unsigned. */
  private static final int I8 = 0x04, U8 = 0x05, I16 = 0x06, I32 = 0x08, I64 = 0x0a, U128 = 0x0d;
  private static final int F32 = 0x0e, F64 = 0x0f, ARRAY = 0x10;
  private static final int SOME = 0x20, STRING = 0x21, BYTES = 0x22, LIST = 0x23, MAP = 0x24;
  private static final int VARIANT = 0x25, NEW_NAME = 0x26, NAME = 0x27;
  private static final int SHORT_NAME = 0x30, SHORT_STRING = 0x60, SMALL_INT = 0x80;
  private static final int MAX_DEPTH = 256;

  private Tagged() {}

  /** Reads one value and nothing after it. Bad input is an IOException. */
  public static Object read(DataInput in) throws IOException {
    return new Reader(in).value(0);
  }

  /** Writes one value. One that has no encoding is an IOException. */
  public static void write(DataOutput out, Object value) throws IOException {
    new Writer(out).value(value, 0);
  }

  /** A variant of a Rust enum. Its content is a value, a List or a Map. */
  public static final class Variant {
    public final String name;
    public final Object content;

    public Variant(String name, Object content) {
      this.name = Objects.requireNonNull(name);
      this.content = content;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Variant
          && name.equals(((Variant) other).name)
          && Objects.deepEquals(content, ((Variant) other).content);
    }

    @Override
    public int hashCode() {
      return Arrays.deepHashCode(new Object[] {name, content});
    }

    @Override
    public String toString() {
      return name + "(" + content + ")";
    }
  }

  /** Tells Some(None) from None. */
  public static final class Some {
    public final Object value;

    public Some(Object value) {
      this.value = value;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Some && Objects.deepEquals(value, ((Some) other).value);
    }

    @Override
    public int hashCode() {
      return Arrays.deepHashCode(new Object[] {value});
    }

    @Override
    public String toString() {
      return "Some(" + value + ")";
    }
  }

  private static int widthOf(int integerTag) {
    return 1 << ((integerTag - I8) / 2);
  }

  private static void checkDepth(int depth) throws IOException {
    if (depth > MAX_DEPTH) throw new IOException("values nest deeper than " + MAX_DEPTH);
  }

  private static final class Reader {
    private final DataInput in;
    private final List<String> names = new ArrayList<>();

    Reader(DataInput in) {
      this.in = in;
    }

    Object value(int depth) throws IOException {
      return value(in.readUnsignedByte(), depth);
    }

    private Object value(int tag, int depth) throws IOException {
      checkDepth(depth);
      if (tag >= SMALL_INT) return (long) (tag - SMALL_INT);
      if (tag >= SHORT_STRING) return text(tag - SHORT_STRING);
      if (tag >= SHORT_NAME) return name(tag - SHORT_NAME);
      if (tag >= I8 && tag <= U128) return integer(tag);
      if (tag >= ARRAY + TRUE && tag <= ARRAY + F64) return array(tag - ARRAY, count());
      switch (tag) {
        case NULL:
          return null;
        case FALSE:
        case TRUE:
          return tag == TRUE;
        case F32:
          return in.readFloat();
        case F64:
          return in.readDouble();
        case SOME:
          Object inner = value(depth + 1);
          return inner == null || inner instanceof Some ? new Some(inner) : inner;
        case STRING:
          return text(count());
        case BYTES:
          return bytes(count());
        case LIST:
          List<Object> list = new ArrayList<>();
          for (int left = count(); left > 0; left--) list.add(value(depth + 1));
          return list;
        case MAP:
          Map<Object, Object> map = new LinkedHashMap<>();
          for (int key = in.readUnsignedByte(); key != END; key = in.readUnsignedByte()) {
            map.put(value(key, depth + 1), value(depth + 1));
          }
          return map;
        case VARIANT:
          Object name = value(depth + 1);
          if (!(name instanceof String)) throw new IOException("a variant's name is not a string");
          return new Variant((String) name, value(depth + 1));
        case NEW_NAME:
          names.add(text(in.readUnsignedByte()));
          return name(names.size() - 1);
        case NAME:
          return name(count());
        default:
          throw new IOException(String.format("%02x is not the tag of a value", tag));
      }
    }

    private Object integer(int tag) throws IOException {
      byte[] bytes = bytes(widthOf(tag));
      BigInteger value = tag % 2 == 0 ? new BigInteger(bytes) : new BigInteger(1, bytes);
      return value.bitLength() < Long.SIZE ? (Object) value.longValue() : value;
    }

    private Object array(int element, int count) throws IOException {
      switch (element) {
        case U8:
          return bytes(count);
        case TRUE:
          byte[] flags = bytes(count);
          boolean[] booleans = new boolean[count];
          for (int i = 0; i < count; i++) booleans[i] = flags[i] != 0;
          return booleans;
        case F32:
          ByteBuffer floatBytes = ByteBuffer.wrap(bytes(4L * count));
          float[] floats = new float[count];
          floatBytes.asFloatBuffer().get(floats);
          return floats;
        case F64:
          ByteBuffer doubleBytes = ByteBuffer.wrap(bytes(8L * count));
          double[] doubles = new double[count];
          doubleBytes.asDoubleBuffer().get(doubles);
          return doubles;
        default:
          // Rust writes a short Vec of integers as a list, so a long one has to read as one too.
          List<Object> integers = new ArrayList<>();
          while (integers.size() < count) integers.add(integer(element));
          return integers;
      }
    }

    private int count() throws IOException {
      long count = 0;
      for (int shift = 0; shift < 35; shift += 7) {
        int group = in.readUnsignedByte();
        count |= (long) (group & 0x7f) << shift;
        if (count > Integer.MAX_VALUE) break;
        if (group < 0x80) return (int) count;
      }
      throw new IOException("a count is over " + Integer.MAX_VALUE);
    }

    /** The array grows as its bytes arrive, so a false length costs no memory. */
    private byte[] bytes(long length) throws IOException {
      if (length > Integer.MAX_VALUE - 8) throw new IOException(length + " bytes fit no array");
      byte[] bytes = new byte[0];
      while (bytes.length < length) {
        int filled = bytes.length;
        bytes = Arrays.copyOf(bytes, (int) Math.min(length, 2L * filled + 8192));
        in.readFully(bytes, filled, bytes.length - filled);
      }
      return bytes;
    }

    private String text(int length) throws IOException {
      return StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes(length))).toString();
    }

    private String name(int number) throws IOException {
      if (number >= names.size()) throw new IOException("name " + number + " was never spelled");
      return names.get(number);
    }
  }

  private static final class Writer {
    private static final int MAX_ENTRIES_FOR_NAMES = 64, MAX_NAMES_FOR_KEYS = 1024;

    private final DataOutput out;
    private final Map<String, Integer> names = new HashMap<>();

    Writer(DataOutput out) {
      this.out = out;
    }

    void value(Object value, int depth) throws IOException {
      checkDepth(depth);
      if (value == null) {
        out.writeByte(NULL);
      } else if (value instanceof Boolean) {
        out.writeByte((Boolean) value ? TRUE : FALSE);
      } else if (value instanceof Float || value instanceof Double) {
        out.writeByte(value instanceof Float ? F32 : F64);
        primitive(value);
      } else if (value instanceof Long || value instanceof Integer
          || value instanceof Short || value instanceof Byte) {
        integer(BigInteger.valueOf(((Number) value).longValue()));
      } else if (value instanceof BigInteger) {
        integer((BigInteger) value);
      } else if (value instanceof CharSequence || value instanceof Character) {
        string(utf8(value.toString()));
      } else if (value instanceof Enum) {
        name(((Enum<?>) value).name());
      } else if (value instanceof Some) {
        out.writeByte(SOME);
        value(((Some) value).value, depth + 1);
      } else if (value instanceof Variant) {
        out.writeByte(VARIANT);
        name(((Variant) value).name);
        value(((Variant) value).content, depth + 1);
      } else if (value instanceof Collection) {
        head(LIST, ((Collection<?>) value).size());
        for (Object element : (Collection<?>) value) value(element, depth + 1);
      } else if (value instanceof Map) {
        map((Map<?, ?>) value, depth + 1);
      } else if (value instanceof byte[]) {
        head(ARRAY + U8, ((byte[]) value).length);
        out.write((byte[]) value);
      } else if (value instanceof ByteBuffer) {
        byte[] bytes = new byte[((ByteBuffer) value).remaining()];
        ((ByteBuffer) value).duplicate().get(bytes);
        head(BYTES, bytes.length);
        out.write(bytes);
      } else {
        head(ARRAY + elementTag(value), Array.getLength(value));
        for (int i = 0; i < Array.getLength(value); i++) primitive(Array.get(value, i));
      }
    }

    private static int elementTag(Object array) throws IOException {
      if (array instanceof boolean[]) return TRUE;
      if (array instanceof short[]) return I16;
      if (array instanceof int[]) return I32;
      if (array instanceof long[]) return I64;
      if (array instanceof float[]) return F32;
      if (array instanceof double[]) return F64;
      throw new IOException(array.getClass().getName() + " has no tagged encoding");
    }

    /** Floats go as raw bits, because DataOutputStream would change a NaN. */
    private void primitive(Object value) throws IOException {
      if (value instanceof Boolean) out.writeBoolean((Boolean) value);
      else if (value instanceof Short) out.writeShort((Short) value);
      else if (value instanceof Integer) out.writeInt((Integer) value);
      else if (value instanceof Long) out.writeLong((Long) value);
      else if (value instanceof Float) out.writeInt(Float.floatToRawIntBits((Float) value));
      else out.writeLong(Double.doubleToRawLongBits((Double) value));
    }

    private void integer(BigInteger value) throws IOException {
      boolean negative = value.signum() < 0;
      int bits = value.bitLength() + (negative ? 1 : 0);
      if (bits > 128) throw new IOException(value + " does not fit 128 bits");
      if (!negative && bits <= 7) {
        out.writeByte(SMALL_INT + value.intValue());
        return;
      }
      int tag = negative ? I8 : U8;
      while (8 * widthOf(tag) < bits) tag += 2;
      out.writeByte(tag);
      for (int shift = 8 * widthOf(tag) - 8; shift >= 0; shift -= 8) {
        out.writeByte(value.shiftRight(shift).intValue());
      }
    }

    private void map(Map<?, ?> map, int depth) throws IOException {
      out.writeByte(MAP);
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        Object key = entry.getKey();
        boolean isName =
            key instanceof String
                && map.size() <= MAX_ENTRIES_FOR_NAMES
                && (names.size() < MAX_NAMES_FOR_KEYS || names.containsKey(key));
        if (isName) name((String) key);
        else value(key, depth);
        value(entry.getValue(), depth);
      }
      out.writeByte(END);
    }

    private void name(String name) throws IOException {
      Integer number = names.get(name);
      if (number != null) {
        if (number < SHORT_STRING - SHORT_NAME) out.writeByte(SHORT_NAME + number);
        else head(NAME, number);
        return;
      }
      byte[] text = utf8(name);
      if (text.length > 0xff) {
        string(text);
        return;
      }
      names.put(name, names.size());
      out.writeByte(NEW_NAME);
      out.writeByte(text.length);
      out.write(text);
    }

    private void string(byte[] text) throws IOException {
      if (text.length < SMALL_INT - SHORT_STRING) out.writeByte(SHORT_STRING + text.length);
      else head(STRING, text.length);
      out.write(text);
    }

    private void head(int tag, int count) throws IOException {
      out.writeByte(tag);
      for (; count > 0x7f; count >>= 7) out.writeByte(count | 0x80);
      out.writeByte(count);
    }

    /** Refuses a lone surrogate, which getBytes would turn into a question mark. */
    private static byte[] utf8(String text) throws IOException {
      ByteBuffer bytes = StandardCharsets.UTF_8.newEncoder().encode(CharBuffer.wrap(text));
      return Arrays.copyOf(bytes.array(), bytes.limit());
    }
  }
}
