package dev.jetblast.internal.cpu.product;

import dev.jetblast.internal.cpu.formula.CpuFormula;
import dev.jetblast.internal.cpu.kernel.Band;
import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.cpu.kernel.Mapping;
import dev.jetblast.internal.cpu.runtime.Call;
import dev.jetblast.internal.cpu.runtime.Factor;
import dev.jetblast.internal.cpu.runtime.Operand;
import dev.jetblast.internal.cpu.runtime.Pieces;
import dev.jetblast.internal.cpu.runtime.PlainVector;
import dev.jetblast.internal.cpu.runtime.Scratch;
import dev.jetblast.internal.cpu.runtime.Workers;
import dev.jetblast.internal.cpu.vector.Columns;
import dev.jetblast.internal.cpu.vector.LineSums;
import dev.jetblast.internal.operation.Gemm;
import dev.jetblast.internal.operation.GemmEpilogue;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.Structure;
import dev.jetblast.internal.operation.View;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Chooses how to multiply on the host. The choice depends on the shape alone. */
public final class CpuGemm {
  /** A sum is split only into parts this deep or deeper. */
  private static final int SHALLOWEST_PART = 512;

  private static final int MOST_PARTS = 32;

  /** A result with more elements has enough tiles for all threads. */
  private static final int LARGEST_SPLIT_RESULT = 1 << 16;

  /** The most elements in the sums of all parts together. */
  private static final int MOST_PARTIAL_SUMS = 1 << 20;

  private final Gemm gemm;
  private final Factor alpha;
  private final Factor beta;
  private final Operand a;
  private final Operand b;
  private final Operand c;
  private final @Nullable CpuFormula epilogue;

  private CpuGemm(Gemm gemm, Call call) {
    this.gemm = gemm;
    alpha = call.factor(gemm.alpha());
    beta = call.factor(gemm.beta());
    a = call.operand(gemm.a());
    b = call.operand(gemm.b());
    c = call.operand(gemm.c());
    GemmEpilogue given = gemm.epilogue();
    Precision arithmetic = gemm.c().precision().arithmetic();
    epilogue =
        given.isNone()
            ? null
            : CpuFormula.of(call, given.expression(), arithmetic, given.inputs(), List.of());
  }

  public static void run(Gemm gemm, Call call) {
    View c = gemm.c();
    double computing = Product.nanos(c.precision(), c.rows(), c.columns(), gemm.depth());
    // With few columns, reading a takes longer than the arithmetic.
    double reading = Pieces.nanos(c.precision()) / 2 * c.rows() * gemm.depth();
    boolean brief = call.expect(Math.max(computing, reading) * c.count());
    GemmEpilogue epilogue = gemm.epilogue();
    if (c.count() > 1 || !(epilogue.isNone() || (brief && !c.precision().isNarrow()))) {
      runItems(gemm, call);
      return;
    }
    runPlain(gemm.alpha(), gemm.a(), gemm.b(), gemm.beta(), c, brief, call);
    if (!epilogue.isNone()) {
      // The result is still in the nearest caches, and has not been rounded.
      CpuFormula.inPlace(call, epilogue, c).run(c.rows(), c.columns(), 1);
    }
  }

  /** Computes one product without an epilogue. */
  static void runPlain(
      Scalar alpha, View a, View b, Scalar beta, View c, boolean brief, Call call) {
    if (!brief || !SmallGemm.runDirectly(alpha, a, b, beta, c, call)) {
      Product product =
          new Product(
              call.scalar(alpha),
              call.block(a),
              call.block(b),
              call.scalar(beta),
              call.block(c),
              c.structure(),
              null,
              c.rows(),
              c.columns(),
              a.columns(),
              1);
      multiply(product, call, call.workers());
    }
  }

  private static void runItems(Gemm gemm, Call call) {
    CpuGemm operands = new CpuGemm(gemm, call);
    View c = gemm.c();
    if (c.count() == 1) {
      multiply(operands.product(0, 1), call, call.workers());
      return;
    }
    Product first = operands.product(0, 1);
    if (!SmallGemm.takes(first)) {
      call.workers()
          .forEachItem(
              c.count(),
              first.nanos(),
              (item, workers) -> multiply(operands.product(item, 1), call, workers));
      return;
    }
    boolean even = operands.isEven();
    Pieces.forRuns(
        call.workers(),
        c.count(),
        Long.MAX_VALUE,
        even && first.isPlain() ? first.nanosInRun() : first.nanos(),
        even
            ? (item, items) -> SmallGemm.runItems(operands.product(item, items), call)
            : (item, items) -> operands.runUneven(item, items, call));
  }

  private void runUneven(long first, long count, Call call) {
    boolean alike = alpha.isShared() && beta.isShared();
    if (!alike || !ListedGemm.run(product(first, 1), gemm, first, count, call)) {
      for (long item = first; item < first + count; item++) {
        SmallGemm.runItems(product(item, 1), call);
      }
    }
  }

