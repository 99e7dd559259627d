package peer;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.Writable;

/** A user's own value class. */
public final class Visit implements Writable {
  private String page;
  private double seconds;
  private final BytesWritable body = new BytesWritable();

  @Override
  public void write(DataOutput out) throws IOException {
    out.writeUTF(page);
    out.writeDouble(seconds);
    body.write(out);
  }

  @Override
  public void readFields(DataInput in) throws IOException {
    page = in.readUTF();
    seconds = in.readDouble();
    body.readFields(in);
  }
}
