package dev.jetblast.conformance;

import static dev.jetblast.conformance.Arrangements.aligned;
import static dev.jetblast.conformance.Arrangements.conjugatedIf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetblast.Blas;
import dev.jetblast.Complex;
import dev.jetblast.DeviceMatrix;
import dev.jetblast.DeviceVector;
import dev.jetblast.ElementType;
import dev.jetblast.MatrixOperand;
import dev.jetblast.VectorOperand;
import dev.jetblast.conformance.Targets.Target;
import dev.jetblast.internal.trial.Arrangement;
import dev.jetblast.internal.trial.Arrangement.Spacing;
import dev.jetblast.internal.trial.Call;
import dev.jetblast.internal.trial.Exact;
import dev.jetblast.internal.trial.Format;
import dev.jetblast.internal.trial.MatrixShape;
import dev.jetblast.internal.trial.Placement;
import dev.jetblast.internal.trial.Routine;
import dev.jetblast.internal.trial.Trial;
import java.util.ArrayList;
import java.util.Arrays;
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

  static final long SEED = Long.getLong("jetblast.seed", 0);

  final Target target;
  final Blas blas;
  final ElementType type;
  final Format format;

  /** Draws shapes, layouts and options. */
  final Random random = new Random();

  /** Draws the values of elements, so that a case can be repeated on other values. */
  final Random data = new Random();

  /** Whether the values are small integers, for which results must be exact. */
  boolean integers = true;

  private final List<Sample> samples = new ArrayList<>();
  private final List<String> story = new ArrayList<>();

  Rig(Target target) {
    this(target, target.device().open());
  }

  Rig(Target target, Blas blas) {
    this.target = target;
    this.blas = blas;
    type = target.type();
    format = Format.of(type);
    reseed(0);
  }

  /** Starts a sequence of cases that depends on the salt, the type and -Djetblast.seed. */
  void reseed(long salt) {
    random.setSeed(type.toString().hashCode() + SEED + salt);
    data.setSeed(~(type.toString().hashCode() + SEED + salt));
  }

  /**
   * Runs cases, a third of them on values that round, and checks every operand after each. If there
   * are fewer than three, each runs on both kinds of values, which needs no further kernels.
   */
  void repeat(int cases, IntConsumer body) {
    for (int index = 0; index < cases; index++) {
      if (cases < 3) {
        long seed = random.nextLong();
        random.setSeed(seed);
        run(body, index, false);
        random.setSeed(seed);
      }
      run(body, index, index % 3 != 2);
    }
  }

  private void run(IntConsumer body, int index, boolean onIntegers) {
    integers = onIntegers;
    body.accept(index);
    verify();
  }

  /** A call of a routine as it is described, on random inputs. */
  Trial trial(Call call, boolean zeroAlpha) {
    note(call);
    return Trial.on(blas, call, new RandomInputs(this, call, zeroAlpha));
  }

  /** Checks a call whose alpha is not zero, so that the routine's own kernels run. */
  void check(String routine, long m, long n, long k, long batch) {
    try (Trial trial = trial(new Call(Routine.named(routine), type, m, n, k, batch), false)) {
      check(trial);
    }
  }

  void check(Trial trial) {
    assertThat(trial.check()).as(this::story).isEmpty();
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
    return blas.device().id()
        + " "
        + type
        + ", -Djetblast.seed="
        + SEED
        + "\n"
        + String.join("\n", story)
        + "\n";
  }

  double value() {
    return value(format);
  }

  double value(Format of) {
    return integers ? data.nextInt(-3, 4) : of.round(data.nextDouble(-1, 1));
  }

  /** Zero and one select kernels, so they come as often among values that round. */
  private double factorPart() {
    int whole = random.nextInt(-3, 4);
    return integers || whole == 0 || whole == 1 ? whole : value();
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
          case 2 -> new Complex(factorPart(), 0);
          default -> new Complex(factorPart(), type.isComplex() ? factorPart() : 0);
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

  /** Padding that is not NaN shows a stray write of NaN too. */
  double padding() {
    return random.nextInt(4) == 0 ? 96 : Double.NaN;
  }

  /** Keeps a sample for {@link #verify}. */
  Sample sample(
      int length,
      int count,
      int rows,
      int columns,
      Sample.Locator locator,
      boolean conjugate,
      Values values) {
    double padding = padding();
    Sample sample =
        new Sample(this, length, count, rows, columns, locator, conjugate, padding, values);
    samples.add(sample);
    return sample;
  }

  Operand<DeviceVector<ElementType>> vector(
      int length, int increment, boolean conjugate, Values values) {
    Arrangement any = conjugatedIf(Arrangements.output(random), conjugate);
    var vectors = vectors(1, length, increment, random.nextBoolean() ? aligned(any) : any, values);
    return new Operand<>((DeviceVector<ElementType>) vectors.view, vectors.sample);
  }

  Operand<DeviceMatrix<ElementType>> matrix(
      int rows, int columns, Arrangement arrangement, Values values) {
    var matrices = matrices(1, rows, columns, arrangement.with(Spacing.SINGLE), values);
    return new Operand<>((DeviceMatrix<ElementType>) matrices.view, matrices.sample);
  }

  Operand<VectorOperand<ElementType>> vectors(
      int count, int length, int increment, Arrangement arrangement, Values values) {
    note("vectors", count, "of", length, "increment", increment, arrangement);
    return place(
        new Placement(MatrixShape.vector(length), count, arrangement, increment, random), values);
  }

  Operand<MatrixOperand<ElementType>> matrices(
      int count, int rows, int columns, Arrangement arrangement, Values values) {
    note("matrices", count, "of", rows + "x" + columns, arrangement);
    return place(
        new Placement(MatrixShape.general(rows, columns), count, arrangement, 1, random), values);
  }

  /** Buffers end with their last element, so that a check for more room than is needed fails. */
  @SuppressWarnings("unchecked") // The placement's shape gives the class of the view.
  private <V> Operand<V> place(Placement placement, Values values) {
    Sample sample =
        sample(
            (int) placement.length(),
            (int) placement.items,
            (int) placement.shape.rows(),
            (int) placement.shape.columns(),
            (item, row, column) -> (int) placement.position(item, row, column),
            placement.arrangement.conjugate(),
            values);
    return new Operand<>((V) placement.view(sample.buffer, blas::offsets), sample);
  }

  @Override
  public void close() {
    blas.close();
  }
}
