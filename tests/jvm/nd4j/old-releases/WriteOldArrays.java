import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.serde.binary.BinarySerde;

/**
 * Writes an array under each compressor that ND4J has since dropped, into the folder {@code
 * args[0]}, and prints each file's name with the values that ND4J itself gets back.
 */
public final class WriteOldArrays {
  public static void main(String[] args) throws Exception {
    Path folder = Path.of(args[0]);
    for (var type : new DataBuffer.Type[] {DataBuffer.Type.FLOAT, DataBuffer.Type.DOUBLE}) {
      Nd4j.setDataType(type);
      for (String codec : "NONE GZIP NOOP FLOAT16 FLOAT8 INT8 UINT8 INT16 THRESHOLD".split(" ")) {
        double[] values = {0.1, -2.7, 15, 0, 0.03, -0.0004};
        INDArray array = Nd4j.create(values, new int[] {2, 3}, 'f');
        if (!codec.equals("NONE")) {
          array = Nd4j.getCompressor().compress(array, codec);
        }
        var stream = new ByteArrayOutputStream();
        Nd4j.write(array, new DataOutputStream(stream));
        // A descriptor cannot name these two.
        byte[] record =
            codec.matches("UINT8|THRESHOLD") ? null : bytes(BinarySerde.toByteBuffer(array));

        INDArray back = array.isCompressed() ? Nd4j.getCompressor().decompress(array) : array;
        String rowMajor = Arrays.toString(back.dup('c').data().asDouble());
        String name = (type + "-" + codec).toLowerCase();
        Files.write(folder.resolve(name + ".stream"), stream.toByteArray());
        System.out.println(name + ".stream\t" + type + "\t" + rowMajor);
        if (record != null) {
          Files.write(folder.resolve(name + ".serde"), record);
          System.out.println(name + ".serde\t" + type + "\t" + rowMajor);
        }
      }
    }
  }

  private static byte[] bytes(ByteBuffer buffer) {
    var bytes = new byte[buffer.remaining()];
    buffer.get(bytes);
    return bytes;
  }
}
