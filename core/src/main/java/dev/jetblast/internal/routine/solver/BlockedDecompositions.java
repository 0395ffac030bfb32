package dev.jetblast.internal.routine.solver;

import static dev.jetblast.internal.routine.solver.Steps.columns;

import dev.jetblast.internal.operation.Decomposition;
import dev.jetblast.internal.operation.Decomposition.Method;
import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.operation.Panel;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Slot;
import dev.jetblast.internal.operation.Structure;
import dev.jetblast.internal.operation.View;
import dev.jetblast.internal.routine.check.Check;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lowers a checked {@link Decomposition} of any size to the blocked methods. */
final class BlockedDecompositions {
  private BlockedDecompositions() {}

  /**
   * Runs it on the whole device.
   *
   * @param extra a further output: the singular values of a pseudoinverse, if they are wanted
   */
  static void run(Executor executor, Decomposition call, @Nullable View extra) {
    View a = call.inputs().getFirst();
    View first = call.outputs().getFirst();
    if (executor.panelWidth(Panel.Factoring.QR, a) == 0) {
      throw new UnsupportedOperationException(
          "the device's groups have too few threads for a matrix of " + Check.shape(a));
    }
    long m = a.rows();
    long n = a.columns();
    long k = call.method().outputs().getFirst() == Slot.B ? first.columns() : 0;
    List<View> operands = new ArrayList<>(call.outputs());
    operands.addAll(call.inputs());
    operands.add(extra == null ? columns(first, 0, 0) : extra);
    int outputs = call.outputs().size();
    Steps.onItems(
        executor,
        operands,
        workspace(call.method(), m, n, k) * a.precision().bytes(),
        2.0 * m * Math.min(m, n) * (n + k),
        (steps, piece) ->
            run(steps, call, piece.subList(outputs, piece.size()), piece.subList(0, outputs)));
  }

  /** In elements, for one item. */
  private static long workspace(Method method, long m, long n, long k) {
    return switch (method) {
      case QR, FORM_Q, APPLY_Q, APPLY_Q_ADJOINT -> Reflectors.workspace(m, n, Math.max(n, k));
      case LEAST_SQUARES, LEAST_NORM -> TallQr.workspace(m, n, k);
      case INVERSE, DETERMINANT -> (n + 32) * (n + 8);
      case EIGENVALUES -> Spectra.workspace(n, false);
      case EIGENVECTORS -> Spectra.workspace(n, true);
      case SINGULAR_VALUES -> TallQr.workspace(m, n, 0);
      case SINGULAR_VECTORS, PSEUDOINVERSE, PSEUDOINVERSE_ADJOINT ->
          TallQr.workspace(m, n, k) + Spectra.workspace(n, true);
    };
  }

  private static void run(Steps steps, Decomposition call, List<View> in, List<View> out) {
    Method method = call.method();
    View a = in.getFirst();
    View first = out.getFirst();
    View last = out.getLast();
    if (a.isEmpty()) {
      runOnEmpty(steps, method, out);
      return;
    }
    switch (method) {
      case QR -> Reflectors.factorUnscaled(steps, first, last);
      case FORM_Q -> Reflectors.form(steps, a, in.get(1), first);
      case APPLY_Q -> Reflectors.multiplyUnscaled(steps, a, in.get(1), false, first);
      case APPLY_Q_ADJOINT -> Reflectors.multiplyUnscaled(steps, a, in.get(1), true, first);
      case LEAST_SQUARES -> LeastSquares.byQr(steps, a, first, last);
      case LEAST_NORM -> LeastSquares.byQr(steps, a.adjoint(), first, last);
      case PSEUDOINVERSE, PSEUDOINVERSE_ADJOINT ->
          LeastSquares.bySvd(
              steps,
              method == Method.PSEUDOINVERSE ? a : a.adjoint(),
              first,
              call.parameter(),
              new LeastSquares.Report(out.get(1), last, in.getLast()));
      case INVERSE -> Elimination.inverse(steps, a, first, last);
      case DETERMINANT -> Elimination.determinant(steps, a, first, last);
      case EIGENVALUES -> Spectra.eigenproblem(steps, hermitian(a), first, in.getLast(), last);
      case EIGENVECTORS -> Spectra.eigenproblem(steps, hermitian(a), first, out.get(1), last);
      case SINGULAR_VALUES -> Spectra.singularValues(steps, a, first, last);
      case SINGULAR_VECTORS ->
          Spectra.singularVectors(steps, a, first, out.get(1), out.get(2), last);
    }
  }

  private static View hermitian(View lower) {
    return lower.with(Structure.DENSE.triangle(true).as(Structure.Kind.HERMITIAN));
  }

  /** Writes the outputs for a matrix that has rows but no columns, or columns but no rows. */
  private static void runOnEmpty(Steps steps, Method method, List<View> outputs) {
    if (method == Method.FORM_Q) {
      steps.setIdentity(outputs.getFirst());
    } else if (method == Method.LEAST_NORM || method == Method.PSEUDOINVERSE_ADJOINT) {
      steps.clear(outputs.getFirst());
    }
    for (View output : outputs) {
      if (output.precision() == Precision.INDEX) {
        steps.writeIndices(_ -> 0, output);
      }
    }
  }
}
