package dev.jetblast.internal.standin;

import static dev.jetblast.internal.cpu.code.Kernel.factor;
import static java.lang.foreign.MemorySegment.NULL;

import dev.jetblast.ElementType;
import dev.jetblast.internal.cpu.code.Kernel;
import dev.jetblast.internal.cpu.kernel.Kernels;
import dev.jetblast.internal.cpu.kernel.SmallRealLoop;
import dev.jetblast.internal.cpu.kernel.SmallRealLoop.Kind;
import dev.jetblast.internal.operation.Precision;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Small calls in F32 or F64 that go straight to machine code, on this thread. Nothing is checked:
 * the caller answers for bounds and overlap. Offsets count elements, and vectors are runs.
 */
@SuppressWarnings("EnumOrdinal") // It only finds a kernel again.
public final class SmallKernels {
  /** Classes would need a warm-up that such calls do not repay. */
  public static final boolean AVAILABLE = Kernels.TARGET.isMachineCode();

  /** A shorter column of c is better kept in registers. */
  private static final int LEAST_TALL = 128;

  private final Precision precision;

  /** Threads may race to fill a place, since a kernel's fields are final. */
  private final @Nullable Kernel[] kernels = new Kernel[Kind.values().length];

  public SmallKernels(ElementType type) {
    precision = Precision.valueOf(type.toString());
  }

  public void axpy(int n, double alpha, MemorySegment x, int ox, MemorySegment y, int oy) {
    kernel(Kind.AXPY).run(x, y, NULL, ox, oy, n, factor(alpha));
  }

  public double dot(int n, MemorySegment x, int ox, MemorySegment y, int oy) {
    long[] numbers = {ox, oy, n};
    kernel(Kind.DOT).run(x, y, NULL, numbers);
    return Kernel.result(numbers, 0);
  }

  public void spr(
      boolean lower, int n, double alpha, MemorySegment x, int ox, MemorySegment a, int oa) {
    kernel(lower ? Kind.LOWER_SPR : Kind.UPPER_SPR).run(x, a, NULL, ox, oa, n, factor(alpha));
  }

  /** {@code gemm} with b given by its two strides. If a is transposed, b must be one run. */
  public void product(
      boolean transposed,
      int m,
      int n,
      int k,
      double alpha,
      MemorySegment a,
      int oa,
      int lda,
      MemorySegment b,
      int ob,
      int bRow,
      int bColumn,
      double beta,
      MemorySegment c,
      int oc,
      int ldc) {
    long[] numbers = {
      oa, ob, oc, m, n, k, lda, bRow, bColumn, ldc, factor(alpha), factor(beta), beta == 0 ? 0 : 1
    };
    Kind plain = n == 1 && m >= LEAST_TALL ? Kind.TALL_PRODUCT : Kind.PRODUCT;
    kernel(transposed ? Kind.TRANSPOSED_PRODUCT : plain).run(a, b, c, numbers);
  }

  private Kernel kernel(Kind kind) {
    Kernel kernel = kernels[kind.ordinal()];
    if (kernel == null) {
      kernel = new SmallRealLoop(kind, precision).compile();
      kernels[kind.ordinal()] = kernel;
    }
    return kernel;
  }
}
