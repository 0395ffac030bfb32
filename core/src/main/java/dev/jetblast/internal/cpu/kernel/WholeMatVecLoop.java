package dev.jetblast.internal.cpu.kernel;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Int;
import dev.jetblast.internal.cpu.code.Kernel;
import dev.jetblast.internal.cpu.code.Pointer;
import dev.jetblast.internal.cpu.code.Span;
import dev.jetblast.internal.cpu.code.Target;
import dev.jetblast.internal.cpu.code.Vec;
import dev.jetblast.internal.operation.MatVec;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.Structure;
import dev.jetblast.internal.operation.View;
import java.lang.foreign.MemorySegment;

/**
 * {@code y = alpha a x + beta y} in one call, since a call takes as long as a small matrix does.
 * All sums are finished before y is written, so it may be x.
 *
 * @param source how x is read
 */
public record WholeMatVecLoop(
    MatVecLoop terms, boolean unitDiagonal, VectorSource source, Scale alpha, Scale beta)
    implements Loop {
  private static final KernelCache COMPILED = new KernelCache();

  /** Room for the sums, and then for a copy of x. */
  public static long scratchElements(MatVec product) {
    return VectorSource.room(product.y()) + VectorSource.room(product.x());
  }

  /** Takes a single product whose y is a run, and whose alpha is not zero. */
  public static void run(
      MatVec product,
      MemorySegment aData,
      MemorySegment xData,
      MemorySegment yData,
      MemorySegment scratch) {
    View a = product.a();
    View x = product.x();
    Scalar alpha = product.alpha();
    Scalar beta = product.beta();
    Structure structure = a.structure();
    int components = a.precision().components();
    Band band = Band.ordinary(structure);
    boolean transposed = product.transposed();
    MatVecLoop inner =
        MatVecLoop.of(
            a.precision(), a.conjugate(), structure, !transposed, product.sumsColumns(), false);
    long[] numbers = {
      Block.position(a),
      Block.position(x),
      0,
      Block.position(product.y()),
      product.y().rows(),
      Kernel.factor(alpha.real()),
      Kernel.factor(alpha.imaginary()),
      Kernel.factor(beta.real()),
      Kernel.factor(beta.imaginary()),
      VectorSource.room(product.y()) * components,
      x.rows(),
      x.rowStride(),
      (a.columnStride() + structure.columnCurve()) * components,
      (long) structure.columnCurve() * components,
      a.rows(),
      band.first(),
      band.end(),
      0,
      a.columns(),
      inner.ragged() || structure.isDense() ? a.columns() : 0
    };
    WholeMatVecLoop loop =
        new WholeMatVecLoop(
            inner,
            structure.kind() == Structure.Kind.UNIT_DIAGONAL,
            VectorSource.of(x, x.conjugate()),
            Scale.general(alpha),
            beta.isZero() ? Scale.ZERO : Scale.general(beta));
    COMPILED.get(loop.key(), loop).run(aData, xData, scratch, yData, MemorySegment.NULL, numbers);
  }

  Key key() {
    return terms.key().and(unitDiagonal).and(source).and(alpha).and(beta);
  }

  @Override
  public Code write(Target target) {
    Precision precision = terms.precision();
    Code code = Loop.begin(target, precision, WIDEST);
    Pointer a = code.operand(Loop.storage(precision));
    Pointer given = code.operand(source.storage(precision));
    Pointer sums = code.operand(Loop.storage(precision.arithmetic()));
    Pointer y = code.operand(Loop.storage(precision));
    Int length = code.number().times(code.components());
    int factors = code.reserve(4);
    Pointer x = source.write(code, given, sums.plus(code.number()));
    code.sweep(
        length,
        1,
        spans ->
            sums.store(spans.getFirst(), unitDiagonal ? x.load(spans.getFirst()) : code.zero()));
    terms.write(code, a, x, sums);
    Multiplier forSums = alpha.fetch(code, factors);
    Multiplier forY = beta.fetch(code, factors + 2);
    code.sweep(
        length,
        1,
        spans -> {
          Span span = spans.getFirst();
          if (beta == Scale.ZERO) {
            y.store(span, forSums.times(sums.load(span)));
          } else {
            Vec result = forY.times(y.load(span));
            forSums.addTo(result, sums.load(span));
            y.store(span, result);
          }
        });
    return code;
  }
}
