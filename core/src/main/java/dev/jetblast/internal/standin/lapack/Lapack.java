package dev.jetblast.internal.standin.lapack;

import static dev.jetblast.internal.standin.lapack.Arguments.is;
import static java.lang.Math.max;
import static java.lang.Math.min;

import dev.jetblast.Device;
import dev.jetblast.ElementType;
import dev.jetblast.internal.device.Discovery;
import dev.jetblast.internal.device.ManagedQueue;
import dev.jetblast.internal.operation.Precision;
import java.lang.foreign.MemorySegment;
import java.util.Locale;
import java.util.function.ToIntFunction;

/**
 * LAPACK's routines for one type, on one device, for any thread.
 *
 * <p>A method takes the routine's arguments under their names and in their order, and returns
 * {@code info}. An array is a segment, on the heap or off it, that starts at its first element. If
 * it is too short, {@link IndexOutOfBoundsException} is thrown before any result is written. The
 * real name stands for the complex one too, as {@link #syev} does for {@code heev}. Workspaces that
 * neither have a length nor answer a query are left out.
 */
public final class Lapack {
  /** gesdd's {@code info} for a matrix that is not finite. It is no case for {@code xerbla}. */
  public static final int GESDD_NOT_FINITE = -4;

  /** The reference's blocked routines ask for this many times their least workspace. */
  private static final long BLOCK = 32;

  private final Precision precision;
  private final ManagedQueue executor;

  /** Opens a queue, which the collector closes. The type is F32, F64, C32 or C64. */
  public Lapack(ElementType type, Device device) {
    precision = Precision.valueOf(type.toString());
    String backend = device.backend().name().toLowerCase(Locale.ROOT);
    executor = Discovery.of(backend).require(device.id()).open();
  }

  public int getrf(int m, int n, MemorySegment a, int lda, MemorySegment ipiv) {
    Arguments arguments = new Arguments().size(1, m).size(2, n).leadingDimension(4, lda, m);
    return run(arguments, min(m, n), staging -> Lu.factor(staging, matrix(a, m, n, lda), ipiv));
  }

  public int getrs(
      char trans,
      int n,
      int nrhs,
      MemorySegment a,
      int lda,
      MemorySegment ipiv,
      MemorySegment b,
      int ldb) {
    Arguments arguments = new Arguments().option(1, trans, "NTC").size(2, n).size(3, nrhs);
    arguments.leadingDimension(5, lda, n).leadingDimension(8, ldb, n);
    return run(
        arguments,
        n,
        staging -> Lu.solve(staging, trans, matrix(a, n, n, lda), ipiv, matrix(b, n, nrhs, ldb)));
  }

  public int getri(
      int n, MemorySegment a, int lda, MemorySegment ipiv, MemorySegment work, int lwork) {
    Arguments arguments = new Arguments().size(1, n).leadingDimension(3, lda, n);
    arguments.workspace(6, precision, work, lwork, n, n * BLOCK);
    return run(arguments, n, staging -> Lu.invert(staging, matrix(a, n, n, lda), ipiv));
  }

  public int gesv(
      int n, int nrhs, MemorySegment a, int lda, MemorySegment ipiv, MemorySegment b, int ldb) {
    Arguments arguments = new Arguments().size(1, n).size(2, nrhs);
    arguments.leadingDimension(4, lda, n).leadingDimension(7, ldb, n);
    return run(
        arguments,
        n,
        staging -> Lu.factorAndSolve(staging, matrix(a, n, n, lda), ipiv, matrix(b, n, nrhs, ldb)));
  }

  public int potrf(char uplo, int n, MemorySegment a, int lda) {
    return run(
        triangle(uplo, n).leadingDimension(4, lda, n),
        n,
        staging -> Cholesky.factor(staging, is(uplo, "L"), matrix(a, n, n, lda)));
  }

  public int potrs(char uplo, int n, int nrhs, MemorySegment a, int lda, MemorySegment b, int ldb) {
    return run(
        triangle(uplo, n).size(3, nrhs).leadingDimension(5, lda, n).leadingDimension(7, ldb, n),
        n,
        staging ->
            Cholesky.solve(staging, is(uplo, "L"), matrix(a, n, n, lda), matrix(b, n, nrhs, ldb)));
  }

