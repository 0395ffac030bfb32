package dev.jetblast.internal.cpu;

import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.store.Warnings;
import java.lang.foreign.MemorySegment;
import java.util.Optional;

/**
 * The hot loops for one real type, written with the Vector API. Positions count components. Nothing
 * outside the implementations may name that API, because a class-path user may run without it.
 */
interface Kernels {
  /** {@code y += alpha x} over adjacent elements. */
  void axpy(long length, double alpha, MemorySegment x, long xStart, MemorySegment y, long yStart);

  /** {@code y *= beta} over adjacent elements; if beta is 0, {@code y} is not read. */
  void scale(long length, double beta, MemorySegment y, long yStart);

  /** {@code y += a x} for four columns of {@code a}, which are {@code step} apart. */
  void addFourColumns(
      long length,
      MemorySegment a,
      long aStart,
      long step,
      MemorySegment x,
      long xStart,
      long xStep,
      MemorySegment y,
      long yStart);

  /** {@code y += transpose(a) x} for four columns of {@code a}, which are {@code step} apart. */
  void dotFourColumns(
      long length,
      MemorySegment a,
      long aStart,
      long step,
      MemorySegment x,
      MemorySegment y,
      long yStart,
      long yStep);

  /** The sum of products of adjacent elements. */
  double dot(long length, MemorySegment x, long xStart, MemorySegment y, long yStart);

  /** The sum of the absolute values of adjacent elements. */
  double absoluteSum(long length, MemorySegment x, long xStart);

  /**
   * Counts adjacent elements, a whole vector at a time, until the absolute value of one is greater
   * than the bound.
   */
  long countWithin(long length, MemorySegment x, long xStart, double bound);

  Panels newPanels();

  /** The kernel for small products with so many rows, if they fill a vector. */
  Optional<SmallProducts> smallProducts(long rows);

  /** The loops for a type's arithmetic, if the Vector API is there. */
  static Optional<Kernels> of(Precision precision) {
    return precision.isDouble() ? Loaded.DOUBLES : Loaded.FLOATS;
  }

  /** The loops that can work directly on a type's memory: F32 and F64, or their pairs. */
  static Optional<Kernels> forStorage(Precision precision) {
    return precision.isNarrow() ? Optional.empty() : of(precision);
  }

  /** The width of the vectors in use, or 0. */
  static int vectorBits() {
    return Loaded.hasVectorApi() ? FloatKernels.bits() : 0;
  }

  /** Loads the implementations at first use, behind the guard. */
  final class Loaded {
    private static final boolean AVAILABLE = checkAndWarn();
    private static final Optional<Kernels> FLOATS =
        AVAILABLE ? Optional.of(new FloatKernels()) : Optional.empty();
    private static final Optional<Kernels> DOUBLES =
        AVAILABLE ? Optional.of(new DoubleKernels()) : Optional.empty();

    private Loaded() {}

    private static boolean hasVectorApi() {
      return AVAILABLE;
    }

    /**
     * Asking for a class also finds a module that was added after the start, as the C library does.
     */
    private static Optional<Module> vectorModule() {
      try {
        ClassLoader loader = Kernels.class.getClassLoader();
        return Optional.of(
            Class.forName("jdk.incubator.vector.VectorShape", false, loader).getModule());
      } catch (ClassNotFoundException absent) {
        return Optional.empty();
      }
    }

    private static boolean checkAndWarn() {
      Optional<Module> vectors = vectorModule();
      if (vectors.isEmpty()) {
        Warnings.once(
            Kernels.class,
            "Jetblast's cpu device is running scalar code, which is several times slower. Start Java with --add-modules jdk.incubator.vector");
      }
      vectors.ifPresent(Kernels.class.getModule()::addReads);
      return vectors.isPresent();
    }
  }
}
