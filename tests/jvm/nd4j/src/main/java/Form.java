import com.google.flatbuffers.FlatBufferBuilder;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.nd4j.graph.FlatArray;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.serde.binary.BinarySerde;

/** ND4J's three ways to store an array. Each constant is also a file extension. */
enum Form {
  stream {
    byte[] write(INDArray array) throws IOException {
      var bytes = new ByteArrayOutputStream();
      Nd4j.write(array, new DataOutputStream(bytes));
      return bytes.toByteArray();
    }

    INDArray read(byte[] bytes) {
      return Nd4j.read(new DataInputStream(new ByteArrayInputStream(bytes)));
    }
  },
  serde {
    byte[] write(INDArray array) {
      return remaining(BinarySerde.toByteBuffer(array));
    }

    INDArray read(byte[] bytes) {
      return BinarySerde.toArray(ByteBuffer.wrap(bytes));
    }
  },
  flat {
    byte[] write(INDArray array) {
      var builder = new FlatBufferBuilder(0);
      builder.finish(array.toFlatArray(builder));
      return builder.sizedByteArray();
    }

    INDArray read(byte[] bytes) {
      return Nd4j.createFromFlatArray(FlatArray.getRootAsFlatArray(ByteBuffer.wrap(bytes)));
    }
  };

  abstract byte[] write(INDArray array) throws IOException;

  abstract INDArray read(byte[] bytes);

  static byte[] remaining(ByteBuffer buffer) {
    var bytes = new byte[buffer.remaining()];
    buffer.get(bytes);
    return bytes;
  }
}