  public int posv(char uplo, int n, int nrhs, MemorySegment a, int lda, MemorySegment b, int ldb) {
    return run(
        triangle(uplo, n).size(3, nrhs).leadingDimension(5, lda, n).leadingDimension(7, ldb, n),
        n,
        staging ->
            Cholesky.factorAndSolve(
                staging, is(uplo, "L"), matrix(a, n, n, lda), matrix(b, n, nrhs, ldb)));
  }

  public int pptrf(char uplo, int n, MemorySegment ap) {
    return run(triangle(uplo, n), n, staging -> Cholesky.factor(staging, packed(uplo, n, ap)));
  }

  public int pptrs(char uplo, int n, int nrhs, MemorySegment ap, MemorySegment b, int ldb) {
    return run(
        triangle(uplo, n).size(3, nrhs).leadingDimension(6, ldb, n),
        n,
        staging -> Cholesky.solve(staging, packed(uplo, n, ap), matrix(b, n, nrhs, ldb)));
  }

  public int pptri(char uplo, int n, MemorySegment ap) {
    return run(triangle(uplo, n), n, staging -> Cholesky.invert(staging, packed(uplo, n, ap)));
  }

  public int ppsv(char uplo, int n, int nrhs, MemorySegment ap, MemorySegment b, int ldb) {
    return run(
        triangle(uplo, n).size(3, nrhs).leadingDimension(6, ldb, n),
        n,
        staging -> Cholesky.factorAndSolve(staging, packed(uplo, n, ap), matrix(b, n, nrhs, ldb)));
  }

  public int geqrf(
      int m, int n, MemorySegment a, int lda, MemorySegment tau, MemorySegment work, int lwork) {
    Arguments arguments = new Arguments().size(1, m).size(2, n).leadingDimension(4, lda, m);
    arguments.workspace(7, precision, work, lwork, m == 0 ? 1 : n, n * BLOCK);
    return run(
        arguments,
        min(m, n),
        staging -> {
          Reflectors.of(staging, matrix(a, m, n, lda), vector(tau, min(m, n)));
          return 0;
        });
  }

  public int orgqr(
      int m,
      int n,
      int k,
      MemorySegment a,
      int lda,
      MemorySegment tau,
      MemorySegment work,
      int lwork) {
    Arguments arguments = new Arguments().size(1, m).require(2, n >= 0 && n <= m);
    arguments.require(3, k >= 0 && k <= n).leadingDimension(5, lda, m);
    arguments.workspace(8, precision, work, lwork, n, n * BLOCK);
    return run(
        arguments,
        n,
        staging -> {
          HostMatrix q = matrix(a, m, n, lda);
          new Reflectors(q.firstColumns(k), vector(tau, k)).expand(staging, q);
          return 0;
        });
  }

  public int ormqr(
      char side,
      char trans,
      int m,
      int n,
      int k,
      MemorySegment a,
      int lda,
      MemorySegment tau,
      MemorySegment c,
      int ldc,
      MemorySegment work,
      int lwork) {
    boolean onLeft = is(side, "L");
    int order = onLeft ? m : n;
    int others = onLeft ? n : m;
    Arguments arguments = new Arguments().option(1, side, "LR").option(2, trans, plainOrAdjoint());
    arguments.size(3, m).size(4, n).require(5, k >= 0 && k <= order);
    arguments.leadingDimension(7, lda, order).leadingDimension(10, ldc, m);
    arguments.workspace(12, precision, work, lwork, others, others * BLOCK);
    return run(
        arguments,
        min(m, n),
        staging -> {
          new Reflectors(matrix(a, order, k, lda), vector(tau, k))
              .apply(staging, onLeft, !is(trans, "N"), matrix(c, m, n, ldc));
          return 0;
        });
  }

  public int gels(
      char trans,
      int m,
      int n,
      int nrhs,
      MemorySegment a,
      int lda,
      MemorySegment b,
      int ldb,
      MemorySegment work,
      int lwork) {
    long side = min(m, n);
    long width = max(side, nrhs);
    Arguments arguments = new Arguments().option(1, trans, plainOrAdjoint()).size(2, m).size(3, n);
    arguments.size(4, nrhs).leadingDimension(6, lda, m).leadingDimension(8, ldb, max(m, n));
    arguments.workspace(10, precision, work, lwork, side + width, side + width * BLOCK);
    return run(
        arguments,
        max(m, n),
        staging ->
            LeastSquares.byQr(
                staging, !is(trans, "N"), matrix(a, m, n, lda), matrix(b, max(m, n), nrhs, ldb)));
  }

