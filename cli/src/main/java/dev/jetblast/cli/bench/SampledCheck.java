package dev.jetblast.cli.bench;

import static java.util.stream.Collectors.toMap;

import dev.jetblast.internal.trial.Bound;
import dev.jetblast.internal.trial.Exact;
import dev.jetblast.internal.trial.Format;
import dev.jetblast.internal.trial.MatrixShape;
import dev.jetblast.internal.trial.Operand;
import dev.jetblast.internal.trial.Operand.Equation;
import dev.jetblast.internal.trial.Trial;
import dev.jetblast.internal.trial.Values;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import java.util.stream.StreamSupport;

/** Checks samples of a result that is too large for the whole reference. */
final class SampledCheck {
  private static final int SAMPLES = 12;

  /** The rows and the columns whose crossings give a normwise error. */
  private static final int SAMPLED_LINES = 32;

  /** A sum with more terms is worth another thread. */
  private static final int LONG_SUM = 10_000;

  private record Place(long item, long row, long column) {
    Exact in(Values values) {
      return values.at(item, row, column);
    }
  }

  private final SplittableRandom random = new SplittableRandom(2);

  private SampledCheck() {}

  /** Whether the call that has just been made gave the right indices and elements. */
  static boolean passes(Trial trial) {
    return trial.indices().values().stream().allMatch(some -> some.firstFault(SAMPLES).isEmpty())
        && trial.operands().stream().allMatch(new SampledCheck()::passes);
  }

  /**
   * A residual is preferred, since it costs less than a solution. Of a batch it takes whole items.
   */
  private boolean passes(Operand operand) {
    Equation equation = operand.residual().or(operand::reference).orElse(null);
    if (equation == null) {
      return true;
    }
    boolean wholeItems = operand.residual().isPresent() && operand.items() > 1;
    Set<Place> places = new LinkedHashSet<>();
    for (int sample = 0; sample < SAMPLES; sample++) {
      long item = pick(sample, operand.items());
      MatrixShape shape = operand.placement(item).shape;
      long row = pick(sample, shape.rows());
      long column =
          random.nextLong(
              Math.max(0, row - shape.below()), Math.min(shape.columns(), row + shape.above() + 1));
      LongStream indices =
          wholeItems
              ? LongStream.range(0, shape.rows() * shape.columns())
              : LongStream.of(row + column * shape.rows());
      indices.forEach(
          index -> places.add(new Place(item, index % shape.rows(), index / shape.rows())));
    }
    places.removeIf(place -> operand.position(place.item, place.row, place.column) < 0);
    // A residual reads the device's result, which only one thread may do.
    boolean parallel = operand.residual().isEmpty() && equation.bound().terms() > LONG_SUM;
    Map<Place, Exact> wanted =
        StreamSupport.stream(List.copyOf(places).spliterator(), parallel)
            .collect(toMap(place -> place, place -> place.in(equation.left())));
    return wanted.entrySet().stream()
        .allMatch(
            each ->
                holds(
                    operand,
                    equation.bound(),
                    each.getValue(),
                    each.getKey().in(equation.right())));
  }

  /** The first index, the last, and then random ones. */
  private long pick(int sample, long count) {
    return sample == 0 ? 0 : sample == 1 ? count - 1 : random.nextLong(count);
  }

  /** Rounding errors of random data grow with the root of the number of terms. */
  private static boolean holds(Operand operand, Bound bound, Exact wanted, Exact actual) {
    double size = wanted.distance(Exact.ZERO);
    double root = Math.sqrt((double) bound.terms());
    // In a long sum that cancels, any answer would pass against the sum of the terms' sizes.
    boolean cancels = bound.statistical() && size < wanted.magnitude() / 2;
    double magnitude = cancels ? root : wanted.magnitude();
    boolean positive =
        size >= 0.999 * wanted.magnitude() && operand.placement(0).shape.columns() > 1;
    double growth = root;
    if (positive && bound.terms() > LONG_SUM) {
      // On the diagonal of a Gram matrix all terms are positive, and their errors lean one way.
      growth = (double) bound.terms();
    } else if (positive && operand.residual().isPresent()) {
      // Cholesky subtracts each square from the whole diagonal element, so each rounding has its
      // full
      // size. Their sum has a deviation of up to root / sqrt(3) units, and this is seven of those.
      growth = Math.min((double) bound.terms(), 4 * root);
    }
    // Each term of a residual has an element that was rounded when it was stored.
    boolean narrowResidual = operand.residual().isPresent() && Format.isNarrow(operand.type());
    double stored = narrowResidual ? wanted.magnitude() : size;
    Format format = Format.of(operand.type());
    double allowed =
        (4 + growth + bound.moreUnits()) * format.arithmetic().unitRoundoff() * magnitude
            + 2 * format.unitRoundoff() * stored
            + (operand.residual().isPresent() ? bound.ulps() : 0) * format.spacing(magnitude)
            + format.spacing(0);
    return wanted.distance(actual) <= allowed;
  }

  /** The norm of the sampled errors of a square result over that of the sampled elements. */
  static double normwiseError(Operand operand) {
    Equation equation = operand.reference().orElseThrow();
    long side = operand.placement(0).shape.rows();
    long[] lines = new SplittableRandom(4).longs(SAMPLED_LINES, 0, side).toArray();
    double errors = 0;
    double elements = 0;
    for (long column : lines) {
      for (long row : lines) {
        Exact wanted = equation.left().at(0, row, column);
        errors += Math.pow(wanted.distance(equation.right().at(0, row, column)), 2);
        elements += Math.pow(wanted.distance(Exact.ZERO), 2);
      }
    }
    return Math.sqrt(errors / elements);
  }
}
