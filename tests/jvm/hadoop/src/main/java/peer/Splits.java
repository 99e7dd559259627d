package peer;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.hadoop.mapred.SequenceFileRecordReader;

/**
 * {@code Splits LIST} takes lines of a file, a start and an end, parted by tabs. For each it prints
 * a line of the keys that Hadoop's record reader finds in that byte range.
 */
public final class Splits {
  public static void main(String[] args) throws IOException {
    Configuration conf = new Configuration();
    for (String line : Files.readAllLines(Paths.get(args[0]))) {
      String[] fields = line.split("\t");
      long start = Long.parseLong(fields[1]);
      long length = Long.parseLong(fields[2]) - start;
      FileSplit split = new FileSplit(new Path(fields[0]), start, length, new String[0]);
      StringBuilder keys = new StringBuilder();
      try (var reader = new SequenceFileRecordReader<LongWritable, Text>(conf, split)) {
        LongWritable key = new LongWritable();
        while (reader.next(key, new Text())) {
          keys.append(key.get()).append(' ');
        }
      }
      System.out.println(keys);
    }
  }
}
