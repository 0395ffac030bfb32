package dev.jetblast.internal.cpu.vector;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Int;
import dev.jetblast.internal.cpu.code.Kernel;
import dev.jetblast.internal.cpu.code.Pointer;
import dev.jetblast.internal.cpu.code.Span;
import dev.jetblast.internal.cpu.code.Target;
import dev.jetblast.internal.cpu.code.Vec;
import dev.jetblast.internal.cpu.kernel.Band;
import dev.jetblast.internal.cpu.kernel.BriefCall;
import dev.jetblast.internal.cpu.kernel.KernelCache;
import dev.jetblast.internal.cpu.kernel.Kernels;
import dev.jetblast.internal.cpu.kernel.Key;
import dev.jetblast.internal.cpu.kernel.Loop;
import dev.jetblast.internal.cpu.kernel.Multiplier;
import dev.jetblast.internal.cpu.kernel.Numbers;
import dev.jetblast.internal.cpu.kernel.Scale;
import dev.jetblast.internal.operation.MatVec;
import dev.jetblast.internal.operation.Precision;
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

  /** Takes a single product whose y is a run, and whose alpha is not zero. */
  public static void run(MatVec product, BriefCall call) {
    Kernel kernel = COMPILED.known(of(product).key());
    if (kernel == null) {
      kernel = COMPILED.get(of(product).key(), of(product));
    }
    View a = product.a();
    View x = product.x();
    View y = product.y();
    Structure structure = a.structure();
    Precision precision = a.precision();
    // The scratch holds the sums, and then any copy of x.
    MemorySegment scratch = call.scratch(precision, VectorSource.room(y) + VectorSource.room(x));
    Band band = Band.ordinary(structure);
    boolean inGroups = structure.isDense() || Kernels.TARGET.hasMasks(precision.isNarrow());
    Numbers numbers = call.numbers().and(a).and(x).and(0).and(y).and(y.rows());
    numbers.and(product.alpha()).and(product.beta());
    numbers.and(VectorSource.room(y) * precision.components()).and(x.rows()).and(x.rowStride());
    Columns.addCursor(numbers, a).and(a.rows()).and(band.first()).and(band.end());
    numbers.and(0).and(a.columns()).and(inGroups ? a.columns() : 0);
    call.run(
        kernel,
        call.segment(a.memory()),
        call.segment(x.memory()),
        scratch,
        call.segment(y.memory()));
  }

  private static WholeMatVecLoop of(MatVec product) {
    View a = product.a();
    return new WholeMatVecLoop(
        MatVecLoop.of(
            a.precision(),
            a.conjugate(),
            a.structure(),
            product.sumsRows(),
            product.sumsColumns(),
            false),
        a.structure().kind() == Structure.Kind.UNIT_DIAGONAL,
        VectorSource.of(product.x(), product.x().conjugate()),
        Scale.general(product.alpha()),
        product.beta().isZero() ? Scale.ZERO : Scale.general(product.beta()));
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
            sums.store(
                VectorSource.whole(code, spans.getFirst()),
                unitDiagonal ? x.load(spans.getFirst()) : code.zero()));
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
