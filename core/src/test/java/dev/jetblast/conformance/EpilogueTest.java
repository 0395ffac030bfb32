package dev.jetblast.conformance;

import static dev.jetblast.ElementType.C32;
import static dev.jetblast.ElementType.F16;
import static dev.jetblast.ElementType.F32;
import static dev.jetblast.conformance.Arrangements.COMPACT;
import static dev.jetblast.conformance.Arrangements.alignedFor;
import static dev.jetblast.conformance.Arrangements.input;
import static dev.jetblast.conformance.Arrangements.inputBatch;
import static dev.jetblast.conformance.Arrangements.outputBatch;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jetblast.Activation;
import dev.jetblast.Blas;
import dev.jetblast.Complex;
import dev.jetblast.Device;
import dev.jetblast.ElementType;
import dev.jetblast.Epilogue;
import dev.jetblast.F16;
import dev.jetblast.F32;
import dev.jetblast.Formula;
import dev.jetblast.Layout;
import dev.jetblast.MatrixOperand;
import dev.jetblast.Term;
import dev.jetblast.conformance.Targets.Target;
import dev.jetblast.internal.trial.Arrangement;
import dev.jetblast.internal.trial.Call;
import dev.jetblast.internal.trial.Exact;
import dev.jetblast.internal.trial.Routine;
import dev.jetblast.internal.trial.Trial;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The fused bias and activation, and F32 results of 16-bit products. */
class EpilogueTest {
  private static final MathContext DIGITS = new MathContext(60);
  private static final BigDecimal TWO_PI =
      new BigDecimal("6.283185307179586476925286766559005768394338798750211641949889");

  /** The greatest slope of any activation. */
  private static final double SLOPE = 1.13;

  /** A product, its number of items, and whether its operands suit wide loads. */
  private record Shape(int count, int m, int n, int k, boolean aligned) {}

  /** The Taylor series of the distribution function, whose terms cancel, so in sixty digits. */
  private static double normalDistribution(double x) {
    if (Math.abs(x) > 9) {
      return x < 0 ? 0 : 1;
    }
    BigDecimal term = new BigDecimal(x);
    BigDecimal factor = term.multiply(term, DIGITS).negate();
    BigDecimal sum = term;
    for (int order = 1; Math.abs(term.doubleValue()) > 1e-22; order++) {
      term = term.multiply(factor, DIGITS).divide(BigDecimal.valueOf(2L * order), DIGITS);
      sum = sum.add(term.divide(BigDecimal.valueOf(2L * order + 1), DIGITS), DIGITS);
    }
    return sum.divide(ROOT_OF_TWO_PI, DIGITS).add(new BigDecimal("0.5")).doubleValue();
  }

  private static final BigDecimal ROOT_OF_TWO_PI = TWO_PI.sqrt(DIGITS);

  private static double activate(Activation activation, double x) {
    return switch (activation) {
      case null -> x;
      case RELU -> Math.max(x, 0);
      case GELU -> x * normalDistribution(x);
      case SILU -> x / (1 + Math.exp(-x));
    };
  }

