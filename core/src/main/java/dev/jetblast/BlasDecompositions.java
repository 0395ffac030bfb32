package dev.jetblast;

import static dev.jetblast.Blas.queue;

import dev.jetblast.internal.routine.solver.Decompositions;
import dev.jetblast.internal.routine.solver.StatusSources.Source;

/**
 * QR, least squares, inverses, determinants, eigenvalues and singular values, of one matrix or a
 * batch, at any size. All keep the contract of {@link Blas}.
 *
 * <p>{@code gelss}, {@code syev} and {@code gesvd} wait for the device if the shorter side of a
 * matrix is more than 64, or the longer one more than 1,024. Nothing else does, so a failure is
 * reported by a status, which {@link IndexBuffer#requireSuccess} turns into an exception. A failed
 * item gets NaN and affects no other. The bits of an item's results do not depend on its place in a
 * batch, or on the other items.
 *
 * <p>A vector for each item, such as its eigenvalues, is given as a {@link VectorBatch}, or as one
 * {@link DeviceVector} that has them item after item.
 *
 * {@snippet :
 * DeviceMatrix<F64> a = blas.upload(new double[] {0, 3, 3, 0}).asRowMajor(2, 2);
 * DeviceVector<F64> values = blas.allocate(F64, 2).asVector();
 * IndexBuffer status = blas.allocateIndices(1);
 * blas.syev(a.symmetric(LOWER), values, status);
 * status.requireSuccess();
 * assert Math.abs(values.toDoubleArray()[0] + 3) < 1e-14;
 * }
 */
