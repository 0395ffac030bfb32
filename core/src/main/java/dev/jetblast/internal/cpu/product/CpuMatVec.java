package dev.jetblast.internal.cpu.product;

import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.cpu.kernel.Kernels;
import dev.jetblast.internal.cpu.kernel.Mapping;
import dev.jetblast.internal.cpu.runtime.Call;
import dev.jetblast.internal.cpu.runtime.Factor;
import dev.jetblast.internal.cpu.runtime.Operand;
import dev.jetblast.internal.cpu.runtime.Pieces;
import dev.jetblast.internal.cpu.runtime.PlainVector;
import dev.jetblast.internal.cpu.vector.Columns;
import dev.jetblast.internal.cpu.vector.LineSums;
import dev.jetblast.internal.cpu.vector.MatVecLoop;
import dev.jetblast.internal.cpu.vector.WholeMatVecLoop;
import dev.jetblast.internal.operation.Gemm;
import dev.jetblast.internal.operation.MatVec;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.View;

/** Matrix times vector on the host, alone or in a batch. */
public final class CpuMatVec {
  /** Up to this many elements, transposing a matrix costs less than the calls for its columns. */
  private static final int LARGEST_TRANSPOSED = 1024;

  /** The kernels of GEMM do not read in order, so they want a matrix in the nearest cache. */
  private static final int MOST_BYTES_AS_PRODUCT = 24 << 10;

  private CpuMatVec() {}

  public static void run(MatVec operation, Call call) {
    View view = operation.a();
    double elements = (double) view.rows() * view.columns();
    boolean small =
        operation.transposed()
            ? elements <= LARGEST_TRANSPOSED
            : elements * view.precision().arithmetic().bytes() <= MOST_BYTES_AS_PRODUCT;
    // A product would first convert each of three 16-bit operands in a call of its own.
    boolean suits =
        operation.isBatch()
            || (!operation.transposed()
                && !view.precision().isNarrow()
                && Kernels.TARGET.isMachineCode());
    if (small && suits && view.structure().isDense() && operation.y().rowStride() == 1) {
      View a = operation.transposed() ? view.transposed() : view;
      multiply(operation.alpha(), a, operation.x(), operation.beta(), operation.y(), call);
      return;
    }
    double nanos = LineSums.nanos(view.precision(), view.structure(), view.rows(), view.columns());
    boolean brief = operation.y().count() == 1 && call.expect(nanos);
    if (brief && isOneCall(operation)) {
      WholeMatVecLoop.run(operation, call);
    } else {
      runShared(operation, call, nanos);
    }
  }

  private static void multiply(Scalar alpha, View a, View x, Scalar beta, View y, Call call) {
    if (y.count() > 1) {
      CpuGemm.run(new Gemm(alpha, a, x, beta, y), call);
    } else {
      boolean brief = call.expect(Product.nanos(y.precision(), y.rows(), 1, x.rows()));
      CpuGemm.runPlain(alpha, a, x, beta, y, brief, call);
    }
  }

  private static boolean isOneCall(MatVec operation) {
    return operation.y().rowStride() == 1
        && operation.a().rows() <= MatVecLoop.MOST_ROWS
        && !operation.isBatch()
        && !operation.alpha().isZero();
  }

  private static void runShared(MatVec operation, Call call, double nanos) {
    View view = operation.a();
    Operand a = call.operand(view);
    Operand x = call.operand(operation.x());
    Operand y = call.operand(operation.y());
    Factor alpha = call.factor(operation.alpha());
    Factor beta = call.factor(operation.beta());
    long outputs = y.view().rows();
    long terms = x.view().rows();
    call.workers()
        .forEachItem(
            y.view().count(),
            200 + nanos,
            (item, workers) -> {
              Mapping finish = Mapping.of(Mapping.Kind.LINEAR, alpha.of(item), beta.of(item));
              Block result = y.block(item);
              if (finish.alpha().isZero()) {
                Pieces.map(workers, finish, result, result, outputs, 1);
                return;
              }
              try (PlainVector plain =
                  operation.inPlace()
                      ? PlainVector.copyOf(call, workers, x.block(item), terms)
                      : PlainVector.of(call, workers, x.block(item), terms)) {
                Columns matrix = new Columns(a.block(item), view.structure());
                new LineSums(call, matrix, operation.transposed(), plain.block(), outputs, terms)
                    .run(
                        workers,
                        (sums, first, count) ->
                            finish.apply(sums, result.at(first, 0), count, 1, 1));
              }
            });
  }
}
