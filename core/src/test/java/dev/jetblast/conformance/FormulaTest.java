package dev.jetblast.conformance;

import static dev.jetblast.ElementType.BF16;
import static dev.jetblast.ElementType.C32;
import static dev.jetblast.ElementType.F16;
import static dev.jetblast.ElementType.F32;
import static dev.jetblast.ElementType.F64;
import static dev.jetblast.Layout.COLUMN_MAJOR;
import static dev.jetblast.Layout.ROW_MAJOR;
import static java.lang.Float.NaN;
import static java.lang.Float.POSITIVE_INFINITY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jetblast.Blas;
import dev.jetblast.Complex;
import dev.jetblast.Device;
import dev.jetblast.DeviceVector;
import dev.jetblast.Formula;
import dev.jetblast.IndexBuffer;
import dev.jetblast.Internals;
import dev.jetblast.Term;
import dev.jetblast.internal.gpu.Selection;
import dev.jetblast.internal.gpu.kernel.Variant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** What the description of {@code map} leaves out: types, operators, indices and refusals. */
class FormulaTest {
  private static final Formula SUM = Formula.of((a, b) -> a.plus(b));

  private static double[] values(int count, IntToDoubleFunction value) {
    return IntStream.range(0, count).mapToDouble(value).toArray();
  }

  @OnEveryDevice
  void comparisonsGiveOneOrZeroAndWhatIsNotChosenHasNoEffect(Device device) {
    try (Blas blas = device.open()) {
      var a = blas.upload(new float[] {1, 2, 3, NaN}).asVector();
      var tests = blas.allocate(F32, 4).asVector();
      var chosen = blas.allocate(F32, 4).asVector();
      Formula formula =
          Formula.of(
              1,
              in -> {
                Term x = in.getFirst();
                Term digits = Term.of(0);
                for (Term test :
                    List.of(
                        x.lessThan(2), x.atMost(2), x.equalTo(2), x.atLeast(2), x.greaterThan(2))) {
                  digits = digits.times(10).plus(test);
                }
                Term middle = x.minus(2).select(Term.of(Double.NaN), x.negate());
                return List.of(digits, x.atLeast(3).select(x, x.atMost(1).select(x, middle)));
              });
      blas.map(formula.on(a), tests, chosen);
      assertThat(tests.toFloatArray()).containsExactly(11000, 1110, 11, 0);
      assertThat(chosen.toFloatArray()).containsExactly(1, -2, 3, NaN);
    }
  }

  @OnEveryDevice
  void itComputesInTheWidestTypeAndRoundsOnce(Device device) {
    assumeTrue(device.supports(F64));
    try (Blas blas = device.open()) {
      var halves = blas.upload(F16, new float[] {1, 2048, 1, 1, 1}).asVector();
      var small =
          blas.upload(new double[] {0x1p-11 + 0x1p-40, 1, 0x1p-8 + 0x1p-40, 0, 0}).asVector();
      var half = blas.allocate(F16, 5).asVector();
      var brain = blas.allocate(BF16, 5).asVector();
      var single = blas.allocate(F32, 5).asVector();
      Formula thrice =
          Formula.of(
              2,
              in -> {
                Term sum = in.get(0).plus(in.get(1));
                return List.of(sum, sum, sum.minus(in.get(0)));
              });
      blas.map(thrice.on(halves, small), half, brain, single);
      assertThat(half.toDoubleArray()).containsExactly(1 + 0x1p-10, 2048, 1 + 0x1p-8, 1, 1);
      assertThat(brain.toDoubleArray()).containsExactly(1, 2048, 1 + 0x1p-7, 1, 1);
      assertThat(single.toDoubleArray()).containsExactly(0x1p-11, 1, 0x1p-8, 0, 0);

      // An output counts as an operand, and a number does not.
      var wide = blas.allocate(F64, 5).asVector();
      blas.map(SUM.on(halves, 0x1p-40), wide);
      assertThat(wide.toDoubleArray()).startsWith(1 + 0x1p-40);
      blas.map(Formula.of((x, tiny) -> x.plus(tiny).minus(x)).on(halves, 0x1p-40), single);
      assertThat(single.toFloatArray()).containsOnly(0);
    }
  }

