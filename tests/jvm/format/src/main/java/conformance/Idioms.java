package conformance;

import static conformance.Layout.*;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.time.DayOfWeek;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableUtils;

/** The layouts that the adapters follow, by Hadoop's and protobuf's own code where there is some. */
final class Idioms {
  static final Layout<Integer> LONG_COUNT = LONG.as(Math::toIntExact, Integer::longValue);
  static final Layout<Integer> VINT =
      new Layout<>(INT.random(), WritableUtils::writeVInt, WritableUtils::readVInt);
  static final Layout<Long> VLONG =
      new Layout<>(LONG.random(), WritableUtils::writeVLong, WritableUtils::readVLong);
  static final Layout<Long> VARLONG = new Layout<>(LONG.random(), Idioms::writeVarint, Idioms::readVarint);
  static final Layout<Integer> VARINT = VARLONG.as(Long::intValue, Integer::toUnsignedLong);
  static final Layout<Integer> ZIGZAG_INT =
      VARINT.as(CodedInputStream::decodeZigZag32, CodedOutputStream::encodeZigZag32).drawing(INT.random());
  static final Layout<Long> ZIGZAG_LONG =
      VARLONG.as(CodedInputStream::decodeZigZag64, CodedOutputStream::encodeZigZag64).drawing(LONG.random());

  static final Layout<String> TEXT = new Layout<>(Dice::text, Text::writeString, Text::readString);
  static final Layout<Optional<String>> NULLABLE_STRING =
      new Layout<>(
          optional(UTF).random(),
          (out, text) -> WritableUtils.writeString(out, text.orElse(null)),
          in -> Optional.ofNullable(WritableUtils.readString(in)));
  static final Layout<DayOfWeek> HADOOP_ENUM =
      new Layout<>(
          d -> DayOfWeek.values()[d.below(3)],
          WritableUtils::writeEnum,
          in -> WritableUtils.readEnum(in, DayOfWeek.class));

  static final Layout<Boolean> IS_NULL = BOOLEAN.as(flag -> !flag, some -> !some).drawing(BOOLEAN.random());
  static final Layout<Integer> CODE_POINT = INT.drawing(d -> d.codePoint(5));
  static final Layout<Instant> EPOCH_MILLIS = LONG.as(Instant::ofEpochMilli, Instant::toEpochMilli);
  static final Layout<UUID> TWO_LONGS =
      array(2, LONG)
          .as(
              halves -> new UUID(halves.get(0), halves.get(1)),
              id -> List.of(id.getMostSignificantBits(), id.getLeastSignificantBits()));

  static Layout<String> utf8(Layout<Integer> count) {
    return new Layout<>(
        Dice::text,
        (out, text) -> {
          byte[] bytes = text.getBytes(UTF_8);
          count.write(out, bytes.length);
          out.write(bytes);
        },
        in -> {
          byte[] bytes = new byte[count.reader().read(in)];
          in.readFully(bytes);
          return new String(bytes, UTF_8);
        });
  }

  /** One writeChar for each unit, since CacheDataOutput has no writeChars. */
  static Layout<String> chars(Layout<Integer> count) {
    return list(count, CHAR)
        .as(Idioms::join, text -> text.chars().mapToObj(unit -> (char) unit).toList())
        .drawing(Dice::text);
  }

  static String join(List<Character> units) {
    StringBuilder text = new StringBuilder();
    units.forEach(text::append);
    return text.toString();
  }

  static Layout<Integer> nameAmong(String... names) {
    return UTF.as(List.of(names)::indexOf, index -> names[index]);
  }

  /** A list with a count of -1 for null. */
  static <T> Layout<Optional<List<T>>> nullableList(Layout<T> element) {
    return headed(
        INT.drawing(d -> BOOLEAN.random().apply(d) ? d.length() : -1),
        list -> list.map(List::size).orElse(-1),
        count ->
            array(Math.max(count, 0), element)
                .as(list -> Optional.of(list).filter(any -> count >= 0), list -> list.orElse(List.of())));
  }

  private static void writeVarint(DataOutput out, long value) throws IOException {
    byte[] bytes = new byte[CodedOutputStream.computeUInt64SizeNoTag(value)];
    CodedOutputStream.newInstance(bytes).writeUInt64NoTag(value);
    out.write(bytes);
  }

  private static long readVarint(DataInput in) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    byte last;
    do {
      last = in.readByte();
      bytes.write(last);
    } while (last < 0);
    return CodedInputStream.newInstance(bytes.toByteArray()).readUInt64();
  }

  private Idioms() {}
}
