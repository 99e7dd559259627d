package conformance;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * The Java half of the differential test: PEER SEED COUNT FROM_RUST TO_RUST.
 *
 * <p>Makes up the same values as the Rust half, writes them, and checks that Rust's bytes read as
 * those values. Prints how many did.
 */
public final class Differential {
  public static void main(String[] args) throws IOException {
    Peer peer = Peer.valueOf(args[0]);
    var samples = Layout.array(Integer.parseInt(args[2]), Model.SAMPLE);
    List<?> expected = samples.random().apply(new Dice(Long.parseLong(args[1])));
    Files.write(Path.of(args[4]), peer.bytesOf(out -> samples.write(out, expected)));

    List<?> read = peer.read(samples, Files.readAllBytes(Path.of(args[3])));
    for (int i = 0; i < expected.size(); i++) {
      if (!read.get(i).equals(expected.get(i))) {
        throw new AssertionError("value " + i + " is " + read.get(i) + ", not " + expected.get(i));
      }
    }
    System.out.print(read.size());
  }
}
