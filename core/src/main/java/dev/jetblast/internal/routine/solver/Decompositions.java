package dev.jetblast.internal.routine.solver;

import static dev.jetblast.internal.operation.Decomposition.LARGEST_SHORT_SIDE;
import static dev.jetblast.internal.routine.check.Check.shape;

import dev.jetblast.internal.operation.Batch;
import dev.jetblast.internal.operation.Decomposition;
import dev.jetblast.internal.operation.Decomposition.Method;
import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.operation.Slot;
import dev.jetblast.internal.operation.Structure;
import dev.jetblast.internal.operation.View;
import dev.jetblast.internal.routine.check.Check;
import dev.jetblast.internal.routine.check.Outputs;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** QR, least squares, inverses, determinants, eigenvalues and singular values. */
public final class Decompositions {
  private Decompositions() {}

  public static void geqrf(Executor executor, View a, View tau) {
    Outputs outputs = new Outputs(executor, "geqrf", "a", a, a.count());
    outputs.matrix("a", a, a.rows(), a.columns());
    outputs.vectors("tau", tau, shortSide(a));
    run(executor, Method.QR, List.of(a), outputs.views());
  }

  public static void orgqr(Executor executor, View factors, View tau, View q) {
    Outputs outputs = new Outputs(executor, "orgqr", "factors", factors, q.count());
    if (q.rows() != factors.rows() || q.columns() > q.rows()) {
      throw outputs.badArgument(
          "q is %s, but needs the %s rows of factors, and at most as many columns",
          shape(q), factors.rows());
    }
    outputs.matrix("q", q, q.rows(), q.columns());
    outputs.inputOrSame("factors", factors);
    List<View> inputs = reflectors(factors, tau, outputs);
    if (!q.isEmpty()) {
      run(executor, Method.FORM_Q, inputs, outputs.views());
    }
  }

  /** Replaces b by its product with Q, on either side. */
  public static void ormqr(Executor executor, boolean onLeft, View factors, View tau, View b) {
    Outputs outputs = new Outputs(executor, "ormqr", "factors", factors, b.count());
    long side = factors.rows();
    outputs.matrix("b", b, onLeft ? side : b.rows(), onLeft ? b.columns() : side);
    outputs.input("factors", factors);
    List<View> inputs = reflectors(factors, tau, outputs);
    if (b.isEmpty()) {
      return;
    }
    if (onLeft) {
      run(executor, Method.APPLY_Q, inputs, List.of(b));
    } else {
      // The transpose of Q is the adjoint of the Q whose reflectors are conjugated.
      List<View> conjugates = inputs.stream().map(View::conjugated).toList();
      run(executor, Method.APPLY_Q_ADJOINT, conjugates, List.of(b.transposed()));
    }
  }

  private static List<View> reflectors(View factors, View tau, Outputs outputs) {
    long count = shortSide(factors);
    View scalars = outputs.inputVectors("tau", tau, count, factors.count());
    return List.of(factors.block(0, 0, factors.rows(), count), scalars);
  }

  public static void gels(Executor executor, View a, View b, View status) {
    Outputs outputs = checkSystem(executor, "gels", a, b);
    outputs.indices("status", status);
    Method method = isWide(a) ? Method.LEAST_NORM : Method.LEAST_SQUARES;
    run(executor, method, List.of(tall(a)), outputs.views());
  }

  public static void gelss(
      Executor executor, View a, View b, double cutoff, View rank, View status) {
    run(executor, checkGelss(checkSystem(executor, "gelss", a, b), a, cutoff, rank, status));
  }

  /** As LAPACK's {@code gelsd}, which also gives the singular values, and keeps the residual. */
  public static void gelsd(
      Executor executor, View a, View b, double cutoff, View values, View rank, View status) {
    Outputs outputs = checkSystem(executor, "gelsd", a, b);
    Decomposition call = checkGelss(outputs, a, cutoff, rank, status);
    outputs.realVectors("values", values, shortSide(a));
    BlockedDecompositions.run(executor, call, outputs.views().getLast());
  }

  private static Decomposition checkGelss(
      Outputs outputs, View a, double cutoff, View rank, View status) {
    if (!(cutoff >= 0)) {
      throw outputs.badArgument("the cutoff is %s, but must be at least 0", cutoff);
    }
    outputs.indices("rank", rank);
    outputs.indices("status", status);
    return new Decomposition(
        isWide(a) ? Method.PSEUDOINVERSE_ADJOINT : Method.PSEUDOINVERSE,
        Math.min(cutoff, 1),
        false,
        List.of(tall(a)),
        List.copyOf(outputs.views()));
  }

  private static Outputs checkSystem(Executor executor, String routine, View a, View b) {
    Outputs outputs = new Outputs(executor, routine, "a", a, b.count());
    long rows = Math.max(a.rows(), a.columns());
    if (b.rows() != rows) {
      throw outputs.badArgument(
          "b has %s rows, but needs %s, the longer side of a (%s), to hold the solution too",
          b.rows(), rows, shape(a));
    }
    outputs.matrix("b", b, rows, b.columns());
    outputs.input("a", a);
    return outputs;
  }

