package dev.jetblast.internal.cpu;

import dev.jetblast.internal.operation.Copy;
import dev.jetblast.internal.operation.Memory;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.View;

/** Workspace for one call, in the arithmetic type and without gaps. */
record Scratch(Operand operand) implements AutoCloseable {
  static Scratch zeros(CpuExecutor executor, Precision precision, long rows, long columns) {
    Scratch scratch = allocate(executor, precision, rows, columns);
    scratch.operand.data().fill((byte) 0);
    return scratch;
  }

  static Scratch copyOf(CpuExecutor executor, View vector) {
    Scratch scratch = allocate(executor, vector.precision(), vector.rows(), 1);
    CpuCopy.run(new Copy(Scalar.ONE, vector, scratch.operand.view()));
    return scratch;
  }

  private static Scratch allocate(
      CpuExecutor executor, Precision precision, long rows, long columns) {
    Memory memory = executor.workspace(rows * columns * precision.arithmetic().bytes());
    return new Scratch(new Operand(View.compact(memory, precision.arithmetic(), rows, columns)));
  }

  @Override
  public void close() {
    operand.view().memory().close();
  }
}
