package dev.jetblast.netlib.internal;

import dev.jetblast.ElementType;

/** Checks a call's options and sizes, and refuses the first bad one in netlib's words. */
record Arguments(ElementType type, String routine) {
  /** An option counts by its first letter, in either case. */
  static char letter(String option) {
    return option.isEmpty() ? ' ' : Character.toUpperCase(option.charAt(0));
  }

  static boolean is(String option, char letter) {
    return letter(option) == letter;
  }

  Arguments transposition(int position, String trans) {
    char letter = letter(trans);
    return require(position, letter == 'N' || letter == 'T' || letter == 'C');
  }

  Arguments triangle(int position, String uplo) {
    return require(position, is(uplo, 'U') || is(uplo, 'L'));
  }

  Arguments diagonal(int position, String diag) {
    return require(position, is(diag, 'N') || is(diag, 'U'));
  }

  Arguments side(int position, String side) {
    return require(position, is(side, 'L') || is(side, 'R'));
  }

  Arguments size(int position, int size) {
    return require(position, size >= 0);
  }

  Arguments leadingDimension(int position, int leadingDimension, long rows) {
    return require(position, leadingDimension >= Math.max(1, rows));
  }

  Arguments increment(int position, int increment) {
    return require(position, increment != 0);
  }

  Arguments require(int position, boolean valid) {
    if (!valid) {
      throw illegal(type, routine, position);
    }
    return this;
  }

  private static IllegalArgumentException illegal(ElementType type, String routine, int position) {
    return new IllegalArgumentException(
        "** On entry to '%s%s' parameter number %s had an illegal value"
            .formatted(type == ElementType.F32 ? "S" : "D", routine, position));
  }
}
