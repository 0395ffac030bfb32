package dev.jetblast.internal.cpu.formula;

import dev.jetblast.internal.cpu.formula.SoftmaxLoop.Passes;
import dev.jetblast.internal.cpu.formula.SoftmaxLoop.Walk;
import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.cpu.runtime.Call;
import dev.jetblast.internal.cpu.runtime.Operand;
import dev.jetblast.internal.cpu.runtime.Pieces;
import dev.jetblast.internal.operation.Softmax;
import dev.jetblast.internal.operation.View;
import java.util.List;

/** Softmax on the host. A thread takes whole rows. */
public final class CpuSoftmax {
  /** The rows that are taken together where the columns are the runs. */
  private static final int STRIP = 16;

  /** A longer row is taken in pieces, to keep calls short and sums accurate. */
  private static final int LONGEST_ROW = 1 << 13;

  private CpuSoftmax() {}

  public static void run(Softmax operation, Call call) {
    Operand a = call.operand(operation.a());
    Operand b = call.operand(operation.b());
    View view = operation.b();
    long columns = view.columns();
    Walk walk = walk(operation.a(), view);
    SoftmaxLoop loop = new SoftmaxLoop(view.precision(), walk, Passes.ALL);
    long height =
        Math.max(
            walk == Walk.PART_OF_A_COLUMN ? STRIP : 1, Pieces.SIZE / (columns + 32) / 4 & -STRIP);
    new Pieces(view.rows(), 1, view.count(), height, a.isEvenlySpaced() && b.isEvenlySpaced())
        .withWeight(columns + 32)
        .forEach(
            call.workers(),
            1,
            (row, _, item, rows, _, items) -> {
              Block from = a.block(item).at(row, 0);
              Block to = b.block(item).at(row, 0);
              if (columns > LONGEST_ROW) {
                normaliseLongRow(walk, from, to, columns);
              } else {
                loop.run(from, to, rows, columns, items, 0, 0);
              }
            });
  }

  private static Walk walk(View a, View b) {
    boolean columnRuns = a.rowStride() == 1 && b.rowStride() == 1 && b.rows() > 1;
    if (columnRuns && b.columns() <= LONGEST_ROW) {
      return Walk.PART_OF_A_COLUMN;
    }
    return a.columnStride() == 1 && b.columnStride() == 1 ? Walk.PART_OF_A_ROW : Walk.ONE_ELEMENT;
  }

  private static void normaliseLongRow(Walk walk, Block a, Block b, long columns) {
    double greatest = Double.NEGATIVE_INFINITY;
    double sum = 0;
    for (Passes pass : List.of(Passes.GREATEST, Passes.SUM, Passes.SHARES)) {
      SoftmaxLoop loop = new SoftmaxLoop(b.precision(), walk, pass);
      for (long first = 0; first < columns; first += LONGEST_ROW) {
        long length = Math.min(LONGEST_ROW, columns - first);
        double result = loop.run(a.at(0, first), b.at(0, first), 1, length, 1, greatest, sum);
        greatest = pass == Passes.GREATEST ? Math.max(greatest, result) : greatest;
        sum += pass == Passes.SUM ? result : 0;
      }
    }
  }
}
