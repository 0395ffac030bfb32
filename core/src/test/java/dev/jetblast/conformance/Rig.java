package dev.jetblast.conformance;

import dev.jetblast.Blas;
import dev.jetblast.Complex;
import dev.jetblast.DeviceMatrix;
import dev.jetblast.DeviceVector;
import dev.jetblast.ElementType;
import dev.jetblast.MatrixOperand;
import dev.jetblast.VectorOperand;
import dev.jetblast.conformance.Arrangement.Spacing;
import dev.jetblast.conformance.Targets.Target;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A queue, a seeded source of operands for it, and the check of all of them after a call. */
final class Rig implements AutoCloseable {
  /** The contents of an operand. */
  interface Values {
    double at(int row, int column, int part);

    default Values ofItem(int item) {
      return this;
    }

    /** Contents that differ from item to item in more than chance. */
    static Values byItem(int count, IntFunction<Values> maker) {
      List<Values> items = IntStream.range(0, count).mapToObj(maker).toList();
      return new Values() {
        @Override
        public double at(int row, int column, int part) {
          return ofItem(0).at(row, column, part);
        }

        @Override
        public Values ofItem(int item) {
          return items.get(item);
        }
      };
    }
  }

  /** A view and what it holds. */
  record Operand<V>(V view, Sample sample) {}

  static final Values UNREAD = (row, column, part) -> Double.NaN;

  final Blas blas;
  final ElementType type;
  final Format format;
  final Random random;

  /** Whether the values are small integers, for which results must be exact. */
  boolean integers = true;

  private final List<Sample> samples = new ArrayList<>();
  private final List<String> story = new ArrayList<>();

  Rig(Target target) {
    this(target, target.device().open());
  }

  Rig(Target target, Blas blas) {
    this.blas = blas;
    type = target.type();
    format = Format.of(type);
    random = new Random(type.toString().hashCode() + Long.getLong("jetblast.seed", 0));
  }

  /** Runs cases, a third of them on values that round, and checks every operand after each. */
  void repeat(int cases, IntConsumer body) {
    for (int index = 0; index < cases; index++) {
      integers = index % 3 != 2;
      body.accept(index);
      verify();
    }
  }

  void verify() {
    samples.forEach(Sample::verify);
    samples.forEach(sample -> sample.buffer.close());
    samples.clear();
    story.clear();
  }

  /** Adds to what a failure reports. */
  void note(Object... facts) {
    story.add(Arrays.stream(facts).map(String::valueOf).collect(Collectors.joining(" ")));
  }

  String story() {
    return blas.device().id() + " " + type + "\n" + String.join("\n", story) + "\n";
  }

  double value() {
    return integers ? random.nextInt(-3, 4) : format.round(random.nextDouble(-1, 1));
  }

  Values values() {
    return (row, column, part) -> value();
  }

  /** A factor that is often 0 or 1. */
  Complex scalar() {
    Complex scalar =
        switch (random.nextInt(6)) {
          case 0 -> new Complex(0, 0);
          case 1 -> new Complex(1, 0);
          case 2 -> new Complex(value(), 0);
          default -> new Complex(value(), type.isComplex() ? value() : 0);
        };
    note("scalar", scalar);
    return scalar;
  }

  /** Random values, or NaN if the factor says that they are not to be read. */
  Values scaledBy(Complex factor) {
    return Exact.of(factor).isZero() ? UNREAD : values();
  }

  int oneOf(int... choices) {
    return choices[random.nextInt(choices.length)];
  }

  int increment() {
    return oneOf(1, 1, 1, 2, 3, -1, -2);
  }

  /** Keeps a sample for {@link #verify}. Padding that is not NaN shows a stray write of NaN too. */
  Sample sample(
      int length,
      int count,
      int rows,
      int columns,
      Sample.Locator locator,
      boolean conjugate,
      Values values) {
    double padding = random.nextInt(4) == 0 ? 96 : Double.NaN;
    Sample sample =
        new Sample(this, length, count, rows, columns, locator, conjugate, padding, values);
    samples.add(sample);
    return sample;
  }

