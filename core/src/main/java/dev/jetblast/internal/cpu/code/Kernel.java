package dev.jetblast.internal.cpu.code;

import java.lang.foreign.MemorySegment;

/**
 * Compiled {@link Code}. It checks no bounds and may hold off the garbage collector, so a call must
 * stay within its operands and should end within a millisecond.
 */
public interface Kernel {
  int MOST_OPERANDS = 5;

  /**
   * Runs the code.
   *
   * @param numbers the position of each operand in components, then the integers and {@link #factor
   *     factors} in the order in which the code asked for them; results replace the first ones
   */
  void run(
      MemorySegment a,
      MemorySegment b,
      MemorySegment c,
      MemorySegment d,
      MemorySegment e,
      long[] numbers);

  /** Runs code that has at most four operands, on numbers that a segment already wraps. */
  default void runWrapped(
      MemorySegment a,
      MemorySegment b,
      MemorySegment c,
      MemorySegment d,
      long[] numbers,
      MemorySegment wrapped) {
    run(a, b, c, d, MemorySegment.NULL, numbers);
  }

  /** Runs code that has at most three operands. */
  default void run(MemorySegment a, MemorySegment b, MemorySegment c, long... numbers) {
    run(a, b, c, MemorySegment.NULL, MemorySegment.NULL, numbers);
  }

  /** A floating-point value as one of the numbers of a call. */
  static long factor(double value) {
    return Double.doubleToRawLongBits(value);
  }

  /** A result of a call that has returned. */
  static double result(long[] numbers, int index) {
    return Double.longBitsToDouble(numbers[index]);
  }
}
