package dev.jetblast.netlib.internal;

import static dev.jetblast.netlib.internal.Arguments.letter;

import dev.jetblast.Device;
import dev.jetblast.ElementType;
import dev.jetblast.internal.standin.lapack.Lapack;
import java.lang.foreign.MemorySegment;
import org.netlib.util.intW;

/**
 * The routines of LAPACK that we have, in the form that {@link Adapter} calls. A bad argument sets
 * {@code info}, and also throws as in netlib 3.2.
 */
final class ArrayLapack {
  private final ElementType type;
  private final Lapack lapack;

  ArrayLapack(ElementType type) {
    this.type = type;
    lapack = new Lapack(type, Device.of("cpu"));
  }

  public void getrf(int m, int n, Object a, int oa, int lda, int[] ipiv, int op, intW info) {
    if (SmallLu.takes(m, n, a, oa, lda, ipiv, op)) {
      info.val = SmallLu.factor(m, n, a, oa, lda, ipiv, op);
    } else {
      report("GETRF", info, lapack.getrf(m, n, at(a, oa), lda, at(ipiv, op)));
    }
  }

  public void getrs(
      String trans,
      int n,
      int nrhs,
      Object a,
      int oa,
      int lda,
      int[] ipiv,
      int op,
      Object b,
      int ob,
      int ldb,
      intW info) {
    report(
        "GETRS",
        info,
        lapack.getrs(letter(trans), n, nrhs, at(a, oa), lda, at(ipiv, op), at(b, ob), ldb));
  }

  public void getri(
      int n,
      Object a,
      int oa,
      int lda,
      int[] ipiv,
      int op,
      Object work,
      int ow,
      int lwork,
      intW info) {
    report("GETRI", info, lapack.getri(n, at(a, oa), lda, at(ipiv, op), at(work, ow), lwork));
  }

  public void gesv(
      int n,
      int nrhs,
      Object a,
      int oa,
      int lda,
      int[] ipiv,
      int op,
      Object b,
      int ob,
      int ldb,
      intW info) {
    report("GESV", info, lapack.gesv(n, nrhs, at(a, oa), lda, at(ipiv, op), at(b, ob), ldb));
  }

  public void potrf(String uplo, int n, Object a, int oa, int lda, intW info) {
    report("POTRF", info, lapack.potrf(letter(uplo), n, at(a, oa), lda));
  }

  public void potrs(
      String uplo,
      int n,
      int nrhs,
      Object a,
      int oa,
      int lda,
      Object b,
      int ob,
      int ldb,
      intW info) {
    report("POTRS", info, lapack.potrs(letter(uplo), n, nrhs, at(a, oa), lda, at(b, ob), ldb));
  }

  public void posv(
      String uplo,
      int n,
      int nrhs,
      Object a,
      int oa,
      int lda,
      Object b,
      int ob,
      int ldb,
      intW info) {
    report("POSV", info, lapack.posv(letter(uplo), n, nrhs, at(a, oa), lda, at(b, ob), ldb));
  }

  public void pptrf(String uplo, int n, Object ap, int oa, intW info) {
    report("PPTRF", info, lapack.pptrf(letter(uplo), n, at(ap, oa)));
  }

  public void pptrs(
      String uplo, int n, int nrhs, Object ap, int oa, Object b, int ob, int ldb, intW info) {
    report("PPTRS", info, lapack.pptrs(letter(uplo), n, nrhs, at(ap, oa), at(b, ob), ldb));
  }

  public void pptri(String uplo, int n, Object ap, int oa, intW info) {
    report("PPTRI", info, lapack.pptri(letter(uplo), n, at(ap, oa)));
  }

  public void ppsv(
      String uplo, int n, int nrhs, Object ap, int oa, Object b, int ob, int ldb, intW info) {
    if (SmallCholesky.takes(uplo, n, nrhs, ap, oa, b, ob, ldb)) {
      info.val = SmallCholesky.factorAndSolve(n, ap, oa, b, ob);
    } else {
      report("PPSV", info, lapack.ppsv(letter(uplo), n, nrhs, at(ap, oa), at(b, ob), ldb));
    }
  }

  public void geqrf(
      int m,
      int n,
      Object a,
      int oa,
      int lda,
      Object tau,
      int ot,
      Object work,
      int ow,
      int lwork,
      intW info) {
    report("GEQRF", info, lapack.geqrf(m, n, at(a, oa), lda, at(tau, ot), at(work, ow), lwork));
  }

  public void orgqr(
      int m,
      int n,
      int k,
      Object a,
      int oa,
      int lda,
      Object tau,
      int ot,
      Object work,
      int ow,
      int lwork,
      intW info) {
    report("ORGQR", info, lapack.orgqr(m, n, k, at(a, oa), lda, at(tau, ot), at(work, ow), lwork));
  }

