package dev.jetblast.internal.operation;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * The description of an element type: how it is stored, what its arithmetic is done in, and what
 * kernels call it. A complex element is two components, the real one first.
 *
 * <p>A type that is storage only also needs its two conversions, here and in {@code numbers.h}.
 */
public enum Precision {
  F32("float", 4, null, null),
  F64("double", 8, null, null),
  F16("f16", 2, F32, null),
  BF16("bf16", 2, F32, null),
  C32("float2", 8, null, F32),
  C64("double2", 16, null, F64),
  /** A signed integer: a position in a vector, a pivot or a status. */
  INDEX("int64", 8, null, null);

  private final String kernelName;
  private final int bytes;
  private final Precision arithmetic;
  private final Precision real;

  /** Null stands for the type itself. */
  Precision(
      String kernelName, int bytes, @Nullable Precision arithmetic, @Nullable Precision real) {
    this.kernelName = kernelName;
    this.bytes = bytes;
    this.arithmetic = arithmetic == null ? this : arithmetic;
    this.real = real == null ? this : real;
  }

  /** The C type of a stored element. For the 16-bit types it is also PTX's name. */
  public String kernelName() {
    return kernelName;
  }

  public int bytes() {
    return bytes;
  }

  public int components() {
    return isComplex() ? 2 : 1;
  }

  public boolean isComplex() {
    return real != this;
  }

  public boolean isDouble() {
    return real == F64;
  }

  /** Whether this type is storage only, with arithmetic in a wider one. */
  public boolean isNarrow() {
    return arithmetic != this;
  }

  /** The type that sums are kept in. */
  public Precision arithmetic() {
    return arithmetic;
  }

  /** The type of one component. */
  public Precision real() {
    return real;
  }

  /** The distance from 1 to the next number, in the type's arithmetic. */
  public double epsilon() {
    return isDouble() ? Math.ulp(1.0) : Math.ulp(1f);
  }

  /** Reads a component. The index counts components, not elements. */
  public double load(MemorySegment data, long index) {
    return switch (this) {
      case F32, C32 -> data.get(JAVA_FLOAT_UNALIGNED, index * 4);
      case F64, C64 -> data.get(JAVA_DOUBLE_UNALIGNED, index * 8);
      case F16 -> Float.float16ToFloat(data.get(JAVA_SHORT_UNALIGNED, index * 2));
      case BF16 -> Float.intBitsToFloat(data.get(JAVA_SHORT_UNALIGNED, index * 2) << 16);
      case INDEX ->
          throw new UnsupportedOperationException("an index is not a floating-point number");
    };
  }

  /** Writes a component, rounded once to nearest. */
  public void store(MemorySegment data, long index, double value) {
    switch (this) {
      case F32, C32 -> data.set(JAVA_FLOAT_UNALIGNED, index * 4, (float) value);
      case F64, C64 -> data.set(JAVA_DOUBLE_UNALIGNED, index * 8, value);
      case F16 ->
          data.set(JAVA_SHORT_UNALIGNED, index * 2, Float.floatToFloat16(roundedToOdd(value)));
      case BF16 -> data.set(JAVA_SHORT_UNALIGNED, index * 2, toBfloat16(roundedToOdd(value)));
      case INDEX ->
          throw new UnsupportedOperationException("an index is not a floating-point number");
    }
  }

  /**
   * Rounds to odd: an inexact value becomes the neighbouring float whose last bit is set. That
   * float is never halfway between two 16-bit numbers, so rounding it to 16 bits does no double
   * rounding.
   */
  private static float roundedToOdd(double value) {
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