  private boolean isEven() {
    return alpha.isShared()
        && beta.isShared()
        && a.isEvenlySpaced()
        && b.isEvenlySpaced()
        && c.isEvenlySpaced()
        && CpuFormula.isEvenlySpaced(gemm.epilogue().inputs());
  }

  private Product product(long item, long items) {
    return new Product(
        alpha.of(item),
        a.block(item),
        b.block(item),
        beta.of(item),
        c.block(item),
        c.view().structure(),
        epilogue == null ? null : epilogue.item(item, List.of()),
        c.view().rows(),
        c.view().columns(),
        gemm.depth(),
        items);
  }

  /** Computes a single item. */
  static void multiply(Product given, Call call, Workers workers) {
    GemmMethod method = given.method();
    Product product = method == GemmMethod.STAGED_ROWS ? given.transposed() : given;
    if (method == GemmMethod.ROWS || method == GemmMethod.STEPS) {
      multiplyWhole(product, method, call, workers);
    } else if (!SmallGemm.takes(product) || SmallGemm.wouldShareCopy(product)) {
      multiplyLarge(product, call, workers);
    } else if (method == GemmMethod.COLUMNS || method == GemmMethod.STAGED_ROWS) {
      SmallGemm.run(product, call, workers);
    } else {
      multiplyWhole(product, method, call, workers);
    }
  }

  private static void multiplyLarge(Product product, Call call, Workers workers) {
    double elements = (double) product.rows() * product.columns();
    long parts =
        Math.min(
            Math.min(MOST_PARTS, product.depth() / SHALLOWEST_PART),
            (long) (MOST_PARTIAL_SUMS / elements));
    if (product.alpha().isZero()) {
      finishInPieces(product, product.c(), 0, workers);
    } else if (product.columns() == 1 || product.rows() == 1) {
      multiplyVector(product.columns() == 1 ? product : product.transposed(), call, workers);
    } else if (parts >= 4 && elements <= LARGEST_SPLIT_RESULT) {
      multiplyInParts(product, Long.highestOneBit(parts), call, workers);
    } else {
      multiplyWhole(product, product.method(), call, workers);
    }
  }

  private static void multiplyWhole(
      Product product, GemmMethod method, Call call, Workers workers) {
    switch (method) {
      case COLUMNS, STAGED_ROWS -> PackedGemm.run(product, call, workers);
      case ROWS -> FewRowsGemm.run(product, ThinKernels.ROWS, workers);
      case STEPS -> FewRowsGemm.run(product, ThinKernels.STEPS, workers);
      case DOTS -> DotGemm.run(product, call, workers);
      case TRANSPOSED_DOTS -> DotGemm.run(product.transposed(), call, workers);
    }
  }

  private static void multiplyVector(Product product, Call call, Workers workers) {
    boolean transposed =
        product.a().rowStride() != 1 || (product.rows() == 1 && product.a().columnStride() == 1);
    Columns a = new Columns(transposed ? product.a().transposed() : product.a(), Structure.DENSE);
    try (PlainVector x = PlainVector.of(call, workers, product.b(), product.depth())) {
      new LineSums(call, a, transposed, x.block(), product.rows(), product.depth())
          .run(workers, (sums, first, count) -> product.finish(sums, first, 0, count, 1));
    }
  }

  /** Sums parts of the depth side by side, and adds them up in their order. */
  private static void multiplyInParts(Product product, long parts, Call call, Workers workers) {
    long rows = product.rows();
    long size = Math.ceilDiv(rows * product.columns(), 16) * 16;
    Structure stored = product.structure().as(Structure.Kind.PLAIN);
    try (Scratch scratch = Scratch.take(call, product.precision(), size * parts)) {
      Block sums = scratch.block(product.precision(), rows, size);
      workers.split(
          parts,
          product.nanos() / parts,
          (from, to) -> {
            for (long part = from; part < to; part++) {
              long first = product.depth() * part / parts;
              Block own = sums.at(0, 0, part);
              Product share =
                  new Product(
                      Scalar.ONE,
                      product.a().at(0, first),
                      product.b().at(first, 0),
                      Scalar.ZERO,
                      own,
                      stored,
                      null,
                      rows,
                      product.columns(),
                      product.depth() * (part + 1) / parts - first,
                      1);
              multiplyWhole(share, share.method(), call, Workers.ALONE);
            }
          });
      finishInPieces(product, sums, parts, workers);
    }
  }

  /** The items of the sums are so many parts, which are first added up. */
  private static void finishInPieces(Product product, Block sums, long parts, Workers workers) {
    new Pieces(product.rows(), product.columns(), 1, Pieces.SIZE, false)
        .forEach(
            workers,
            (parts + 1) * Pieces.nanos(product.precision()),
            (row, column, _, rows, columns, _) -> {
              Block totals = sums.at(row, column).withStrides(1, sums.columnStride(), 0);
              if (parts > 1) {
                Band band = product.band(row, column);
                Mapping.ADD.apply(sums.at(row, column, 1), totals, rows, columns, parts - 1, band);
              }
              product.finish(totals, row, column, rows, columns);
            });
  }
}
