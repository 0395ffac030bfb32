package dev.jetblast.cli.bench;

import dev.jetblast.internal.trial.Bound;
import dev.jetblast.internal.trial.Exact;
import dev.jetblast.internal.trial.Format;
import dev.jetblast.internal.trial.MatrixShape;
import dev.jetblast.internal.trial.Operand;
import dev.jetblast.internal.trial.Operand.Equation;
import dev.jetblast.internal.trial.Trial;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/** Checks samples of a result that is too large for the whole reference. */
final class SampledCheck {
  private static final int SAMPLES = 12;

  /** The rows and the columns whose crossings give a normwise error. */
  private static final int SAMPLED_LINES = 32;

  private final SplittableRandom random = new SplittableRandom(2);

  private SampledCheck() {}

  /** Whether the call that has just been made gave the right indices and elements. */
  static boolean passes(Trial trial) {
    return trial.indices().values().stream().allMatch(some -> some.firstFault().isEmpty())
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
    for (int sample = 0; sample < (operand.buffer.length() == 1 ? 1 : SAMPLES); sample++) {
      long item = pick(sample, operand.items());
      MatrixShape shape = operand.placement(item).shape;
      long row = pick(sample, shape.rows());
      long column =
          random.nextLong(
              Math.max(0, row - shape.below()), Math.min(shape.columns(), row + shape.above() + 1));
      LongStream places =
          wholeItems
              ? LongStream.range(0, shape.rows() * shape.columns())
              : LongStream.of(row + column * shape.rows());
      if (!places.allMatch(
          place -> holds(operand, equation, item, place % shape.rows(), place / shape.rows()))) {
        return false;
      }
    }
    return true;
  }

  /** The first index, the last, and then random ones. */
  private long pick(int sample, long count) {
    return sample == 0 ? 0 : sample == 1 ? count - 1 : random.nextLong(count);
  }

  /** Rounding errors of random data grow with the root of the number of terms. */
  private static boolean holds(
      Operand operand, Equation equation, long item, long row, long column) {
    if (operand.position(item, row, column) < 0) {
      return true;
    }
    Exact wanted = equation.left().at(item, row, column);
    Bound bound = equation.bound();
    double size = wanted.distance(Exact.ZERO);
    double root = Math.sqrt((double) bound.terms());
    // In a long sum that cancels, any answer would pass against the sum of the terms' sizes.
    boolean cancels = bound.statistical() && size < wanted.magnitude() / 2;
    double magnitude = cancels ? root : wanted.magnitude();
    Format format = Format.of(operand.type());
    double allowed =
        (4 + root + bound.moreUnits()) * format.arithmetic().unitRoundoff() * magnitude
            + 2 * format.unitRoundoff() * size
            + format.spacing(0);
    return wanted.distance(equation.right().at(item, row, column)) <= allowed;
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
