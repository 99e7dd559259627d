package peer;

import java.io.File;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.SequenceFile.Reader;
import org.apache.hadoop.io.SequenceFile.Writer;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.util.ReflectionUtils;

/**
 * {@code Copy FROM TO} decodes every SequenceFile in one folder to objects, and writes those to
 * another folder with the same classes, compression and metadata.
 */
public final class Copy {
  public static void main(String[] args) throws IOException {
    Configuration conf = new Configuration();
    for (String name : new File(args[0]).list((folder, name) -> !name.startsWith("."))) {
      try {
        copy(conf, new Path(args[0], name), new Path(args[1], name));
      } catch (IOException | RuntimeException e) {
        throw new IOException(name, e);
      }
    }
  }

  private static void copy(Configuration conf, Path from, Path to) throws IOException {
    try (Reader reader = new Reader(conf, Reader.file(from));
        Writer writer =
            SequenceFile.createWriter(
                conf,
                Writer.file(to),
                Writer.keyClass(reader.getKeyClass()),
                Writer.valueClass(reader.getValueClass()),
                Writer.compression(reader.getCompressionType(), reader.getCompressionCodec()),
                Writer.metadata(reader.getMetadata()))) {
      Writable key = (Writable) ReflectionUtils.newInstance(reader.getKeyClass(), conf);
      Writable value = (Writable) ReflectionUtils.newInstance(reader.getValueClass(), conf);
      while (reader.next(key, value)) {
        writer.append(key, value);
      }
    }
  }
}
