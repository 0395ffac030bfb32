package dev.jetblast.internal.cpu.product;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Pointer;
import dev.jetblast.internal.cpu.code.Span;
import dev.jetblast.internal.cpu.code.Target;
import dev.jetblast.internal.cpu.code.Vec;
import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.cpu.kernel.KernelCache;
import dev.jetblast.internal.cpu.kernel.Kernels;
import dev.jetblast.internal.cpu.kernel.Key;
import dev.jetblast.internal.cpu.kernel.Loop;
import dev.jetblast.internal.cpu.kernel.Numbers;

/**
 * Real products so small that a vector holds several items of each operand, which follow each other
 * without gaps. A lane sums one element of c, and permutations bring it its two factors.
 *
 * @param aTransposed whether the rows of a are its runs
 */
record TinyProductLoop(
    Multiplication.Style style,
    int rows,
    int columns,
    int depth,
    boolean aTransposed,
    boolean bTransposed)
    implements Loop {
  private static final KernelCache COMPILED = new KernelCache();

  /** Fewer items do not repay a kernel for their shape. */
  private static final int FEWEST_ITEMS = 256;

  private static final int LINES_AHEAD = 32;

  /** Takes the first items if they suit, and returns how many. No load passes the last item. */
  static long run(Multiplication product) {
    long rows = product.rows();
    long columns = product.columns();
    long depth = product.depth();
    Block a = product.a();
    Block b = product.b();
    Block c = product.c();
    int lanes = Kernels.lanes(c.precision());
    if (product.items() < FEWEST_ITEMS
        || 2 * largestItem(rows, columns, depth) > lanes
        || !Kernels.TARGET.isMachineCode()
        || c.precision().isComplex()
        || !product.structure().isDense()
        || !isCompact(c, rows, columns)
        || !(isCompact(a, rows, depth) || isCompact(a.transposed(), depth, rows))
        || !(isCompact(b, depth, columns) || isCompact(b.transposed(), columns, depth))) {
      return 0;
    }
    TinyProductLoop loop =
        new TinyProductLoop(
            product.exactStyle(),
            (int) rows,
            (int) columns,
            (int) depth,
            !isCompact(a, rows, depth),
            !isCompact(b, depth, columns));
    int together = loop.together(lanes);
    long groups = (product.items() - lanes) / together + 1;
    Numbers numbers = new Numbers().and(a.position()).and(b.position()).and(c.position());
    numbers.and(groups).and(together * a.itemStep()).and(together * b.itemStep());
    numbers.and(together * c.itemStep()).and(product.alpha()).and(product.beta());
    COMPILED.get(loop.key(), loop).run(a.data(), b.data(), c.data(), numbers.array());
    return groups * together;
  }

  private static long largestItem(long rows, long columns, long depth) {
    return Math.max(rows * columns, Math.max(rows, columns) * depth);
  }

  private static boolean isCompact(Block block, long rows, long columns) {
    return (rows == 1 || block.rowStride() == 1)
        && (columns == 1 || block.columnStride() == rows)
        && block.itemStride() == rows * columns;
  }

  /** The items in a vector. */
  private int together(int lanes) {
    return lanes / (int) largestItem(rows, columns, depth);
  }

  Key key() {
    return style.key().and(rows).and(columns).and(depth).and(aTransposed).and(bTransposed);
  }

  @Override
  public Code write(Target target) {
    TileWriter writer = new TileWriter(target, style, WIDEST, false);
    Code code = writer.code;
    int used = together(code.lanes()) * rows * columns;
    Span results = new Span(code.integer(0), Integer.bitCount(used) == 1 ? used : Span.MASKED);
    code.mask(code.integer(used));
    writer.forEachItem(
        () -> {
          for (Pointer operand : new Pointer[] {writer.a, writer.b, writer.c}) {
            operand.prefetch(code.integer((long) LINES_AHEAD * writer.line()));
          }
          Vec left = writer.a.load(code.vectorAt(code.integer(0)));
          Vec right = writer.b.load(code.vectorAt(code.integer(0)));
          Vec sums = code.zero();
          for (int next = 0; next < depth; next++) {
            int step = next;
            sums.addProduct(
                left.permuted(lane -> inA(lane % used, step)),
                right.permuted(lane -> inB(lane % used, step)));
          }
          writer.store(writer.c, results, sums);
        });
    return code;
  }

  /** Where the factor for an element of c lies, both counted from the first item on. */
  private int inA(int element, int step) {
    int row = element % rows;
    return element / (rows * columns) * rows * depth
        + (aTransposed ? row * depth + step : step * rows + row);
  }

  private int inB(int element, int step) {
    int column = element / rows % columns;
    return element / (rows * columns) * depth * columns
        + (bTransposed ? step * columns + column : column * depth + step);
  }
}