  Operand<DeviceVector<ElementType>> vector(
      int length, int increment, boolean conjugate, Values values) {
    Arrangement any = Arrangement.output(random).conjugate(conjugate);
    var vectors = vectors(1, length, increment, random.nextBoolean() ? any.aligned() : any, values);
    return new Operand<>((DeviceVector<ElementType>) vectors.view, vectors.sample);
  }

  Operand<DeviceMatrix<ElementType>> matrix(
      int rows, int columns, Arrangement arrangement, Values values) {
    var matrices = matrices(1, rows, columns, arrangement.with(Spacing.SINGLE), values);
    return new Operand<>((DeviceMatrix<ElementType>) matrices.view, matrices.sample);
  }

  /** Buffers end with their last element, so that a check for more room than is needed fails. */
  Operand<VectorOperand<ElementType>> vectors(
      int count, int length, int increment, Arrangement arrangement, Values values) {
    note("vectors", count, "of", length, "increment", increment, arrangement);
    int span = length == 0 ? 0 : (length - 1) * Math.abs(increment) + 1;
    Placement places = place(count, span, arrangement);
    int first = increment < 0 ? span - 1 : 0;
    Sample sample =
        sample(
            places.length,
            places.starts.size(),
            length,
            1,
            (item, row, column) -> places.starts.get(item) + first + row * increment,
            arrangement.conjugate(),
            values);
    DeviceVector<ElementType> one = sample.buffer.asVector(places.origin, length, increment);
    VectorOperand<ElementType> view =
        switch (arrangement.spacing()) {
          case SINGLE -> one;
          case SHUFFLED -> one.batch(blas.offsets(places.relative()));
          default -> one.batch(count, places.stride);
        };
    return new Operand<>(arrangement.conjugate() ? view.conjugated() : view, sample);
  }

  Operand<MatrixOperand<ElementType>> matrices(
      int count, int rows, int columns, Arrangement arrangement, Values values) {
    note("matrices", count, "of", rows + "x" + columns, arrangement);
    boolean byRows = arrangement.rowsAreLines();
    int length = byRows ? columns : rows;
    int leading = length + arrangement.lineGap();
    int span = rows * columns == 0 ? 0 : ((byRows ? rows : columns) - 1) * leading + length;
    Placement places = place(count, span, arrangement);
    Sample sample =
        sample(
            places.length,
            places.starts.size(),
            rows,
            columns,
            (item, row, column) ->
                places.starts.get(item)
                    + (byRows ? row * leading + column : row + column * leading),
            arrangement.conjugate(),
            values);
    boolean turned = arrangement.transposed();
    DeviceMatrix<ElementType> one =
        sample.buffer.asMatrix(
            arrangement.layout(),
            places.origin,
            turned ? columns : rows,
            turned ? rows : columns,
            leading);
    MatrixOperand<ElementType> view =
        switch (arrangement.spacing()) {
          case SINGLE -> one;
          case SHUFFLED -> one.batch(blas.offsets(places.relative()));
          default -> one.batch(count, places.stride);
        };
    view = turned ? view.transposed() : view;
    return new Operand<>(arrangement.conjugate() ? view.conjugated() : view, sample);
  }

  private record Placement(int length, int origin, int stride, List<Integer> starts) {
    int[] relative() {
      return starts.stream().mapToInt(start -> start - origin).toArray();
    }
  }

  private Placement place(int count, int span, Arrangement arrangement) {
    Spacing spacing = arrangement.spacing();
    int distinct = spacing == Spacing.SINGLE || spacing == Spacing.STRIDE_ZERO ? 1 : count;
    int step = span + arrangement.itemGap();
    int offset = arrangement.offset();
    List<Integer> starts =
        new ArrayList<>(
            IntStream.range(0, distinct).mapToObj(item -> offset + item * step).toList());
    int length = starts.getLast() + span;
    if (spacing == Spacing.SHUFFLED) {
      Collections.shuffle(starts, random);
    }
    return spacing == Spacing.BACKWARDS
        ? new Placement(length, starts.getLast(), -step, starts.reversed())
        : new Placement(length, offset, spacing == Spacing.STRIDE_ZERO ? 0 : step, starts);
  }

  @Override
  public void close() {
    blas.close();
  }
}