  @OnEveryDevice
  void complexNumbersMixWithRealOnes(Device device) {
    try (Blas blas = device.open()) {
      var z = blas.upload(C32, new float[] {3, 4, POSITIVE_INFINITY, 1}).asVector();
      var r = blas.upload(new float[] {2, 4}).asVector();
      var first = blas.allocate(C32, 2).asVector();
      var second = blas.allocate(C32, 2).asVector();
      var third = blas.allocate(C32, 2).asVector();
      var size = blas.allocate(F32, 2).asVector();
      Formula formula =
          Formula.of(
              3,
              in -> {
                Term x = in.get(0);
                Term real = in.get(1);
                Term turned = Term.complex(x.imaginary(), real).div(in.get(2));
                return List.of(
                    real.minus(x.times(real).conjugate()).div(real).plus(1),
                    real.lessThan(3).select(x.times(x).negate(), real),
                    turned.plus(Term.of(2).div(in.get(2))),
                    x.abs().plus(x.real()));
              });
      blas.map(formula.on(z.conjugated(), r, new Complex(1, 1)), first, second, third, size);
      assertThat(first.toFloatArray()).containsExactly(-1, -4, -POSITIVE_INFINITY, -1);
      assertThat(second.toFloatArray()).containsExactly(7, 24, 4, 0);
      assertThat(third.toFloatArray()).containsExactly(0, 2, 2.5f, 1.5f);
      assertThat(size.toFloatArray()).containsExactly(8, POSITIVE_INFINITY);
    }
  }

  @OnEveryDevice
  void itReadsIndicesAndItsOwnRowAndColumn(Device device) {
    int items = 7;
    int rows = 45;
    int columns = 5;
    try (Blas blas = device.open()) {
      var scores =
          blas.upload(
                  F32,
                  values(items * rows * columns, at -> at % columns == at / columns % 4 ? 1 : 0))
              .asBatch(ROW_MAJOR, items, rows, columns);
      IndexBuffer labels = blas.allocateIndices((long) items * rows);
      blas.imax(scores.eachRow(), labels);
      var hot = blas.allocateBatch(F32, ROW_MAJOR, items, rows, columns);
      Formula oneHot = Formula.of(label -> label.equalTo(Term.column()).times(Term.row().plus(1)));
      blas.map(oneHot.on(labels.inEveryColumn()), hot);
      double[] wanted = scores.toDoubleArray();
      assertThat(hot.toDoubleArray())
          .containsExactly(values(wanted.length, at -> wanted[at] * (1 + at / columns % rows)));

      var asNumbers = blas.allocate(F16, labels.length()).asVector();
      blas.map(Formula.of(label -> label.plus(Term.row())).on(labels), asNumbers);
      assertThat(asNumbers.toDoubleArray())
          .containsExactly(values(items * rows, at -> at % 4 + at));
    }
  }

  /** On the CPU this takes more arrays than a kernel has, and more values than it has registers. */
  @OnEveryDevice
  void theLargestFormulaRunsInPlace(Device device) {
    int rows = 70;
    int columns = 37;
    try (Blas blas = device.open()) {
      var matrices =
          IntStream.range(0, 12)
              .mapToObj(
                  input ->
                      blas.upload(F32, values(rows * columns, _ -> input + 1))
                          .asBatch(input % 3 == 1 ? ROW_MAJOR : COLUMN_MAJOR, 1, rows, columns)
                          .item(0))
              .toList();
      Formula formula =
          Formula.of(
              12,
              in -> {
                List<Term> products = new ArrayList<>();
                for (int index = 0; index < 60; index++) {
                  products.add(in.get(index % 12).times(in.get(index / 12)));
                }
                return List.of(
                    products.stream().reduce(Term::plus).orElseThrow(),
                    products.reversed().stream().reduce(Term::minus).orElseThrow(),
                    in.get(0),
                    in.get(1).plus(Term.row()));
              });
      blas.map(
          formula.on(matrices.toArray()),
          matrices.get(0),
          matrices.get(1),
          matrices.get(11),
          matrices.get(3));
      assertThat(matrices.get(0).toFloatArray()).containsOnly(78 * 15);
      assertThat(matrices.get(1).toFloatArray()).containsOnly(2 * 60 - 78 * 15);
      assertThat(matrices.get(11).toFloatArray()).containsOnly(1);
      assertThat(matrices.get(3).toDoubleArray())
          .containsExactly(values(rows * columns, at -> 2 + at % rows));
    }
  }

  @OnEveryAccelerator
  void neitherANewNumberNorAnEqualFormulaIsANewKernel(Device device) {
    Set<Object> variants = new HashSet<>();
    try (Blas blas = device.open()) {
      var x = blas.upload(new float[] {1, 2}).asVector();
      Internals.select(
          blas,
          new Selection() {
            @Override
            public <C extends Record> Optional<C> configuration(Variant<?, C> variant) {
              variants.add(variant);
              return Optional.empty();
            }
          });
      for (int term = 0; term < 4; term++) {
        blas.map(Formula.of((a, b) -> a.plus(b)).on(x, term), x);
      }
      assertThat(x.toFloatArray()).containsExactly(7, 8);
      assertThat(variants).hasSize(1);
    }
  }

  private static void refuses(String message, ThrowingCallable call) {
    assertThatIllegalArgumentException().isThrownBy(call).withMessageContaining(message);
  }

