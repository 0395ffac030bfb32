package dev.jetblast.conformance;

import static dev.jetblast.ElementType.F32;
import static dev.jetblast.ElementType.F64;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetblast.Backend;
import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.DeviceVector;
import dev.jetblast.ElementType;
import dev.jetblast.Formula;
import dev.jetblast.Term;
import dev.jetblast.internal.trial.Format;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.DoubleStream;

/** The functions of formulas against their bounds and special values in docs/formulas.md. */
class FunctionsTest {
  private static final int RANDOM_VALUES = 3000;
  private static final MathContext DIGITS = new MathContext(45);
  private static final BigDecimal TWO_OVER_ROOT_OF_PI =
      new BigDecimal("1.1283791670955125738961589031215451716881");

  private static final double[] SPECIAL =
      DoubleStream.of(0, 0.5, 1, 2, 3, 2.5, 88.7, 709.7, 1e22, 1e-40, 1e-310, Math.PI, 355, 1 / 0.0)
          .flatMap(value -> DoubleStream.of(value, -value))
          .toArray();

  /** The bounds are in units in the last place. */
  private record Function(
      String name,
      BinaryOperator<Term> term,
      DoubleBinaryOperator reference,
      double onCpu,
      double onCuda,
      double onOpenCl) {}

  private static final List<Function> FUNCTIONS =
      List.of(
          new Function("div", Term::div, (x, y) -> x / y, 0.5, 0.5, 2.5),
          new Function("sqrt", (x, _) -> x.sqrt(), (x, _) -> StrictMath.sqrt(x), 0.5, 0.5, 3),
          new Function("exp", (x, _) -> x.exp(), (x, _) -> StrictMath.exp(x), 2, 2, 3),
          new Function("log", (x, _) -> x.log(), (x, _) -> StrictMath.log(x), 2, 1, 3),
          new Function("pow", Term::pow, FunctionsTest::pow, 1, 4, 16),
          new Function("tanh", (x, _) -> x.tanh(), (x, _) -> StrictMath.tanh(x), 4, 2, 5),
          new Function("erf", (x, _) -> x.erf(), (x, _) -> erf(x), 3, 2, 16),
          new Function("sin", (x, _) -> x.sin(), (x, _) -> StrictMath.sin(x), 3, 2, 4),
          new Function("cos", (x, _) -> x.cos(), (x, _) -> StrictMath.cos(x), 3, 2, 4),
          new Function("min", Term::min, (x, y) -> x == y ? x : Math.min(x, y), 0, 0, 0),
          new Function("max", Term::max, (x, y) -> x == y ? x : Math.max(x, y), 0, 0, 0),
          new Function("abs", (x, y) -> Term.complex(x, y).abs(), StrictMath::hypot, 3, 3, 4));

  private static double pow(double x, double y) {
    return x == 1 || (x == -1 && Double.isInfinite(y)) ? 1 : StrictMath.pow(x, y);
  }

  /** Taylor's series, with enough digits for its cancellation. */
  private static double erf(double x) {
    if (!(Math.abs(x) < 6) || x == 0) {
      return Math.signum(x);
    }
    BigDecimal power = new BigDecimal(x, DIGITS);
    BigDecimal factor = power.multiply(power, DIGITS).negate();
    BigDecimal sum = BigDecimal.ZERO;
    for (int n = 0; Math.abs(power.doubleValue() / x) > 1e-22; n++) {
      sum = sum.add(power.divide(BigDecimal.valueOf(2L * n + 1), DIGITS), DIGITS);
      power = power.multiply(factor).divide(BigDecimal.valueOf(n + 1L), DIGITS);
    }
    return sum.multiply(TWO_OVER_ROOT_OF_PI).doubleValue();
  }

  @OnEveryDevice
  void eachFunctionKeepsItsBoundAndItsSpecialValues(Device device) {
    List<String> faults = new ArrayList<>();
    for (ElementType type : device.supports(F64) ? List.of(F32, F64) : List.of(F32)) {
      try (Blas blas = device.open()) {
        double[][] arguments = arguments(Format.of(type));
        var x = blas.upload(type, arguments[0]).asVector();
        var y = blas.upload(type, arguments[1]).asVector();
        for (int first = 0; first < FUNCTIONS.size(); first += 4) {
          List<Function> four = FUNCTIONS.subList(first, first + 4);
          Formula formula =
              Formula.of(
                  2, in -> four.stream().map(one -> one.term.apply(in.get(0), in.get(1))).toList());
          DeviceVector<?>[] results =
              four.stream()
                  .map(_ -> blas.allocate(type, x.length()).asVector())
                  .toArray(DeviceVector<?>[]::new);
          blas.map(formula.on(x, y), results);
          for (int index = 0; index < 4; index++) {
            check(device, type, four.get(index), arguments, results[index].toDoubleArray(), faults);
          }
        }
      }
    }
    assertThat(faults).isEmpty();
  }

  /** All pairs of special values, then values near 1, of moderate size and of any size. */
  private static double[][] arguments(Format format) {
    Random random = new Random(Rig.SEED);
    int special = SPECIAL.length + 1;
    double[][] both = new double[2][special * special + RANDOM_VALUES];
    for (int side = 0; side < 2; side++) {
      for (int index = 0; index < both[side].length; index++) {
        int place = side == 0 ? index % special : index / special;
        int spread = side == 1 ? 4 : index % 3 == 0 ? 1 : index % 3 == 1 ? 10 : 120;
        double value =
            index >= special * special
                ? Math.scalb(random.nextDouble(-2, 2), random.nextInt(-spread, spread + 1))
                : place < SPECIAL.length ? SPECIAL[place] : Double.NaN;
        both[side][index] = format.equals(Format.of(F64)) ? value : (float) value;
      }
    }
    return both;
  }

  private static void check(
      Device device,
      ElementType type,
      Function function,
      double[][] arguments,
      double[] results,
      List<String> faults) {
    Backend backend = device.backend();
    double bound =
        backend == Backend.CPU
            ? function.onCpu
            : backend == Backend.CUDA ? function.onCuda : function.onOpenCl;
    boolean single = type == F32;
    double worst = 0;
    String fault = "";
    for (int index = 0; index < results.length; index++) {
      double x = arguments[0][index];
      double y = arguments[1][index];
      double wanted = function.reference.applyAsDouble(x, y);
      double rounded = single ? (float) wanted : wanted;
      if (backend == Backend.OPENCL && single && anySubnormal(x, y, wanted)) {
        continue;
      }
      // In F64 the reference is itself off by up to one unit.
      double error =
          Double.isFinite(rounded) && wanted != 0
              ? Math.abs(results[index] - wanted) / Format.of(type).spacing(wanted)
                  - (single || bound <= 0.5 ? 0 : 1)
              : Double.compare(results[index], rounded) == 0 ? 0 : Double.POSITIVE_INFINITY;
      if (!(error <= worst) && !Double.isNaN(worst)) {
        worst = error;
        fault = "%s(%s, %s) is %s, not %s".formatted(function.name, x, y, results[index], wanted);
      }
    }
    if (!(worst <= bound)) {
      faults.add(type + " " + fault + ": " + worst + " units");
    }
  }

  /** OpenCL lets a device take these for zero. */
  private static boolean anySubnormal(double... values) {
    return DoubleStream.of(values).anyMatch(x -> x != 0 && Math.abs(x) < Float.MIN_NORMAL);
  }
}
