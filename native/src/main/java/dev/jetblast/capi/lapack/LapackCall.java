package dev.jetblast.capi.lapack;

import static dev.jetblast.capi.table.LapackParameter.A;
import static dev.jetblast.capi.table.LapackParameter.B;
import static dev.jetblast.capi.table.LapackParameter.C;
import static dev.jetblast.capi.table.LapackParameter.INFO;
import static dev.jetblast.capi.table.LapackParameter.IPIV;
import static dev.jetblast.capi.table.LapackParameter.IWORK;
import static dev.jetblast.capi.table.LapackParameter.JOBU;
import static dev.jetblast.capi.table.LapackParameter.JOBVT;
import static dev.jetblast.capi.table.LapackParameter.JOBZ;
import static dev.jetblast.capi.table.LapackParameter.K;
import static dev.jetblast.capi.table.LapackParameter.LDA;
import static dev.jetblast.capi.table.LapackParameter.LDB;
import static dev.jetblast.capi.table.LapackParameter.LDC;
import static dev.jetblast.capi.table.LapackParameter.LDU;
import static dev.jetblast.capi.table.LapackParameter.LDVT;
import static dev.jetblast.capi.table.LapackParameter.LIWORK;
import static dev.jetblast.capi.table.LapackParameter.LRWORK;
import static dev.jetblast.capi.table.LapackParameter.LWORK;
import static dev.jetblast.capi.table.LapackParameter.M;
import static dev.jetblast.capi.table.LapackParameter.N;
import static dev.jetblast.capi.table.LapackParameter.NRHS;
import static dev.jetblast.capi.table.LapackParameter.RANK;
import static dev.jetblast.capi.table.LapackParameter.RCOND;
import static dev.jetblast.capi.table.LapackParameter.RWORK;
import static dev.jetblast.capi.table.LapackParameter.S;
import static dev.jetblast.capi.table.LapackParameter.SIDE;
import static dev.jetblast.capi.table.LapackParameter.TAU;
import static dev.jetblast.capi.table.LapackParameter.TRANS;
import static dev.jetblast.capi.table.LapackParameter.U;
import static dev.jetblast.capi.table.LapackParameter.UPLO;
import static dev.jetblast.capi.table.LapackParameter.VT;
import static dev.jetblast.capi.table.LapackParameter.W;
import static dev.jetblast.capi.table.LapackParameter.WORK;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import dev.jetblast.Device;
import dev.jetblast.capi.call.Environment;
import dev.jetblast.capi.call.Pointers;
import dev.jetblast.capi.table.LapackParameter;
import dev.jetblast.capi.table.LapackSymbol;
import dev.jetblast.capi.table.Type;
import dev.jetblast.internal.standin.lapack.Lapack;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** One call of LAPACK from C, whose arguments are read by name. */
public final class LapackCall {
  /** For each type, opened at its first call. */
  private static final Map<Type, Lapack> OPEN = new ConcurrentHashMap<>();

  private final LapackSymbol symbol;
  private final long slots;

  private LapackCall(long slots) {
    this.slots = slots;
    symbol = LapackSymbol.of(Pointers.word(slots, 0));
  }

  /** Sets {@code info}, and returns the position of a bad argument, or 0. */
  public static int serve(long slots) {
    LapackCall call = new LapackCall(slots);
    int info = call.run(OPEN.computeIfAbsent(call.symbol.type(), LapackCall::open));
    Pointers.ALL.set(JAVA_INT_UNALIGNED, call.address(INFO), info);
    boolean notFinite = info == Lapack.GESDD_NOT_FINITE && call.symbol.routine().equals("gesdd");
    return info < 0 && !notFinite ? -info : 0;
  }

  private static Lapack open(Type type) {
    Device device = Environment.device();
    if (!device.supports(type.element())) {
      throw new IllegalArgumentException(device + " has no double precision");
    }
    return new Lapack(type.element(), device);
  }

