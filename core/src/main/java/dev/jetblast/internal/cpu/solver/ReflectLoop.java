package dev.jetblast.internal.cpu.solver;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Int;
import dev.jetblast.internal.cpu.code.Pointer;
import dev.jetblast.internal.cpu.code.Span;
import dev.jetblast.internal.cpu.code.Storage;
import dev.jetblast.internal.cpu.code.Target;
import dev.jetblast.internal.cpu.code.Vec;
import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.cpu.kernel.Dot;
import dev.jetblast.internal.cpu.kernel.Elements;
import dev.jetblast.internal.cpu.kernel.KernelCache;
import dev.jetblast.internal.cpu.kernel.Key;
import dev.jetblast.internal.cpu.kernel.Loop;
import dev.jetblast.internal.cpu.kernel.Multiplier;
import dev.jetblast.internal.operation.Precision;
import java.util.Arrays;

/**
 * Applies the previous reflector to a column-major block, and in the same pass multiplies the
 * result by the next reflector's vector.
 *
 * @param rank of the update: 0 for none, 1 for {@code a -= left adjoint(right)}, and 2 for that and
 *     its adjoint
 * @param dots whether to add {@code adjoint(a) vector} to the product
 * @param sums whether to add {@code a vector} to it
 */
record ReflectLoop(Precision precision, int rank, boolean dots, boolean sums) implements Loop {
  private static final KernelCache COMPILED = new KernelCache();

  /** The vectors, whose elements are numbered like the rows and columns of the whole matrix. */
  record Vectors(Block left, Block right, Block vector, Block product) {}

  /** Takes the block of a matrix that begins at an element. */
  void run(Block a, Vectors with, long row, long column, long rows, long columns) {
    int components = precision.components();
    long[] numbers = {
      a.position() + row * components + column * a.columnStep(),
      with.left.position(),
      with.right.position(),
      with.vector.position(),
      with.product.position(),
      a.columnStep(),
      row * components,
      column * components,
      rows * components,
      columns
    };
    COMPILED
        .get(key(), this)
        .run(
            a.data(),
            with.left.data(),
            with.right.data(),
            with.vector.data(),
            with.product.data(),
            numbers);
  }

  Key key() {
    return Key.EMPTY.and(precision).and(rank).and(dots).and(sums);
  }

  private record Pointers(Pointer left, Pointer right, Pointer vector, Pointer product) {
    Pointers plus(Int distance) {
      return new Pointers(
          left.plus(distance), right.plus(distance), vector.plus(distance), product.plus(distance));
    }
  }

  @Override
  public Code write(Target target) {
    Code code = Loop.begin(target, precision, WIDEST);
    Storage storage = Loop.storage(precision);
    Pointer a = code.operand(storage);
    Pointers vectors =
        new Pointers(
            code.operand(storage),
            code.operand(storage),
            code.operand(storage),
            code.operand(storage));
    Int step = code.number();
    Pointers byRow = vectors.plus(code.number());
    Int firstColumn = code.number();
    Int rows = code.number();
    Int columns = code.number();
    code.repeat(
        columns,
        new int[] {columnsTogether(code), 1},
        (first, count) -> {
          Pointer[] group = new Pointer[count];
          Arrays.setAll(group, index -> a.plus(first.plus(index).times(step)));
          Pointers byColumn = vectors.plus(firstColumn.plus(first.times(code.components())));
          writeGroup(code, group, rows, byRow, byColumn);
        });
    return code;
  }

  /** A column keeps up to four numbers in registers, and a complex number takes two. */
  static int columnsTogether(Code code) {
    Target target = code.target();
    return target.isMachineCode() ? (target.registers() > 16 ? 4 : 2) / code.components() : 1;
  }

  private void writeGroup(Code code, Pointer[] group, Int rows, Pointers byRow, Pointers byColumn) {
    Multiplier[] forLeft = multipliers(code, byColumn.right, rank > 0 ? group.length : 0, true);
    Multiplier[] forRight = multipliers(code, byColumn.left, rank > 1 ? group.length : 0, true);
    Multiplier[] forSum = multipliers(code, byColumn.vector, sums ? group.length : 0, false);
    Dot[] products = new Dot[dots ? group.length : 0];
    Arrays.setAll(products, _ -> new Dot(code));
    code.sweep(
        rows,
        1,
        spans -> {
          Span span = spans.getFirst();
          Vec[] elements = new Vec[group.length];
          Arrays.setAll(elements, index -> group[index].load(span));
          subtract(elements, forLeft, byRow.left, span);
          subtract(elements, forRight, byRow.right, span);
          if (dots) {
            Vec vector = byRow.vector.load(span);
            Vec swapped = Dot.swapped(vector);
            for (int index = 0; index < group.length; index++) {
              products[index].add(elements[index], vector, swapped);
            }
          }
          if (sums) {
            Vec sum = byRow.product.load(span);
            for (int index = 0; index < group.length; index++) {
              forSum[index].addTo(sum, elements[index]);
            }
            byRow.product.store(span, sum);
          }
          for (int index = 0; rank > 0 && index < group.length; index++) {
            group[index].store(span, elements[index]);
          }
        });
    if (dots) {
      Vec[] terms = new Vec[group.length];
      Arrays.setAll(terms, index -> products[index].terms(true, false));
      Span span = new Span(code.integer(0), group.length * code.components());
      byColumn.product.store(span, byColumn.product.load(span).plus(Elements.totals(terms)));
    }
  }

  private static Multiplier[] multipliers(Code code, Pointer first, int count, boolean conjugate) {
    Multiplier[] all = new Multiplier[count];
    Arrays.setAll(
        all, index -> Multiplier.at(code, first.plus((long) index * code.components()), conjugate));
    return all;
  }

  private static void subtract(Vec[] elements, Multiplier[] factors, Pointer vector, Span span) {
    if (factors.length > 0) {
      Vec loaded = vector.load(span);
      for (int index = 0; index < elements.length; index++) {
        factors[index].subtractFrom(elements[index], loaded);
      }
    }
  }
}
