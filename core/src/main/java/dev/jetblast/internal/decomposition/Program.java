package dev.jetblast.internal.decomposition;

import static dev.jetblast.internal.operation.Slot.A;
import static dev.jetblast.internal.operation.Slot.B;
import static dev.jetblast.internal.operation.Slot.BOOST;
import static dev.jetblast.internal.operation.Slot.COEFFICIENTS;
import static dev.jetblast.internal.operation.Slot.COLUMN_UNITS;
import static dev.jetblast.internal.operation.Slot.COSINES;
import static dev.jetblast.internal.operation.Slot.DEPENDENT;
import static dev.jetblast.internal.operation.Slot.LOGARITHM;
import static dev.jetblast.internal.operation.Slot.PIVOTS;
import static dev.jetblast.internal.operation.Slot.RANK;
import static dev.jetblast.internal.operation.Slot.ROTATED;
import static dev.jetblast.internal.operation.Slot.SIGN;
import static dev.jetblast.internal.operation.Slot.SIGNS;
import static dev.jetblast.internal.operation.Slot.SINES;
import static dev.jetblast.internal.operation.Slot.STATUS;
import static dev.jetblast.internal.operation.Slot.SUBDIAGONAL;
import static dev.jetblast.internal.operation.Slot.TAU;
import static dev.jetblast.internal.operation.Slot.UNIT;
import static dev.jetblast.internal.operation.Slot.V;
import static dev.jetblast.internal.operation.Slot.VALUES;
import static dev.jetblast.internal.operation.Slot.VECTOR;

import dev.jetblast.internal.operation.Decomposition.Method;
import dev.jetblast.internal.operation.Decomposition.Sizes;
import dev.jetblast.internal.operation.Slot;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The slots that a method needs, and its stages. Only cells pass from one stage to the next, so the
 * CPU can make a short kernel of each.
 */
public record Program(List<Slot> slots, List<Stage> stages) {
  private static final int MOST_PLAIN_COLUMNS = 16;
  private static final Map<Method, Program> PLAIN = new ConcurrentHashMap<>();
  private static final Map<Method, Program> PRECONDITIONED = new ConcurrentHashMap<>();

  /**
   * Code that runs once, or as by {@link Writer#iterate}.
   *
   * @param unfinished null if it runs once
   */
  public record Stage(
      Consumer<Writer> body, int mostTurns, @Nullable Function<Writer, Real> unfinished) {}

  /** Whether an SVD starts from {@link Jacobi#preconditioning}, which pays with more columns. */
  public static boolean isPreconditioned(Method method, Sizes sizes) {
    return method.findsSingularValues() && sizes.n() > MOST_PLAIN_COLUMNS;
  }

  public static Program of(Method method, Sizes sizes) {
    return of(method, isPreconditioned(method, sizes));
  }

  public static Program of(Method method, boolean preconditioned) {
    return preconditioned
        ? PRECONDITIONED.computeIfAbsent(method, _ -> preconditioned(plain(method)))
        : PLAIN.computeIfAbsent(method, Program::plain);
  }

  private static Program preconditioned(Program plain) {
    Set<Slot> slots = new LinkedHashSet<>(plain.slots);
    slots.addAll(List.of(V, TAU, VECTOR, SUBDIAGONAL, COSINES, SINES));
    List<Stage> stages = new ArrayList<>(plain.stages);
    // The first stage has scaled the item.
    stages.addAll(1, Jacobi.preconditioning().stream().map(Program::once).toList());
    return new Program(List.copyOf(slots), List.copyOf(stages));
  }

