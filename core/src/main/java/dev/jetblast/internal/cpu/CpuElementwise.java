package dev.jetblast.internal.cpu;

import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import dev.jetblast.internal.operation.Elementwise;
import dev.jetblast.internal.operation.Elementwise.Formula;
import dev.jetblast.internal.operation.Precision;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;

/** Applies a formula to vectors on the host, in chunks that the cores share. */
final class CpuElementwise {
  private static final long CHUNK = 1 << 14;

  private final Elementwise operation;
  private final Precision precision;
  private final Factor alpha;
  private final Operand x;
  private final Operand y;
  private final Operand z;
  private final List<Value> factors;

  private CpuElementwise(Elementwise operation) {
    this.operation = operation;
    precision = operation.y().precision();
    alpha = new Factor(operation.alpha());
    x = new Operand(operation.x());
    y = new Operand(operation.y());
    z = new Operand(operation.z());
    factors =
        operation.factors().stream()
            .map(factor -> new Value().set(factor.real(), factor.imaginary()))
            .toList();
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
    if (xStep == 1
        && yStep == 1
        && !x.view().conjugate()
        && applyToRuns(factor, xStart, yStart, length)) {
      return;
    }
    Value xValue = new Value();
    Value yValue = new Value();
    Value scratch = new Value();
    Value other = new Value();
    for (long index = 0; index < length; index++) {
      long xAt = xStart + index * xStep;
      long yAt = yStart + index * yStep;
      switch (operation.formula()) {
        case COPY -> copy(xAt, yAt, xValue);
        case AXPY -> y.store(yAt, y.load(yAt, yValue).addProduct(factor, x.load(xAt, xValue)));
        case SCALE -> y.store(yAt, factor.isZero() ? factor : y.load(yAt, yValue).scale(factor));
        case SWAP -> swap(xAt, yAt);
        case ROTATE -> {
          x.load(xAt, xValue);
          y.load(yAt, yValue);
          x.load(xAt, scratch).scale(factor);
          Value newX = scratch.add(y.load(yAt, other).scale(factors.get(1)));
          x.store(xAt, newX);
          y.store(yAt, xValue.scale(factors.get(2)).add(yValue.scale(factors.get(3))));
        }
        case SPLIT -> throw new UnsupportedOperationException("the host has no tensor cores");
        case PRODUCT -> {
          x.load(xAt, xValue)
              .multiply(z.load(z.start(item) + (first + index) * z.view().rowStride(), yValue));
          y.blend(yAt, factor, xValue, factors.get(1), false, scratch);
        }
      }
    }
  }

  private void swap(long xAt, long yAt) {
    int bytes = precision.bytes();
    for (int part = 0; part < bytes; part += Short.BYTES) {
      short bits = x.data().get(JAVA_SHORT_UNALIGNED, xAt * bytes + part);
      x.data()
          .set(
              JAVA_SHORT_UNALIGNED,
              xAt * bytes + part,
              y.data().get(JAVA_SHORT_UNALIGNED, yAt * bytes + part));
      y.data().set(JAVA_SHORT_UNALIGNED, yAt * bytes + part, bits);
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
    if (operation.formula() == Formula.SCALE) {
      kernels.get().scale(length * components, factor.real, y.data(), yStart * components);
      return true;
    }
    // A complex product mixes the parts, even where the factor is real.
    if (operation.formula() != Formula.AXPY || precision.isComplex()) {
      return false;
    }
    kernels.get().axpy(length, factor.real, x.data(), xStart, y.data(), yStart);
    return true;
  }
}
