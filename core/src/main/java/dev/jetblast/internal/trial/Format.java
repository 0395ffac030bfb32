package dev.jetblast.internal.trial;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import dev.jetblast.ElementType;
import java.lang.foreign.MemorySegment;

/** The floating-point format of one component of an element type. */
public record Format(int significandBits, int smallestExponent) {
  private static final Format HALF = new Format(11, -14);
  private static final Format BFLOAT = new Format(8, -126);
  private static final Format SINGLE = new Format(24, -126);
  private static final Format DOUBLE = new Format(53, -1022);

  public static Format of(ElementType type) {
    return switch (type.toString()) {
      case "F16" -> HALF;
      case "BF16" -> BFLOAT;
      case "F32", "C32" -> SINGLE;
      case "F64", "C64" -> DOUBLE;
      default -> throw new IllegalArgumentException("no format is described for " + type);
    };
  }

  /** Whether the type is storage only, with its sums kept in a wider one. */
  public static boolean isNarrow(ElementType type) {
    return !of(type).arithmetic().equals(of(type));
  }

  /** The format that sums are kept in. */
  public Format arithmetic() {
    return significandBits < SINGLE.significandBits ? SINGLE : this;
  }

  /** The real type that sums are kept in. */
  public ElementType arithmeticType() {
    return equals(DOUBLE) ? ElementType.F64 : ElementType.F32;
  }

  public double unitRoundoff() {
    return 1.0 / (1L << significandBits);
  }

  /** One unit in the last place of a number of this size. */
  public double spacing(double value) {
    int exponent = Math.max(Math.getExponent(value), smallestExponent) - significandBits + 1;
    // Math.scalb would take most of the time of rounding a number.
    return Double.longBitsToDouble(
        exponent < Double.MIN_EXPONENT
            ? 1L << (exponent - Double.MIN_EXPONENT + DOUBLE.significandBits - 1)
            : (long) (exponent + Double.MAX_EXPONENT) << (DOUBLE.significandBits - 1));
  }

  public double round(double value) {
    double spacing = spacing(value);
    return Math.rint(value / spacing) * spacing;
  }

  double load(MemorySegment data, long index) {
    return switch (significandBits) {
      case 53 -> data.getAtIndex(JAVA_DOUBLE, index);
      case 24 -> data.getAtIndex(JAVA_FLOAT, index);
      case 11 -> Float.float16ToFloat(data.getAtIndex(JAVA_SHORT, index));
      default -> Float.intBitsToFloat(data.getAtIndex(JAVA_SHORT, index) << 16);
    };
  }

  /** Writes a component, rounded once to nearest. */
  public void store(MemorySegment data, long index, double value) {
    switch (significandBits) {
      case 53 -> data.setAtIndex(JAVA_DOUBLE, index, value);
      case 24 -> data.setAtIndex(JAVA_FLOAT, index, (float) value);
      case 11 -> data.setAtIndex(JAVA_SHORT, index, Float.floatToFloat16((float) round(value)));
      default ->
          data.setAtIndex(
              JAVA_SHORT, index, (short) (Float.floatToIntBits((float) round(value)) >> 16));
    }
  }
}