  /** The rank is one int. Real types have no {@code rwork}, and ignore it. */
  public int gelsd(
      int m,
      int n,
      int nrhs,
      MemorySegment a,
      int lda,
      MemorySegment b,
      int ldb,
      MemorySegment s,
      double rcond,
      MemorySegment rank,
      MemorySegment work,
      int lwork,
      MemorySegment rwork,
      MemorySegment iwork) {
    long side = min(m, n);
    Arguments arguments = new Arguments().size(1, m).size(2, n).size(3, nrhs);
    arguments.leadingDimension(5, lda, m).leadingDimension(7, ldb, max(m, n));
    // The levels of the reference's division into problems of 25 rows, by which it sizes its needs.
    int levels = Long.SIZE - Long.numberOfLeadingZeros(side / 26);
    long reals = side * (62 + 8 * levels) + 26 * 26 + (n + 77L) * (1L + nrhs);
    long shared = 2 * side + max(m, n) + side * nrhs;
    if (precision.isComplex()) {
      arguments.workspace(12, precision, work, lwork, 2 * side, shared);
      arguments.workspace(13, precision.real(), rwork, 1, 1, reals);
    } else {
      arguments.workspace(12, precision, work, lwork, 2 * side, shared + reals);
    }
    arguments.integerWorkspace(14, iwork, 1, 1, side * (11 + 3 * levels));
    return run(
        arguments,
        1,
        staging ->
            LeastSquares.bySvd(
                staging,
                matrix(a, m, n, lda),
                matrix(b, max(m, n), nrhs, ldb),
                reals(s, min(m, n)),
                rcond,
                rank));
  }

  public int syev(
      char jobz,
      char uplo,
      int n,
      MemorySegment a,
      int lda,
      MemorySegment w,
      MemorySegment work,
      int lwork) {
    long least = (precision.isComplex() ? 2L : 3L) * n - 1;
    Arguments arguments = eigenproblem(jobz, uplo, n, lda);
    arguments.workspace(8, precision, work, lwork, least, n * (BLOCK + 2));
    return eigenvalues(arguments, jobz, uplo, n, a, lda, w);
  }

  /** Real types have no {@code rwork} and {@code lrwork}, and ignore them. */
  public int syevd(
      char jobz,
      char uplo,
      int n,
      MemorySegment a,
      int lda,
      MemorySegment w,
      MemorySegment work,
      int lwork,
      MemorySegment rwork,
      int lrwork,
      MemorySegment iwork,
      int liwork) {
    boolean vectors = is(jobz, "V") && n > 1;
    long size = n > 1 ? n : 0;
    long integers = vectors ? 3 + 5 * size : 1;
    Arguments arguments = eigenproblem(jobz, uplo, n, lda).queryIf(lwork, liwork);
    if (precision.isComplex()) {
      long complex = vectors ? 2 * size + size * size : size + 1;
      long real = vectors ? 1 + 5 * size + 2 * size * size : size;
      arguments.queryIf(lrwork).workspace(8, precision, work, lwork, complex, complex);
      arguments.workspace(10, precision.real(), rwork, lrwork, real, real);
      arguments.integerWorkspace(12, iwork, liwork, integers, integers);
    } else {
      long real = vectors ? 1 + 6 * size + 2 * size * size : 2 * size + 1;
      arguments.workspace(8, precision, work, lwork, real, real);
      arguments.integerWorkspace(10, iwork, liwork, integers, integers);
    }
    return eigenvalues(arguments, jobz, uplo, n, a, lda, w);
  }

  private static Arguments eigenproblem(char jobz, char uplo, int n, int lda) {
    return new Arguments()
        .option(1, jobz, "NV")
        .option(2, uplo, "UL")
        .size(3, n)
        .leadingDimension(5, lda, n);
  }

  private int eigenvalues(
      Arguments arguments, char jobz, char uplo, int n, MemorySegment a, int lda, MemorySegment w) {
    return run(
        arguments,
        n,
        staging ->
            Spectra.eigenvalues(
                staging, is(jobz, "V"), is(uplo, "L"), matrix(a, n, n, lda), reals(w, n)));
  }