  public static void inverse(Executor executor, View a, View inverse, View status) {
    Outputs outputs = new Outputs(executor, "inverse", "a", a, inverse.count());
    requireSquare(a, outputs);
    outputs.matrix("inverse", inverse, a.rows(), a.rows());
    outputs.indices("status", status);
    outputs.inputOrSame("a", a);
    run(executor, Method.INVERSE, List.of(a), outputs.views());
  }

  public static void slogdet(Executor executor, View a, View sign, View logarithm) {
    Outputs outputs =
        new Outputs(executor, "slogdet", "a", a, items(a, sign.count() * sign.rows()));
    requireSquare(a, outputs);
    outputs.vectors("sign", sign, 1);
    outputs.realVectors("logarithm", logarithm, 1);
    outputs.input("a", a);
    run(executor, Method.DETERMINANT, List.of(a), outputs.views());
  }

  public static void syev(
      Executor executor, View a, View values, @Nullable View vectors, View status) {
    Outputs outputs = new Outputs(executor, "syev", "a", a, items(a, status.rows()));
    requireSquare(a, outputs);
    requireSelfAdjoint(outputs.check(), a);
    outputs.realVectors("values", values, a.rows());
    if (vectors != null) {
      outputs.matrix("vectors", vectors, a.rows(), a.rows());
    }
    outputs.indices("status", status);
    outputs.inputOrSame("a", a);
    View lower = a.structure().isLower() ? a : a.adjoint();
    Method method = vectors == null ? Method.EIGENVALUES : Method.EIGENVECTORS;
    run(executor, method, List.of(lower.with(Structure.DENSE)), outputs.views());
  }

  /** Refuses a complex matrix that is symmetric, and storage other than full. */
  static void requireSelfAdjoint(Check check, View a) {
    check.inFullStorage("a", a);
    if (a.precision().isComplex() && a.structure().kind() == Structure.Kind.SYMMETRIC) {
      throw check.badArgument("a is %s, so it must be Hermitian and not symmetric", a.precision());
    }
  }

  public static void gesvd(Executor executor, View a, View values, View status) {
    Outputs outputs = checkSingularValues(executor, a, values, status);
    outputs.indices("status", status);
    outputs.input("a", a);
    run(executor, Method.SINGULAR_VALUES, List.of(tall(a)), outputs.views());
  }

  public static void gesvd(Executor executor, View a, View values, View u, View v, View status) {
    Outputs outputs = checkSingularValues(executor, a, values, status);
    // The adjoint has the same values, and the two sets of vectors in each other's place.
    if (isWide(a)) {
      outputs.matrix("v", v, a.columns(), a.rows());
      outputs.matrix("u", u, a.rows(), a.rows());
    } else {
      outputs.matrix("u", u, a.rows(), a.columns());
      outputs.matrix("v", v, a.columns(), a.columns());
    }
    outputs.indices("status", status);
    outputs.inputOrSame("a", a);
    run(executor, Method.SINGULAR_VECTORS, List.of(tall(a)), outputs.views());
  }

  private static Outputs checkSingularValues(Executor executor, View a, View values, View status) {
    Outputs outputs = new Outputs(executor, "gesvd", "a", a, items(a, status.rows()));
    outputs.realVectors("values", values, shortSide(a));
    return outputs;
  }

  /** The items of a call. A single input serves as many as there are outputs. */
  private static long items(View a, long outputs) {
    return a.batch() instanceof Batch.Single ? Math.max(1, outputs) : a.count();
  }

  private static long shortSide(View a) {
    return Math.min(a.rows(), a.columns());
  }

  private static boolean isWide(View a) {
    return a.rows() < a.columns();
  }

  private static View tall(View a) {
    return isWide(a) ? a.adjoint() : a;
  }

  private static void requireSquare(View a, Outputs outputs) {
    if (a.rows() != a.columns()) {
      throw outputs.badArgument("a is %s, but must be square", shape(a));
    }
  }

  private static void run(Executor executor, Method method, List<View> inputs, List<View> outputs) {
    run(executor, new Decomposition(method, 0, false, inputs, outputs));
  }

  private static void run(Executor executor, Decomposition whole) {
    if (whole.count() == 0) {
      return;
    }
    if (!whole.isSmallOrNearly() || !executor.suits(whole)) {
      BlockedDecompositions.run(executor, whole, null);
    } else if (whole.method().outputs().getFirst() == Slot.B) {
      runOnPanels(executor, whole);
    } else {
      executor.run(whole);
    }
  }

  /**
   * Runs a method whose first output is B, on as many of its columns at a time as are allowed. Each
   * panel repeats the work on A, which for a small one at most doubles the whole.
   */
  private static void runOnPanels(Executor executor, Decomposition whole) {
    Method method = whole.method();
    View b = whole.outputs().getFirst();
    for (long first = 0; first == 0 || first < b.columns(); first += LARGEST_SHORT_SIDE) {
      View panel = b.block(0, first, b.rows(), Math.min(LARGEST_SHORT_SIDE, b.columns() - first));
      List<View> read = new ArrayList<>(whole.inputs());
      if (method.inputs().contains(Slot.B)) {
        read.add(panel);
      }
      List<View> written = new ArrayList<>(whole.outputs());
      written.set(0, panel);
      double own = method == Method.FORM_Q ? (double) first : whole.parameter();
      executor.run(new Decomposition(method, own, first > 0, read, written));
    }
  }
}
