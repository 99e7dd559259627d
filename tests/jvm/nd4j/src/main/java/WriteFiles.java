import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.util.List;
import org.deeplearning4j.nn.conf.NeuralNetConfiguration;
import org.deeplearning4j.nn.conf.layers.DenseLayer;
import org.deeplearning4j.nn.conf.layers.OutputLayer;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.deeplearning4j.util.ModelSerializer;
import org.nd4j.autodiff.samediff.SDVariable;
import org.nd4j.autodiff.samediff.SameDiff;
import org.nd4j.autodiff.samediff.TrainingConfig;
import org.nd4j.graph.ui.LogFileWriter;
import org.nd4j.graph.ui.LogFileWriter.EventSubtype;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.dataset.DataSet;
import org.nd4j.linalg.dataset.api.preprocessor.NormalizerStandardize;
import org.nd4j.linalg.dataset.api.preprocessor.serializer.NormalizerSerializer;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.learning.config.Adam;

/**
 * Trains a small model and a small graph, and saves them with a UI log into the folder {@code
 * args[0]}. {@code arrays.tsv} lists the file, name and value of each array in them.
 */
public final class WriteFiles {
  private static File folder;
  private static PrintWriter listing;

  public static void main(String[] args) throws IOException {
    folder = new File(args[0]);
    Nd4j.getRandom().setSeed(1);
    INDArray features = Nd4j.createFromArray(new float[][] {{1, 2, 3}, {4, 6, 9}});
    var data = new DataSet(features, Nd4j.createFromArray(new float[][] {{1, 0}, {0, 1}}));
    try (var writer = new PrintWriter(new File(folder, "arrays.tsv"))) {
      listing = writer;
      writeModel(data);
      writeLog(writeGraph(data));
      writeOddArrays();
    }
  }

  private static void list(String file, String name, INDArray array) {
    listing.print(file + "\t" + name + "\t" + Describe.array(array) + "\n");
  }

  private static void writeModel(DataSet data) throws IOException {
    var layers = new NeuralNetConfiguration.Builder().seed(1).updater(new Adam(0.1)).list()
        .layer(new DenseLayer.Builder().nIn(3).nOut(4).build())
        .layer(new OutputLayer.Builder().nIn(4).nOut(2).build());
    var network = new MultiLayerNetwork(layers.build());
    network.init();
    network.fit(data);
    var normalizer = new NormalizerStandardize();
    normalizer.fit(data);
    ModelSerializer.writeModel(network, new File(folder, "model.zip"), true);
    ModelSerializer.addNormalizerToModel(new File(folder, "model.zip"), normalizer);
    list("model.zip", "coefficients", network.params());
    list("model.zip", "updaterState", network.getUpdater().getStateViewArray());
    data.save(new File(folder, "dataset.bin"));
    NormalizerSerializer.getDefault().write(normalizer, new File(folder, "normalizer.bin"));
  }

  private static SameDiff writeGraph(DataSet data) throws IOException {
    SameDiff graph = SameDiff.create();
    SDVariable input = graph.placeHolder("input", DataType.FLOAT, -1, 3);
    SDVariable label = graph.placeHolder("label", DataType.FLOAT, -1, 2);
    SDVariable weights = graph.var("layer/w", Nd4j.rand(DataType.FLOAT, 3, 2).dup('f'));
    graph.constant("steps", Nd4j.createFromArray(1L, Long.MIN_VALUE));
    graph.loss.meanSquaredError("loss", label, input.mmul(weights), null);
    graph.setTrainingConfig(TrainingConfig.builder().updater(new Adam(0.1))
        .dataSetFeatureMapping("input").dataSetLabelMapping("label").build());
    graph.fit(data);
    graph.save(new File(folder, "graph.fb"), true);
    for (SDVariable variable : graph.variables()) {
      if (variable.isConstant() || variable == weights) {
        list("graph.fb", variable.name(), variable.getArr());
      }
    }
    graph.getUpdaterMap().forEach((parameter, updater) -> updater.getState().forEach((key, array) ->
        list("graph.fb", "updaterState/" + parameter + "/" + key, (INDArray) array)));
    return graph;
  }

  private static void writeLog(SameDiff graph) throws IOException {
    var file = new File(folder, "ui.log");
    Files.deleteIfExists(file.toPath());
    var log = new LogFileWriter(file);
    log.writeGraphStructure(graph);
    log.writeFinishStaticMarker();
    log.registerEventName("loss");
    log.registerEventName("größe");
    log.writeScalarEvent("loss", EventSubtype.LOSS, 1000, 0, 0, 0.75);
    log.writeScalarEvent("loss", EventSubtype.LOSS, 2000, 1, 0, 0.5);
    list("ui.log", "loss", Nd4j.createFromArray(0.75, 0.5));
    list("ui.log", "loss/iterations", Nd4j.createFromArray(0, 1));

    INDArray y = Nd4j.createFromArray(4, 0, 9);
    INDArray bounds = Nd4j.createFromArray(new double[][] {{0, 1, 4}, {1, 4, 9}});
    var labels = List.of("cat", "dog", "🐦");
    log.writeHistogramEventDiscrete("größe", EventSubtype.EVALUATION, 3000, 1, 0, labels, y);
    log.writeHistogramEventEqualSpacing("größe", EventSubtype.TUNING_METRIC, 4000, 2, 1, -1, 2, y);
    log.writeHistogramEventCustomBins("größe", EventSubtype.USER_CUSTOM, 5000, 3, 1, bounds, y);
    for (int event = 0; event < 3; event++) {
      list("ui.log", "größe/" + event + "/y", y);
    }
    list("ui.log", "größe/1/binranges", Nd4j.createFromArray(-1.0, 2.0));
    list("ui.log", "größe/2/binranges", bounds);
  }

  /** Cases on which ND4J's bytes are not what its layout would suggest. */
  private static void writeOddArrays() throws IOException {
    INDArray array = Nd4j.createFromArray(1f, 2f, 3f);
    INDArray strings = Nd4j.create("ab", "c");
    save("empty.stream", Form.stream.write(Nd4j.empty(DataType.INT)), Nd4j.empty(DataType.INT));
    save("noop.serde", Form.serde.write(Nd4j.getCompressor().compress(array, "NOOP")), array);
    save("strings.serde", Form.serde.write(strings), strings);
    Files.write(new File(folder, "strings.stream").toPath(), Form.stream.write(strings));
  }

  private static void save(String name, byte[] bytes, INDArray value) throws IOException {
    Files.write(new File(folder, name).toPath(), bytes);
    list(name, "array", value);
  }
}
