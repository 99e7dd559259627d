package conformance;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufInputStream;
import io.netty.buffer.ByteBufOutputStream;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.sysds.runtime.controlprogram.caching.CacheDataOutput;

/** The real implementations of DataOutput that the crate is compared with. */
enum Peer {
  /** Writes every NaN as the canonical one; the other two keep the bits. */
  JDK,
  NETTY,
  SYSTEMDS;

  interface Calls {
    void make(DataOutput out) throws IOException;
  }

  byte[] bytesOf(Calls calls) throws IOException {
    return switch (this) {
      case JDK -> {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        calls.make(new DataOutputStream(bytes));
        yield bytes.toByteArray();
      }
      case NETTY -> {
        ByteBuf buffer = Unpooled.buffer();
        calls.make(new ByteBufOutputStream(buffer));
        yield ByteBufUtil.getBytes(buffer);
      }
      case SYSTEMDS -> {
        // Its buffer is fixed, so the size has to be known first.
        CacheDataOutput out = new CacheDataOutput(JDK.bytesOf(calls).length);
        calls.make(out);
        yield out.getBytes();
      }
    };
  }

  /** Reads one value, which must take all of the bytes. */
  <T> T read(Layout<T> layout, byte[] bytes) throws IOException {
    // SystemDS's CacheDataInput lacks readFully and readUnsignedByte, so the JDK reads for it.
    InputStream in =
        this == NETTY
            ? new ByteBufInputStream(Unpooled.wrappedBuffer(bytes))
            : new DataInputStream(new ByteArrayInputStream(bytes));
    T value = layout.reader().read((DataInput) in);
    if (in.available() > 0) throw new IOException(in.available() + " bytes were left unread");
    return value;
  }
}
