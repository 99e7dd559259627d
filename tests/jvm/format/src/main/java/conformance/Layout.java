package conformance;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** How to make up, write and read one kind of value. Values are compared with {@code equals}. */
record Layout<T>(Function<Dice, T> random, Writer<T> writer, Reader<T> reader) {
  interface Writer<T> {
    void write(DataOutput out, T value) throws IOException;
  }

  interface Reader<T> {
    T read(DataInput in) throws IOException;
  }

  record Variant(int index, Object fields) {}

  static final Layout<Boolean> BOOLEAN =
      new Layout<>(d -> d.below(2) == 1, DataOutput::writeBoolean, DataInput::readBoolean);
  static final Layout<Integer> BYTE =
      new Layout<>(d -> (int) (byte) d.integer(), DataOutput::writeByte, in -> (int) in.readByte());
  static final Layout<Integer> UNSIGNED_BYTE =
      new Layout<>(d -> (int) d.integer() & 0xff, DataOutput::writeByte, DataInput::readUnsignedByte);
  static final Layout<Integer> SHORT =
      new Layout<>(d -> (int) (short) d.integer(), DataOutput::writeShort, in -> (int) in.readShort());
  static final Layout<Integer> UNSIGNED_SHORT =
      new Layout<>(d -> (int) d.integer() & 0xffff, DataOutput::writeShort, DataInput::readUnsignedShort);
  static final Layout<Integer> INT =
      new Layout<>(d -> (int) d.integer(), DataOutput::writeInt, DataInput::readInt);
  static final Layout<Long> LONG =
      new Layout<>(Dice::integer, DataOutput::writeLong, DataInput::readLong);
  static final Layout<Float> FLOAT =
      new Layout<>(
          d -> Float.intBitsToFloat((int) d.floatBits(0x7f800000L)),
          DataOutput::writeFloat,
          DataInput::readFloat);
  static final Layout<Double> DOUBLE =
      new Layout<>(
          d -> Double.longBitsToDouble(d.floatBits(0x7ff0000000000000L)),
          DataOutput::writeDouble,
          DataInput::readDouble);
  static final Layout<Character> CHAR =
      new Layout<>(d -> (char) d.codePoint(3), (out, c) -> out.writeChar(c), DataInput::readChar);
  static final Layout<String> UTF =
      new Layout<>(Dice::text, DataOutput::writeUTF, DataInput::readUTF);

  /** The same bytes, for other values. */
  Layout<T> drawing(Function<Dice, T> values) {
    return new Layout<>(values, writer, reader);
  }

  /** The same bytes, for values that convert to and from this layout's. */
  <U> Layout<U> as(Function<T, U> from, Function<U, T> to) {
    return new Layout<>(
        random.andThen(from),
        (out, value) -> writer.write(out, to.apply(value)),
        in -> from.apply(reader.read(in)));
  }

  @SuppressWarnings("unchecked")
  void write(DataOutput out, Object value) throws IOException {
    writer.write(out, (T) value);
  }

  /** For a layout that contains itself. */
  static <T> Layout<T> lazy(Supplier<Layout<T>> layout) {
    return new Layout<>(
        d -> layout.get().random.apply(d),
        (out, value) -> layout.get().write(out, value),
        in -> layout.get().reader.read(in));
  }

  /** Each field in turn. */
  static Layout<List<Object>> struct(Layout<?>... fields) {
    return new Layout<>(
        d -> {
          List<Object> values = new ArrayList<>();
          for (Layout<?> field : fields) values.add(field.random.apply(d));
          return values;
        },
        (out, values) -> {
          for (int i = 0; i < fields.length; i++) fields[i].write(out, values.get(i));
        },
        in -> {
          List<Object> values = new ArrayList<>();
          for (Layout<?> field : fields) values.add(field.reader.read(in));
          return values;
        });
  }

  /** A fixed number of elements, without a count. */
  static <T> Layout<List<T>> array(int length, Layout<T> element) {
    return new Layout<>(
        d -> {
          List<T> values = new ArrayList<>();
          while (values.size() < length) values.add(element.random.apply(d));
          return values;
        },
        (out, values) -> {
          for (T value : values) element.write(out, value);
        },
        in -> {
          List<T> values = new ArrayList<>();
          while (values.size() < length) values.add(element.reader.read(in));
          return values;
        });
  }

  /** A head, then a body whose layout depends on it. */
  static <H, T> Layout<T> headed(Layout<H> head, Function<T, H> headOf, Function<H, Layout<T>> body) {
    return new Layout<>(
        d -> body.apply(head.random.apply(d)).random.apply(d),
        (out, value) -> {
          head.write(out, headOf.apply(value));
          body.apply(headOf.apply(value)).write(out, value);
        },
        in -> body.apply(head.reader.read(in)).reader.read(in));
  }

  static <T> Layout<List<T>> list(Layout<Integer> count, Layout<T> element) {
    return headed(count.drawing(Dice::length), List::size, length -> array(length, element));
  }

  static <T> Layout<List<T>> list(Layout<T> element) {
    return list(INT, element);
  }

  /** A count, then keys and values in the order of the map that {@code empty} makes. */
  static Layout<Map<Object, Object>> map(
      Layout<Integer> count, Supplier<Map<Object, Object>> empty, Layout<?> key, Layout<?> value) {
    return list(count, struct(key, value))
        .as(
            entries -> {
              Map<Object, Object> map = empty.get();
              entries.forEach(entry -> map.put(entry.get(0), entry.get(1)));
              return map;
            },
            map -> map.entrySet().stream().map(e -> List.of(e.getKey(), e.getValue())).toList());
  }

  /** Whether there is a value, then the value. */
  static <T> Layout<Optional<T>> optional(Layout<Boolean> present, Layout<T> value) {
    return headed(
        present,
        Optional::isPresent,
        some -> array(some ? 1 : 0, value).as(l -> l.stream().findFirst(), o -> o.stream().toList()));
  }

  static <T> Layout<Optional<T>> optional(Layout<T> value) {
    return optional(BOOLEAN, value);
  }

  /** Which variant it is, then its fields. */
  @SuppressWarnings("unchecked")
  static Layout<Variant> oneOf(Layout<Integer> index, Layout<?>... variants) {
    return headed(
        index.drawing(d -> d.below(variants.length)),
        Variant::index,
        i -> ((Layout<Object>) variants[i]).as(fields -> new Variant(i, fields), Variant::fields));
  }
}