  /**
   * One fused product.
   *
   * @param results makes c and the bias; for a mixed product it is not the rig of the inputs
   * @param choice picks the bias and the activation; consecutive values cover all pairs
   * @param overwriting whether beta is 0 and c column-major, as TMA needs them
   */
  @SuppressWarnings("unchecked") // The rig of a mixed product's results is of F32.
  private static void product(Rig rig, Rig results, Shape shape, int choice, boolean overwriting) {
    results.integers = rig.integers;
    Activation activation =
        Arrays.asList(Activation.RELU, Activation.GELU, Activation.SILU, null).get(choice % 4);
    boolean byRow = choice % 3 == 0;
    boolean biased = choice % 3 != 2;
    results.note("activation", activation, "biased", biased, "by row", byRow, rig.story());
    Complex beta = overwriting ? new Complex(0, 0) : results.scalar();
    double alpha = 0.25;
    boolean small = shape.m * shape.n < 5000;
    Arrangement forA = small ? inputBatch(rig.random) : input(rig.random);
    Arrangement forB = input(rig.random);
    Arrangement forC = overwriting ? COMPACT : outputBatch(rig.random);
    var a =
        rig.matrices(
            shape.count,
            shape.m,
            shape.k,
            shape.aligned ? alignedFor(forA, shape.m, shape.k) : forA,
            rig.values());
    var b =
        rig.matrices(
            shape.count,
            shape.k,
            shape.n,
            shape.aligned ? alignedFor(forB, shape.k, shape.n) : forB,
            rig.values());
    var c =
        results.matrices(
            shape.count,
            shape.m,
            shape.n,
            shape.aligned ? alignedFor(forC, shape.m, shape.n) : forC,
            results.scaledBy(beta));
    var bias =
        results.vectors(
            shape.count,
            byRow ? shape.m : shape.n,
            rig.increment(),
            inputBatch(rig.random),
            results.values());
    Epilogue<ElementType> epilogue =
        byRow ? Epilogue.biasByRow(bias.view()) : Epilogue.biasByColumn(bias.view());
    if (activation != null) {
      epilogue = biased ? epilogue.then(activation) : Epilogue.of(activation);
    }
    boolean plain = !biased && activation == null;
    var wide = (MatrixOperand<F32>) (MatrixOperand<?>) c.view();
    if (results.type != rig.type && plain) {
      rig.blas.gemmMixed(alpha, a.view(), b.view(), beta.real(), wide);
    } else if (results.type != rig.type) {
      rig.blas.gemmMixed(
          alpha, a.view(), b.view(), beta.real(), wide, (Epilogue<F32>) (Epilogue<?>) epilogue);
    } else if (plain) {
      rig.blas.gemm(alpha, a.view(), b.view(), beta.real(), c.view());
    } else {
      rig.blas.gemm(alpha, a.view(), b.view(), beta.real(), c.view(), epilogue);
    }
    double roundoff = results.format.arithmetic().unitRoundoff();
    ExactProduct sums = new ExactProduct(a.sample(), b.sample());
    ActivationTable table = new ActivationTable(activation);
    c.sample()
        .forEach(
            (item, row, column) -> {
              Exact value =
                  Exact.of(alpha, 0)
                      .times(sums.get(item, row, column))
                      .plus(Exact.of(beta).scaling(c.sample().get(item, row, column)))
                      .plus(biased ? bias.sample().get(item, byRow ? row : column, 0) : Exact.ZERO);
              double x = value.real().high();
              double error =
                  rig.integers ? 0 : SLOPE * (shape.k + 4) * roundoff * value.magnitude();
              if (activation == Activation.GELU || activation == Activation.SILU) {
                error += 8 * roundoff * Math.abs(x);
              }
              c.sample().expectWithin(item, row, column, Exact.of(table.at(x), 0), error);
            });
    results.verify();
  }

  /** The reference is slow, and integer inputs give few distinct values. */
  private record ActivationTable(Activation activation, Map<Double, Double> known) {
    ActivationTable(Activation activation) {
      this(activation, new HashMap<>());
    }

    double at(double x) {
      return known.computeIfAbsent(x, _ -> activate(activation, x));
    }
  }

  private static void inEveryFamily(Rig rig, Rig results, Target target) {
    String[] families = {"gemm-batch", "gemm-tiled", "gemm-serial"};
    rig.repeat(
        target.compilesSlowly() ? 3 : 12,
        index -> {
          int choice = rig.type.toString().hashCode() + index + (results.type == rig.type ? 0 : 5);
          String family = families[index / (target.compilesSlowly() ? 1 : 4)];
          Forced.on(
              rig,
              target.device().isGpu() && family.equals("gemm-serial") ? "gemm-tiled" : family,
              0);
          Shape shape =
              family.equals("gemm-batch")
                  ? new Shape(
                      9, rig.oneOf(3, 8, 17), rig.oneOf(2, 5, 16), rig.oneOf(3, 8), index % 2 == 0)
                  : new Shape(
                      2, rig.oneOf(33, 40), rig.oneOf(33, 40), rig.oneOf(8, 19), index % 2 == 0);
          product(rig, results, shape, choice, false);
        });
  }

