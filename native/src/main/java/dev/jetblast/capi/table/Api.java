package dev.jetblast.capi.table;

/** The three calling conventions. */
public enum Api {
  CLBLAST,
  CBLAS,
  FORTRAN
}
