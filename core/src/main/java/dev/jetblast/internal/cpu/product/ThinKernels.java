package dev.jetblast.internal.cpu.product;

import dev.jetblast.internal.cpu.code.Kernel;
import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.cpu.kernel.BriefCall;
import dev.jetblast.internal.cpu.kernel.KernelCache;
import dev.jetblast.internal.cpu.kernel.Key;
import dev.jetblast.internal.cpu.kernel.Loop;
import dev.jetblast.internal.cpu.kernel.Numbers;
import dev.jetblast.internal.cpu.kernel.Scale;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.View;
import java.lang.foreign.MemorySegment;

/**
 * The kernels for a single dense product that would leave lanes empty by columns. They need machine
 * code, and all take the same {@link ThinOperands}.
 */
enum ThinKernels {
  /** A {@link TransposedProductLoop}. */
  ROWS,
  /** A {@link FewRowsLoop}. */
  STEPS,
  /** A {@link DotProductLoop}. */
  DOTS;

  private static final KernelCache COMPILED = new KernelCache();

  void run(Multiplication product) {
    Block a = product.a();
    Block b = product.b();
    Block c = product.c();
    Numbers numbers = new Numbers().and(a.position()).and(b.position()).and(c.position());
    numbers.and(product.alpha()).and(product.beta()).and(a.rowStep()).and(a.columnStep());
    numbers.and(b.rowStep()).and(b.columnStep()).and(c.columnStep());
    numbers.and(product.rows()).and(product.columns()).and(product.depth());
    kernel(
            product.exactStyle(),
            a.precision(),
            a.rowStride() == 1,
            product.rows(),
            product.columns())
        .run(a.data(), b.data(), c.data(), numbers.array());
  }

  /** The same without the objects, which would take longer than a tiny product. */
  void run(Scalar alpha, View a, View b, Scalar beta, View c, BriefCall call) {
    Precision precision = c.precision();
    int components = precision.components();
    Scale forSums = Scale.of(alpha);
    Scale forC = Scale.of(beta);
    Key style =
        Multiplication.Style.key(
            precision, a.conjugate(), b.conjugate(), forSums, forC, Stored.ALL);
    boolean aByColumns = a.rowStride() == 1;
    Kernel kernel = COMPILED.known(key(style, precision, aByColumns, c.rows(), c.columns()));
    if (kernel == null) {
      var first =
          new Multiplication.Style(
              precision, a.conjugate(), b.conjugate(), forSums, forC, Stored.ALL);
      kernel = kernel(first, precision, aByColumns, c.rows(), c.columns());
    }
    Numbers numbers = call.numbers().and(a).and(b).and(c).and(alpha).and(beta);
    numbers.and(a.rowStride() * components).and(a.columnStride() * components);
    numbers.and(b.rowStride() * components).and(b.columnStride() * components);
    numbers.and(c.columnStride() * components).and(c.rows()).and(c.columns()).and(a.columns());
    call.run(
        kernel,
        call.segment(a.memory()),
        call.segment(b.memory()),
        call.segment(c.memory()),
        MemorySegment.NULL);
  }

  private Key key(Key style, Precision ofA, boolean aByColumns, long rows, long columns) {
    if (this != DOTS) {
      return style.and(ofA).and((int) rows).and(aByColumns).and(this);
    }
    int width = DotProductLoop.width(ofA, columns);
    return style.and(ofA).and(width).and((int) columns % width).and(this);
  }

  private Kernel kernel(
      Multiplication.Style style, Precision ofA, boolean aByColumns, long rows, long columns) {
    int width = this == DOTS ? DotProductLoop.width(ofA, columns) : 0;
    Loop loop =
        switch (this) {
          case ROWS -> new TransposedProductLoop(style, (int) rows, aByColumns);
          case STEPS -> new FewRowsLoop(style, (int) rows, aByColumns);
          case DOTS -> new DotProductLoop(style, ofA, width, (int) columns % width);
        };
    return COMPILED.get(key(style.key(), ofA, aByColumns, rows, columns), loop);
  }
}
