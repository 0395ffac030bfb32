package dev.jetblast.internal.operation;

import java.util.List;

/**
 * Reduces each column of each item of an expression's result to one value in device memory.
 *
 * @param expression with two results for a dot product, and else with one
 * @param arithmetic complex if any step or input is
 * @param length the rows of the inputs, which may be 0
 * @param start added to a sum
 * @param results one row for each item, which is of {@link Precision#INDEX} if the kind finds an
 *     index. A single result is written after all inputs are read.
 */
public record Reduce(
    Kind kind,
    Expression expression,
    Precision arithmetic,
    List<Argument> inputs,
    long length,
    double start,
    View results)
    implements Operation {
  /**
   * The absolute value of a complex number is the sum of those of its parts. The last four find the
   * first index of an extreme, or -1, and choose a NaN only if it is the first element.
   */
  public enum Kind {
    DOT,
    NORM,
    ABSOLUTE_SUM,
    /** The sum of all components, real and imaginary. */
    SUM,
    /** The greatest of real numbers, or NaN if any is NaN. */
    MAXIMUM,
    MINIMUM,
    LARGEST_ABSOLUTE,
    SMALLEST_ABSOLUTE,
    /** By the real part. */
    LARGEST,
    /** By the real part. */
    SMALLEST;

    public boolean findsIndex() {
      return this == LARGEST_ABSOLUTE
          || this == SMALLEST_ABSOLUTE
          || this == LARGEST
          || this == SMALLEST;
    }

    public boolean findsExtreme() {
      return this == MAXIMUM || this == MINIMUM;
    }

    /** Whether it is the least that is sought, and so the greatest of the negated values. */
    public boolean negates() {
      return this == MINIMUM || this == SMALLEST || this == SMALLEST_ABSOLUTE;
    }
  }

  /**
   * The input whose layout should decide the order of the work: the first that is not broadcast.
   */
  public View mainInput() {
    View main = null;
    for (int index = inputs.size() - 1; index >= 0; index--) {
      if (inputs.get(index) instanceof View view
          && (main == null || !view.isBroadcastOver(results))) {
        main = view;
      }
    }
    return main == null ? results : main;
  }

  /** Whether the next line of the main input is closer than the next element of a line. */
  public boolean liesSideBySide() {
    View main = mainInput();
    long toNextLine = main.columns() > 1 ? main.columnStride() : main.batch().stride();
    return lines() > 1 && toNextLine != 0 && Math.abs(toNextLine) < Math.abs(main.rowStride());
  }

  /** How many results there are. */
  public long lines() {
    return results.columns() * results.count();
  }
}
