package dev.jetblast;

import static dev.jetblast.Blas.queue;
import static dev.jetblast.BoundFormula.columnsOf;

import dev.jetblast.internal.operation.Reduce.Kind;
import dev.jetblast.internal.operation.View;
import dev.jetblast.internal.routine.Formulas;
import dev.jetblast.internal.routine.LineReductions;
import java.util.Arrays;

/**
 * The caller's own {@link Formula formulas}, and reductions of many {@link Vectors vectors} at
 * once. None waits for the device, and all keep the contract of {@link Blas}.
 *
 * {@snippet :
 * DeviceMatrix<F32> distances = blas.upload(new float[] {4, 1, 2, 3}).asRowMajor(2, 2);
 * IndexBuffer nearest = blas.allocateIndices(2);
 * blas.imin(distances.eachRow(), nearest);
 * assert Arrays.equals(nearest.toArray(), new long[] {1, 0});
 * }
 *
 * <p>Operands may differ in type. A call computes in the widest type among its inputs and outputs,
 * and at least in F32, and rounds each result once.
 *
 * <p>The results of a reduction share no element with its inputs. For the rows or columns of a
 * batch of matrices they are one vector, item after item, or a batch with a vector for each item.
 *
 * <p>If all operands of a call are {@link DeviceVector}s and {@link BlasReductions} has that call
 * too, the compiler chooses it there, where the result's type is fixed. For another type, pass
 * {@code x.batch(1, 0)}.
 */
