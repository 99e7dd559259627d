import java.io.DataInputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.nd4j.graph.FlatArray;
import org.nd4j.graph.FlatArrayList;
import org.nd4j.graph.UIAddName;
import org.nd4j.graph.UIEvent;
import org.nd4j.graph.UIEventType;
import org.nd4j.graph.UIHistogram;
import org.nd4j.graph.UIInfoType;
import org.nd4j.graph.UIStaticInfoRecord;
import org.nd4j.graph.ui.LogFileWriter;
import org.nd4j.linalg.factory.Nd4j;

/**
 * Prints the events of two UI logs. The first goes through ND4J's own reader. That throws on
 * histograms and lists, so the second is cut into frames here and given to ND4J's table classes.
 */
public final class ReadLog {
  public static void main(String[] args) throws IOException {
    var scalars = new LogFileWriter(new File(args[0]));
    for (var event : scalars.readEvents(scalars.readStatic().getFileOffset())) {
      print(event.getFirst(), event.getSecond().getByteBuffer());
    }

    try (var in = new DataInputStream(new FileInputStream(args[1]))) {
      boolean eventsStarted = false;
      while (in.available() > 0) {
        int headerLength = in.readInt();
        int contentLength = in.readInt();
        ByteBuffer header = ByteBuffer.wrap(in.readNBytes(headerLength));
        ByteBuffer content = ByteBuffer.wrap(in.readNBytes(contentLength));
        if (eventsStarted) {
          print(UIEvent.getRootAsUIEvent(header), content);
        } else {
          var record = UIStaticInfoRecord.getRootAsUIStaticInfoRecord(header);
          eventsStarted = record.infoType() == UIInfoType.START_EVENTS;
        }
      }
    }
  }

  private static void print(UIEvent event, ByteBuffer content) {
    String text = switch (event.eventType()) {
      case UIEventType.ADD_NAME -> {
        UIAddName name = UIAddName.getRootAsUIAddName(content);
        yield "name " + name.nameIdx() + " is " + name.name();
      }
      case UIEventType.HISTOGRAM -> histogram(UIHistogram.getRootAsUIHistogram(content));
      case UIEventType.ARRAY_LIST -> {
        FlatArrayList list = FlatArrayList.getRootAsFlatArrayList(content);
        yield list.listLength() + " arrays, the last " + array(list.list(list.listLength() - 1));
      }
      default -> array(FlatArray.getRootAsFlatArray(content));
    };
    if (event.eventType() != UIEventType.ADD_NAME) {
      System.out.printf("name %d subtype %d time %d iteration %d epoch %d: ", event.nameIdx(),
          event.eventSubType(), event.timestamp(), event.iteration(), event.epoch());
    }
    System.out.println(text);
  }

  private static String histogram(UIHistogram histogram) {
    var text = new StringBuilder("kind " + histogram.type() + ", " + histogram.numbins() + " bins");
    text.append(", y ").append(array(histogram.y()));
    if (histogram.binranges() != null) {
      text.append(", ranges ").append(array(histogram.binranges()));
    }
    for (int bin = 0; bin < histogram.binlabelsLength(); bin++) {
      text.append(", ").append(histogram.binlabels(bin));
    }
    return text.toString();
  }

  private static String array(FlatArray array) {
    return Describe.array(Nd4j.createFromFlatArray(array));
  }
}
