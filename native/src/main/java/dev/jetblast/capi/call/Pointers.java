package dev.jetblast.capi.call;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import dev.jetblast.Complex;
import dev.jetblast.capi.table.Type;
import java.lang.foreign.MemorySegment;

/** Reads and writes through C's pointers. */
public final class Pointers {
  /** All that a process can address, so that an address is an offset into it. */
  public static final MemorySegment ALL = MemorySegment.NULL.reinterpret(1L << 57);

  private Pointers() {}

  /** An element of an array of pointers, sizes or slots. */
  public static long word(long address, long index) {
    return ALL.get(JAVA_LONG_UNALIGNED, address + index * Long.BYTES);
  }

  public static void setWord(long address, long value) {
    ALL.set(JAVA_LONG_UNALIGNED, address, value);
  }

  public static Complex value(Type type, long address) {
    Type part = type.real();
    return new Complex(
        real(part, address), type.isComplex() ? real(part, address + part.bytes()) : 0);
  }

  /** Stores a value of one of the four types of BLAS. */
  public static void setValue(Type type, long address, Complex value) {
    Type part = type.real();
    setReal(part, address, value.real());
    if (type.isComplex()) {
      setReal(part, address + part.bytes(), value.imaginary());
    }
  }

  private static double real(Type type, long address) {
    return switch (type) {
      case H -> Float.float16ToFloat(ALL.get(JAVA_SHORT_UNALIGNED, address));
      case S -> ALL.get(JAVA_FLOAT_UNALIGNED, address);
      default -> ALL.get(JAVA_DOUBLE_UNALIGNED, address);
    };
  }

  private static void setReal(Type type, long address, double value) {
    if (type == Type.S) {
      ALL.set(JAVA_FLOAT_UNALIGNED, address, (float) value);
    } else {
      ALL.set(JAVA_DOUBLE_UNALIGNED, address, value);
    }
  }
}
