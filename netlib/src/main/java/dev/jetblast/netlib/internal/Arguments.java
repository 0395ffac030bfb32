package dev.jetblast.netlib.internal;

import java.lang.foreign.MemorySegment;

/**
 * The arguments of one call, which its routine takes one after the other. Options, sizes and steps
 * are checked as they are taken, so the first bad one is refused, in netlib's words.
 */
final class Arguments {
  final Routine routine;
  final boolean isDouble;

  private final Object[] values;
  private int taken;

  /** Fortran has no offsets, so they do not count in the position of an argument. */
  private int offsets;

  Arguments(Routine routine, boolean isDouble, Object[] values) {
    this.routine = routine;
    this.isDouble = isDouble;
    this.values = values;
  }

  /** An option counts by its first letter, in either case. */
  static char letter(String option) {
    return option.isEmpty() ? ' ' : Character.toUpperCase(option.charAt(0));
  }

  Object next() {
    return values[taken++];
  }

  char letter() {
    return letter((String) next());
  }

  int integer() {
    return (Integer) next();
  }

  double factor() {
    return (Double) next();
  }

  int size() {
    return atLeast(0);
  }

  boolean isTransposed() {
    char letter = letter();
    require(letter == 'N' || letter == 'T' || letter == 'C');
    return letter != 'N';
  }

  boolean isLower() {
    return is('L', 'U');
  }

  boolean isUnit() {
    return is('U', 'N');
  }

  boolean isOnLeft() {
    return is('L', 'R');
  }

  /** Takes an array, its offset and its increment. */
  Operand vector(int length) {
    Object array = next();
    int offset = offset();
    int increment = integer();
    require(increment != 0);
    return Operand.vector(array, offset, increment, length);
  }

  /** Takes an array, its offset and its leading dimension, as the next three methods do. */
  Operand matrix(int rows, int columns) {
    return Operand.matrix(next(), offset(), atLeast(Math.max(1, rows)), rows, columns);
  }

  /** A matrix that has so many rows and columns once its option is applied. */
  Operand matrix(int rows, int columns, boolean transposed) {
    return matrix(transposed ? columns : rows, transposed ? rows : columns);
  }

  Operand band(int rows, int columns, int below, int above) {
    return Operand.band(next(), offset(), atLeast(1L + below + above), rows, columns, below, above);
  }

  /** The bandwidth of a triangle, which only the routines on bands have. */
  int bandwidth() {
    return routine.isBand() ? size() : 0;
  }

  /** A triangle in the routine's storage. A packed one has no leading dimension. */
  Operand triangle(int size, int bandwidth, boolean lower) {
    if (routine.isBand()) {
      return band(size, size, lower ? bandwidth : 0, lower ? 0 : bandwidth);
    }
    return routine.isPacked()
        ? Operand.packed(next(), offset(), size)
        : Operand.triangle(next(), offset(), atLeast(Math.max(1, size)), size, lower);
  }

  /** Takes an array and its offset, and gives what lies from there on. */
  MemorySegment memory() {
    Object array = next();
    return array instanceof int[] integers
        ? MemorySegment.ofArray(integers).asSlice((long) offset() * Integer.BYTES)
        : Elements.segment(array).asSlice((long) offset() * Elements.bytes(array));
  }

  IllegalArgumentException illegal(int position) {
    return new IllegalArgumentException(
        "** On entry to '%s%s' parameter number %s had an illegal value"
            .formatted(isDouble ? "D" : "S", routine, position));
  }

  private boolean is(char yes, char no) {
    char letter = letter();
    require(letter == yes || letter == no);
    return letter == yes;
  }

  private int offset() {
    offsets++;
    return integer();
  }

  private int atLeast(long least) {
    int value = integer();
    require(value >= least);
    return value;
  }

  /** Judges the argument that was taken last. */
  private void require(boolean valid) {
    if (!valid) {
      throw illegal(taken - offsets);
    }
  }
}
