package dev.jetblast.internal.trial;

import dev.jetblast.Blas;
import dev.jetblast.Complex;
import dev.jetblast.DeviceVector;
import dev.jetblast.ElementType;
import dev.jetblast.F32;
import dev.jetblast.Givens;
import java.util.List;
import java.util.function.ToDoubleBiFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;

/** Level 1, on vectors of m elements. */
final class VectorTrials {
  private VectorTrials() {}

  static List<Routine> routines() {
    ToDoubleFunction<Complex> absolute = x -> Math.abs(x.real()) + Math.abs(x.imaginary());
    return List.of(
        new Routine("axpy", "mb", VectorTrials::axpy),
        new Routine("scal", "mb", VectorTrials::scal),
        new Routine("copy", "mb", VectorTrials::copy),
        new Routine("convert", "mb", VectorTrials::convert),
        new Routine("swap", "mb", VectorTrials::swap),
        new Routine("rot", "mb", trial -> rotate(trial, false)),
        new Routine("rotm", "mb", trial -> rotate(trial, true)),
        new Routine("had", "mb", VectorTrials::had),
        new Routine("dot", "m", type -> !type.isComplex(), trial -> dot(trial, false)),
        new Routine("dotu", "m", ElementType::isComplex, trial -> dot(trial, false)),
        new Routine("dotc", "m", ElementType::isComplex, trial -> dot(trial, true)),
        new Routine("dsdot", "m", ElementType.F32::equals, trial -> dotInDouble(trial.inF32(), 0)),
        new Routine("sdsdot", "m", ElementType.F32::equals, trial -> dotInDouble(trial.inF32(), 3)),
        new Routine("nrm2", "m", VectorTrials::nrm2),
        new Routine("asum", "m", trial -> sum(trial, Blas::asum, absolute)),
        new Routine("sum", "m", trial -> sum(trial, Blas::sum, x -> x.real() + x.imaginary())),
        new Routine("iamax", "m", trial -> search(trial, Blas::iamax, -9)),
        new Routine("iamin", "m", trial -> search(trial, Blas::iamin, 0.5)),
        new Routine("imax", "m", trial -> search(trial, Blas::imax, 9)),
        new Routine("imin", "m", trial -> search(trial, Blas::imin, -9)));
  }

  private static <T extends ElementType> void axpy(Trial<T> trial) {
    var x = trial.vector(trial.call.m(), trial.random());
    var y = trial.vector(trial.call.m(), trial.random());
    var xs = trial.vectors(x);
    var ys = trial.vectors(y);
    trial.runs(() -> trial.blas.axpy(trial.alpha, xs, ys));
    y.becomes(x.values().scaled(trial.alpha).plus(y.values()));
  }

  private static <T extends ElementType> void scal(Trial<T> trial) {
    var x = trial.vector(trial.call.m(), trial.random());
    var xs = trial.vectors(x);
    trial.runs(() -> trial.blas.scal(-1, xs));
    x.becomes(x.values().scaled(-1));
  }

  private static <T extends ElementType> void copy(Trial<T> trial) {
    var x = trial.vector(trial.call.m(), trial.random());
    var y = trial.vector(trial.call.m(), Values.UNREAD);
    var xs = trial.vectors(x);
    var ys = trial.vectors(y);
    trial.runs(() -> trial.blas.copy(xs, ys));
    y.becomes(x.values());
  }

  private static <T extends ElementType> void convert(Trial<T> trial) {
    ElementType other = trial.type.equals(ElementType.F32) ? ElementType.F16 : ElementType.F32;
    var x = trial.vector(other, trial.call.m(), Values.random(0, false));
    var y = trial.vector(trial.call.m(), Values.UNREAD);
    var xs = trial.vectors(x);
    var ys = trial.vectors(y);
    trial.runs(() -> trial.blas.convert(xs, ys));
    y.becomes(x.values());
  }

  private static <T extends ElementType> void swap(Trial<T> trial) {
    var x = trial.vector(trial.call.m(), trial.random());
    var y = trial.vector(trial.call.m(), trial.random());
    var xs = trial.vectors(x);
    var ys = trial.vectors(y);
    trial.runs(() -> trial.blas.swap(xs, ys));
    x.becomes(y.values());
    y.becomes(x.values());
  }

