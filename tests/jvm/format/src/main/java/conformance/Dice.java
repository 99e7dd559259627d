package conformance;

/** The seeded choices of tests/format/dice.rs, draw for draw, so both sides make the same values. */
final class Dice {
  private static final int[] EDGE_CODE_POINTS = {
    0, 1, 0x7f, 0x80, 0x7ff, 0x800, 0xd7ff, 0xe000, 0xfeff, 0xffff, 0x10000, 0x10ffff
  };

  private long state;

  Dice(long seed) {
    state = seed;
  }

  /** SplitMix64. */
  long next() {
    long z = state += 0x9e3779b97f4a7c15L;
    z = (z ^ (z >>> 30)) * 0xbf58476d1ce4e5b9L;
    z = (z ^ (z >>> 27)) * 0x94d049bb133111ebL;
    return z ^ (z >>> 31);
  }

  int below(int bound) {
    return (int) Long.remainderUnsigned(next(), bound);
  }

  /** Mostly short, and sometimes longer than a SIMD register. */
  int length() {
    return below(below(8) == 0 ? 70 : 4);
  }

  /** Any magnitude, with the neighbours of each power of two made likely. */
  long integer() {
    return switch (below(3)) {
      case 0 -> next();
      case 1 -> next() >> below(64);
      default -> (1L << below(64)) - below(2);
    };
  }

  /** The bits of a float with this exponent mask. Half are NaN, infinite, subnormal or zero. */
  long floatBits(long exponent) {
    long bits = integer();
    return switch (below(4)) {
      case 0 -> bits | exponent;
      case 1 -> bits & ~exponent;
      default -> next();
    };
  }

  /** A code point from the first {@code alphabets} of ASCII, 2 bytes, 3 bytes, edges and emoji. */
  int codePoint(int alphabets) {
    return switch (below(alphabets)) {
      case 0 -> 0x20 + below(0x5f);
      case 1 -> 0x80 + below(0x780);
      case 2 -> 0x800 + below(0xd000);
      case 3 -> EDGE_CODE_POINTS[below(EDGE_CODE_POINTS.length)];
      default -> 0x10000 + below(0x100000);
    };
  }

  /** ASCII, with anything from none to all of its characters drawn from wider alphabets. */
  String text() {
    int alphabets = 1 + below(5);
    int rarity = 1 << below(6);
    int length = below(4) == 0 ? below(150) : below(18);
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < length; i++) {
      text.appendCodePoint(codePoint(below(rarity) == 0 ? alphabets : 1));
    }
    return text.toString();
  }

  /** A UTF-16 unit, which is a surrogate half of the time. */
  char unit() {
    return (char) (below(2) == 0 ? 0xd800 + below(0x800) : integer());
  }
}
