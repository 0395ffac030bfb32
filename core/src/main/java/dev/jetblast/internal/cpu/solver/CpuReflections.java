package dev.jetblast.internal.cpu.solver;

import static java.util.Objects.requireNonNull;

import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.cpu.kernel.Mapping;
import dev.jetblast.internal.cpu.runtime.Call;
import dev.jetblast.internal.cpu.runtime.Operand;
import dev.jetblast.internal.cpu.runtime.Pieces;
import dev.jetblast.internal.cpu.runtime.Scratch;
import dev.jetblast.internal.cpu.runtime.Workers;
import dev.jetblast.internal.cpu.solver.ReflectLoop.Vectors;
import dev.jetblast.internal.operation.Condensation;
import dev.jetblast.internal.operation.Panel;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Reflection;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.View;

/**
 * QR's panels and the {@link Condensation}s on the host. A reflector's update of the matrix is put
 * off until the next one's product, so that each takes a single {@link Pass}.
 */
public final class CpuReflections implements AutoCloseable {
  /** A panel of up to this size takes one call of a kernel, on one thread. */
  private static final int CACHED_BYTES = 512 << 10;

  /** So does the condensation of a matrix that fits in the first-level cache. */
  private static final int SMALL_BYTES = 48 << 10;

  private final Precision precision;
  private final Block a;
  private final long rows;
  private final long columns;
  private final Scratch scratch;
  private final Pass pass;

  /** Room for a dot product. */
  private final Block sum;

  // The pending update is left adjoint(right). The four vectors change places after each step.
  private Block left;
  private Block right;
  private Block vector;
  private Block product;

  private CpuReflections(Call call, Workers workers, Block a, long rows, long columns) {
    this.a = a;
    this.rows = rows;
    this.columns = columns;
    precision = a.precision();
    long pitch = Pass.pitch(rows);
    long partials = Pass.partialElements(precision, rows, columns);
    scratch = Scratch.take(call, precision, 4 * pitch + partials + 1);
    Block vectors = scratch.vector(precision);
    left = vectors;
    right = vectors.at(pitch, 0);
    vector = vectors.at(2 * pitch, 0);
    product = vectors.at(3 * pitch, 0);
    pass = new Pass(workers, a, rows, columns, vectors.at(4 * pitch, 0));
    sum = vectors.at(4 * pitch + partials, 0);
  }

  public static void run(Panel panel, Call call) {
    View view = panel.a();
    long m = view.rows();
    long n = view.columns();
    double nanos = n * (50 + m * (n + 8) * Pieces.nanos(view.precision()) / 2);
    var _ = call.expect(nanos * view.count());
    Operand a = call.operand(view);
    Operand tau = call.operand(requireNonNull(panel.steps()));
    call.workers()
        .forEachItem(
            view.count(),
            nanos,
            (item, workers) -> {
              if (view.rowStride() == 1) {
                factor(call, workers, a.block(item), m, n, tau.block(item));
                return;
              }
              try (Scratch room = Scratch.take(call, view.precision(), Pass.pitch(m) * n)) {
                Block copy = room.block(view.precision(), Pass.pitch(m), 0);
                Pieces.map(workers, Mapping.MOVE, a.block(item), copy, m, n);
                factor(call, workers, copy, m, n, tau.block(item));
                Pieces.map(workers, Mapping.MOVE, copy, a.block(item), m, n);
              }
            });
  }

  private static void factor(Call call, Workers workers, Block a, long m, long n, Block tau) {
    if (m * n * a.precision().bytes() <= CACHED_BYTES) {
      new HouseholderLoop(a.precision()).run(a, m, n, tau);
      return;
    }
    try (CpuReflections steps = new CpuReflections(call, workers, a, m, n)) {
      steps.factor(tau);
    }
  }

  public static void run(Condensation operation, Call call) {
    long n = operation.a().rows();
    Operand a = call.operand(operation.a());
    Operand tau = call.operand(operation.tau());
    Operand band = call.operand(operation.band());
    call.workers()
        .forEachItem(
            a.view().count(),
            (double) n * n * n * Pieces.nanos(a.view().precision()),
            (item, workers) -> {
              try (CpuReflections steps = new CpuReflections(call, workers, a.block(item), n, n)) {
                if (n * n * a.view().precision().bytes() <= SMALL_BYTES) {
                  steps.condenseAtOnce(operation.hermitian(), tau.block(item), band.block(item));
                } else if (operation.hermitian()) {
                  steps.tridiagonalise(tau.block(item), band.block(item));
                } else {
                  steps.bidiagonalise(tau.block(item), band.block(item));
                }
              }
            });
  }

  private void factor(Block taus) {
    for (long k = 0; k < columns; k++) {
      // The last reflector has yet to finish its row of R.
      long first = Math.max(0, k - 1);
      int rank = k == 0 ? 0 : 1;
      fetch(a.at(0, k), first, k, rank, left, right);
      Scalar tau = reflect(a.at(0, k), first, k);
      set(taus, k, tau);
      if (k + 1 < columns) {
        set(vector, first, first < k ? Scalar.ZERO : Scalar.ONE);
        pass.run(new ReflectLoop(precision, rank, true, false), vectors(), first, k + 1);
        putOff(tau, k + 1, false);
      }
    }
  }

  private void condenseAtOnce(boolean hermitian, Block taus, Block band) {
    new CondensationLoop(precision, hermitian).run(a, rows, taus, vector, product);
    for (long index = 0; index < 2 * rows - 1; index++) {
      long before = index / 2;
      long after = index - before;
      set(band, index, hermitian ? get(a.at(0, before), after) : get(a.at(0, after), before));
    }
  }

