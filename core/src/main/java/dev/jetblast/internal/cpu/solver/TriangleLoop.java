package dev.jetblast.internal.cpu.solver;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Int;
import dev.jetblast.internal.cpu.code.Kernel;
import dev.jetblast.internal.cpu.code.Pointer;
import dev.jetblast.internal.cpu.code.Span;
import dev.jetblast.internal.cpu.code.Target;
import dev.jetblast.internal.cpu.code.Vec;
import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.cpu.kernel.Elements;
import dev.jetblast.internal.cpu.kernel.KernelCache;
import dev.jetblast.internal.cpu.kernel.Kernels;
import dev.jetblast.internal.cpu.kernel.Key;
import dev.jetblast.internal.cpu.kernel.Loop;
import dev.jetblast.internal.cpu.kernel.Multiplier;
import dev.jetblast.internal.cpu.kernel.Scale;
import dev.jetblast.internal.cpu.product.Tile;
import dev.jetblast.internal.cpu.product.TileSums;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Structure;
import dev.jetblast.internal.operation.TriangleBlock;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.UnaryOperator;

/**
 * Replaces b by alpha times its product with a lower triangle, or with the inverse of that. The
 * rows of b are runs, and a vector lane works on one of its columns. It takes several rows at a
 * time: all before them as a tile of a product, and their own small triangle row by row.
 *
 * @param strip the vectors of a row that are worked on together, and in its columns how many rows
 */
