package dev.jetblast.internal.cpu.formula;

import dev.jetblast.internal.cpu.runtime.Call;
import dev.jetblast.internal.cpu.runtime.Pieces;
import dev.jetblast.internal.cpu.runtime.Workers;
import dev.jetblast.internal.operation.Argument;
import dev.jetblast.internal.operation.Elementwise;
import dev.jetblast.internal.operation.View;
import java.util.ArrayList;
import java.util.List;

/** Evaluates a formula at each element on the host. */
public final class CpuElementwise {
  private CpuElementwise() {}

  public static void run(Elementwise operation, Call call) {
    View shape = operation.shape();
    double nanos = CpuFormula.nanos(operation.expression(), shape);
    boolean brief = call.expect(shape.rows() * nanos * shape.columns() * shape.count());
    CpuFormula formula =
        CpuFormula.of(
            call,
            operation.expression(),
            operation.arithmetic(),
            operation.inputs(),
            operation.outputs());
    if (brief && shape.count() == 1) {
      formula.run(shape.rows(), shape.columns(), 1);
    } else {
      runInPieces(operation, formula, call.workers(), nanos);
    }
  }

  private static void runInPieces(
      Elementwise operation, CpuFormula formula, Workers workers, double nanos) {
    View shape = operation.shape();
    boolean even =
        CpuFormula.isEvenlySpaced(operation.inputs())
            && CpuFormula.isEvenlySpaced(operation.outputs());
    long height =
        hasTransposedOperand(operation)
            ? Pieces.SIZE / Math.min(shape.columns(), 4 * CpuFormula.SQUARE_SIDE)
            : Pieces.longRun(workers, shape.rows());
    new Pieces(shape.rows(), shape.columns(), shape.count(), height, even)
        .forEach(
            operation.isSequential() ? Workers.ALONE : workers,
            nanos,
            (row, column, item, rows, columns, items) ->
                formula.item(item, operation.outputs()).at(row, column).run(rows, columns, items));
  }

  private static List<Argument> operands(Elementwise operation) {
    List<Argument> operands = new ArrayList<>(operation.inputs());
    operands.addAll(operation.outputs());
    return operands;
  }

  private static boolean hasTransposedOperand(Elementwise operation) {
    for (Argument operand : operands(operation)) {
      if (operand instanceof View view && view.rowStride() > 1 && view.columnStride() == 1) {
        return true;
      }
    }
    return false;
  }
}