  private void bidiagonalise(Block taus, Block band) {
    for (long k = 0; k < columns; k++) {
      int rank = k == 0 ? 0 : 1;
      fetch(a.at(0, k), k, k, rank, left, right);
      Scalar tau = reflect(a.at(0, k), k, k);
      set(taus, 2 * k, tau);
      set(band, 2 * k, get(a.at(0, k), k));
      if (k + 1 == columns) {
        return;
      }
      pass.run(new ReflectLoop(precision, rank, true, false), vectors(), k, k + 1);
      putOff(tau, k + 1, false);
      Block row = a.at(k, 0).transposed().conjugated();
      fetch(row, k + 1, k, 1, /* down= */ right, /* across= */ left);
      tau = reflect(row, k + 1, k + 1);
      set(taus, 2 * k + 1, tau);
      set(band, 2 * k + 1, get(row, k + 1));
      pass.run(new ReflectLoop(precision, 1, false, true), vectors(), k + 1, k + 1);
      putOff(tau, k + 1, true);
    }
  }

  private void tridiagonalise(Block taus, Block band) {
    for (long k = 0; k < columns; k++) {
      int rank = k == 0 ? 0 : 2;
      fetch(a.at(0, k), k, k, rank, left, right);
      set(band, 2 * k, get(vector, k));
      long head = k + 1;
      if (head == columns) {
        return;
      }
      Scalar tau = reflect(a.at(0, k), head, head);
      set(taus, k, tau);
      set(band, 2 * k + 1, get(a.at(0, k), head));
      pass.run(new ReflectLoop(precision, rank, true, true), vectors(), head, head);
      double size = tau.real() * tau.real() + tau.imaginary() * tau.imaginary();
      Scalar correction = Scalar.of(-size / 2 * dotWithVector(product, head), 0);
      Mapping.of(Mapping.Kind.LINEAR, correction, tau)
          .apply(vector.at(head, 0), product.at(head, 0), rows - head, 1, 1);
      putOff(Scalar.ONE, head, false);
    }
  }

  private Vectors vectors() {
    return new Vectors(left, right, vector, product);
  }

  /** Copies a line to the vector from an element on, and gives it its part of the update. */
  private void fetch(Block line, long first, long index, int rank, Block down, Block across) {
    Mapping.MOVE.apply(line.at(first, 0), vector.at(first, 0), rows - first, 1, 1);
    if (rank > 0) {
      new ReflectLoop(precision, rank, false, false)
          .run(vector, new Vectors(down, across, vector, sum), first, index, rows - first, 1);
    }
  }

  /**
   * Makes the vector that of its reflector, as {@code larfg} does, and returns tau. The line
   * receives it from a first element on, with the multiple of the unit vector at its head.
   */
  private Scalar reflect(Block line, long first, long head) {
    Scalar alpha = get(vector, head);
    double rest = dotWithVector(vector, head + 1) + alpha.imaginary() * alpha.imaginary();
    double beta = alpha.real();
    Scalar tau = Scalar.ZERO;
    Scalar factor = Scalar.ZERO;
    if (!(rest + 0 * beta < Reflection.negligibleSquares(precision))) {
      beta = Math.sqrt(rest + beta * beta) * (beta < 0 ? 1 : -1);
      double gap = alpha.real() - beta;
      double square = gap * gap + alpha.imaginary() * alpha.imaginary();
      // A real tau must not get the NaN of a failed item as its imaginary part.
      boolean complex = precision.isComplex();
      tau = Scalar.of(-gap / beta, complex ? -alpha.imaginary() / beta : 0);
      factor = Scalar.of(gap / square, complex ? -alpha.imaginary() / square : 0);
    }
    if (head + 1 < rows) {
      Block tail = vector.at(head + 1, 0);
      Mapping.copy(factor).apply(tail, tail, rows - head - 1, 1, 1);
    }
    set(vector, head, Scalar.of(beta, 0));
    Block source = line.conjugate() ? vector.conjugated() : vector;
    Block target = line.conjugate() ? line.conjugated() : line;
    Mapping.MOVE.apply(source.at(first, 0), target.at(first, 0), rows - first, 1, 1);
    set(vector, head, Scalar.ONE);
    return tau;
  }

  /** The real part, from an element on. */
  private double dotWithVector(Block other, long first) {
    double total = 0;
    // Pieces keep the error of a long sum small, and each call brief.
    for (long row = first; row < rows; row += Pieces.SIZE) {
      set(sum, 0, Scalar.ZERO);
      new ReflectLoop(precision, 0, true, false)
          .run(
              other,
              new Vectors(sum, sum, vector, sum),
              row,
              0,
              Math.min(Pieces.SIZE, rows - row),
              1);
      total += get(sum, 0).real();
    }
    return total;
  }

  /** Makes the vector and tau times the product the pending update. */
  private void putOff(Scalar tau, long first, boolean fromTheRight) {
    if (!tau.isOne()) {
      Mapping.copy(tau).apply(product.at(first, 0), product.at(first, 0), columns - first, 1, 1);
    }
    Block free = left;
    Block alsoFree = right;
    left = fromTheRight ? product : vector;
    right = fromTheRight ? vector : product;
    vector = free;
    product = alsoFree;
  }

  private static Scalar get(Block line, long index) {
    Precision type = line.precision();
    long at = (line.start() + index * line.rowStride()) * type.components();
    return Scalar.of(
        type.load(line.data(), at), type.isComplex() ? type.load(line.data(), at + 1) : 0);
  }

  private static void set(Block line, long index, Scalar value) {
    Precision type = line.precision();
    long at = (line.start() + index * line.rowStride()) * type.components();
    type.store(line.data(), at, value.real());
    if (type.isComplex()) {
      type.store(line.data(), at + 1, value.imaginary());
    }
  }

  @Override
  public void close() {
    scratch.close();
  }
}
