package conformance;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.LengthFieldPrepender;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Writes the files of tests/golden into the folder given. */
public final class Goldens {
  private static final long SEED = 1;
  private static final int COUNT = 120;

  public static void main(String[] args) throws IOException {
    Path folder = Path.of(args[0]);
    Files.writeString(folder.resolve("data_model.txt"), DataModelTable.write());

    var samples = Layout.array(COUNT, Model.SAMPLE);
    Object values = samples.random().apply(new Dice(SEED));
    Peer.Calls calls = out -> samples.write(out, values);
    Files.write(folder.resolve("samples_raw_nan.bin"), Peer.SYSTEMDS.bytesOf(calls));
    Files.write(folder.resolve("samples_canonical_nan.bin"), Peer.JDK.bytesOf(calls));
    Files.write(folder.resolve("netty_frames.bin"), nettyFrames());
  }

  private static byte[] nettyFrames() throws IOException {
    EmbeddedChannel channel = new EmbeddedChannel(new LengthFieldPrepender(4));
    for (List<?> shorts : List.of(List.of(1, 2), List.of(), List.of(3))) {
      byte[] body = Peer.NETTY.bytesOf(out -> Layout.list(Layout.SHORT).write(out, shorts));
      channel.writeOutbound(Unpooled.wrappedBuffer(body));
    }
    ByteBuf[] sent = channel.outboundMessages().toArray(ByteBuf[]::new);
    return ByteBufUtil.getBytes(Unpooled.wrappedBuffer(sent));
  }
}
