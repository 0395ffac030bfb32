package dev.jetblast.internal.device;

import dev.jetblast.internal.cpu.copy.Conversions;
import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.operation.HostData;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.View;
import dev.jetblast.internal.routine.Copies;
import java.lang.foreign.MemorySegment;

/** Converts between Java arrays and the stored form of elements. */
public final class HostArrays {
  private static final int LONGEST_ARRAY = Integer.MAX_VALUE - 8;

  private HostArrays() {}

  /** An array whose values are converted piece by piece, as they are transferred. */
  private record Converted(MemorySegment segment, Precision arrayType, Precision storedType)
      implements HostData {
    @Override
    public long bytes() {
      return segment.byteSize() / arrayType.bytes() * storedType.bytes();
    }

    @Override
    public HostData slice(long byteOffset, long bytes) {
      return new Converted(
          segment.asSlice(inArray(byteOffset), inArray(bytes)), arrayType, storedType);
    }

    private long inArray(long storedBytes) {
      return storedBytes / storedType.bytes() * arrayType.bytes();
    }

    @Override
    public void copyTo(MemorySegment stored) {
      Conversions.convert(segment, arrayType, stored, storedType);
    }

    @Override
    public void copyFrom(MemorySegment stored) {
      Conversions.convert(stored, storedType, segment, arrayType);
    }
  }

  /** An array as elements of a precision, to upload or to download into. */
  public static HostData of(float[] array, Precision precision) {
    return of(MemorySegment.ofArray(array), Precision.F32, precision);
  }

  public static HostData of(double[] array, Precision precision) {
    return of(MemorySegment.ofArray(array), Precision.F64, precision);
  }

  private static HostData of(MemorySegment array, Precision arrayType, Precision precision) {
    long components = array.byteSize() / arrayType.bytes();
    if (components % precision.components() != 0) {
      throw new IllegalArgumentException(
          precision + " takes pairs of values, but the array has " + components);
    }
    return precision.real() == arrayType
        ? HostData.of(array)
        : new Converted(array, arrayType, precision.real());
  }

  /** Refuses a download into floats that would round, and says what to use instead. */
  public static void requireFitsFloats(Precision precision, String instead) {
    if (precision.isDouble()) {
      throw new IllegalArgumentException(
          "a float array would round the elements of " + precision + "; use " + instead);
    }
  }

  public static float[] toFloats(Executor executor, View view) {
    requireFitsFloats(view.precision(), "toDoubleArray");
    float[] array = new float[components(view)];
    Copies.download(executor, view, of(array, view.precision()));
    return array;
  }

  public static double[] toDoubles(Executor executor, View view) {
    double[] array = new double[components(view)];
    Copies.download(executor, view, of(array, view.precision()));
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
}
