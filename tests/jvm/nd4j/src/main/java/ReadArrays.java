import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.bytedeco.javacpp.BytePointer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.compression.CompressedDataBuffer;
import org.nd4j.linalg.factory.Nd4j;

/** Reads each file in the folder {@code args[0]}, and prints its name and its value or error. */
public final class ReadArrays {
  public static void main(String[] args) throws IOException {
    try (var files = Files.list(Path.of(args[0]))) {
      for (Path file : files.sorted().toList()) {
        String name = file.getFileName().toString();
        Form form = Form.valueOf(name.substring(name.lastIndexOf('.') + 1));
        String outcome;
        try {
          outcome = describe(form.read(Files.readAllBytes(file)));
        } catch (RuntimeException e) {
          outcome = "throws " + e.toString().replace('\n', ' ');
        }
        System.out.println(name + "\t" + outcome);
      }
    }
  }

  private static String describe(INDArray array) {
    if (!array.isCompressed()) {
      return Describe.array(array);
    }
    var buffer = (CompressedDataBuffer) array.data();
    var descriptor = buffer.getCompressionDescriptor();
    boolean isHalves = descriptor.getCompressionAlgorithm().equals("FLOAT16");
    DataType type = isHalves ? DataType.HALF : descriptor.getOriginalDataType();
    boolean isSizedFloats = type == DataType.FLOAT && descriptor.getOriginalElementSize() == 4;
    if (descriptor.getCompressionAlgorithm().equals("GZIP") || isSizedFloats) {
      return Describe.array(Nd4j.getCompressor().decompress(array));
    }
    // This release has no FLOAT16, and its NOOP works only on floats from BinarySerde: it sizes
    // every buffer for them, and the stream form leaves it no element size to copy by.
    // It does read all these records, so take the payload that it found.
    var payload = new byte[(int) descriptor.getCompressedLength()];
    new BytePointer(buffer.addressPointer()).get(payload);
    INDArray elements = Nd4j.createUninitialized(type, array.shape(), array.ordering());
    Describe.memory(elements).put(payload);
    return Describe.array(elements);
  }
}
