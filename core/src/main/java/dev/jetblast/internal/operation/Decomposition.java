package dev.jetblast.internal.operation;

import static dev.jetblast.internal.operation.Slot.A;
import static dev.jetblast.internal.operation.Slot.B;
import static dev.jetblast.internal.operation.Slot.LOGARITHM;
import static dev.jetblast.internal.operation.Slot.RANK;
import static dev.jetblast.internal.operation.Slot.SIGN;
import static dev.jetblast.internal.operation.Slot.STATUS;
import static dev.jetblast.internal.operation.Slot.TAU;
import static dev.jetblast.internal.operation.Slot.V;
import static dev.jetblast.internal.operation.Slot.VALUES;

import java.util.List;

/**
 * Runs a method on each item of a batch. An item is read whole before any of it is written, so an
 * output may be an input itself. Unlike in other operations, a side may be 0.
 *
 * @param parameter a number that the method names
 * @param keepsFailures whether a status of 0 leaves the one that is there
 * @param inputs dense views, one for each of the method's inputs
 * @param outputs the same for its outputs, with equally many items in each
 */
public record Decomposition(
    Method method, double parameter, boolean keepsFailures, List<View> inputs, List<View> outputs)
    implements Operation {

  /** The most for the shorter side of a small matrix, and for the columns of {@link Slot#B}. */
  public static final int LARGEST_SHORT_SIDE = 64;

  private static final int LARGEST_LONG_SIDE = 1024;

  /** The most elements of a matrix that is not small, but that an executor may take as one. */
  private static final int MOST_ELEMENTS = 1 << 16;

  /**
   * The rank is deficient where a diagonal element of R is at most m units of roundoff times its
   * column's norm, or so many, which rounding can leave of an exact multiple of another column.
   */
  public static final int LEAST_RANK_UNITS = 8;

  /** The status of an item that holds a NaN or an infinity. */
  public static final int NOT_FINITE = -1;

  /** The status of an item whose iteration has reached its bound. */
  public static final int NOT_CONVERGED = -2;

  /** What is computed. Except for {@link #QR}, A has at least as many rows as columns. */
  @SuppressWarnings("ImmutableEnumChecker") // The lists are unmodifiable.
  public enum Method {
    /** R and the reflectors, as LAPACK stores them. */
    QR(List.of(A), List.of(A, TAU)),
    /** Columns of Q, from the one that the parameter gives. */
    FORM_Q(List.of(A, TAU), List.of(B)),
    APPLY_Q(List.of(A, TAU, B), List.of(B)),
    APPLY_Q_ADJOINT(List.of(A, TAU, B), List.of(B)),
    /** The x that brings A x closest to B. */
    LEAST_SQUARES(List.of(A, B), List.of(B, STATUS)),
    /** The shortest x for which adjoint(A) x is the first rows of B. */
    LEAST_NORM(List.of(A, B), List.of(B, STATUS)),
    /** As {@link #LEAST_SQUARES} at any rank. The parameter is the cut-off. */
    PSEUDOINVERSE(List.of(A, B), List.of(B, RANK, STATUS)),
    /** As {@link #LEAST_NORM} at any rank. The parameter is the cut-off. */
    PSEUDOINVERSE_ADJOINT(List.of(A, B), List.of(B, RANK, STATUS)),
    INVERSE(List.of(A), List.of(A, STATUS)),
    DETERMINANT(List.of(A), List.of(SIGN, LOGARITHM)),
    /** Of the Hermitian matrix whose lower triangle is that of A. */
    EIGENVALUES(List.of(A), List.of(VALUES, STATUS)),
    EIGENVECTORS(List.of(A), List.of(VALUES, A, STATUS)),
    SINGULAR_VALUES(List.of(A), List.of(VALUES, STATUS)),
    SINGULAR_VECTORS(List.of(A), List.of(VALUES, A, V, STATUS));

    private final List<Slot> inputs;
    private final List<Slot> outputs;

    Method(List<Slot> inputs, List<Slot> outputs) {
      this.inputs = inputs;
      this.outputs = outputs;
    }

    public List<Slot> inputs() {
      return inputs;
    }

    public List<Slot> outputs() {
      return outputs;
    }

    /** Whether it needs eigenvalues or singular values, for which the blocked methods wait. */
    public boolean findsSpectrum() {
      return outputs.contains(VALUES) || outputs.contains(RANK);
    }

    public boolean findsSingularValues() {
      return findsSpectrum() && this != EIGENVALUES && this != EIGENVECTORS;
    }
  }

  /** A is m by n, and B is m by k. */
  public record Sizes(int m, int n, int k) {
    /** About the multiply-adds of a QR that is also applied to B. */
    public double multiplyAdds() {
      return 2.0 * m * Math.min(m, n) * (n + k);
    }
  }

  public Sizes sizes() {
    int b = method.outputs.indexOf(B);
    View a = inputs.getFirst();
    return new Sizes((int) a.rows(), (int) a.columns(), b < 0 ? 0 : (int) outputs.get(b).columns());
  }

  /** Whether every device can run it without waiting, however few items it has. */
  public boolean isSmall() {
    View a = inputs.getFirst();
    return Math.min(a.rows(), a.columns()) <= LARGEST_SHORT_SIDE
        && Math.max(a.rows(), a.columns()) <= LARGEST_LONG_SIDE;
  }

  /** Whether an executor may be asked if it {@linkplain Executor#suits suits}. */
  public boolean isSmallOrNearly() {
    View a = inputs.getFirst();
    return isSmall() || (!a.isEmpty() && a.rows() <= MOST_ELEMENTS / a.columns());
  }

  public Precision precision() {
    return inputs.getFirst().precision();
  }

  public long count() {
    return outputs.getFirst().count();
  }

  /** About the real or complex multiply-adds for one item. */
  public double multiplyAdds() {
    int passes =
        switch (method) {
          case SINGULAR_VALUES, SINGULAR_VECTORS, PSEUDOINVERSE, PSEUDOINVERSE_ADJOINT ->
              sizes().n > 16 ? 9 : 20;
          // Equal estimates choose the same method, so the vectors do not change the values.
          case EIGENVALUES, EIGENVECTORS -> 5;
          default -> 1;
        };
    Sizes sizes = sizes();
    boolean givenFactors = method.inputs.contains(TAU);
    return givenFactors ? 2.0 * sizes.m * sizes.n * sizes.k : passes * sizes.multiplyAdds();
  }
}
