package dev.jetblast.internal.cpu.kernel;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Int;
import dev.jetblast.internal.cpu.code.Kernel;
import dev.jetblast.internal.cpu.code.Pointer;
import dev.jetblast.internal.cpu.code.Span;
import dev.jetblast.internal.cpu.code.Target;
import dev.jetblast.internal.cpu.code.Vec;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Structure;
import dev.jetblast.internal.operation.TriangleBlock;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Replaces b by alpha times its product with a small lower triangle, or with the inverse of that.
 * The rows of b are runs, and a vector lane works on one of its columns.
 *
 * @param wide whether a strip of b has several vectors
 */
public record TriangleLoop(
    Precision precision,
    int lanes,
    boolean wide,
    boolean solve,
    boolean unitDiagonal,
    boolean conjugate,
    Scale alpha)
    implements Loop {
  private static final KernelCache COMPILED = new KernelCache();

  /** How many columns of b are worked on together. */
  public static int width(Precision precision) {
    return vectors(Kernels.TARGET, precision) * Kernels.elements(precision);
  }

  private static int vectors(Target target, Precision precision) {
    return (target.isMachineCode() ? 8 : 4) / precision.components();
  }

  public static void run(TriangleBlock block, Block a, Block b, long columns, long items) {
    Precision precision = b.precision();
    int widest = Kernels.lanes(precision);
    if (Kernels.TARGET.isMachineCode()) {
      int lanes = (int) Math.min(widest, Long.highestOneBit(columns * precision.components()));
      run(block, a, b, columns, items, lanes, true);
      return;
    }
    // The JIT leaves vectors as objects in a long method, so a class has strips of one width.
    int elements = Kernels.elements(precision);
    long wide = columns - columns % width(precision);
    long whole = columns - columns % elements;
    run(block, a, b, wide, items, widest, true);
    run(block, a, b.at(0, wide), whole - wide, items, widest, false);
    run(block, a, b.at(0, whole), columns - whole, items, SINGLE, false);
  }

  private static void run(
      TriangleBlock block, Block a, Block b, long columns, long items, int lanes, boolean wide) {
    if (columns == 0) {
      return;
    }
    Precision precision = b.precision();
    Structure structure = block.a().structure();
    long size = block.a().rows();
    long width = columns * precision.components();
    // Seen from its far corner, an upper triangle is a lower one.
    long corner = structure.isLower() ? 0 : size - 1;
    long sign = structure.isLower() ? 1 : -1;
    long[] numbers = {
      a.at(corner, corner).position(),
      b.at(corner, 0).position(),
      sign * a.rowStep(),
      sign * a.columnStep(),
      sign * b.rowStep(),
      size,
      a.itemStep(),
      b.itemStep(),
      width,
      items,
      Kernel.factor(block.alpha().real()),
      Kernel.factor(block.alpha().imaginary())
    };
    TriangleLoop loop =
        new TriangleLoop(
            precision,
            lanes,
            wide,
            block.solve(),
            structure.kind() == Structure.Kind.UNIT_DIAGONAL,
            a.conjugate(),
            Scale.general(block.alpha()));
    COMPILED.get(loop.key(), loop).run(a.data(), b.data(), MemorySegment.NULL, numbers);
  }

  private record Shape(Int aRowStep, Int aColumnStep, Int bRowStep, Int size) {}

  Key key() {
    return Key.EMPTY
        .and(precision)
        .and(lanes)
        .and(wide)
        .and(solve)
        .and(unitDiagonal)
        .and(conjugate)
        .and(alpha);
  }

  @Override
  public Code write(Target target) {
    Code code = Loop.begin(target, precision, lanes);
    Pointer a = code.operand(Loop.storage(precision));
    Pointer b = code.operand(Loop.storage(precision));
    Shape shape = new Shape(code.number(), code.number(), code.number(), code.number());
    Int aItem = code.number();
    Int bItem = code.number();
    Int width = code.number();
    Int items = code.number();
    int factor = code.reserve(2);
    int vectors = wide ? vectors(target, precision) : 1;
    // A solve needs the earlier rows finished, and a product needs them untouched.
    Consumer<List<Span>> strip =
        spans ->
            code.repeat(
                shape.size,
                step -> {
                  Int row = solve ? step : shape.size.minus(step).plus(-1);
                  writeRow(code, shape, a, b.variable(), row, spans, factor);
                });
    code.repeat(
        items,
        _ -> {
          if (target.isMachineCode()) {
            code.sweep(width, vectors, strip);
          } else {
            code.repeat(
                width,
                new int[] {vectors * code.lanes()},
                (first, _) ->
                    strip.accept(
                        IntStream.range(0, vectors)
                            .mapToObj(
                                index -> code.vectorAt(first.plus((long) index * code.lanes())))
                            .toList()));
          }
          a.advance(aItem);
          b.advance(bItem);
        });
    return code;
  }

  private void writeRow(
      Code code, Shape shape, Pointer a, Pointer b, Int row, List<Span> spans, int factor) {
    Pointer element = a.plus(row.times(shape.aRowStep));
    Vec[] sums = new Vec[spans.size()];
    Arrays.setAll(sums, _ -> code.zero());
    code.repeat(
        row,
        _ -> {
          Multiplier multiplier = Multiplier.at(code, element, conjugate);
          for (int index = 0; index < sums.length; index++) {
            multiplier.addTo(sums[index], b.load(spans.get(index)));
          }
          element.advance(shape.aColumnStep);
          b.advance(shape.bRowStep);
        });
    // Both pointers have arrived at the row's own index.
    Multiplier scale = alpha.fetch(code, factor);
    Multiplier diagonal =
        solve || unitDiagonal ? Multiplier.ONE : Multiplier.at(code, element, conjugate);
    for (int index = 0; index < sums.length; index++) {
      Vec own = b.load(spans.get(index));
      sums[index] =
          solve
              ? scale.times(own).minus(sums[index])
              : scale.times(sums[index].plus(diagonal.times(own)));
    }
    UnaryOperator<Vec> finish =
        solve && !unitDiagonal
            ? Elements.dividingBy(Elements.conjugated(Elements.broadcast(code, element), conjugate))
            : UnaryOperator.identity();
    for (int index = 0; index < sums.length; index++) {
      b.store(spans.get(index), finish.apply(sums[index]));
    }
  }
}
