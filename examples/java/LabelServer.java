import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Answers requests in the layout of Angel's GetLabelsPartParam, from standard input to output. */
public final class LabelServer {
  private static final Map<Long, Float> LABELS = Map.of(7L, 1f, 42L, 0f, 1500L, 2f, 2999L, 1f);

  public static void main(String[] args) throws IOException {
    DataInputStream in = new DataInputStream(new BufferedInputStream(System.in));
    DataOutputStream out = new DataOutputStream(new BufferedOutputStream(System.out));
    while (hasMore(in)) {
      answer(in, out);
      out.flush();
    }
  }

  private static boolean hasMore(DataInputStream in) throws IOException {
    in.mark(1);
    boolean more = in.read() >= 0;
    in.reset();
    return more;
  }

  private static void answer(DataInputStream in, DataOutputStream out) throws IOException {
    in.readInt(); // matrixId
    in.readInt(); // The PartitionKey starts with the matrixId again.
    in.readInt(); // partitionId
    in.readInt(); // startRow
    in.readInt(); // endRow
    long startCol = in.readLong();
    long endCol = in.readLong();
    in.readInt(); // indexNum

    List<Long> labelled = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      long node = in.readLong();
      if (startCol <= node && node < endCol && LABELS.containsKey(node)) labelled.add(node);
    }

    out.writeInt(labelled.size());
    for (long node : labelled) out.writeLong(node);
    for (long node : labelled) out.writeFloat(LABELS.get(node));
  }
}
