package dev.jetblast.internal.standin;

import static dev.jetblast.internal.cpu.code.Kernel.factor;

import dev.jetblast.ElementType;
import dev.jetblast.internal.cpu.code.ArrayKernel;
import dev.jetblast.internal.cpu.code.Kernel;
import dev.jetblast.internal.cpu.kernel.Kernels;
import dev.jetblast.internal.cpu.vector.SmallRealLoop;
import dev.jetblast.internal.cpu.vector.SmallRealLoop.Kind;
import dev.jetblast.internal.operation.Precision;
import org.jspecify.annotations.Nullable;

/**
 * Small calls in F32 or F64 that go straight to machine code, on this thread. Nothing is checked:
 * the caller answers for bounds and overlap. Operands are arrays of the type, offsets count
 * elements, and vectors are runs.
 */
@SuppressWarnings("EnumOrdinal") // The ordinal only indexes a table of kernels in this process.
public final class SmallKernels {
  /** Only machine code serves: JVM classes would need a warm-up that such calls do not repay. */
  public static final boolean AVAILABLE = Kernels.TARGET.isMachineCode();

  /** A shorter column of c is better kept in registers. */
  private static final int LEAST_TALL = 128;

  /** Garbage would cost several times a call while the heap grows into untouched pages. */
  private static final ThreadLocal<long[]> NUMBERS = ThreadLocal.withInitial(() -> new long[13]);

  private final Precision precision;

  /** Threads may race to fill an entry, since a kernel's fields are final. */
  private final @Nullable ArrayKernel[] kernels = new ArrayKernel[Kind.values().length];

  public SmallKernels(ElementType type) {
    precision = Precision.valueOf(type.toString());
  }

  public void axpy(int n, double alpha, Object x, int ox, Object y, int oy) {
    var _ = runOnTwo(Kind.AXPY, n, alpha, x, ox, y, oy);
  }

  public double dot(int n, Object x, int ox, Object y, int oy) {
    return Kernel.result(runOnTwo(Kind.DOT, n, 0, x, ox, y, oy), 0);
  }

  public void spr(boolean lower, int n, double alpha, Object x, int ox, Object a, int oa) {
    var _ = runOnTwo(lower ? Kind.LOWER_SPR : Kind.UPPER_SPR, n, alpha, x, ox, a, oa);
  }

  /** Cholesky on a packed upper triangle. A bad pivot leaves a root that is not positive. */
  public void factorPacked(int n, Object a, int oa) {
    var _ = runOnTwo(Kind.PACKED_FACTOR, n, 0, a, oa, a, oa);
  }

  public void solvePacked(int n, Object factor, int offset, Object b, int ob) {
    var _ = runOnTwo(Kind.PACKED_SOLVE, n, 0, factor, offset, b, ob);
  }

  private long[] runOnTwo(Kind kind, int n, double alpha, Object x, int ox, Object y, int oy) {
    long[] numbers = NUMBERS.get();
    numbers[0] = ox;
    numbers[1] = oy;
    numbers[2] = n;
    numbers[3] = factor(alpha);
    kernel(kind).runOnArrays(x, y, y, numbers);
    return numbers;
  }

  /** {@code gemm} with b given by its two strides. If a is transposed, b must be one run. */
  public void product(
      boolean transposed,
      int m,
      int n,
      int k,
      double alpha,
      Object a,
      int oa,
      int lda,
      Object b,
      int ob,
      int bRow,
      int bColumn,
      double beta,
      Object c,
      int oc,
      int ldc) {
    long[] numbers = NUMBERS.get();
    numbers[0] = oa;
    numbers[1] = ob;
    numbers[2] = oc;
    numbers[3] = m;
    numbers[4] = n;
    numbers[5] = k;
    numbers[6] = lda;
    numbers[7] = bRow;
    numbers[8] = bColumn;
    numbers[9] = ldc;
    numbers[10] = factor(alpha);
    numbers[11] = factor(beta);
    numbers[12] = beta == 0 ? 0 : 1;
    Kind plain = n == 1 && m >= LEAST_TALL ? Kind.TALL_PRODUCT : Kind.PRODUCT;
    kernel(transposed ? Kind.TRANSPOSED_PRODUCT : plain).runOnArrays(a, b, c, numbers);
  }

  private ArrayKernel kernel(Kind kind) {
    ArrayKernel kernel = kernels[kind.ordinal()];
    if (kernel == null) {
      kernel = new SmallRealLoop(kind, precision).compile();
      kernels[kind.ordinal()] = kernel;
    }
    return kernel;
  }
}
