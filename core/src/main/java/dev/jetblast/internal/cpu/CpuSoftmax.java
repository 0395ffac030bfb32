package dev.jetblast.internal.cpu;

import dev.jetblast.internal.operation.Softmax;
import dev.jetblast.internal.operation.View;

/** Softmax on the host, in double. It uses StrictMath, whose bits do not change with the JIT. */
record CpuSoftmax(Operand a, Operand b) {
  static void run(Softmax operation) {
    CpuSoftmax loops = new CpuSoftmax(new Operand(operation.a()), new Operand(operation.b()));
    View b = operation.b();
    Workers.split(
        b.count() * b.rows(),
        64.0 * b.columns(),
        (from, to) -> {
          for (long line = from; line < to; line++) {
            loops.normalise(line / b.rows(), line % b.rows());
          }
        });
  }

  private void normalise(long item, long row) {
    long columns = b.view().columns();
    long source = a.start(item) + row * a.view().rowStride();
    long target = b.start(item) + row * b.view().rowStride();
    double greatest = Double.NEGATIVE_INFINITY;
    for (long column = 0; column < columns; column++) {
      greatest = Math.max(greatest, element(source, column));
    }
    double sum = 0;
    for (long column = 0; column < columns; column++) {
      sum += StrictMath.exp(element(source, column) - greatest);
    }
    for (long column = 0; column < columns; column++) {
      double share = StrictMath.exp(element(source, column) - greatest) / sum;
      b.precision().store(b.data(), target + column * b.view().columnStride(), share);
    }
  }

  private double element(long source, long column) {
    return a.precision().load(a.data(), source + column * a.view().columnStride());
  }
}