  private static Rig widening(Rig rig) {
    assumeTrue(rig.type.bytes() == 2);
    return new Rig(new Target(rig.blas.device(), F32), rig.blas);
  }

  @OnEveryTarget
  void fusedProducts(Target target) {
    assumeFalse(target.type().isComplex());
    try (Rig rig = new Rig(target)) {
      inEveryFamily(rig, rig, target);
    }
  }

  @OnEveryTarget
  void mixedProducts(Target target) {
    try (Rig rig = new Rig(target)) {
      inEveryFamily(rig, widening(rig), target);
    }
  }

  /** The library's own choice at sizes for tensor cores, TMA and a split over the depth. */
  @OnEveryTarget
  void largeProducts(Target target) {
    assumeTrue(!target.type().isComplex() && !target.compilesSlowly());
    try (Rig rig = new Rig(target)) {
      int count = target.device().isGpu() ? 9 : 1;
      for (Rig results : rig.type.bytes() == 2 ? new Rig[] {rig, widening(rig)} : new Rig[] {rig}) {
        for (int choice = 0; choice < 3; choice++) {
          product(rig, results, new Shape(count, 264, 259, 24, true), 1 + 4 * choice, true);
          product(rig, results, new Shape(count, 260, 257, 9, choice < 2), 2 * choice, false);
          product(rig, results, new Shape(5, 40, 70, 32, choice < 2), 3 + choice, false);
          product(rig, results, new Shape(1, 9, 20, 1100, choice < 2), 6 + choice, false);
          rig.verify();
        }
      }
    }
  }

  /**
   * Sizes for TMA, for stores at ragged edges, for a batch of small items and for a split depth.
   */
  @OnEveryTarget
  void aFormulaSeesItsOwnOperandsInEveryKindOfStore(Target target) {
    assumeTrue(!target.type().isComplex() && (!target.compilesSlowly() || target.type() == F32));
    long count = target.device().isGpu() ? 9 : 1;
    for (long[] sizes :
        new long[][] {
          {264, 256, 72, count}, {259, 257, 9, count}, {7, 5, 6, 9001}, {9, 20, 1100, 1}
        }) {
      Routine routine = Routine.named("gemm-formula");
      Call call = new Call(routine, target.type(), sizes[0], sizes[1], sizes[2], sizes[3]);
      try (Trial trial = Trial.of(target.device().open(), call)) {
        assertThat(trial.check()).as("%s", call).isEmpty();
      }
    }
  }

  @OnEveryDevice
  void aFormulaIsRoundedOnceAndMayBeFollowedByAnActivation(Device device) {
    try (Blas blas = device.open()) {
      var a = blas.upload(F16, new float[] {2048, 1, -3, 1}).asRowMajor(2, 2);
      var ones = blas.upload(F16, new float[] {1, 1}).asRowMajor(2, 1);
      var c = blas.allocate(F16, 2).asRowMajor(2, 1);
      Formula sum = Formula.of((product, term) -> product.plus(term));
      blas.gemm(1, a, ones, 0, c, Epilogue.<F16>of(sum, 0.5).then(Activation.RELU));
      assertThat(c.toFloatArray()).containsExactly(2050, 0);
      blas.gemm(0, a, ones, 0.9995, c, Epilogue.of(sum, 0.1));
      assertThat(c.toFloatArray())
          .containsExactly(2050, Float.float16ToFloat(Float.floatToFloat16(0.1f)));
    }
  }

