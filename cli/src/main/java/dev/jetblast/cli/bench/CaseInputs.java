package dev.jetblast.cli.bench;

import dev.jetblast.Blas;
import dev.jetblast.Complex;
import dev.jetblast.DeviceBuffer;
import dev.jetblast.ElementType;
import dev.jetblast.Layout;
import dev.jetblast.internal.trial.Arrangement;
import dev.jetblast.internal.trial.Arrangement.Spacing;
import dev.jetblast.internal.trial.Exact;
import dev.jetblast.internal.trial.Format;
import dev.jetblast.internal.trial.Inputs;
import dev.jetblast.internal.trial.MatrixShape;
import dev.jetblast.internal.trial.Operand;
import dev.jetblast.internal.trial.Values;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.LongFunction;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The inputs of a case. Each contender gets its own operands, with the same values. */
final class CaseInputs implements Inputs {
  private final Case row;
  private final Noise noise;
  private final SplittableRandom random = new SplittableRandom(3);
  private final Map<Operand, Values> filled = new HashMap<>();
  private int operands;
  private @Nullable DeviceBuffer<ElementType> first;

  CaseInputs(Case row, Noise noise) {
    this.row = row.with("result on device");
    this.noise = noise;
  }

  @Override
  public boolean exact() {
    return false;
  }

  @Override
  public boolean fills() {
    return true;
  }

  @Override
  public Values random(ElementType type) {
    LongFunction<Exact> values = noise.values(type, 0);
    return (item, line, column) ->
        values.apply(line + 1009 * column + 10_007 * (item % itemPeriod()));
  }

  @Override
  public long itemPeriod() {
    return row.has(Case.PERIODIC) ? USUAL_ITEM_PERIOD : Long.MAX_VALUE;
  }

  @Override
  public DeviceBuffer<ElementType> allocate(Blas blas, ElementType type, long length) {
    if (first != null && repeatsFirst()) {
      return first;
    }
    DeviceBuffer<ElementType> buffer = noise.allocate(operands, type, length);
    first = first == null ? buffer : first;
    return buffer;
  }

  private boolean repeatsFirst() {
    return operands == 1 && row.has(Case.SAME_INPUTS);
  }

  /** An operand is filled once, since its index also decides which memory it shares. */
  @Override
  public Values random(Operand operand) {
    return filled.computeIfAbsent(operand, this::fill);
  }

  private Values fill(Operand operand) {
    int index = repeatsFirst() ? 0 : operands;
    operands++;
    boolean changes = operand.role.isOutput() || row.has(Case.PEAK);
    LongFunction<Exact> values =
        row.has(Case.EXPONENTS)
            ? spread(operand.buffer, option(Case.EXPONENTS, 0, List.of()))
            : noise.fill(index, operand.buffer, changes);
    long peak = row.has(Case.PEAK) ? operand.buffer.length() / 3 : -1;
    if (peak >= 0) {
      operand.buffer.write(
          peak, operand.type().isComplex() ? new float[] {-3, 0} : new float[] {-3});
    }
    return (item, line, column) -> {
      long position = operand.position(item, line, column);
      return position == peak ? Exact.of(-3, 0) : values.apply(position);
    };
  }

  private LongFunction<Exact> spread(DeviceBuffer<?> buffer, int exponents) {
    float[] values = new float[Math.toIntExact(buffer.length())];
    for (int index = 0; index < values.length; index++) {
      values[index] =
          Math.scalb((float) random.nextDouble(-1, 1), random.nextInt(-exponents, exponents + 1));
    }
    buffer.write(0, values);
    noise.forgetContents();
    return position -> Exact.of(values[(int) position], 0);
  }

  /**
   * In a batch the diagonal outweighs the rest of its row. A single triangle is near the identity.
   */
  @Override
  public Values solvable(Operand triangle) {
    Values values = random(triangle);
    noise.forgetContents();
    DeviceBuffer<ElementType> buffer = triangle.buffer;
    long n = row.call().m();
    long count = triangle.items();
    double[] one = buffer.type().isComplex() ? new double[] {1, 0} : new double[] {1};
    if (count > 1) {
      try (var ones = noise.blas.upload(buffer.type(), one)) {
        var diagonals = buffer.asBatch(Layout.COLUMN_MAJOR, count, n, n).diagonal();
        noise.blas.axpy(n + 1.0, ones.asVector(0, n, 0), diagonals);
      }
      Format format = Format.of(buffer.type());
      return (item, line, column) -> {
        Complex any = values.at(item, line, column).toComplex();
        return Exact.of(
            line == column ? format.round(any.real() + (n + 1.0)) : any.real(), any.imaginary());
      };
    }
    double scale = 1.0 / Long.highestOneBit(n);
    noise.blas.scal(scale, buffer.asVector());
    setDiagonal(triangle, n, one);
    return (item, line, column) ->
        line == column ? Exact.ONE : Exact.of(scale, 0).times(values.at(item, line, column));
  }

  /** Only in packed storage is the diagonal not a vector. */
  private void setDiagonal(Operand triangle, long n, double[] element) {
    LongUnaryOperator place = at -> triangle.position(0, at, at);
    long first = place.applyAsLong(0);
    long step = n > 1 ? place.applyAsLong(1) - first : 1;
    if (place.applyAsLong(n - 1) == first + (n - 1) * step) {
      try (var source = noise.blas.upload(triangle.type(), element)) {
        noise.blas.copy(source.asVector(0, n, 0), triangle.buffer.asVector(first, n, step));
      }
    } else {
      LongStream.range(0, n).map(place).forEach(at -> triangle.buffer.write(at, element));
    }
  }

  /** From 0.5 to 1.5. */
  @Override
  public Values factors(ElementType type) {
    return random(type).map(any -> Exact.of(Format.of(type).round(1 + any.real().high() / 2), 0));
  }

  @Override
  public Arrangement arrangement(
      Arrangement usual, MatrixShape shape, boolean output, boolean batched) {
    if (row.has(Case.PADDED_COLUMNS)) {
      int pack = 16 / row.call().type().bytes();
      int gap = pack - (int) ((usual.rowsAreLines() ? shape.columns() : shape.rows()) % pack);
      return new Arrangement(
          usual.layout(), usual.transposed(), false, 0, gap, usual.spacing(), gap);
    }
    return batched && row.has(Case.SHUFFLED) ? usual.with(Spacing.SHUFFLED) : usual;
  }

  @Override
  @SuppressWarnings("unchecked") // A row gives an option the class that its description has.
  public <V> V option(String name, V usual, List<V> others) {
    return (V) row.options().getOrDefault(name, usual);
  }

  @Override
  public Complex factor(String name, Complex usual) {
    return row.has(name) ? new Complex(option(name, 0.0, List.of()), 0) : usual;
  }
}