  private int run(Lapack lapack) {
    // An argument that the routine lacks reads as 0.
    int m = integer(M);
    int n = integer(N);
    int nrhs = integer(NRHS);
    MemorySegment a = array(A);
    int lda = integer(LDA);
    MemorySegment b = array(B);
    int ldb = integer(LDB);
    MemorySegment work = array(WORK);
    int lwork = integer(LWORK);
    return switch (symbol.routine()) {
      case "getrf" -> lapack.getrf(m, n, a, lda, array(IPIV));
      case "getrs" -> lapack.getrs(letter(TRANS), n, nrhs, a, lda, array(IPIV), b, ldb);
      case "getri" -> lapack.getri(n, a, lda, array(IPIV), work, lwork);
      case "gesv" -> lapack.gesv(n, nrhs, a, lda, array(IPIV), b, ldb);
      case "potrf" -> lapack.potrf(letter(UPLO), n, a, lda);
      case "potrs" -> lapack.potrs(letter(UPLO), n, nrhs, a, lda, b, ldb);
      case "posv" -> lapack.posv(letter(UPLO), n, nrhs, a, lda, b, ldb);
      case "geqrf" -> lapack.geqrf(m, n, a, lda, array(TAU), work, lwork);
      case "orgqr" -> lapack.orgqr(m, n, integer(K), a, lda, array(TAU), work, lwork);
      case "ormqr" ->
          lapack.ormqr(
              letter(SIDE),
              letter(TRANS),
              m,
              n,
              integer(K),
              a,
              lda,
              array(TAU),
              array(C),
              integer(LDC),
              work,
              lwork);
      case "gels" -> lapack.gels(letter(TRANS), m, n, nrhs, a, lda, b, ldb, work, lwork);
      case "gelsd" ->
          lapack.gelsd(
              m,
              n,
              nrhs,
              a,
              lda,
              b,
              ldb,
              array(S),
              real(RCOND),
              array(RANK),
              work,
              lwork,
              array(RWORK),
              array(IWORK));
      case "syev" -> lapack.syev(letter(JOBZ), letter(UPLO), n, a, lda, array(W), work, lwork);
      case "syevd" ->
          lapack.syevd(
              letter(JOBZ),
              letter(UPLO),
              n,
              a,
              lda,
              array(W),
              work,
              lwork,
              array(RWORK),
              integer(LRWORK),
              array(IWORK),
              integer(LIWORK));
      case "gesvd" ->
          lapack.gesvd(
              letter(JOBU),
              letter(JOBVT),
              m,
              n,
              a,
              lda,
              array(S),
              array(U),
              integer(LDU),
              array(VT),
              integer(LDVT),
              work,
              lwork);
      case "gesdd" ->
          lapack.gesdd(
              letter(JOBZ),
              m,
              n,
              a,
              lda,
              array(S),
              array(U),
              integer(LDU),
              array(VT),
              integer(LDVT),
              work,
              lwork);
      default -> throw new IllegalStateException(symbol.name() + " has no method");
    };
  }

  private long address(LapackParameter parameter) {
    Integer slot = symbol.slots().get(parameter);
    return slot == null ? 0 : Pointers.word(slots, slot);
  }

  private char letter(LapackParameter parameter) {
    return (char) Pointers.ALL.get(JAVA_BYTE, address(parameter));
  }

  private int integer(LapackParameter parameter) {
    long address = address(parameter);
    return address == 0 ? 0 : Pointers.ALL.get(JAVA_INT_UNALIGNED, address);
  }

  private double real(LapackParameter parameter) {
    long address = address(parameter);
    return address == 0 ? 0 : Pointers.value(symbol.type().real(), address).real();
  }

  /** A null pointer is an empty array. Queries pass it for what they do not need. */
  private MemorySegment array(LapackParameter parameter) {
    long address = address(parameter);
    return address == 0 ? MemorySegment.NULL : Pointers.ALL.asSlice(address);
  }
}
