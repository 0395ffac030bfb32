package dev.jetblast.internal.cpu;

import dev.jetblast.internal.cpu.kernel.Band;
import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.cpu.kernel.Mapping;
import dev.jetblast.internal.cpu.kernel.Mapping.Kind;
import dev.jetblast.internal.operation.Elementwise;
import dev.jetblast.internal.operation.Fusion;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.View;
import java.util.List;

/** Applies a formula to vectors on the host. */
final class CpuElementwise {
  private CpuElementwise() {}

  @SuppressWarnings("ReferenceEquality") // An operand that is given twice is taken once.
  static void run(Elementwise operation, Call call) {
    View view = operation.y();
    boolean adjacent = view.rowStride() == 1 && operation.x().rowStride() == 1;
    double nanos = adjacent ? Pieces.nanos(view.precision()) : 1;
    if (view.count() == 1 && call.expect(view.rows() * nanos)) {
      Block y = call.block(view);
      Block x = operation.x() == view ? y : call.block(operation.x());
      Block z = operation.z() == view ? y : call.block(operation.z());
      mapping(operation, call.scalar(operation.alpha()))
          .apply(x, y, z, view.rows(), 1, 1, Band.ALL);
    } else {
      runInPieces(operation, call, nanos);
    }
  }

  private static void runInPieces(Elementwise operation, Call call, double nanos) {
    Operand y = call.operand(operation.y());
    Operand x = call.operand(operation.x());
    Operand z = call.operand(operation.z());
    Factor alpha = call.factor(operation.alpha());
    View view = y.view();
    boolean even =
        alpha.isShared() && x.isEvenlySpaced() && y.isEvenlySpaced() && z.isEvenlySpaced();

    new Pieces(view.rows(), 1, view.count(), Pieces.longRun(call.workers(), view.rows()), even)
        .forEach(
            operation.isSequential() ? Workers.ALONE : call.workers(),
            nanos,
            (row, _, item, rows, _, items) ->
                mapping(operation, alpha.of(item))
                    .apply(
                        x.block(item).at(row, 0),
                        y.block(item).at(row, 0),
                        z.block(item).at(row, 0),
                        rows,
                        1,
                        items,
                        Band.ALL));
  }

  private static Mapping mapping(Elementwise operation, Scalar alpha) {
    List<Scalar> factors = operation.factors();
    return switch (operation.formula()) {
      case COPY -> Mapping.MOVE;
      case AXPY -> Mapping.of(alpha.isZero() ? Kind.LINEAR : Kind.AXPY, alpha, Scalar.ONE);
      case SCALE -> Mapping.of(Kind.LINEAR, Scalar.ZERO, alpha);
      case SWAP -> Mapping.of(Kind.SWAP, Scalar.ONE, Scalar.ONE);
      case PRODUCT -> Mapping.of(Kind.PRODUCT, alpha, factors.get(1));
      case ROTATE ->
          new Mapping(
              Kind.ROTATE,
              alpha,
              factors.get(1),
              factors.get(2),
              factors.get(3),
              Fusion.NONE.form());
      case SPLIT -> throw new UnsupportedOperationException("the host has no tensor cores");
    };
  }
}