public sealed interface BlasFormulas permits Blas {
  /**
   * Computes a formula at each element of vectors, or of batches of them.
   *
   * @param formula whose arguments are broadcast to the shape of the outputs
   * @param outputs one for each result, all of one shape; each may be one of the arguments
   * @throws IllegalArgumentException if an argument does not broadcast, an output overlaps another
   *     operand in part or has increment 0, or a complex value meets a real function or output
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default void map(BoundFormula formula, VectorOperand<?>... outputs) {
    Formulas.map(
        queue(this), formula.binding, Arrays.stream(outputs).map(one -> one.view).toList());
  }

  /**
   * Computes a formula at each element of matrices, or of batches of them.
   *
   * @param formula whose arguments are broadcast to the shape of the outputs
   * @param outputs one for each result, all of one shape; each may be one of the arguments
   * @throws IllegalArgumentException if an argument does not broadcast, an output overlaps another
   *     operand in part or has increment 0, or a complex value meets a real function or output
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default void map(BoundFormula formula, MatrixOperand<?>... outputs) {
    Formulas.mapMatrices(
        queue(this), formula.binding, Arrays.stream(outputs).map(one -> one.view).toList());
  }

  /**
   * Sums each vector, with all its real and imaginary parts.
   *
   * @param x the vectors
   * @param results one real element for each vector; 0 for an empty one
   * @throws IllegalArgumentException if the operands do not fit together
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default void sum(Vectors x, VectorOperand<?> results) {
    reduce("sum", Kind.SUM, x, results.view);
  }

  /**
   * Sums the absolute values of all real and imaginary parts of each vector.
   *
   * @param x the vectors
   * @param results one real element for each vector; 0 for an empty one
   * @throws IllegalArgumentException if the operands do not fit together
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default void asum(Vectors x, VectorOperand<?> results) {
    reduce("asum", Kind.ABSOLUTE_SUM, x, results.view);
  }

  /**
   * Computes the Euclidean norm of each vector. Nothing overflows or underflows on the way.
   *
   * @param x the vectors
   * @param results one real element for each vector; 0 for an empty one
   * @throws IllegalArgumentException if the operands do not fit together
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default void nrm2(Vectors x, VectorOperand<?> results) {
    reduce("nrm2", Kind.NORM, x, results.view);
  }

  /**
   * Finds the least element of each real vector, or NaN if it has one.
   *
   * @param x the vectors
   * @param results one real element for each vector; infinity for an empty one
   * @throws IllegalArgumentException if x is complex, or the operands do not fit together
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default void min(Vectors x, VectorOperand<?> results) {
    reduce("min", Kind.MINIMUM, x, results.view);
  }

  /**
   * Finds the greatest element of each real vector, or NaN if it has one.
   *
   * @param x the vectors
   * @param results one real element for each vector; minus infinity for an empty one
   * @throws IllegalArgumentException if x is complex, or the operands do not fit together
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default void max(Vectors x, VectorOperand<?> results) {
    reduce("max", Kind.MAXIMUM, x, results.view);
  }

  /**
   * Computes the dot product of each pair of real vectors.
   *
   * @param x the first of each pair
   * @param y the second; on either side, a single vector serves all pairs
   * @param results one element for each pair, of a real type
   * @throws IllegalArgumentException if a vector is complex, or the operands do not fit together
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default void dot(Vectors x, Vectors y, VectorOperand<?> results) {
    LineReductions.dot(queue(this), "dot", columnsOf(x), columnsOf(y), true, results.view);
  }

  /**
   * Computes the dot product of each pair of vectors, with nothing conjugated.
   *
   * @param x the first of each pair
   * @param y the second; on either side, a single vector serves all pairs
   * @param results one element for each pair, complex if x or y is
   * @throws IllegalArgumentException if the operands do not fit together
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default void dotu(Vectors x, Vectors y, VectorOperand<?> results) {
    LineReductions.dot(queue(this), "dotu", columnsOf(x), columnsOf(y), false, results.view);
  }

  /**
   * Computes the dot product of each pair of vectors, with x conjugated.
   *
   * @param x the first of each pair
   * @param y the second; on either side, a single vector serves all pairs
   * @param results one element for each pair, complex if x or y is
   * @throws IllegalArgumentException if the operands do not fit together
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default void dotc(Vectors x, Vectors y, VectorOperand<?> results) {
    LineReductions.dot(
        queue(this), "dotc", columnsOf(x).conjugated(), columnsOf(y), false, results.view);
  }

  /**
   * Finds in each vector the first element with the largest {@code abs(re) + abs(im)}. As in the
   * reference BLAS, a NaN is chosen only if it is the first element.
   *
   * @param x the vectors
   * @param results one index for each vector, counted from 0; -1 for an empty one
   * @throws IllegalArgumentException if the operands do not fit together
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default void iamax(Vectors x, IndexBuffer results) {
    reduce("iamax", Kind.LARGEST_ABSOLUTE, x, results.all());
  }

  /**
   * Finds in each vector the first element with the smallest {@code abs(re) + abs(im)}. As in the
   * reference BLAS, a NaN is chosen only if it is the first element.
   *
   * @param x the vectors
   * @param results one index for each vector, counted from 0; -1 for an empty one
   * @throws IllegalArgumentException if the operands do not fit together
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default void iamin(Vectors x, IndexBuffer results) {
    reduce("iamin", Kind.SMALLEST_ABSOLUTE, x, results.all());
  }

  /**
   * Finds in each vector the first element with the largest real part. As in the reference BLAS, a
   * NaN is chosen only if it is the first element.
   *
   * @param x the vectors
   * @param results one index for each vector, counted from 0; -1 for an empty one
   * @throws IllegalArgumentException if the operands do not fit together
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default void imax(Vectors x, IndexBuffer results) {
    reduce("imax", Kind.LARGEST, x, results.all());
  }

  /**
   * Finds in each vector the first element with the smallest real part. As in the reference BLAS, a
   * NaN is chosen only if it is the first element.
   *
   * @param x the vectors
   * @param results one index for each vector, counted from 0; -1 for an empty one
   * @throws IllegalArgumentException if the operands do not fit together
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default void imin(Vectors x, IndexBuffer results) {
    reduce("imin", Kind.SMALLEST, x, results.all());
  }

  private void reduce(String routine, Kind kind, Vectors x, View results) {
    LineReductions.reduce(queue(this), routine, kind, columnsOf(x), results);
  }
}
