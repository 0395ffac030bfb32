package dev.jetblast.internal.cpu;

import dev.jetblast.internal.operation.Elementwise;
import dev.jetblast.internal.operation.Elementwise.Formula;
import dev.jetblast.internal.operation.Precision;
import java.lang.foreign.MemorySegment;
import java.util.Optional;

/** Applies a formula to vectors on the host, in chunks that the cores share. */
final class CpuElementwise {
  private static final long CHUNK = 1 << 14;

  private final Elementwise operation;
  private final Precision precision;
  private final Factor alpha;
  private final Operand x;
  private final Operand y;

  private CpuElementwise(Elementwise operation) {
    this.operation = operation;
    precision = operation.y().precision();
    alpha = new Factor(operation.alpha());
    x = new Operand(operation.x());
    y = new Operand(operation.y());
  }

  static void run(Elementwise operation) {
    CpuElementwise loops = new CpuElementwise(operation);
    long length = operation.y().rows();
    long chunk = operation.isSequential() ? length : Math.min(CHUNK, length);
    long chunks = Math.ceilDiv(length, chunk);
    Workers.split(
        chunks * operation.y().count(),
        chunk / 2.0 + 16,
        (from, to) -> {
          for (long unit = from; unit < to; unit++) {
            long first = unit % chunks * chunk;
            loops.apply(unit / chunks, first, Math.min(chunk, length - first));
          }
        });
  }

  private void apply(long item, long first, long length) {
    Value factor = alpha.of(item, new Value());
    if (operation.formula() == Formula.AXPY && factor.isZero()) {
      return;
    }
    long xStep = x.view().rowStride();
    long yStep = y.view().rowStride();
    long xStart = x.start(item) + first * xStep;
    long yStart = y.start(item) + first * yStep;
    if (xStep == 1 && yStep == 1 && !x.view().conjugate() && applyToRuns(factor, xStart, yStart, length)) {
      return;
    }
    Value xValue = new Value();
    Value yValue = new Value();
    for (long index = 0; index < length; index++) {
      long xAt = xStart + index * xStep;
      long yAt = yStart + index * yStep;
      switch (operation.formula()) {
        case COPY -> copy(xAt, yAt, xValue);
        case AXPY -> y.store(yAt, y.load(yAt, yValue).addProduct(factor, x.load(xAt, xValue)));
      }
    }
  }

  private void copy(long xAt, long yAt, Value scratch) {
    if (x.view().conjugate()) {
      y.store(yAt, x.load(xAt, scratch));
    } else {
      // A trip through double would quieten a signalling NaN.
      int bytes = precision.bytes();
      MemorySegment.copy(x.data(), xAt * bytes, y.data(), yAt * bytes, bytes);
    }
  }

  /** The fast paths for adjacent elements; says whether one applied. */
  private boolean applyToRuns(Value factor, long xStart, long yStart, long length) {
    if (operation.formula() == Formula.COPY) {
      int bytes = precision.bytes();
      MemorySegment.copy(x.data(), xStart * bytes, y.data(), yStart * bytes, length * bytes);
      return true;
    }
    Optional<Kernels> kernels = Kernels.forStorage(precision);
    if (kernels.isEmpty() || factor.imaginary != 0) {
      return false;
    }
    int components = precision.components();
    kernels.get().axpy(length * components, factor.real, x.data(), xStart * components, y.data(), yStart * components);
    return true;
  }
}
