package dev.jetblast.conformance;

import static dev.jetblast.Triangle.LOWER;
import static dev.jetblast.Triangle.UPPER;
import static dev.jetblast.conformance.Reference.sum;
import static org.assertj.core.api.Assertions.fail;

import dev.jetblast.Complex;
import dev.jetblast.DeviceMatrix;
import dev.jetblast.ElementType;
import dev.jetblast.Internals;
import dev.jetblast.MatrixBatch;
import dev.jetblast.MatrixOperand;
import dev.jetblast.Triangle;
import dev.jetblast.TriangularOperand;
import dev.jetblast.conformance.Reference.Matrix;
import dev.jetblast.conformance.Rig.Values;
import dev.jetblast.conformance.Targets.Target;
import dev.jetblast.internal.gpu.Selection;
import dev.jetblast.internal.trial.Exact;
import java.util.Arrays;
import java.util.List;

/** What the tests of batched solvers share. */
final class Batches {
  private Batches() {}

  /** Where compiles are slow, only the usual types get a kernel, unless types were asked for. */
  static boolean isAffordable(Target target, ElementType... usual) {
    return !target.compilesSlowly()
        || System.getProperty("jetblast.types") != null
        || List.of(usual).contains(target.type());
  }

  static Matrix before(Sample sample, int item) {
    return (row, column) -> sample.get(item, row, column);
  }

  static Matrix after(Sample sample, int item) {
    return (row, column) -> sample.current(sample.count == 1 ? 0 : item, row, column);
  }

  static Values valuesOf(Rig rig, Matrix matrix) {
    return (row, column, part) -> {
      Complex value = matrix.get(row, column).toComplex();
      return rig.format.round(part == 0 ? value.real() : value.imaginary());
    };
  }

  /** Draws each element once. */
  static Matrix drawn(int size, Matrix source) {
    Exact[] elements = new Exact[size * size];
    Arrays.setAll(elements, index -> source.get(index % size, index / size));
    return (row, column) -> elements[row + column * size];
  }

  static Matrix product(int depth, Matrix left, Matrix right) {
    return (row, column) -> sum(depth, step -> left.get(row, step).times(right.get(step, column)));
  }

  static Matrix adjoint(Matrix matrix) {
    return (row, column) -> matrix.transposed().get(row, column).conjugated();
  }

  static Matrix triangle(Matrix matrix, boolean lower, boolean unit) {
    return (row, column) ->
        row == column && unit
            ? Exact.ONE
            : row == column || (row > column) == lower ? matrix.get(row, column) : Exact.ZERO;
  }

  static TriangularOperand<ElementType> triangular(MatrixOperand<ElementType> view, boolean lower) {
    Triangle triangle = lower ? LOWER : UPPER;
    return switch (view) {
      case DeviceMatrix<ElementType> one -> one.triangular(triangle);
      case MatrixBatch<ElementType> batch -> batch.triangular(triangle);
    };
  }

  /** Requires a sum of so many terms to give a value, within the classic bound. */
  static void requireResidual(Rig rig, Exact sum, Exact wanted, int terms) {
    double bound =
        (terms + 3) * (rig.type.isComplex() ? 2 : 1) * rig.format.unitRoundoff() * sum.magnitude();
    if (!(sum.distance(wanted) <= bound)) {
      fail("%s%s is not %s within %s", rig.story(), sum.toComplex(), wanted.toComplex(), bound);
    }
  }

  /** Keeps the kernels for exact shapes out. */
  static void useGeneralKernels(Rig rig) {
    rig.note("general kernels");
    Internals.select(
        rig.blas,
        new Selection() {
          @Override
          public boolean allows(String family) {
            return !family.endsWith("-small");
          }
        });
  }
}