  @Test
  void aFormulaThatDoesNotSuitTheProductIsRefused() {
    try (Blas blas = Device.of("cpu").open()) {
      var a = blas.allocate(F32, 4).asRowMajor(2, 2);
      var c = blas.allocate(F32, 4).asRowMajor(2, 2);
      Formula sum = Formula.of((product, term) -> product.plus(term));
      Map<String, Supplier<Epilogue<F32>>> refusals =
          Map.of(
              "argument 0 (2x2) shares elements", () -> Epilogue.of(sum, c),
              "inEveryRow() or inEveryColumn()", () -> Epilogue.of(sum, a.row(0)),
              "(4x1) does not broadcast", () -> Epilogue.of(sum, a.buffer().asRowMajor(4, 1)),
              "would compute in F64", () -> Epilogue.of(sum, blas.upload(new double[1]).asVector()),
              "would compute in C32", () -> Epilogue.of(sum, new Complex(1, 0)),
              "takes 1 arguments", () -> Epilogue.of(sum),
              "one result, not 2", () -> Epilogue.of(Formula.of(2, in -> in), 1),
              "an input for the product",
                  () -> Epilogue.of(Formula.of(0, _ -> List.of(Term.row()))),
              "not 6 and 5", () -> Epilogue.of(Formula.of(x -> x.exp().log().sin().cos().erf())));
      refusals.forEach(
          (message, epilogue) ->
              assertThatIllegalArgumentException()
                  .isThrownBy(() -> blas.gemm(1, a, a, 0, c, epilogue.get()))
                  .withMessageContaining(message));
    }
  }

  /** An empty sum with beta = 1 leaves the activation alone at work. */
  @OnEveryTarget
  void activationsOverTheirWholeRange(Target target) {
    assumeTrue(target.type() == F32 || target.type() == ElementType.F64);
    double infinity = Double.POSITIVE_INFINITY;
    double[] special = {Double.NaN, infinity, -infinity, 0x1p100, -0x1p100, -1000, 0};
    double[] answers = {Double.NaN, infinity, 0, 0x1p100, 0, 0, 0};
    double[] inputs =
        IntStream.range(0, 400)
            .mapToDouble(index -> index < special.length ? special[index] : (index - 200) / 16.0)
            .toArray();
    try (Rig rig = new Rig(target)) {
      var none = rig.blas.allocate(rig.type, 1);
      for (Activation activation : Activation.values()) {
        var c = rig.blas.upload(rig.type, inputs).asColumnMajor(20, 20);
        rig.blas.gemm(
            1, none.asColumnMajor(20, 0), none.asColumnMajor(0, 20), 1, c, Epilogue.of(activation));
        double[] actual = c.toDoubleArray();
        for (int index = 0; index < inputs.length; index++) {
          boolean exact = index < special.length;
          double wanted = exact ? answers[index] : activate(activation, inputs[index]);
          double error = exact ? 0 : 4 * rig.format.unitRoundoff() * Math.abs(inputs[index]);
          assertThat(actual[index])
              .as("%s of %s", activation, inputs[index])
              .isCloseTo(wanted, within(error));
        }
      }
    }
  }

  @Test
  void badArgumentsAreNamed() {
    try (Blas blas = Device.of("cpu").open()) {
      var a = blas.allocate(F32, 6).asColumnMajor(2, 3);
      var c = blas.allocate(F32, 4).asColumnMajor(2, 2);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> blas.gemm(1, a, a.transposed(), 0, c, Epilogue.biasByRow(a.row(0))))
          .withMessage("gemm: the bias has 3 elements, but needs one for each row of c (2x2)");
      assertThatIllegalArgumentException()
          .isThrownBy(() -> blas.gemm(1, a, a.transposed(), 0, c, Epilogue.biasByColumn(c.row(0))))
          .withMessageContaining("the bias (2x1) shares elements with the output");
      assertThatIllegalArgumentException()
          .isThrownBy(() -> Epilogue.of(Activation.RELU).then(Activation.GELU))
          .withMessageContaining("one activation");
      assertThatIllegalArgumentException()
          .isThrownBy(() -> blas.gemmMixed(1, a, a.transposed(), 0, c))
          .withMessageContaining("must both be F16 or both BF16");
      var halves = blas.allocate(F16, 12).asBatch(Layout.ROW_MAJOR, 3, 2, 2);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> blas.gemmMixed(1, halves, halves, 0, c))
          .withMessageContaining("a has 3 items");
      var complex = blas.allocate(C32, 2).asColumnMajor(1, 2);
      var one = complex.block(0, 0, 1, 1);
      assertThatIllegalArgumentException()
          .isThrownBy(
              () ->
                  blas.gemm(
                      1, one, one, 0, complex.block(0, 1, 1, 1), Epilogue.of(Activation.RELU)))
          .withMessageContaining("needs a real type");
    }
  }
}
