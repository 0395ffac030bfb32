package dev.jetblast.internal.cpu.kernel;

import dev.jetblast.internal.cpu.code.Kernel;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.View;

/**
 * The kernels for a single dense product that would leave lanes empty by columns. They need machine
 * code, and all take the same {@link ThinOperands}.
 */
public enum ThinKernels {
  /** A {@link TransposedProductLoop}. */
  ROWS,
  /** A {@link FewRowsLoop}. */
  STEPS,
  /** A {@link DotProductLoop}. */
  DOTS;

  private static final KernelCache COMPILED = new KernelCache();

  public void run(Multiplication product) {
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
  public void run(Scalar alpha, View a, View b, Scalar beta, View c, BriefCall call) {
    Precision precision = c.precision();
    int components = precision.components();
    Multiplication.Style style =
        new Multiplication.Style(
            precision, a.conjugate(), b.conjugate(), Scale.of(alpha), Scale.of(beta), Stored.ALL);
    Kernel kernel = kernel(style, precision, a.rowStride() == 1, c.rows(), c.columns());
    Numbers numbers = call.numbers().and(a).and(b).and(c).and(alpha).and(beta);
    numbers.and(a.rowStride() * components).and(a.columnStride() * components);
    numbers.and(b.rowStride() * components).and(b.columnStride() * components);
    numbers.and(c.columnStride() * components).and(c.rows()).and(c.columns()).and(a.columns());
    kernel.run(
        call.segment(a.memory()),
        call.segment(b.memory()),
        call.segment(c.memory()),
        numbers.array());
  }

  private Kernel kernel(
      Multiplication.Style style, Precision ofA, boolean aByColumns, long rows, long columns) {
    if (this == DOTS) {
      DotProductLoop loop = DotProductLoop.of(style, ofA, columns);
      return COMPILED.get(loop.key().and(this), loop);
    }
    Key key = style.key().and((int) rows).and(aByColumns).and(0).and(this);
    Kernel known = COMPILED.known(key);
    if (known != null) {
      return known;
    }
    return COMPILED.get(
        key,
        this == ROWS
            ? new TransposedProductLoop(style, (int) rows, aByColumns)
            : new FewRowsLoop(style, (int) rows, aByColumns));
  }
}
