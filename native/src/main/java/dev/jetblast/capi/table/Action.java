package dev.jetblast.capi.table;

/**
 * What a routine does. Storage and batching belong to its parameters, and a Hermitian routine on a
 * real type is the symmetric one, so an action serves several names.
 */
public enum Action {
  ROTG,
  ROTMG,
  ROT,
  ROTM,
  SWAP,
  SCAL,
  COPY,
  AXPY,
  HAD,
  CABS1,
  DOT,
  DOTC,
  DSDOT,
  SDSDOT,
  NRM2,
  ASUM,
  SUM,
  AMAX,
  AMIN,
  MAX,
  MIN,
  GEMV,
  HEMV,
  TRMV,
  TRSV,
  GER,
  GERC,
  HER,
  HER2,
  GEMM,
  SYMM,
  HEMM,
  SYRK,
  HERK,
  SYR2K,
  HER2K,
  TRMM,
  TRSM,
  OMATCOPY,
  IM2COL,
  COL2IM,
  CONVGEMM,
  TEMP_SIZE,
  CLEAR_CACHE,
  FILL_CACHE,
  OVERRIDE;

  /** Whether it is a rank-k or rank-2k update. */
  public boolean isRankK() {
    return this == SYRK || this == HERK || this == SYR2K || this == HER2K;
  }
}
