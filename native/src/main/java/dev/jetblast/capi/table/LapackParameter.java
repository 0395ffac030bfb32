package dev.jetblast.capi.table;

/** The parameters in {@code lapack.txt}, under LAPACK's names. Each is passed by its address. */
public enum LapackParameter {
  TRANS,
  UPLO,
  SIDE,
  JOBZ,
  JOBU,
  JOBVT,
  M,
  N,
  K,
  NRHS,
  LDA,
  LDB,
  LDC,
  LDU,
  LDVT,
  LWORK,
  LRWORK,
  LIWORK,
  IPIV,
  IWORK,
  RANK,
  INFO,
  A,
  B,
  C,
  U,
  VT,
  TAU,
  WORK,
  S,
  W,
  RCOND,
  RWORK;

  /** The C type that it points to, in a routine of the given type. */
  public String pointee(Type type) {
    String real = type.real() == Type.S ? "float" : "double";
    return switch (this) {
      case TRANS, UPLO, SIDE, JOBZ, JOBU, JOBVT -> "char";
      case A, B, C, U, VT, TAU, WORK -> type.isComplex() ? "void" : real;
      case S, W, RCOND, RWORK -> real;
      default -> "int";
    };
  }
}
