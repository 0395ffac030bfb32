package dev.jetblast.internal.cpu.kernel;

import dev.jetblast.internal.cpu.code.Kernel;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.View;

/** The numbers for one call of a {@link Kernel}, in an array that serves many calls. */
public final class Numbers {
  private static final int ROOM = 24;

  private final long[] values = new long[ROOM];
  private int count;

  public Numbers cleared() {
    count = 0;
    return this;
  }

  public Numbers and(long number) {
    values[count++] = number;
    return this;
  }

  /** Where the first item of a view begins. */
  public Numbers and(View view) {
    return and((view.offset() + view.batch().start(0)) * view.precision().components());
  }

  /** The two parts of a factor. */
  public Numbers and(double real, double imaginary) {
    return and(Kernel.factor(real)).and(Kernel.factor(imaginary));
  }

  public Numbers and(Scalar factor) {
    return and(factor.real(), factor.imaginary());
  }

  public long[] array() {
    return values;
  }
}
