package conformance;

import static conformance.Idioms.*;
import static conformance.Layout.*;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.TreeMap;

/** The Java layout of each type in tests/format/model.rs. */
final class Model {
  static final Layout<?> UNIT = struct();
  static final Layout<?> INT128 = struct(LONG, LONG);
  static final Layout<?> POINT = struct(INT, SHORT, DOUBLE);
  static final Layout<?>[] SHAPES = {UNIT, DOUBLE, struct(INT, INT), struct(UTF, list(POINT))};
  static final Layout<?> SHAPE = oneOf(INT, SHAPES);
  static final Layout<List<Object>> CHAIN = struct(UNSIGNED_BYTE, optional(lazy(() -> Model.CHAIN)));

  static final Layout<String> ANY_STRING =
      UTF.drawing(list(CHAR.drawing(Dice::unit)).random().andThen(Idioms::join));

  static final Layout<List<Object>> LABELS =
      headed(
          INT.drawing(Dice::length),
          columns -> ((List<?>) columns.get(0)).size(),
          count -> struct(array(count, LONG), array(count, FLOAT)));

  static final Layout<List<Object>> MATRIX =
      headed(
          array(2, INT.drawing(d -> d.below(6))),
          matrix -> List.of((Integer) matrix.get(0), (Integer) matrix.get(1)),
          shape ->
              array(shape.get(0) * shape.get(1), DOUBLE)
                  .as(cells -> List.of(shape.get(0), shape.get(1), cells), Model::cells));

  static final Layout<Variant> SAMPLE =
      oneOf(
          INT,
          struct(BOOLEAN, BYTE, SHORT, INT, LONG, INT128),
          struct(UNSIGNED_BYTE, UNSIGNED_SHORT, INT, LONG, INT128),
          struct(FLOAT, DOUBLE, SHORT, SHORT),
          struct(CHAR, UTF, ANY_STRING, list(UNSIGNED_BYTE), list(UTF)),
          struct(list(BOOLEAN), list(BYTE), list(UNSIGNED_BYTE), list(SHORT), list(CHAR)),
          struct(list(INT), list(LONG), list(INT128)),
          struct(list(FLOAT), list(DOUBLE), list(SHORT), array(3, FLOAT)),
          struct(list(POINT), list(list(struct(INT, DOUBLE))), list(UNIT)),
          struct(
              map(INT, TreeMap::new, LONG, optional(UTF)),
              map(INT, LinkedHashMap::new, UTF, list(FLOAT))),
          struct(UNIT, UNIT, DOUBLE, struct(BYTE, UTF), optional(optional(BOOLEAN)), CHAIN),
          list(SHAPE),
          struct(
              list(UNSIGNED_BYTE, INT),
              list(UNSIGNED_SHORT, DOUBLE),
              list(SHORT, SHAPE),
              list(LONG_COUNT, UNSIGNED_BYTE),
              map(VINT, TreeMap::new, LONG, BYTE),
              list(VARINT, SHORT)),
          struct(utf8(INT), chars(INT), TEXT, utf8(UNSIGNED_SHORT), chars(VARINT), CODE_POINT),
          struct(optional(IS_NULL, INT), NULLABLE_STRING, nullableList(SHORT), list(LONG)),
          struct(VINT, VLONG, VARINT, VARINT, VARLONG, ZIGZAG_INT, ZIGZAG_LONG),
          struct(
              INT.drawing(d -> 0xcafebabe),
              oneOf(UNSIGNED_BYTE, SHAPES),
              oneOf(nameAmong("Empty", "Circle", "Rectangle", "Polygon"), SHAPES),
              HADOOP_ENUM,
              TWO_LONGS,
              EPOCH_MILLIS),
          struct(LABELS, MATRIX));

  @SuppressWarnings("unchecked")
  private static List<Double> cells(List<Object> matrix) {
    return (List<Double>) matrix.get(2);
  }

  private Model() {}
}
