package dev.jetblast.internal.routine.check;

import dev.jetblast.internal.operation.Batch;
import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.Structure;
import dev.jetblast.internal.operation.View;
import java.util.Optional;

/**
 * The argument checks of one call. The output is named first, and the others are compared with it.
 * No message is built unless a check fails.
 */
@SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency.
public final class Check {
  private final Executor executor;
  private final String routine;
  private final String outputName;
  private final View output;

  private Check(Executor executor, String routine, String outputName, View output) {
    this.executor = executor;
    this.routine = routine;
    this.outputName = outputName;
    this.output = output;
  }

  /** Starts the checks of a routine that writes the given operand. */
  public static Check writing(Executor executor, String routine, String name, View output) {
    Check check = new Check(executor, routine, name, output);
    requireUsable(executor, routine, name, output);
    check.writable(name, output);
    return check;
  }

  /** Starts the checks of a routine whose other operands follow from one that it reads. */
  static Check reading(Executor executor, String routine, String name, View input) {
    requireUsable(executor, routine, name, input);
    return new Check(executor, routine, name, input);
  }

  /** An operand that is read and must not share memory with the output. */
  public Check input(String name, View view) {
    sameTypeAndCount(name, view);
    return disjoint(name, view);
  }

  /** An operand that is read element by element, so that it may also be the output itself. */
  public Check inputOrSame(String name, View view) {
    sameTypeAndCount(name, view);
    return Overlap.identical(view, output) ? this : disjoint(name, view);
  }

  /** An operand of any type, which may be the output itself if it has the output's. */
  public Check convertible(String name, View view) {
    if (view.precision() == output.precision()) {
      return inputOrSame(name, view);
    }
    requireUsable(executor, routine, name, view);
    if (view.precision().isComplex() && !output.precision().isComplex()) {
      throw badArgument(
          "%s is %s, but %s is %s, which has no room for imaginary parts",
          name, view.precision(), outputName, output.precision());
    }
    return sameCount(name, view).disjoint(name, view);
  }

  /** A buffer with so many indices for each item of an operand. */
  public Check indices(String name, View indices, long perItem, String ownerName, View owner) {
    requireUsable(executor, routine, name, indices);
    if (indices.rows() != perItem * owner.count()) {
      throw badArgument(
          "%s has %s indices, but needs %s for each of the %s items of %s",
          name, indices.rows(), perItem, owner.count(), ownerName);
    }
    return disjoint(name, indices);
  }

  /** Refuses the 16-bit types. */
  public Check atLeastSingle() {
    if (output.precision().isNarrow()) {
      throw badArgument(
          "%s is %s, which is too coarse to hold factors; convert it to F32",
          outputName, output.precision());
    }
    return this;
  }

  /** A second output. It may be the first one itself. */
  public Check alsoWriting(String name, View view) {
    writable(name, view);
    if (view.count() != output.count()) {
      throw badArgument(
          "%s has %s items, but %s has %s", name, view.count(), outputName, output.count());
    }
    return inputOrSame(name, view);
  }

  /** Refuses an increment of 0, as the reference BLAS does in level 2. */
  public Check nonzeroIncrement(String name, View vector) {
    if (vector.rows() > 1 && vector.rowStride() == 0) {
      throw badArgument("%s has increment 0", name);
    }
    return this;
  }

  /** Refuses band and packed storage. */
  public Check inFullStorage(String name, View matrix) {
    if (!matrix.structure().isInFullStorage()) {
      throw badArgument(
          "%s is in band or packed storage, which only the matrix-vector routines take", name);
    }
    return this;
  }

  /** Refuses an output with a unit diagonal, which is not stored and so cannot be written. */
  public Check nonUnitDiagonal() {
    if (output.structure().kind() == Structure.Kind.UNIT_DIAGONAL) {
      throw badArgument("%s is an output, so it cannot have a unit diagonal", outputName);
    }
    return this;
  }

  /** Requires that the shapes of {@code left} times {@code right} give that of {@code result}. */
  public Check product(String leftName, View left, String rightName, View right, View result) {
    if (left.columns() != right.rows()
        || left.rows() != result.rows()
        || right.columns() != result.columns()) {
      throw badArgument(
          "%s (%s) times %s (%s) does not give %s (%s)",
          leftName, shape(left), rightName, shape(right), outputName, shape(result));
    }
    return this;
  }

