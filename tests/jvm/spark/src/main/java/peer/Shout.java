package peer;

import java.util.List;
import java.util.Locale;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.compress.SnappyCodec;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.hadoop.mapred.SequenceFileInputFormat;
import org.apache.hadoop.mapred.SequenceFileOutputFormat;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaHadoopRDD;
import org.apache.spark.api.java.JavaSparkContext;

/**
 * {@code Shout FILE...} has Spark read each file of (LongWritable, Text) in several splits, and save
 * the records in upper case to the folder {@code FILE.out}, a part for each split. For each file it
 * prints a line of the splits' byte ranges.
 */
public final class Shout {
  private static final int SPLITS = 5;

  @SuppressWarnings("unchecked")
  public static void main(String[] files) {
    SparkConf conf =
        new SparkConf()
            .setAppName("shout")
            .setMaster("local[2]")
            .set("spark.driver.host", "127.0.0.1")
            .set("spark.driver.bindAddress", "127.0.0.1")
            .set("spark.ui.enabled", "false")
            .set("spark.log.level", "WARN");
    try (JavaSparkContext spark = new JavaSparkContext(conf)) {
      // What `sequenceFile` uses; but the RDD that it returns does not show its splits.
      var format = new SequenceFileInputFormat<LongWritable, Text>().getClass();
      for (String file : files) {
        var records =
            (JavaHadoopRDD<LongWritable, Text>)
                spark.hadoopFile(file, format, LongWritable.class, Text.class, SPLITS);
        System.out.println("splits " + String.join(" ", ranges(records)));
        records
            .mapValues(text -> new Text(text.toString().toUpperCase(Locale.ROOT)))
            .saveAsHadoopFile(
                file + ".out",
                LongWritable.class,
                Text.class,
                SequenceFileOutputFormat.class,
                SnappyCodec.class);
      }
    }
  }

  private static List<String> ranges(JavaHadoopRDD<LongWritable, Text> records) {
    return records
        .mapPartitionsWithInputSplit(
            (split, unused) -> {
              long start = ((FileSplit) split).getStart();
              return List.of(start + ".." + (start + ((FileSplit) split).getLength())).iterator();
            },
            false)
        .collect();
  }
}
