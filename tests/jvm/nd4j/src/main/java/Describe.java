import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.StringJoiner;
import org.bytedeco.javacpp.BytePointer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;

/** An array's value as one line, taken from ND4J's memory and so from none of its file formats. */
final class Describe {
  /** The type, the shape, and in hex the little-endian elements in row-major order. */
  static String array(INDArray array) {
    long[] shape = array.isEmpty() && array.rank() == 0 ? new long[] {0} : array.shape();
    return array.dataType().name() + " " + Arrays.toString(shape) + " " + elements(array);
  }

  private static String elements(INDArray array) {
    if (array.isEmpty()) {
      return "";
    }
    if (array.dataType() == DataType.UTF8) {
      var strings = new StringJoiner(",");
      for (long i = 0; i < array.length(); i++) {
        strings.add(HexFormat.of().formatHex(array.getString(i).getBytes(StandardCharsets.UTF_8)));
      }
      return strings.toString();
    }
    INDArray rowMajor = array.dup('c');
    var bytes = new byte[(int) array.length() * array.dataType().width()];
    memory(rowMajor).get(bytes);
    java.lang.ref.Reference.reachabilityFence(rowMajor);
    return HexFormat.of().formatHex(bytes);
  }

  static BytePointer memory(INDArray array) {
    return new BytePointer(array.data().addressPointer());
  }
}