public sealed interface BlasDecompositions permits Blas {
  /**
   * Factors one matrix or a batch as {@code a = Q R}, by Householder reflectors. R replaces the
   * upper triangle, and has a real diagonal. Q is stored as in LAPACK: it is the product of the
   * reflectors {@code I - tau[k] v adjoint(v)}, where v has k zeros, a one, and then what lies
   * below the diagonal in column k.
   *
   * <p>A column that holds a NaN or an infinity gives NaN in itself and in those after it.
   *
   * @param <T> F32, F64, C32 or C64
   * @param a m by n
   * @param tau receives min(m, n) elements for each item
   * @throws IllegalArgumentException if a type, shape or length does not fit, or operands overlap
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void geqrf(MatrixOperand<T> a, VectorOperand<T> tau) {
    Decompositions.geqrf(queue(this), a.view, tau.view);
  }

  /**
   * Forms the first columns of Q from a QR factorization. For complex types it is LAPACK's {@code
   * ungqr}.
   *
   * @param <T> F32, F64, C32 or C64
   * @param factors m by n, as {@link #geqrf} left it; a single one serves every item
   * @param tau as {@link #geqrf} left it
   * @param q m rows, and any number of columns up to m; it may be the factors themselves
   * @throws IllegalArgumentException if a type, shape or length does not fit, or operands overlap
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void orgqr(
      MatrixOperand<T> factors, VectorOperand<T> tau, MatrixOperand<T> q) {
    Decompositions.orgqr(queue(this), factors.view, tau.view, q.view);
  }

  /**
   * Computes {@code b = Q b} from a QR factorization, without forming the m by m matrix Q. For
   * complex types it is LAPACK's {@code unmqr}.
   *
   * @param <T> F32, F64, C32 or C64
   * @param factors m by n, as {@link #geqrf} left it; a single one serves every item
   * @param tau as {@link #geqrf} left it
   * @param b m rows
   * @throws IllegalArgumentException if a type, shape or length does not fit, or operands overlap
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void ormqr(
      MatrixOperand<T> factors, VectorOperand<T> tau, MatrixOperand<T> b) {
    Decompositions.ormqr(queue(this), true, factors.view, tau.view, b.view);
  }

  /**
   * Computes {@code b = b Q} from a QR factorization. For {@code transpose(Q) b}, pass {@code
   * b.transposed()}; for {@code adjoint(Q) b}, pass {@code factors.conjugated()} and {@code
   * tau.conjugated()} as well.
   *
   * @param <T> F32, F64, C32 or C64
   * @param b m columns
   * @param factors m by n, as {@link #geqrf} left it; a single one serves every item
   * @param tau as {@link #geqrf} left it
   * @throws IllegalArgumentException if a type, shape or length does not fit, or operands overlap
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void ormqr(
      MatrixOperand<T> b, MatrixOperand<T> factors, VectorOperand<T> tau) {
    Decompositions.ormqr(queue(this), false, factors.view, tau.view, b.view);
  }

  /**
   * Solves {@code a x = b} by QR, for an a of full rank. If a is tall, x has the least residual; if
   * it is wide, x is the shortest solution.
   *
   * <p>The rank counts as deficient where a diagonal element of R is at most max(m, n, 8) units of
   * roundoff (half of {@code Math.ulp(1)} of the type) times the norm of its column. Such an item
   * gets NaN; {@link #gelss} solves it.
   *
   * @param <T> F32, F64, C32 or C64
   * @param a m by n, which is left unchanged; a single one serves every item
   * @param b max(m, n) rows, of which the first m hold the right-hand sides. The first n receive x,
   *     and the norm of any rows after those is that of the residual
   * @param status receives an index for each item: 0; or the first column of a tall a, or row of a
   *     wide one, that depends on those before it, counted from 1; or -1 if a or b is not finite
   * @throws IllegalArgumentException if a type, shape or length does not fit, or operands overlap
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void gels(
      MatrixOperand<T> a, MatrixOperand<T> b, IndexBuffer status) {
    Decompositions.gels(queue(this), a.view, b.view, status.all());
    status.filledBy(Source.LEAST_SQUARES);
  }

  /**
   * Solves {@code a x = b} as {@link #gels(MatrixOperand, MatrixOperand, IndexBuffer)} does, for
   * one right-hand side in each item.
   *
   * @param <T> F32, F64, C32 or C64
   * @param a m by n, which is left unchanged; a single one serves every item
   * @param b max(m, n) elements, of which the first m hold the right-hand side and the first n
   *     receive x
   * @param status receives an index for each item
   * @throws IllegalArgumentException if a type, shape or length does not fit, or operands overlap
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void gels(
      MatrixOperand<T> a, VectorOperand<T> b, IndexBuffer status) {
    Decompositions.gels(queue(this), a.view, b.view, status.all());
    status.filledBy(Source.LEAST_SQUARES);
  }

  /**
   * Finds the shortest x among those that bring {@code a x} closest to b, by the SVD, for an a of
   * any rank.
   *
   * @param <T> F32, F64, C32 or C64
   * @param a m by n, which is left unchanged; a single one serves every item
   * @param b max(m, n) rows, of which the first m hold the right-hand sides. The first n receive x,
   *     and any after those zeros
   * @param cutoff singular values up to this fraction of the largest count as zero. NumPy's default
   *     is max(m, n) times {@code Math.ulp(1)} of the type. Values below 1/512 of that unit times
   *     the largest element may count as zero whatever it is
   * @param rank receives for each item the number of singular values above the cutoff
   * @param status receives an index for each item: 0, -1 if it is not finite, or -2 if it has not
   *     converged
   * @throws IllegalArgumentException if a type, shape or length does not fit, or operands overlap,
   *     or the cutoff is negative or NaN
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void gelss(
      MatrixOperand<T> a, MatrixOperand<T> b, double cutoff, IndexBuffer rank, IndexBuffer status) {
    Decompositions.gelss(queue(this), a.view, b.view, cutoff, rank.all(), status.all());
  }

  /**
   * Finds the shortest solution as {@link #gelss(MatrixOperand, MatrixOperand, double, IndexBuffer,
   * IndexBuffer)} does, for one right-hand side in each item.
   *
   * @param <T> F32, F64, C32 or C64
   * @param a m by n, which is left unchanged; a single one serves every item
   * @param b max(m, n) elements, of which the first m hold the right-hand side and the first n
   *     receive x
   * @param cutoff singular values up to this fraction of the largest count as zero
   * @param rank receives for each item the number of singular values above the cutoff
   * @param status receives an index for each item: 0, -1 if it is not finite, or -2 if it has not
   *     converged
   * @throws IllegalArgumentException if a type, shape or length does not fit, or operands overlap,
   *     or the cutoff is negative or NaN
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void gelss(
      MatrixOperand<T> a, VectorOperand<T> b, double cutoff, IndexBuffer rank, IndexBuffer status) {
    Decompositions.gelss(queue(this), a.view, b.view, cutoff, rank.all(), status.all());
  }

  /**
   * Inverts one matrix or a batch, by elimination with partial pivoting. To solve a system, {@link
   * BlasSolvers#gesv} is more accurate.
   *
   * @param <T> F32, F64, C32 or C64
   * @param a n by n, which is left unchanged unless it is the inverse itself
   * @param inverse n by n
   * @param status receives an index for each item: 0; or the first pivot that is exactly zero,
   *     counted from 1; or -1 if it is not finite
   * @throws IllegalArgumentException if a type, shape or length does not fit, or operands overlap
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void inverse(
      MatrixOperand<T> a, MatrixOperand<T> inverse, IndexBuffer status) {
    Decompositions.inverse(queue(this), a.view, inverse.view, status.all());
    status.filledBy(Source.ELIMINATION);
  }

  /**
   * Computes the determinant as {@code sign exp(logarithm)}, which neither overflows nor
   * underflows. An item with a zero pivot gets 0 and minus infinity, and one that is not finite
   * gets NaN twice.
   *
   * @param <T> F32, F64, C32 or C64
   * @param a n by n, which is left unchanged
   * @param sign receives an element for each item: 1 or -1, or a complex number of size 1
   * @param logarithm receives the natural logarithm of the size for each item, in the real type of
   *     the same precision
   * @throws IllegalArgumentException if a type, shape or length does not fit, or operands overlap
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void slogdet(
      MatrixOperand<T> a, VectorOperand<T> sign, VectorOperand<?> logarithm) {
    Decompositions.slogdet(queue(this), a.view, sign.view, logarithm.view);
  }

  /**
   * Computes the eigenvalues of a symmetric or Hermitian matrix, or of a batch. For complex types
   * it is LAPACK's {@code heev}.
   *
   * @param <T> F32, F64, C32 or C64
   * @param a n by n in full storage, and Hermitian if it is complex; it is left unchanged
   * @param values receives n values for each item, ascending, in the real type of the same
   *     precision
   * @param status receives an index for each item: 0, -1 if it is not finite, or -2 if it has not
   *     converged
   * @throws IllegalArgumentException if a type, shape or length does not fit, or operands overlap
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void syev(
      SymmetricOperand<T> a, VectorOperand<?> values, IndexBuffer status) {
    Decompositions.syev(queue(this), a.view, values.view, null, status.all());
  }

  /**
   * Computes the eigenvalues and orthonormal eigenvectors of a symmetric or Hermitian matrix, or of
   * a batch, so that {@code a vectors = vectors diag(values)}. The sign of a vector is arbitrary.
   *
   * @param <T> F32, F64, C32 or C64
   * @param a n by n in full storage, and Hermitian if it is complex
   * @param values receives n values for each item, ascending, in the real type of the same
   *     precision
   * @param vectors n by n, which receives a vector in each column; it may be the matrix that a is a
   *     view of
   * @param status receives an index for each item: 0, -1 if it is not finite, or -2 if it has not
   *     converged
   * @throws IllegalArgumentException if a type, shape or length does not fit, or operands overlap
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void syev(
      SymmetricOperand<T> a,
      VectorOperand<?> values,
      MatrixOperand<T> vectors,
      IndexBuffer status) {
    Decompositions.syev(queue(this), a.view, values.view, vectors.view, status.all());
  }

  /**
   * Computes the singular values of one matrix or a batch.
   *
   * @param <T> F32, F64, C32 or C64
   * @param a m by n, which is left unchanged
   * @param values receives min(m, n) values for each item, descending, in the real type of the same
   *     precision
   * @param status receives an index for each item: 0, -1 if it is not finite, or -2 if it has not
   *     converged
   * @throws IllegalArgumentException if a type, shape or length does not fit, or operands overlap
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void gesvd(
      MatrixOperand<T> a, VectorOperand<?> values, IndexBuffer status) {
    Decompositions.gesvd(queue(this), a.view, values.view, status.all());
  }

  /**
   * Computes the thin SVD {@code a = u diag(values) adjoint(v)} of one matrix or a batch. The
   * columns of u and v are orthonormal at any rank. Unlike LAPACK, it gives v and not its adjoint.
   *
   * @param <T> F32, F64, C32 or C64
   * @param a m by n, which is left unchanged unless it is u or v itself
   * @param values receives min(m, n) values for each item, descending, in the real type of the same
   *     precision
   * @param u m by min(m, n)
   * @param v n by min(m, n)
   * @param status receives an index for each item: 0, -1 if it is not finite, or -2 if it has not
   *     converged
   * @throws IllegalArgumentException if a type, shape or length does not fit, or operands overlap
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void gesvd(
      MatrixOperand<T> a,
      VectorOperand<?> values,
      MatrixOperand<T> u,
      MatrixOperand<T> v,
      IndexBuffer status) {
    Decompositions.gesvd(queue(this), a.view, values.view, u.view, v.view, status.all());
  }
}
