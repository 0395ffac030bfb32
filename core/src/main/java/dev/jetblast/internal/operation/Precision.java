package dev.jetblast.internal.operation;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;

/** How elements are stored. A complex element is two components, the real one first. */
public enum Precision {
  F16(2, 1),
  BF16(2, 1),
  F32(4, 1),
  F64(8, 1),
  C32(4, 2),
  C64(8, 2);

  private final int componentBytes;
  private final int components;

  Precision(int componentBytes, int components) {
    this.componentBytes = componentBytes;
    this.components = components;
  }

  public int bytes() {
    return componentBytes * components;
  }

  public int components() {
    return components;
  }

  public boolean isComplex() {
    return components == 2;
  }

  public boolean isDouble() {
    return componentBytes == 8;
  }

  /** Whether this type is storage only, with arithmetic in F32. */
  public boolean isNarrow() {
    return componentBytes == 2;
  }

  /** The type that sums are kept in. */
  public Precision arithmetic() {
    return isNarrow() ? F32 : this;
  }

  /** The type of one component. */
  public Precision real() {
    return this == C32 ? F32 : this == C64 ? F64 : this;
  }

  /** Reads a component. The index counts components, not elements. */
  public double load(MemorySegment data, long index) {
    if (componentBytes == 8) {
      return data.get(JAVA_DOUBLE_UNALIGNED, index * 8);
    }
    if (componentBytes == 4) {
      return data.get(JAVA_FLOAT_UNALIGNED, index * 4);
    }
    short bits = data.get(JAVA_SHORT_UNALIGNED, index * 2);
    return this == F16 ? Float.float16ToFloat(bits) : Float.intBitsToFloat(bits << 16);
  }

  /** Writes a component, rounded to nearest; the 16-bit types round through F32. */
  public void store(MemorySegment data, long index, double value) {
    if (componentBytes == 8) {
      data.set(JAVA_DOUBLE_UNALIGNED, index * 8, value);
    } else if (componentBytes == 4) {
      data.set(JAVA_FLOAT_UNALIGNED, index * 4, (float) value);
    } else {
      short bits = this == F16 ? Float.floatToFloat16((float) value) : toBfloat16((float) value);
      data.set(JAVA_SHORT_UNALIGNED, index * 2, bits);
    }
  }

  /**
   * Of the two floats around an inexact value, the one whose last bit is set. That is never a tie
   * between two 16-bit numbers, so rounding on from it is the same as rounding once.
   */
  public static float roundedToOdd(double value) {
    float nearest = (float) value;
    boolean stays = (double) nearest == value || (Float.floatToRawIntBits(nearest) & 1) == 1;
    return stays ? nearest : Math.nextAfter(nearest, value);
  }

  private static short toBfloat16(float value) {
    // Canonical NaN bits cannot carry into the exponent or round to an infinity.
    int bits = Float.floatToIntBits(value);
    return (short) ((bits + 0x7fff + ((bits >>> 16) & 1)) >>> 16);
  }
}
