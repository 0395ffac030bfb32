package dev.jetblast.internal.cpu.kernel;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Int;
import dev.jetblast.internal.cpu.code.Kernel;
import dev.jetblast.internal.cpu.code.Pointer;
import dev.jetblast.internal.cpu.code.Span;
import dev.jetblast.internal.cpu.code.Target;
import dev.jetblast.internal.cpu.code.Vec;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.Structure;
import java.lang.foreign.MemorySegment;

/**
 * {@code y = alpha a x + beta y} in one call, since a call takes as long as a small matrix does.
 * All sums are finished before y is written, so it may be x.
 */
public record WholeMatVecLoop(MatVecLoop terms, boolean unitDiagonal, Scale alpha, Scale beta)
    implements Loop {
  private static final KernelCache COMPILED = new KernelCache();

  /** The sums are scratch, y is a run, and x is one in the type of the sums. Alpha is not zero. */
  public static void run(
      Scalar alpha,
      Columns a,
      boolean transposed,
      Block x,
      long terms,
      Scalar beta,
      Block y,
      long outputs,
      Block sums) {
    Structure structure = a.structure();
    Band band = a.ordinary();
    MatVecLoop inner = new MatVecLoop(a, !transposed, transposed || structure.isMirrored(), false);
    long columns = transposed ? outputs : terms;
    long[] numbers = {
      a.position(0, 0),
      x.position(),
      sums.position(),
      y.position(),
      outputs,
      Kernel.factor(alpha.real()),
      Kernel.factor(alpha.imaginary()),
      Kernel.factor(beta.real()),
      Kernel.factor(beta.imaginary()),
      a.step(0),
      a.curve(),
      transposed ? terms : outputs,
      band.first(),
      band.end(),
      0,
      columns,
      inner.ragged() || structure.isDense() ? columns : 0
    };
    WholeMatVecLoop loop =
        new WholeMatVecLoop(
            inner,
            structure.kind() == Structure.Kind.UNIT_DIAGONAL,
            Scale.general(alpha),
            beta.isZero() ? Scale.ZERO : Scale.general(beta));
    COMPILED
        .get(loop.key(), loop)
        .run(a.block().data(), x.data(), sums.data(), y.data(), MemorySegment.NULL, numbers);
  }

  Key key() {
    return terms.key().and(unitDiagonal).and(alpha).and(beta);
  }

  @Override
  public Code write(Target target) {
    Precision precision = terms.precision();
    Code code = Loop.begin(target, precision, WIDEST);
    Pointer a = code.operand(Loop.storage(precision));
    Pointer x = code.operand(Loop.storage(precision.arithmetic()));
    Pointer sums = code.operand(Loop.storage(precision.arithmetic()));
    Pointer y = code.operand(Loop.storage(precision));
    Int length = code.number().times(code.components());
    int factors = code.reserve(4);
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
