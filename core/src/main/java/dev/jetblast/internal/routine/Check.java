package dev.jetblast.internal.routine;

import dev.jetblast.internal.operation.Batch;
import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.Structure;
import dev.jetblast.internal.operation.View;
import java.util.Optional;

/**
 * The preconditions of one call. The output is named first; the other operands are held against it.
 * No message is built unless a check fails.
 */
final class Check {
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
  static Check writing(Executor executor, String routine, String name, View output) {
    Check check = new Check(executor, routine, name, output);
    usable(executor, routine, name, output);
    check.writable(name, output);
    return check;
  }

  /** An operand that is read and must not share memory with the output. */
  Check input(String name, View view) {
    matching(name, view);
    return apart(name, view);
  }

  /** An operand that is read element by element, so that it may also be the output itself. */
  Check inputOrSame(String name, View view) {
    matching(name, view);
    return Overlap.identical(view, output) ? this : apart(name, view);
  }

  /** An operand of any type, which may be the output itself if it has the output's. */
  Check convertible(String name, View view) {
    if (view.precision() == output.precision()) {
      return inputOrSame(name, view);
    }
    usable(executor, routine, name, view);
    if (view.precision().isComplex() && !output.precision().isComplex()) {
      throw refusal(
          name
              + " is "
              + view.precision()
              + ", but "
              + outputName
              + " is "
              + output.precision()
              + ", which has no room for imaginary parts");
    }
    return counted(name, view).apart(name, view);
  }

  /** A buffer with so many indices for each item of an operand. */
  Check indices(String name, View indices, long perItem, String ownerName, View owner) {
    usable(executor, routine, name, indices);
    if (indices.rows() != perItem * owner.count()) {
      throw refusal(
          name
              + " has "
              + indices.rows()
              + " indices, but needs "
              + perItem
              + " for each of the "
              + owner.count()
              + " items of "
              + ownerName);
    }
    return apart(name, indices);
  }

  /** Requires a type that is more than storage. */
  Check inFullPrecision() {
    if (output.precision().isNarrow()) {
      throw refusal(
          outputName
              + " is "
              + output.precision()
              + ", which is too coarse to hold factors; convert it to F32");
    }
    return this;
  }

  /** A second output. It may be the first one itself. */
  Check alsoWriting(String name, View view) {
    writable(name, view);
    if (view.count() != output.count()) {
      throw refusal(
          name + " has " + view.count() + " items, but " + outputName + " has " + output.count());
    }
    return inputOrSame(name, view);
  }

  /** Requires a step between elements, as the reference does of every vector beside a matrix. */
  Check stepping(String name, View vector) {
    if (vector.rows() > 1 && vector.rowStride() == 0) {
      throw refusal(name + " has increment 0");
    }
    return this;
  }

  /** Requires a triangle that has a place for every element of its square. */
  Check inFullStorage(String name, View matrix) {
    if (!matrix.structure().isInFullStorage()) {
      throw refusal(
          name + " is in band or packed storage, which only the matrix-vector routines take");
    }
    return this;
  }

  /** Requires the output's diagonal to be stored. */
  Check storingDiagonal() {
    if (output.structure().kind() == Structure.Kind.UNIT_DIAGONAL) {
      throw refusal(outputName + " is an output, so it cannot have a unit diagonal");
    }
    return this;
  }

  /** Requires that the shapes of {@code left} times {@code right} give that of {@code result}. */
  Check product(String leftName, View left, String rightName, View right, View result) {
    if (left.columns() != right.rows()
        || left.rows() != result.rows()
        || right.columns() != result.columns()) {
      throw refusal(
          leftName
              + " ("
              + shape(left)
              + ") times "
              + rightName
              + " ("
              + shape(right)
              + ") does not give "
              + outputName
              + " ("
              + shape(result)
              + ")");
    }
    return this;
  }

  /** The same for a square matrix on the left or the right of {@code b}. */
  Check productOnSide(boolean onLeft, String name, View square, View b, View result) {
    return onLeft ? product(name, square, "b", b, result) : product("b", b, name, square, result);
  }

  /** Requires a matrix to have the output's shape. */
  Check sameShape(String name, View matrix) {
    if (matrix.rows() != output.rows() || matrix.columns() != output.columns()) {
      throw refusal(name + " is " + shape(matrix) + ", but " + outputName + " is " + shape(output));
    }
    return this;
  }

  /** Checks a factor and returns it as the arithmetic will see it. */
  Scalar scalar(String name, Scalar scalar) {
    View perItem = scalar.perItem();
    if (perItem != null) {
      input(name, perItem);
      if (perItem.rows() != output.count()) {
        throw refusal(
            name
                + " has "
                + perItem.rows()
                + " values, but "
                + outputName
                + " has "
                + output.count()
                + " items");
      }
    } else if (scalar.imaginary() != 0 && !output.precision().isComplex()) {
      throw refusal(name + " has an imaginary part, but the operands are " + output.precision());
    }
    return scalar.roundedFor(output.precision());
  }

  /** Requires a vector to be as long as the output. */
  Check sameLength(String name, View vector) {
    if (vector.rows() != output.rows()) {
      throw refusal(
          name
              + " has "
              + vector.rows()
              + " elements, but "
              + outputName
              + " has "
              + output.rows());
    }
    return this;
  }

  IllegalArgumentException refusal(String reason) {
    return new IllegalArgumentException(routine + ": " + reason);
  }

  static String shape(View view) {
    return view.rows() + "x" + view.columns();
  }

  /** An operand of the output's type and number of items. */
  Check matching(String name, View view) {
    usable(executor, routine, name, view);
    Precision precision = output.precision();
    if (view.precision() != precision) {
      throw refusal(name + " is " + view.precision() + ", but " + outputName + " is " + precision);
    }
    return counted(name, view);
  }

  private Check counted(String name, View view) {
    if (!(view.batch() instanceof Batch.Single) && view.count() != output.count()) {
      throw refusal(
          name + " has " + view.count() + " items, but " + outputName + " has " + output.count());
    }
    return this;
  }

  /** Requires the view's memory to be open and within the queue's reach. */
  static void usable(Executor executor, String routine, String name, View view) {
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
      throw refusal(name + " is an output, so it cannot be a conjugated view");
    }
    if (!view.memory().isWritable()) {
      throw refusal(name + " is an output, but its memory is read-only");
    }
    Optional<Overlap.Clash> clash = Overlap.within(view);
    if (clash.isPresent()) {
      throw refusal(
          "items "
              + clash.get().item()
              + " and "
              + clash.get().otherItem()
              + " of the output "
              + name
              + " ("
              + shape(view)
              + ") share elements");
    }
  }

  private Check apart(String name, View view) {
    Optional<Overlap.Clash> clash = Overlap.between(view, output);
    if (clash.isPresent()) {
      throw refusal(
          label(name, view, clash.get().item())
              + " shares elements with the output "
              + label(outputName, output, clash.get().otherItem()));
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