  @Test
  void aNullResultIsNamed() {
    assertThatNullPointerException()
        .isThrownBy(() -> Formula.of((a, b) -> null))
        .withMessage("a result of the formula is null");
    assertThatNullPointerException()
        .isThrownBy(() -> Formula.of(1, inputs -> null))
        .withMessage("a formula's function returned null");
  }

  @Test
  void aFormulaPastItsLimitsIsRefused() {
    refuses("0 to 12 inputs, not 13", () -> Formula.of(13, in -> in.subList(0, 1)));
    refuses("1 to 4 results, not 5", () -> Formula.of(5, in -> in));
    refuses("1 to 4 results, not 0", () -> Formula.of(0, in -> in));
    assertThat(Formula.of(x -> roots(x, 255))).isNotNull();
    refuses("more than 256 steps", () -> Formula.of(x -> roots(x, 1_000_000)));
    refuses("more than 256 steps", () -> Formula.of((x, y) -> roots(x, 127).plus(roots(y, 127))));
    List<Term> leaked = new ArrayList<>();
    var _ =
        Formula.of(
            1,
            in -> {
              leaked.addAll(in);
              return in;
            });
    refuses("an input of another formula", () -> Formula.of(x -> x.plus(leaked.getFirst())));
    refuses("takes 2 arguments, but got 1", () -> SUM.on(1));
    refuses("argument 1 is of class String", () -> SUM.on(1, "2"));
    refuses("argument 0 is null", () -> SUM.on(null, 2));
  }

  private static Term roots(Term x, int count) {
    Term value = x;
    for (int done = 0; done < count; done++) {
      value = value.sqrt();
    }
    return value;
  }

  @OnEveryDevice
  void operandsThatDoNotFitAreRefusedBeforeAnythingIsWritten(Device device) {
    try (Blas blas = device.open()) {
      var buffer = blas.upload(F32, values(12, at -> at));
      var a = buffer.asRowMajor(3, 3);
      var x = buffer.asVector(9, 3, 1);
      var z = blas.allocate(C32, 3).asVector();
      Formula both = Formula.of(2, in -> in);
      refuses("inEveryRow() or inEveryColumn()", () -> SUM.on(a, x));
      refuses("inEveryRow() or inEveryColumn()", () -> blas.map(SUM.on(x, 1), a));
      refuses("inEveryRow() or inEveryColumn()", () -> SUM.on(x, 1).eachRow());
      refuses(
          "argument 1 (1x2) does not broadcast to 3x3",
          () -> blas.map(SUM.on(a, x.slice(0, 2).inEveryRow()), a));
      refuses("(2 items of 3x1) does not", () -> blas.map(SUM.on(z.batch(2, 0), 1), z));
      refuses("argument 0 (3x3) shares elements", () -> blas.map(SUM.on(a.transposed(), 1), a));
      refuses("argument 1 (1x3) shares", () -> blas.map(SUM.on(a, a.row(0).inEveryRow()), a));
      refuses("2 results, but there are 1 outputs", () -> blas.map(both.on(1, 2), x));
      refuses("output 0 (3x1) shares elements", () -> blas.map(both.on(1, 2), x, x));
      refuses("output 1 is 2x1", () -> blas.map(both.on(1, 2), x, z.slice(0, 2)));
      refuses("increment 0", () -> blas.map(SUM.on(1, 2), buffer.asVector(0, 3, 0)));
      refuses("result 0 is complex", () -> blas.map(SUM.on(x, z), x));
      refuses("exp takes real numbers", () -> blas.map(Formula.of(Term::exp).on(z), z));
      refuses("min or max takes real", () -> blas.map(Formula.of(v -> v.max(0)).on(z), z));
      refuses("0 outputs", () -> blas.map(SUM.on(1, 2), new DeviceVector<?>[0]));

      refuses("eachRow() or eachColumn()", () -> blas.sum(SUM.on(a, 1), x));
      refuses("must have one result", () -> blas.sum(both.on(z, z), x));
      refuses("no operand that would give it a length", () -> blas.sum(SUM.on(1, 2), x));
      refuses("each of 3 vectors", () -> blas.sum(a.eachRow(), x.slice(0, 2)));
      refuses("each of 3 vectors", () -> blas.imin(a.eachRow(), blas.allocateIndices(4)));
      refuses("shares elements", () -> blas.sum(a.eachRow(), a.column(0)));
      refuses("needs a real type", () -> blas.sum(a.eachRow(), z));
      refuses("needs a complex type", () -> blas.dotc(a.eachRow(), z, x));
      refuses("use dotu or dotc", () -> blas.dot(a.eachRow(), z, z));
      refuses("are complex", () -> blas.max(z, x.slice(0, 1)));
      refuses("those of y have 1", () -> blas.dot(a.eachRow(), z.slice(0, 1), x));
      refuses("pairs only with", () -> blas.dot(a.batch(3, 0).eachRow(), a.eachRow(), x));
      assertThat(buffer.toDoubleArray()).containsExactly(values(12, at -> at));
    }
  }
}
