package dev.jetblast.netlib.internal;

/** The routines on matrices that we have, without their type letter. Siblings share a method. */
enum Routine {
  GEMV,
  GBMV,
  SYMV,
  SBMV,
  SPMV,
  GER,
  SYR,
  SPR,
  SYR2,
  SPR2,
  TRMV,
  TBMV,
  TPMV,
  TRSV,
  TBSV,
  TPSV,
  GEMM,
  SYMM,
  SYRK,
  SYR2K,
  TRMM,
  TRSM,
  GETRF,
  GETRS,
  GETRI,
  GESV,
  POTRF,
  POTRS,
  POSV,
  PPTRF,
  PPTRS,
  PPTRI,
  PPSV,
  GEQRF,
  ORGQR,
  ORMQR,
  GELS,
  GELSD,
  SYEV,
  SYEVD,
  GESVD,
  GESDD;

  /** The second letter of a name tells how its matrix is stored. */
  boolean isBand() {
    return name().charAt(1) == 'B';
  }

  boolean isPacked() {
    return name().charAt(1) == 'P';
  }

  /** Runs a call whose every array is followed by its offset. {@link Adapter}'s code calls this. */
  void run(boolean isDouble, Object[] values) {
    Arguments call = new Arguments(this, isDouble, values);
    switch (this) {
      case GEMV, GBMV -> Level2.general(call);
      case SYMV, SBMV, SPMV -> Level2.symmetric(call);
      case GER -> Level2.ger(call);
      case SYR, SPR -> Level2.rankOne(call);
      case SYR2, SPR2 -> Level2.rankTwo(call);
      case TRMV, TBMV, TPMV -> Level2.triangular(call, false);
      case TRSV, TBSV, TPSV -> Level2.triangular(call, true);
      case GEMM -> Level3.gemm(call);
      case SYMM -> Level3.symm(call);
      case SYRK, SYR2K -> Level3.rankK(call, this == SYR2K);
      case TRMM, TRSM -> Level3.triangular(call, this == TRSM);
      default -> ArrayLapack.run(call);
    }
  }
}
