package peer;

import java.io.ByteArrayInputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.Objects;
import org.apache.hadoop.io.*;

/**
 * Values of the less common classes, back to back. With no argument they are written to standard
 * output, which is {@code tests/vectors/hadoop/assorted.bin}. Given a file, it has to hold them.
 */
@SuppressWarnings("deprecation")
public final class Assorted {
  private static final String WORDS = "a\0\u00e9\ud83d\ude00";
  private static final byte[] BYTES = {0, 1, -1};

  public static void main(String[] args) throws IOException {
    if (args.length == 0) {
      write(new DataOutputStream(System.out));
      System.out.flush();
      return;
    }
    var in = new DataInputStream(new ByteArrayInputStream(Files.readAllBytes(Paths.get(args[0]))));
    check(in);
    expect(in.read(), -1);
  }

  private static IntWritable[][] rows() {
    return new IntWritable[][] {{new IntWritable(1), new IntWritable(-2)}, {}, {new IntWritable(3)}};
  }

  private static SortedMapWritable<DoubleWritable> sorted() {
    var sorted = new SortedMapWritable<DoubleWritable>();
    sorted.put(new DoubleWritable(0.0), new VLongWritable(1L << 40));
    sorted.put(new DoubleWritable(-0.0), new ByteWritable((byte) -2));
    sorted.put(new DoubleWritable(-7.5), new MD5Hash("000102030405060708090a0b0c0d0e0f"));
    return sorted;
  }

  private static MapWritable map() {
    MapWritable map = new MapWritable();
    map.put(new UTF8(WORDS), sorted());
    return map;
  }

  private static void write(DataOutput out) throws IOException {
    new TwoDArrayWritable(IntWritable.class, rows()).write(out);
    new UTF8(WORDS).write(out);
    map().write(out);
    WritableUtils.writeCompressedString(out, WORDS);
    WritableUtils.writeCompressedString(out, null);
    WritableUtils.writeCompressedByteArray(out, BYTES);
  }

  private static void check(DataInput in) throws IOException {
    TwoDArrayWritable rows = new TwoDArrayWritable(IntWritable.class);
    rows.readFields(in);
    expect(rows.get(), rows());
    expect(UTF8.readString(in), WORDS);
    MapWritable map = new MapWritable();
    map.readFields(in);
    expect(map, map());
    expect(WritableUtils.readCompressedString(in), WORDS);
    expect(WritableUtils.readCompressedString(in), null);
    expect(WritableUtils.readCompressedByteArray(in), BYTES);
  }

  private static void expect(Object found, Object expected) {
    if (!Objects.deepEquals(found, expected)) {
      throw new AssertionError(Arrays.deepToString(new Object[] {found, expected}));
    }
  }
}