  public int gesvd(
      char jobu,
      char jobvt,
      int m,
      int n,
      MemorySegment a,
      int lda,
      MemorySegment s,
      MemorySegment u,
      int ldu,
      MemorySegment vt,
      int ldvt,
      MemorySegment work,
      int lwork) {
    Arguments arguments = new Arguments().option(1, jobu, "ASON");
    arguments.option(2, jobvt, is(jobu, "O") ? "ASN" : "ASON").size(3, m).size(4, n);
    arguments.leadingDimension(6, lda, m).leadingDimension(9, ldu, is(jobu, "AS") ? m : 1);
    arguments.leadingDimension(11, ldvt, is(jobvt, "A") ? n : is(jobvt, "S") ? min(m, n) : 1);
    return run(
        svdWorkspace(arguments, 13, m, n, work, lwork),
        min(m, n),
        staging ->
            svd(staging, jobu, jobvt, matrix(a, m, n, lda), s, u, ldu, vt, ldvt) == 0
                ? 0
                : Spectra.NOT_CONVERGED);
  }

  /** Returns {@link #GESDD_NOT_FINITE} for a matrix with a NaN or an infinity. */
  public int gesdd(
      char jobz,
      int m,
      int n,
      MemorySegment a,
      int lda,
      MemorySegment s,
      MemorySegment u,
      int ldu,
      MemorySegment vt,
      int ldvt,
      MemorySegment work,
      int lwork) {
    // The vectors of the longer side overwrite a.
    char jobu = is(jobz, "O") && m < n ? 'S' : jobz;
    char jobvt = is(jobz, "O") && m >= n ? 'S' : jobz;
    Arguments arguments = new Arguments().option(1, jobz, "ASON").size(2, m).size(3, n);
    arguments.leadingDimension(5, lda, m).leadingDimension(8, ldu, is(jobu, "AS") ? m : 1);
    arguments.leadingDimension(10, ldvt, is(jobvt, "A") ? n : is(jobvt, "S") ? min(m, n) : 1);
    return run(
        svdWorkspace(arguments, 12, m, n, work, lwork),
        min(m, n),
        staging ->
            switch (svd(staging, jobu, jobvt, matrix(a, m, n, lda), s, u, ldu, vt, ldvt)) {
              case 0 -> 0;
              case Spectra.NOT_FINITE -> GESDD_NOT_FINITE;
              default -> Spectra.NOT_CONVERGED;
            });
  }

  /** The reference's least length depends on its path. This accepts the least of any path. */
  private Arguments svdWorkspace(
      Arguments arguments, int position, int m, int n, MemorySegment work, int lwork) {
    long least = (precision.isComplex() ? 3L : 5L) * min(m, n);
    return arguments.workspace(position, precision, work, lwork, least, least + max(m, n));
  }

  private int svd(
      Staging staging,
      char jobu,
      char jobvt,
      HostMatrix a,
      MemorySegment s,
      MemorySegment u,
      int ldu,
      MemorySegment vt,
      int ldvt) {
    int m = a.rows();
    int n = a.columns();
    int side = a.shortSide();
    HostMatrix left =
        is(jobu, "AS")
            ? matrix(u, m, is(jobu, "A") ? m : side, ldu)
            : is(jobu, "O") ? a.firstColumns(side) : null;
    HostMatrix right =
        is(jobvt, "AS")
            ? matrix(vt, is(jobvt, "A") ? n : side, n, ldvt)
            : is(jobvt, "O") ? a.firstRows(side) : null;
    return Spectra.svd(staging, a, reals(s, side), left, right);
  }

  /** Does the work, unless an argument is bad, the call is a query, or the size is 0. */
  private int run(Arguments arguments, int size, ToIntFunction<Staging> work) {
    if (!arguments.askForWork() || size == 0) {
      return arguments.info();
    }
    try (Staging staging = new Staging(executor)) {
      return work.applyAsInt(staging);
    }
  }

  private static Arguments triangle(char uplo, int n) {
    return new Arguments().option(1, uplo, "UL").size(2, n);
  }

  private String plainOrAdjoint() {
    return precision.isComplex() ? "NC" : "NT";
  }

  private HostMatrix matrix(MemorySegment segment, int rows, int columns, int leadingDimension) {
    return new HostMatrix(segment, precision, rows, columns, leadingDimension);
  }

  private HostMatrix vector(MemorySegment segment, int length) {
    return HostMatrix.compact(segment, precision, length, 1);
  }

  private HostMatrix reals(MemorySegment segment, int length) {
    return HostMatrix.compact(segment, precision.real(), length, 1);
  }

  private Cholesky.Packed packed(char uplo, int n, MemorySegment ap) {
    return new Cholesky.Packed(ap, precision, n, is(uplo, "L"));
  }
}
