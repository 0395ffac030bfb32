package dev.jetblast.conformance;

import dev.jetblast.ElementType;

/** The rounding of an element type, worked out without the library. */
record Format(int significandBits, int smallestExponent) {
  static Format of(ElementType type) {
    return switch (type.toString()) {
      case "F16" -> new Format(11, -14);
      case "BF16" -> new Format(8, -126);
      case "F32", "C32" -> new Format(24, -126);
      default -> new Format(53, -1022);
    };
  }

  /** The format that sums are kept in. */
  Format arithmetic() {
    return significandBits < 24 ? new Format(24, -126) : this;
  }

  double unitRoundoff() {
    return Math.scalb(1.0, -significandBits);
  }

  /** The distance between neighbouring numbers of about this size. */
  double spacing(double value) {
    return Math.scalb(
        1.0, Math.max(Math.getExponent(value), smallestExponent) - significandBits + 1);
  }

  double round(double value) {
    return Math.rint(value / spacing(value)) * spacing(value);
  }
}