  private static Program plain(Method method) {
    return switch (method) {
      case QR ->
          program(
              List.of(A, TAU, COLUMN_UNITS),
              once(Scaling::scaleColumns),
              once(Householder::factor),
              once(Householder::unscaleTriangle));
      case FORM_Q -> program(List.of(A, B, TAU), once(Householder::formColumns));
      case APPLY_Q, APPLY_Q_ADJOINT ->
          program(
              List.of(A, B, TAU, COLUMN_UNITS),
              once(code -> Householder.multiply(code, method == Method.APPLY_Q_ADJOINT)));
      case LEAST_SQUARES, LEAST_NORM -> leastSquares(method == Method.LEAST_NORM);
      case PSEUDOINVERSE, PSEUDOINVERSE_ADJOINT ->
          pseudoinverse(method == Method.PSEUDOINVERSE_ADJOINT);
      case INVERSE ->
          program(
              List.of(A, TAU, STATUS, COLUMN_UNITS, PIVOTS, VECTOR),
              once(Scaling::scaleColumns),
              once(Elimination::invert),
              once(Elimination::finishInverse));
      case DETERMINANT ->
          program(
              List.of(A, SIGN, LOGARITHM, COLUMN_UNITS, PIVOTS),
              once(Scaling::scaleColumns),
              once(Elimination::triangulate),
              once(Elimination::determinant));
      case EIGENVALUES, EIGENVECTORS -> eigenproblem(method == Method.EIGENVECTORS);
      case SINGULAR_VALUES ->
          program(
              List.of(A, VALUES, STATUS, COLUMN_UNITS, UNIT, BOOST, PIVOTS, ROTATED),
              once(code -> Jacobi.begin(code, false)),
              Jacobi.sweeps(false),
              once(Jacobi::measure),
              once(code -> Spectra.sort(code, true, List.of())),
              once(Spectra::unscaleValues));
      case SINGULAR_VECTORS ->
          program(
              List.of(A, V, TAU, VALUES, STATUS, COLUMN_UNITS, UNIT, BOOST, PIVOTS, ROTATED, SIGNS),
              once(code -> Jacobi.begin(code, true)),
              Jacobi.sweeps(true),
              once(Jacobi::measure),
              once(code -> Spectra.sort(code, true, List.of(A, V))),
              once(code -> Householder.factor(code, code.n())),
              once(Jacobi::formLeftVectors),
              once(Spectra::unscaleValues));
    };
  }

  private static Program leastSquares(boolean adjoint) {
    return program(
        List.of(A, B, TAU, STATUS, COLUMN_UNITS, DEPENDENT),
        once(code -> LeastSquares.begin(code, adjoint)),
        once(code -> Householder.factor(code, adjoint ? code.n() : code.width())),
        once(LeastSquares::findStatus),
        once(adjoint ? LeastSquares::solveAdjoint : LeastSquares::solve));
  }

  private static Program pseudoinverse(boolean adjoint) {
    return program(
        List.of(A, B, V, VALUES, RANK, STATUS, COLUMN_UNITS, UNIT, BOOST, ROTATED, COEFFICIENTS),
        once(code -> Jacobi.begin(code, true)),
        Jacobi.sweeps(true),
        once(Jacobi::measure),
        once(code -> LeastSquares.project(code, adjoint)),
        once(code -> LeastSquares.combine(code, adjoint)));
  }

  private static Program eigenproblem(boolean vectors) {
    List<Slot> slots =
        List.of(
            A,
            TAU,
            VALUES,
            STATUS,
            COLUMN_UNITS,
            UNIT,
            BOOST,
            PIVOTS,
            VECTOR,
            SUBDIAGONAL,
            COSINES,
            SINES);
    return vectors
        ? program(
            slots,
            once(Tridiagonal::begin),
            once(code -> Tridiagonal.reduce(code, A)),
            once(code -> Tridiagonal.formQ(code, A)),
            once(code -> Tridiagonal.diagonalise(code, A, true)),
            once(code -> Spectra.sort(code, false, List.of(A))),
            once(Tridiagonal::finishVectors))
        : program(
            slots,
            once(Tridiagonal::begin),
            once(code -> Tridiagonal.reduce(code, A)),
            once(code -> Tridiagonal.diagonalise(code, A, false)),
            once(code -> Spectra.sort(code, false, List.of())),
            once(Spectra::unscaleValues));
  }

  private static Stage once(Consumer<Writer> body) {
    return new Stage(body, 1, null);
  }

  private static Program program(List<Slot> slots, Stage... stages) {
    return new Program(slots, List.of(stages));
  }

  /** Writes all stages, one after the other. */
  public void write(Writer code) {
    for (Stage stage : stages) {
      Function<Writer, Real> unfinished = stage.unfinished;
      if (unfinished == null) {
        stage.body.accept(code);
      } else {
        code.iterate(stage.mostTurns, () -> unfinished.apply(code), () -> stage.body.accept(code));
      }
    }
  }
}
