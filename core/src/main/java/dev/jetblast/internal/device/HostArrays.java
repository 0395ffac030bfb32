package dev.jetblast.internal.device;

import dev.jetblast.internal.cpu.Conversions;
import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.View;
import dev.jetblast.internal.routine.Copies;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;

/** Converts between Java arrays and the stored form of elements. */
public final class HostArrays {
  private static final int LONGEST_ARRAY = Integer.MAX_VALUE - 8;

  private HostArrays() {}

  /** Hands an array's values to the action in the form that a buffer of the precision stores. */
  public static void encode(
      MemorySegment array,
      Precision arrayType,
      Precision precision,
      Consumer<MemorySegment> action) {
    long components = array.byteSize() / arrayType.bytes();
    if (components % precision.components() != 0) {
      throw new IllegalArgumentException(
          precision + " takes pairs of values, but the array has " + components);
    }
    if (precision.real() == arrayType) {
      action.accept(array);
      return;
    }
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment stored = arena.allocate(components * precision.real().bytes());
      Conversions.convert(array, arrayType, stored, precision);
      action.accept(stored);
    }
  }

  public static float[] toFloats(Executor executor, View view) {
    if (view.precision().isDouble()) {
      throw new IllegalArgumentException(
          "a float array would round the elements of " + view.precision() + "; use toDoubleArray");
    }
    float[] array = new float[components(view)];
    download(executor, view, MemorySegment.ofArray(array), Precision.F32);
    return array;
  }

  public static double[] toDoubles(Executor executor, View view) {
    double[] array = new double[components(view)];
    download(executor, view, MemorySegment.ofArray(array), Precision.F64);
    return array;
  }

  /** The length of an array that holds the view. */
  public static int components(View view) {
    double components =
        (double) view.rows() * view.columns() * view.count() * view.precision().components();
    if (components > LONGEST_ARRAY) {
      throw new IllegalArgumentException(
          (long) components
              + " values do not fit into a Java array; use the buffer's read or handle");
    }
    return (int) components;
  }

  private static void download(
      Executor executor, View view, MemorySegment array, Precision arrayType) {
    Precision precision = view.precision();
    if (precision.real() == arrayType) {
      Copies.download(executor, view, array);
      return;
    }
    long components = array.byteSize() / arrayType.bytes();
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment stored = arena.allocate(components * precision.real().bytes());
      Copies.download(executor, view, stored);
      Conversions.convert(stored, precision, array, arrayType);
    }
  }
}