  public void ormqr(
      String side,
      String trans,
      int m,
      int n,
      int k,
      Object a,
      int oa,
      int lda,
      Object tau,
      int ot,
      Object c,
      int oc,
      int ldc,
      Object work,
      int ow,
      int lwork,
      intW info) {
    report(
        "ORMQR",
        info,
        lapack.ormqr(
            letter(side),
            letter(trans),
            m,
            n,
            k,
            at(a, oa),
            lda,
            at(tau, ot),
            at(c, oc),
            ldc,
            at(work, ow),
            lwork));
  }

  public void gels(
      String trans,
      int m,
      int n,
      int nrhs,
      Object a,
      int oa,
      int lda,
      Object b,
      int ob,
      int ldb,
      Object work,
      int ow,
      int lwork,
      intW info) {
    report(
        "GELS",
        info,
        lapack.gels(
            letter(trans), m, n, nrhs, at(a, oa), lda, at(b, ob), ldb, at(work, ow), lwork));
  }

  public void gelsd(
      int m,
      int n,
      int nrhs,
      Object a,
      int oa,
      int lda,
      Object b,
      int ob,
      int ldb,
      Object s,
      int os,
      double rcond,
      intW rank,
      Object work,
      int ow,
      int lwork,
      int[] iwork,
      int oi,
      intW info) {
    int[] found = {rank.val};
    report(
        "GELSD",
        info,
        lapack.gelsd(
            m,
            n,
            nrhs,
            at(a, oa),
            lda,
            at(b, ob),
            ldb,
            at(s, os),
            rcond,
            at(found, 0),
            at(work, ow),
            lwork,
            MemorySegment.NULL,
            at(iwork, oi)));
    rank.val = found[0];
  }

  public void syev(
      String jobz,
      String uplo,
      int n,
      Object a,
      int oa,
      int lda,
      Object w,
      int ov,
      Object work,
      int ow,
      int lwork,
      intW info) {
    report(
        "SYEV",
        info,
        lapack.syev(letter(jobz), letter(uplo), n, at(a, oa), lda, at(w, ov), at(work, ow), lwork));
  }

  public void syevd(
      String jobz,
      String uplo,
      int n,
      Object a,
      int oa,
      int lda,
      Object w,
      int ov,
      Object work,
      int ow,
      int lwork,
      int[] iwork,
      int oi,
      int liwork,
      intW info) {
    report(
        "SYEVD",
        info,
        lapack.syevd(
            letter(jobz),
            letter(uplo),
            n,
            at(a, oa),
            lda,
            at(w, ov),
            at(work, ow),
            lwork,
            MemorySegment.NULL,
            0,
            at(iwork, oi),
            liwork));
  }

  public void gesvd(
      String jobu,
      String jobvt,
      int m,
      int n,
      Object a,
      int oa,
      int lda,
      Object s,
      int os,
      Object u,
      int ou,
      int ldu,
      Object vt,
      int ov,
      int ldvt,
      Object work,
      int ow,
      int lwork,
      intW info) {
    report(
        "GESVD",
        info,
        lapack.gesvd(
            letter(jobu),
            letter(jobvt),
            m,
            n,
            at(a, oa),
            lda,
            at(s, os),
            at(u, ou),
            ldu,
            at(vt, ov),
            ldvt,
            at(work, ow),
            lwork));
  }

  public void gesdd(
      String jobz,
      int m,
      int n,
      Object a,
      int oa,
      int lda,
      Object s,
      int os,
      Object u,
      int ou,
      int ldu,
      Object vt,
      int ov,
      int ldvt,
      Object work,
      int ow,
      int lwork,
      int[] iwork,
      int oi,
      intW info) {
    info.val =
        lapack.gesdd(
            letter(jobz),
            m,
            n,
            at(a, oa),
            lda,
            at(s, os),
            at(u, ou),
            ldu,
            at(vt, ov),
            ldvt,
            at(work, ow),
            lwork);
    if (info.val != Lapack.GESDD_NOT_FINITE) {
      report("GESDD", info, info.val);
    }
  }

  private void report(String routine, intW info, int value) {
    info.val = value;
    new Arguments(type, routine).require(-value, value >= 0);
  }

  private static MemorySegment at(Object array, int offset) {
    return Elements.segment(array).asSlice((long) offset * Elements.bytes(array));
  }

  private static MemorySegment at(int[] array, int offset) {
    return MemorySegment.ofArray(array).asSlice((long) offset * Integer.BYTES);
  }
}
