package dev.jetblast.internal.cpu.code;

/** Machine code that is called on plain arrays, which allocates nothing. */
public interface ArrayKernel {
  /** As {@link Kernel#run}, on three {@code float[]} or three {@code double[]}. */
  void runOnArrays(Object a, Object b, Object c, long[] numbers);
}
