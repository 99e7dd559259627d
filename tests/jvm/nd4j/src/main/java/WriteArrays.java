import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/**
 * Writes seeded arrays of every type, in every form, into the folder {@code args[0]}, and prints
 * each file's name, order and value.
 */
public final class WriteArrays {
  private static final DataType[] TYPES = {
    DataType.DOUBLE, DataType.FLOAT, DataType.HALF, DataType.BFLOAT16,
    DataType.LONG, DataType.INT, DataType.SHORT, DataType.BYTE,
    DataType.UINT64, DataType.UINT32, DataType.UINT16, DataType.UBYTE, DataType.BOOL,
  };
  private static final long[][] SHAPES = {
    {}, {1}, {7}, {3, 5}, {2, 3, 4}, {2, 3, 2, 2, 3, 2}, {70, 67},
  };

  private static Path folder;

  public static void main(String[] args) throws IOException {
    folder = Path.of(args[0]);
    var random = new Random(1);
    for (DataType type : TYPES) {
      for (int i = 0; i < SHAPES.length; i++) {
        for (char order : SHAPES[i].length > 1 ? new char[] {'c', 'f'} : new char[] {'c'}) {
          INDArray array = randomArray(type, SHAPES[i], order, random);
          String name = type.name() + "-" + i + order;
          save(name, array, array, Form.values());
          if (i == 3) {
            for (String codec : new String[] {"GZIP", "NOOP"}) {
              INDArray compressed = Nd4j.getCompressor().compress(array, codec);
              save(name + "-" + codec, compressed, array, Form.stream, Form.serde);
            }
          }
        }
      }
      // BinarySerde throws on an empty array.
      save(type.name() + "-empty", Nd4j.empty(type), Nd4j.empty(type), Form.stream, Form.flat);
      INDArray noRows = Nd4j.create(type, 0, 3);
      save(type.name() + "-empty0x3", noRows, noRows, Form.stream, Form.flat);
    }
    INDArray strings = Nd4j.create("alpha", "", "be ta");
    save("UTF8-2c", strings, strings, Form.serde, Form.flat);
    INDArray view = randomArray(DataType.FLOAT, new long[] {4, 6}, 'c', random).getColumn(2);
    save("FLOAT-view", view, view, Form.values());
  }

  private static void save(String name, INDArray array, INDArray value, Form... forms)
      throws IOException {
    for (Form form : forms) {
      String file = name + "." + form;
      Files.write(folder.resolve(file), form.write(array));
      System.out.println(file + "\t" + value.ordering() + "\t" + Describe.array(value));
    }
  }

  /** Any bits but a NaN's, whose payload Java's writers do not keep. */
  private static INDArray randomArray(DataType type, long[] shape, char order, Random random) {
    INDArray array = Nd4j.createUninitialized(type, shape, order);
    var bytes = new byte[(int) array.length() * type.width()];
    random.nextBytes(bytes);
    for (int top = type.width() - 1; top < bytes.length; top += type.width()) {
      if (type == DataType.BOOL) {
        bytes[top] &= 1;
      } else if (type.isFPType()) {
        bytes[top] &= ~0x20;
      }
    }
    Describe.memory(array).put(bytes);
    return array;
  }
}
