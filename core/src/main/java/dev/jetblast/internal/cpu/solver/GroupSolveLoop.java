package dev.jetblast.internal.cpu.solver;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Int;
import dev.jetblast.internal.cpu.code.Pointer;
import dev.jetblast.internal.cpu.code.Target;
import dev.jetblast.internal.cpu.code.Vec;
import dev.jetblast.internal.cpu.kernel.Band;
import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.cpu.kernel.Elements;
import dev.jetblast.internal.cpu.kernel.KernelCache;
import dev.jetblast.internal.cpu.kernel.Kernels;
import dev.jetblast.internal.cpu.kernel.Key;
import dev.jetblast.internal.cpu.kernel.Loop;
import dev.jetblast.internal.cpu.kernel.Multiplier;
import dev.jetblast.internal.cpu.vector.ColumnGroup;
import dev.jetblast.internal.cpu.vector.Columns;
import dev.jetblast.internal.cpu.vector.MatVecLoop;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Structure;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Collections;

/**
 * Solves with a diagonal block of a triangle, or of its transpose, for a vector that is a run in
 * the type of the sums. It takes several columns at a time: their own small triangle in registers,
 * and their other rows as a product of matrix and vector.
 *
 * @param banded whether the block lacks elements beyond a band, which needs masks
 */
record GroupSolveLoop(
    Precision precision,
    boolean conjugate,
    boolean transposed,
    boolean unitDiagonal,
    boolean forwards,
    boolean banded)
    implements Loop {
  private static final KernelCache COMPILED = new KernelCache();

  /** The columns of a real group. A complex one has half as many. */
  private static final int GROUP = 8;

  /** A column of a band is too short for the processor to see a stream. */
  private static final int COLUMNS_AHEAD = 32;

  /** Whether the triangle of each group is stored whole, and the back end has what it takes. */
  static boolean takes(Precision precision, long bandwidth, long size) {
    return Kernels.TARGET.isMachineCode()
        && (bandwidth >= size - 1
            || (bandwidth >= GROUP / precision.components() - 1
                && Kernels.TARGET.hasMasks(precision.isNarrow())));
  }

  /** Takes the block that begins at a row. The vector is the whole one. */
  static void run(Columns a, boolean transposed, Block x, long first, long size, boolean forwards) {
    Structure structure = a.structure();
    Band band = Band.offDiagonal(structure);
    long column = forwards ? first : first + size - 1;
    long[] numbers = {
      a.position(first, column),
      x.position() + first * x.rowStep(),
      forwards ? a.step(column) : -a.step(column - 1),
      a.curve(),
      size,
      band.first(),
      band.end()
    };
    GroupSolveLoop loop =
        new GroupSolveLoop(
            a.block().precision(),
            a.block().conjugate(),
            transposed,
            structure.kind() == Structure.Kind.UNIT_DIAGONAL,
            forwards,
            structure.below() + structure.above() < size - 1);
    COMPILED.get(loop.key(), loop).run(a.block().data(), x.data(), MemorySegment.NULL, numbers);
  }

  Key key() {
    return Key.EMPTY
        .and(precision)
        .and(conjugate)
        .and(transposed)
        .and(unitDiagonal)
        .and(forwards)
        .and(banded);
  }

  @Override
  public Code write(Target target) {
    Code code = Loop.begin(target, precision, WIDEST);
    Pointer start = code.operand(Loop.storage(precision));
    Pointer x = code.operand(Loop.storage(precision.arithmetic()));
    Columns.Cursor a = new Columns.Cursor(code, start);
    Band.Rows rows = new Band.Rows(code);
    int most = GROUP / code.components();
    code.repeat(
        rows.count(),
        new int[] {most, most / 2, 2, 1},
        (done, count) -> {
          Int first = forwards ? done : rows.count().minus(done).plus(-count);
          Int ahead =
              a.step().plus(forwards ? code.components() : -code.components()).times(COLUMNS_AHEAD);
          Pointer[] columns = a.take(count);
          if (!forwards) {
            Collections.reverse(Arrays.asList(columns));
          }
          if (transposed) {
            subtractOthers(rows, columns, x, first, ahead);
          }
          solveTriangle(code, columns, x, first.times(code.components()));
          if (!transposed) {
            subtractOthers(rows, columns, x, first, ahead);
          }
        });
    return code;
  }

  /** The other rows of the group's columns are those already solved, or else those to come. */
  private void subtractOthers(Band.Rows rows, Pointer[] columns, Pointer x, Int first, Int ahead) {
    Code code = rows.code();
    boolean above = forwards == transposed;
    Int top = above ? code.integer(0) : first.plus(columns.length);
    Int own = above ? first : code.integer(-columns.length);
    Band.Rows others =
        new Band.Rows(code, above ? first : rows.count().minus(top), rows.first(), rows.end());
    Int skipped = top.times(code.components());
    Pointer[] tops = new Pointer[columns.length];
    Arrays.setAll(tops, column -> columns[column].plus(skipped));
    Pointer vector = x.plus(skipped);
    MatVecLoop product =
        new MatVecLoop(
            precision, conjugate, Structure.Kind.PLAIN, banded, !transposed, transposed, true);
    code.ifLess(
        code.integer(0),
        others.count(),
        () -> {
          ColumnGroup group = new ColumnGroup(product, code, tops, vector, vector, own, ahead);
          if (banded) {
            group.takeBand(others, own);
          } else {
            group.take(code.integer(0), others.all());
          }
          group.finish(null);
        });
  }

  /** Each unknown is in all lanes. */
  private void solveTriangle(Code code, Pointer[] columns, Pointer x, Int corner) {
    int count = columns.length;
    long components = code.components();
    Vec[] solved = new Vec[count];
    for (int step = 0; step < count; step++) {
      int row = forwards ? step : count - 1 - step;
      Int own = corner.plus(row * components);
      Vec value = Elements.broadcast(code, x, own);
      for (int earlier = 0; earlier < step; earlier++) {
        int other = forwards ? earlier : count - 1 - earlier;
        Int place = transposed ? corner.plus(other * components) : own;
        Multiplier.at(code, columns[transposed ? row : other], place, conjugate)
            .subtractFrom(value, solved[earlier]);
      }
      if (!unitDiagonal) {
        Vec divisor = Elements.conjugated(Elements.broadcast(code, columns[row], own), conjugate);
        value = Elements.quotient(value, divisor);
      }
      x.store(code.elementAt(own), value);
      solved[step] = value;
    }
  }
}
