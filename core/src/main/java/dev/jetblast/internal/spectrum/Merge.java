package dev.jetblast.internal.spectrum;

import static dev.jetblast.internal.spectrum.Doubles.ascending;
import static dev.jetblast.internal.spectrum.Doubles.largest;
import static dev.jetblast.internal.spectrum.Doubles.scale;
import static dev.jetblast.internal.spectrum.Doubles.unitOf;
import static java.util.Objects.requireNonNull;

import dev.jetblast.internal.operation.HostLoop;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Joins the spectra of two halves. In the basis of their vectors, the whole is a diagonal matrix
 * plus one of rank one. Directions that this hardly couples are deflated, and the rest are the
 * roots of a {@link SecularEquation}.
 */
final class Merge {
  /**
   * Moves the coupling of one direction into another.
   *
   * @param bothSides whether it also turns the left vectors
   */
  private record Rotation(int cleared, int kept, double cosine, double sine, boolean bothSides) {}

  /** The ascending values; a bidiagonal matrix's null vector comes after them. */
  final double[] values;

  private final int size;
  private final double[] d;
  private final double[] z;
  private final double epsilon;
  private final List<Rotation> rotations = new ArrayList<>();

  /** The directions that stay coupled, which are the equation's poles. */
  private final int[] coupled;

  private int coupledCount;

  /** For each direction, its root of the equation, or -1 if it is a vector as it stands. */
  private final int[] roots;

  /** The direction of each value. */
  private int[] order;

  private @Nullable SecularEquation equation;

  private Merge(double[] d, double[] z, double epsilon) {
    this.d = d;
    this.z = z;
    this.epsilon = epsilon;
    size = d.length;
    values = new double[size];
    coupled = new int[size];
    roots = new int[size];
    order = roots;
    Arrays.fill(roots, -1);
  }

  /** The eigenproblem of {@code diag(d) + coupling w transpose(w)}. It uses the arrays up. */
  static Merge tridiagonal(double[] d, double[] w, double coupling, double epsilon, HostLoop loop) {
    Merge merge = new Merge(d, w, epsilon);
    double unit = unitOf(Math.max(largest(d), coupling));
    scale(d, 1 / unit);
    scale(w, Math.sqrt(coupling / unit));
    double tolerance = 2 * epsilon;
    // The two halves of w are unit vectors.
    double leastZ = tolerance / Math.sqrt(2 * coupling / unit);
    for (int index : ascending(d, d.length)) {
      if (Math.abs(w[index]) > leastZ) {
        merge.coupleEigenvalue(index, tolerance);
      }
    }
    merge.solve(false, d.length, unit, loop);
    return merge;
  }

  private void coupleEigenvalue(int index, double tolerance) {
    if (coupledCount > 0) {
      int previous = coupled[coupledCount - 1];
      double gap = d[index] - d[previous];
      double squares = z[previous] * z[previous] + z[index] * z[index];
      if (gap * Math.abs(z[previous] * z[index]) <= tolerance * squares) {
        double shift = gap * (z[previous] * z[previous] / squares);
        d[previous] += shift;
        d[index] -= shift;
        rotate(previous, index, true);
        coupledCount--;
      }
    }
    coupled[coupledCount++] = index;
  }

  /**
   * The SVD of {@code diag(d)} with one row replaced by z. The d of that row is 0, as is the last,
   * whose row is no part of the matrix. It uses the arrays up.
   */
  static Merge bidiagonal(double[] d, double[] z, int row, double epsilon, HostLoop loop) {
    Merge merge = new Merge(d, z, epsilon);
    int last = d.length - 1;
    double unit = unitOf(Math.max(largest(d), largest(z)));
    scale(d, 1 / unit);
    scale(z, 1 / unit);
    double tolerance = 2 * epsilon;
    merge.rotate(last, row, false);
    merge.coupled[merge.coupledCount++] = row;
    for (int index : ascending(d, last)) {
      if (index != row && Math.abs(z[index]) > tolerance) {
        merge.coupleSingularValue(index, tolerance);
      }
    }
    if (merge.coupledCount == 1) {
      d[row] = z[row];
      merge.coupledCount = 0;
    }
    z[row] = Math.max(z[row], tolerance * epsilon);
    merge.solve(true, last, unit, loop);
    return merge;
  }

  private void coupleSingularValue(int index, double tolerance) {
    int previous = coupled[coupledCount - 1];
    if (d[index] - d[previous] > tolerance) {
      coupled[coupledCount++] = index;
    } else if (coupledCount == 1) {
      rotate(index, previous, false);
    } else {
      rotate(previous, index, true);
      coupled[coupledCount - 1] = index;
    }
  }

  private void rotate(int cleared, int kept, boolean bothSides) {
    double unit = unitOf(Math.max(Math.abs(z[cleared]), Math.abs(z[kept])));
    double x = z[kept] / unit;
    double y = z[cleared] / unit;
    double length = Math.sqrt(x * x + y * y);
    if (length > 0) {
      // A null vector that has no share in z stays exactly what it is.
      rotations.add(new Rotation(cleared, kept, x / length, y / length, bothSides));
    }
    z[kept] = length * unit;
    z[cleared] = 0;
  }

  private void solve(boolean squared, int sorted, double unit, HostLoop loop) {
    double[] poles = new double[coupledCount];
    double[] weights = new double[coupledCount];
    for (int root = 0; root < coupledCount; root++) {
      poles[root] = d[coupled[root]];
      weights[root] = z[coupled[root]];
    }
    equation = new SecularEquation(poles, weights, squared, epsilon, loop);
    for (int root = 0; root < coupledCount; root++) {
      roots[coupled[root]] = root;
      d[coupled[root]] = equation.value(root);
    }
    order = Arrays.copyOf(ascending(d, sorted), size);
    Arrays.fill(order, sorted, size, sorted);
    for (int index = 0; index < size; index++) {
      values[index] = d[order[index]] * unit;
    }
  }

  /**
   * The unit vector of a value, in the basis of the halves' vectors.
   *
   * @param left whether it is the left singular vector
   * @param room as long as the target
   */
  void vector(int value, boolean left, double[] target, double[] room) {
    Arrays.fill(target, 0, size, 0);
    int root = roots[order[value]];
    if (root < 0) {
      target[order[value]] = 1;
    } else {
      SecularEquation solved = requireNonNull(equation);
      solved.vector(root, room);
      if (left) {
        solved.toLeftVector(room);
      }
      double factor = 1 / Math.sqrt(Doubles.dot(room, room, 0, coupledCount));
      for (int index = 0; index < coupledCount; index++) {
        target[coupled[index]] = room[index] * factor;
      }
    }
    for (int index = rotations.size() - 1; index >= 0; index--) {
      Rotation turn = rotations.get(index);
      if (turn.bothSides || !left) {
        double cleared = target[turn.cleared];
        double kept = target[turn.kept];
        target[turn.cleared] = turn.cosine * cleared + turn.sine * kept;
        target[turn.kept] = turn.cosine * kept - turn.sine * cleared;
      }
    }
  }
}