record TriangleLoop(
    Precision precision,
    Tile strip,
    boolean solve,
    boolean unitDiagonal,
    boolean conjugate,
    Scale alpha)
    implements Loop {
  private static final KernelCache COMPILED = new KernelCache();

  /** The vectors of a JVM class's widest strip, for a real type. */
  private static final int PORTABLE_VECTORS = 4;

  /**
   * The rows that it takes at a time, if the strip is in scratch. More are too long for the JIT.
   */
  private static final int PORTABLE_ROWS = 2;

  /** From this side on, a strip is used often enough to repay an aligned copy. */
  static final int SMALLEST_COPIED = 48;

  /** How many columns of b are worked on together. */
  static int width(Precision precision) {
    return Kernels.TARGET.isMachineCode()
        ? Tile.full(precision).height() / precision.components()
        : PORTABLE_VECTORS / precision.components() * Kernels.elements(precision);
  }

  /** Takes at most {@link #width} columns. */
  static void run(TriangleBlock block, Block a, Block b, long columns, long items) {
    Precision precision = b.precision();
    int components = precision.components();
    if (Kernels.TARGET.isMachineCode()) {
      long width = columns * components;
      run(block, a, b, columns, items, Tile.full(precision).forRows(width, width));
      return;
    }
    // The JIT leaves vectors as objects in a long method, so a class has strips of one width.
    int lanes = Kernels.lanes(precision);
    int rows = components == 1 && block.a().rows() >= SMALLEST_COPIED ? PORTABLE_ROWS : 0;
    long wide = columns - columns % width(precision);
    long whole = columns - columns % Kernels.elements(precision);
    run(block, a, b, wide, items, new Tile(lanes, PORTABLE_VECTORS / components, lanes, rows));
    run(block, a, b.at(0, wide), whole - wide, items, new Tile(lanes, 1, lanes, 0));
    run(block, a, b.at(0, whole), columns - whole, items, new Tile(components, 1, components, 0));
  }

  private static void run(
      TriangleBlock block, Block a, Block b, long columns, long items, Tile strip) {
    if (columns == 0) {
      return;
    }
    Precision precision = b.precision();
    Structure structure = block.a().structure();
    int size = (int) block.a().rows();
    int width = (int) columns * precision.components();
    int groups = strip.columns() == 0 ? 0 : (size - 1) / strip.columns();
    // Seen from its far corner, an upper triangle is a lower one.
    long corner = structure.isLower() ? 0 : size - 1;
    long sign = structure.isLower() ? 1 : -1;
    long[] numbers = {
      a.position() + corner * (a.rowStep() + a.columnStep()),
      b.position() + corner * b.rowStep(),
      sign * a.rowStep(),
      sign * a.columnStep(),
      sign * b.rowStep(),
      size - (long) groups * strip.columns(),
      groups,
      a.itemStep(),
      b.itemStep(),
      strip.count(width),
      width & (strip.lanes() - 1),
      items,
      Kernel.factor(block.alpha().real()),
      Kernel.factor(block.alpha().imaginary())
    };
    TriangleLoop loop =
        new TriangleLoop(
            precision,
            strip,
            block.solve(),
            structure.kind() == Structure.Kind.UNIT_DIAGONAL,
            a.conjugate(),
            Scale.general(block.alpha()));
    COMPILED.get(loop.key(), loop).run(a.data(), b.data(), MemorySegment.NULL, numbers);
  }

  Key key() {
    return Key.EMPTY
        .and(precision)
        .and(strip.lanes())
        .and(strip.vectors())
        .and(strip.lastLanes())
        .and(strip.columns())
        .and(solve)
        .and(unitDiagonal)
        .and(conjugate)
        .and(alpha);
  }

  @Override
  public Code write(Target target) {
    Code code = Loop.begin(target, precision, strip.lanes());
    new Writer(code).write();
    return code;
  }

  private final class Writer {
    private final Code code;
    private final Pointer a;
    private final Pointer b;
    private final Int aRowStep;
    private final Int aColumnStep;
    private final Int bRowStep;

    /** The rows before the first group, which have nothing but their own triangle. */
    private final Int head;

    private final Int groups;
    private int factor;

    Writer(Code code) {
      this.code = code;
      a = code.operand(Loop.storage(precision));
      b = code.operand(Loop.storage(precision));
      aRowStep = code.number();
      aColumnStep = code.number();
      bRowStep = code.number();
      head = code.number();
      groups = code.number();
    }

    void write() {
      Int aItem = code.number();
      Int bItem = code.number();
      Int strips = code.number();
      Int maskedLanes = code.number();
      Int items = code.number();
      factor = code.reserve(2);
      if (strip.lastLanes() == Span.MASKED) {
        code.mask(maskedLanes);
      }
      code.repeat(
          items,
          _ -> {
            code.repeat(strips, index -> writeStrip(b.plus(index.times(strip.height()))));
            a.advance(aItem);
            b.advance(bItem);
          });
    }

    /** A solve needs the earlier rows finished, and a product needs them untouched. */
    private void writeStrip(Pointer top) {
      if (solve) {
        writeTriangle(a, top, head, alpha);
      }
      if (strip.columns() > 0) {
        code.repeat(
            groups,
            step -> writeGroup(top, inOrder(step, groups).times(strip.columns()).plus(head)));
      }
      if (!solve) {
        writeTriangle(a, top, head, alpha);
      }
    }

    private Int inOrder(Int step, Int count) {
      return solve ? step : count.minus(step).plus(-1);
    }

    private void writeGroup(Pointer top, Int first) {
      Pointer aRows = a.plus(first.times(aRowStep));
      Pointer corner = aRows.plus(first.times(aColumnStep));
      Pointer rows = top.plus(first.times(bRowStep));
      Int count = code.integer(strip.columns());
      if (!solve) {
        writeTriangle(corner, rows, count, Scale.ONE);
      }
      // Transposed, this is a product whose left operand is b.
      Int unused = code.integer(0);
      var strides = new TileSums.Strides(1, bRowStep, unused, aColumnStep, aRowStep, unused);
      Vec[][] sums =
          new TileSums(code, strip, false, conjugate)
              .of(top, aRows, strides, first, TileSums.Prefetcher.NONE);
      Multiplier scale = alpha.fetch(code, factor);
      Pointer row = rows;
      for (Vec[] vectors : sums) {
        for (int index = 0; index < vectors.length; index++) {
          Span span = strip.span(code, index);
          Vec own = row.load(span);
          row.store(
              span,
              solve
                  ? scale.times(own).minus(vectors[index])
                  : scale.times(own.plus(vectors[index])));
        }
        row = row.plus(bRowStep);
      }
      if (solve) {
        writeTriangle(corner, rows, count, Scale.ONE);
      }
    }

    private void writeTriangle(Pointer corner, Pointer top, Int size, Scale scale) {
      code.repeat(size, step -> writeRow(corner, top.variable(), inOrder(step, size), scale));
    }

    private void writeRow(Pointer corner, Pointer other, Int row, Scale kind) {
      Pointer element = corner.plus(row.times(aRowStep)).variable();
      Vec[] sums = new Vec[strip.vectors()];
      Arrays.setAll(sums, _ -> code.zero());
      code.repeat(
          row,
          _ -> {
            Multiplier multiplier = Multiplier.at(code, element, conjugate);
            for (int index = 0; index < sums.length; index++) {
              multiplier.addTo(sums[index], other.load(strip.span(code, index)));
            }
            element.advance(aColumnStep);
            other.advance(bRowStep);
          });
      // Both pointers have arrived at the row's own index.
      Multiplier scale = kind.fetch(code, factor);
      Multiplier diagonal =
          solve || unitDiagonal ? Multiplier.ONE : Multiplier.at(code, element, conjugate);
      for (int index = 0; index < sums.length; index++) {
        Vec own = other.load(strip.span(code, index));
        sums[index] =
            solve
                ? scale.times(own).minus(sums[index])
                : scale.times(sums[index].plus(diagonal.times(own)));
      }
      UnaryOperator<Vec> finish =
          solve && !unitDiagonal
              ? Elements.dividingBy(
                  Elements.conjugated(Elements.broadcast(code, element), conjugate))
              : UnaryOperator.identity();
      for (int index = 0; index < sums.length; index++) {
        other.store(strip.span(code, index), finish.apply(sums[index]));
      }
    }
  }
}