  private static <T extends ElementType> void rotate(Trial<T> trial, boolean modified) {
    var x = trial.vector(trial.call.m(), trial.random());
    var y = trial.vector(trial.call.m(), trial.random());
    var xs = trial.vectors(x);
    var ys = trial.vectors(y);
    trial.runs(
        modified
            ? () -> trial.blas.rotm(xs, ys, new Givens.ModifiedRotation(-1, 2, -3, 3, 2))
            : () -> trial.blas.rot(xs, ys, 2, 3));
    x.becomes(x.values().scaled(2).plus(y.values().scaled(3)));
    y.becomes(x.values().scaled(-3).plus(y.values().scaled(2)));
  }

  private static <T extends ElementType> void had(Trial<T> trial) {
    var x = trial.vector(trial.call.m(), trial.random());
    var y = trial.vector(trial.call.m(), trial.random());
    var z = trial.vector(trial.call.m(), trial.kept(trial.random()));
    var xs = trial.vectors(x);
    var ys = trial.vectors(y);
    var zs = trial.vectors(z);
    trial.runs(() -> trial.blas.had(trial.alpha, xs, ys, trial.beta, zs));
    z.becomes(
        x.values()
            .combined(y.values(), Values::product)
            .scaled(trial.alpha)
            .plus(z.values().scaled(trial.beta)));
  }

  private static <T extends ElementType> void dot(Trial<T> trial, boolean conjugate) {
    var x = trial.vector(trial.call.m(), trial.random());
    var y = trial.vector(trial.call.m(), trial.random());
    trial.returns(
        () ->
            conjugate
                ? trial.blas.dotc(x.view(), y.view())
                : trial.type.isComplex()
                    ? trial.blas.dotu(x.view(), y.view())
                    : real(trial.blas.dot(x.view(), y.view())),
        () -> x.values().turned(conjugate).times(y.values(), trial.call.m()).at(0, 0, 0),
        0);
  }

  private static void dotInDouble(Trial<F32> trial, float start) {
    var x = trial.vector(trial.call.m(), trial.random());
    var y = trial.vector(trial.call.m(), trial.random());
    Values product = x.values().transposed().times(y.values(), trial.call.m());
    trial.returns(
        () ->
            real(
                start == 0
                    ? trial.blas.dsdot(x.view(), y.view())
                    : trial.blas.sdsdot(start, x.view(), y.view())),
        () -> real(start + product.at(0, 0, 0).real()),
        0);
  }

  private static void nrm2(Trial<?> trial) {
    var x = trial.vector(trial.call.m(), trial.random());
    Values squares = x.values().turned(true).times(x.values(), trial.call.m());
    // The sum is exact, but OpenCL lets a square root be off by three units in the last place.
    trial.returns(
        () -> real(trial.blas.nrm2(x.view())),
        () -> real(Math.sqrt(squares.at(0, 0, 0).real())),
        trial.type.bytes() / (trial.type.isComplex() ? 2 : 1) == Double.BYTES ? 0x1p-50 : 0x1p-21);
  }

  private static void sum(
      Trial<?> trial,
      ToDoubleBiFunction<Blas, DeviceVector<?>> routine,
      ToDoubleFunction<Complex> term) {
    var x = trial.vector(trial.call.m(), trial.random());
    trial.returns(
        () -> real(routine.applyAsDouble(trial.blas, x.view())),
        () -> {
          DoubleStream terms =
              LongStream.range(0, trial.call.m())
                  .mapToDouble(row -> term.applyAsDouble(x.values().at(0, row, 0)));
          return real(terms.sum());
        },
        0);
  }

  /** Among elements from 1 to 5, the extreme stands twice. */
  private static void search(
      Trial<?> trial, ToDoubleBiFunction<Blas, DeviceVector<?>> routine, double extreme) {
    long length = trial.call.m();
    long first = 2 * length / 3;
    Values others = trial.random().map(value -> new Complex(3 + value.real(), value.imaginary()));
    var x =
        trial.vector(
            length,
            new Values(
                (_, row, _) ->
                    row == first || row == length - 1 ? real(extreme) : others.at(0, row, 0)));
    trial.returns(
        () -> real(routine.applyAsDouble(trial.blas, x.view())), () -> real((double) first), 0);
  }

  private static Complex real(double value) {
    return new Complex(value, 0);
  }
}