  /** The same for a square matrix on the left or the right of {@code b}. */
  public Check productOnSide(boolean onLeft, String name, View square, View b, View result) {
    return onLeft ? product(name, square, "b", b, result) : product("b", b, name, square, result);
  }

  /** Requires a matrix to have the output's shape. */
  public Check sameShape(String name, View matrix) {
    if (matrix.rows() != output.rows() || matrix.columns() != output.columns()) {
      throw badArgument("%s is %s, but %s is %s", name, shape(matrix), outputName, shape(output));
    }
    return this;
  }

  /** Checks alpha or beta, and returns it rounded to the precision of the arithmetic. */
  public Scalar scalar(String name, Scalar scalar) {
    View perItem = scalar.perItem();
    if (perItem != null) {
      input(name, perItem);
      if (perItem.rows() != output.count()) {
        throw badArgument(
            "%s has %s values, but %s has %s items",
            name, perItem.rows(), outputName, output.count());
      }
    } else if (scalar.imaginary() != 0 && !output.precision().isComplex()) {
      throw badArgument(
          "%s has an imaginary part, but the operands are %s", name, output.precision());
    }
    return scalar.roundedFor(output.precision());
  }

  /** Requires a vector to be as long as the output. */
  public Check sameLength(String name, View vector) {
    if (vector.rows() != output.rows()) {
      throw badArgument(
          "%s has %s elements, but %s has %s", name, vector.rows(), outputName, output.rows());
    }
    return this;
  }

  /** An error that names the routine. */
  public IllegalArgumentException badArgument(String format, Object... values) {
    return new IllegalArgumentException(routine + ": " + format.formatted(values));
  }

  public static IllegalArgumentException error(String format, Object... values) {
    return new IllegalArgumentException(format.formatted(values));
  }

  public static String shape(View view) {
    return view.rows() + "x" + view.columns();
  }

  /** An operand of the output's type and number of items. */
  public Check sameTypeAndCount(String name, View view) {
    requireUsable(executor, routine, name, view);
    Precision precision = output.precision();
    if (view.precision() != precision) {
      throw badArgument("%s is %s, but %s is %s", name, view.precision(), outputName, precision);
    }
    return sameCount(name, view);
  }

  private Check sameCount(String name, View view) {
    if (!(view.batch() instanceof Batch.Single) && view.count() != output.count()) {
      throw badArgument(
          "%s has %s items, but %s has %s", name, view.count(), outputName, output.count());
    }
    return this;
  }

  /** Requires the view's memory to be open and within the queue's reach. */
  public static void requireUsable(Executor executor, String routine, String name, View view) {
    if (!view.memory().isOpen()) {
      throw new IllegalStateException(routine + ": the buffer of " + name + " is closed");
    }
    if (!executor.reaches(view.memory())) {
      throw new IllegalArgumentException(
          routine + ": " + name + " is on another device or context");
    }
    if (view.batch() instanceof Batch.Listed listed) {
      if (!listed.table().memory().isOpen()) {
        throw new IllegalStateException(routine + ": the offsets of " + name + " are closed");
      }
      if (!executor.reaches(listed.table().memory())) {
        throw new IllegalArgumentException(
            routine + ": the offsets of " + name + " are on another device or context");
      }
    }
  }

  private void writable(String name, View view) {
    if (view.conjugate()) {
      throw badArgument("%s is an output, so it cannot be a conjugated view", name);
    }
    if (!view.memory().isWritable()) {
      throw badArgument("%s is an output, but its memory is read-only", name);
    }
    Optional<Overlap.Collision> collision = Overlap.within(view);
    if (collision.isPresent()) {
      throw badArgument(
          "items %s and %s of the output %s (%s) share elements",
          collision.get().item(), collision.get().otherItem(), name, shape(view));
    }
  }

  /** An operand of any type and size that must not share memory with the output. */
  public Check disjoint(String name, View view) {
    Optional<Overlap.Collision> collision = Overlap.between(view, output);
    if (collision.isPresent()) {
      throw badArgument(
          "%s shares elements with the output %s",
          label(name, view, collision.get().item()),
          label(outputName, output, collision.get().otherItem()));
    }
    return this;
  }

  private static String label(String name, View view, long item) {
    return name
        + (view.batch() instanceof Batch.Single ? "" : ", item " + item)
        + " ("
        + shape(view)
        + ")";
  }
}
