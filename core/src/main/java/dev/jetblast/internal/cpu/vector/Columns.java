package dev.jetblast.internal.cpu.vector;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Int;
import dev.jetblast.internal.cpu.code.Pointer;
import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.cpu.kernel.Numbers;
import dev.jetblast.internal.operation.Structure;
import dev.jetblast.internal.operation.View;

/** A matrix in any storage whose columns are runs. */
public record Columns(Block block, Structure structure) {
  /** Where an element lies, or would if it were stored, in components. */
  public long position(long row, long column) {
    long packing = structure.columnCurve() * (column * (column + 1) / 2);
    return (block.start() + row + column * block.columnStride() + packing) * components();
  }

  /** The distance from a column to the next. */
  public long step(long column) {
    return block.columnStep() + curve() * (column + 1);
  }

  /** How much the step grows with each column. */
  public long curve() {
    return (long) structure.columnCurve() * components();
  }

  /** Adds the numbers of a {@link Cursor} at the first column of a matrix. */
  static Numbers addCursor(Numbers numbers, View matrix) {
    long curve = matrix.structure().columnCurve();
    int components = matrix.precision().components();
    return numbers.and((matrix.columnStride() + curve) * components).and(curve * components);
  }

  private int components() {
    return block.precision().components();
  }

  /** Goes from column to column in a kernel, whose next two numbers are the step and the curve. */
  public record Cursor(Pointer column, Int step, Int curve) {
    public Cursor(Code code, Pointer start) {
      this(start, code.number(), code.number());
    }

    /** Returns the next columns, and passes over them. */
    public Pointer[] take(int count) {
      Pointer[] columns = new Pointer[count];
      for (int index = 0; index < count; index++) {
        columns[index] = column.variable();
        advance();
      }
      return columns;
    }

    public void advance() {
      column.advance(step);
      step.add(curve);
    }
  }
}
