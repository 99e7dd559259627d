package peer;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.SequenceFile.Reader;
import org.apache.hadoop.io.SequenceFile.Writer;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.Text;

/**
 * {@code Speed FILE ROUNDS} times Hadoop reading a file of (LongWritable, Text) and writing its
 * records again, with its default settings and with the fastest ones. It prints lines of a name, a
 * tab and nanoseconds.
 */
public final class Speed {
  public static void main(String[] args) throws IOException {
    Configuration tuned = new Configuration();
    tuned.set("fs.file.impl", "org.apache.hadoop.fs.RawLocalFileSystem");
    tuned.setBoolean("fs.file.impl.disable.cache", true);
    tuned.setInt("io.file.buffer.size", 1 << 16);
    Path source = new Path(args[0]);
    int rounds = Integer.parseInt(args[1]);

    List<LongWritable> keys = new ArrayList<>();
    List<Text> values = new ArrayList<>();
    Writer.Option compression;
    try (Reader reader = new Reader(tuned, Reader.file(source))) {
      compression = Writer.compression(reader.getCompressionType(), reader.getCompressionCodec());
      LongWritable key = new LongWritable();
      for (Text value = new Text(); reader.next(key, value); ) {
        keys.add(new LongWritable(key.get()));
        values.add(new Text(value));
      }
    }

    Path copy = source.suffix(".copy");
    for (String name : List.of("tuned", "default")) {
      Configuration conf = name.equals("tuned") ? tuned : new Configuration();
      for (int round = 0; round < rounds; round++) {
        long start = System.nanoTime();
        write(conf, copy, compression, keys, values);
        long middle = System.nanoTime();
        int count = read(conf, copy);
        long end = System.nanoTime();
        if (count != keys.size()) {
          throw new AssertionError(count);
        }
        System.out.printf("write %s\t%d%nread %s\t%d%n", name, middle - start, name, end - middle);
        FileSystem.get(conf).delete(copy, false);
      }
    }
  }

  private static void write(
      Configuration conf, Path path, Writer.Option compression, List<LongWritable> keys, List<Text> values)
      throws IOException {
    try (Writer writer =
        SequenceFile.createWriter(
            conf,
            Writer.file(path),
            Writer.keyClass(LongWritable.class),
            Writer.valueClass(Text.class),
            compression)) {
      for (int i = 0; i < keys.size(); i++) {
        writer.append(keys.get(i), values.get(i));
      }
    }
  }

  private static int read(Configuration conf, Path path) throws IOException {
    int count = 0;
    try (Reader reader = new Reader(conf, Reader.file(path))) {
      LongWritable key = new LongWritable();
      for (Text value = new Text(); reader.next(key, value); ) {
        count++;
      }
    }
    return count;
  }
}
