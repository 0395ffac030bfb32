package dev.jetblast.capi.lapack;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import dev.jetblast.Device;
import dev.jetblast.capi.call.Pointers;
import dev.jetblast.capi.table.LapackSymbol;
import dev.jetblast.capi.table.Type;
import dev.jetblast.internal.standin.lapack.Lapack;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.Objects;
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
    Pointers.ALL.set(JAVA_INT_UNALIGNED, call.address("info"), info);
    boolean notFinite = info == Lapack.GESDD_NOT_FINITE && call.symbol.routine().equals("gesdd");
    return info < 0 && !notFinite ? -info : 0;
  }

  private static Lapack open(Type type) {
    boolean named = !Objects.requireNonNullElse(System.getenv("JETBLAST_DEVICE"), "").isBlank();
    Device device = named ? Device.best() : Device.of("cpu");
    if (!device.supports(type.element())) {
      throw new IllegalArgumentException(device + " has no double precision");
    }
    return new Lapack(type.element(), device);
  }

  private int run(Lapack lapack) {
    // An argument that the routine lacks reads as 0.
    int m = integer("m");
    int n = integer("n");
    int nrhs = integer("nrhs");
    MemorySegment a = array("a");
    int lda = integer("lda");
    MemorySegment b = array("b");
    int ldb = integer("ldb");
    MemorySegment work = array("work");
    int lwork = integer("lwork");
    return switch (symbol.routine()) {
      case "getrf" -> lapack.getrf(m, n, a, lda, array("ipiv"));
      case "getrs" -> lapack.getrs(letter("trans"), n, nrhs, a, lda, array("ipiv"), b, ldb);
      case "getri" -> lapack.getri(n, a, lda, array("ipiv"), work, lwork);
      case "gesv" -> lapack.gesv(n, nrhs, a, lda, array("ipiv"), b, ldb);
      case "potrf" -> lapack.potrf(letter("uplo"), n, a, lda);
      case "potrs" -> lapack.potrs(letter("uplo"), n, nrhs, a, lda, b, ldb);
      case "posv" -> lapack.posv(letter("uplo"), n, nrhs, a, lda, b, ldb);
      case "geqrf" -> lapack.geqrf(m, n, a, lda, array("tau"), work, lwork);
      case "orgqr" -> lapack.orgqr(m, n, integer("k"), a, lda, array("tau"), work, lwork);
      case "ormqr" ->
          lapack.ormqr(
              letter("side"),
              letter("trans"),
              m,
              n,
              integer("k"),
              a,
              lda,
              array("tau"),
              array("c"),
              integer("ldc"),
              work,
              lwork);
      case "gels" -> lapack.gels(letter("trans"), m, n, nrhs, a, lda, b, ldb, work, lwork);
      case "gelsd" ->
          lapack.gelsd(
              m,
              n,
              nrhs,
              a,
              lda,
              b,
              ldb,
              array("s"),
              real("rcond"),
              array("rank"),
              work,
              lwork,
              array("rwork"),
              array("iwork"));
      case "syev" ->
          lapack.syev(letter("jobz"), letter("uplo"), n, a, lda, array("w"), work, lwork);
      case "syevd" ->
          lapack.syevd(
              letter("jobz"),
              letter("uplo"),
              n,
              a,
              lda,
              array("w"),
              work,
              lwork,
              array("rwork"),
              integer("lrwork"),
              array("iwork"),
              integer("liwork"));
      case "gesvd" ->
          lapack.gesvd(
              letter("jobu"),
              letter("jobvt"),
              m,
              n,
              a,
              lda,
              array("s"),
              array("u"),
              integer("ldu"),
              array("vt"),
              integer("ldvt"),
              work,
              lwork);
      case "gesdd" ->
          lapack.gesdd(
              letter("jobz"),
              m,
              n,
              a,
              lda,
              array("s"),
              array("u"),
              integer("ldu"),
              array("vt"),
              integer("ldvt"),
              work,
              lwork);
      default -> throw new IllegalStateException(symbol.name() + " has no method");
    };
  }

  private long address(String name) {
    int index = symbol.parameters().indexOf(name);
    return index < 0 ? 0 : Pointers.word(slots, 1 + index);
  }

  private char letter(String name) {
    return (char) Pointers.ALL.get(JAVA_BYTE, address(name));
  }

  private int integer(String name) {
    long address = address(name);
    return address == 0 ? 0 : Pointers.ALL.get(JAVA_INT_UNALIGNED, address);
  }

  private double real(String name) {
    long address = address(name);
    return address == 0 ? 0 : Pointers.value(symbol.type().real(), address).real();
  }

  /** A null pointer is an empty array. Queries pass it for what they do not need. */
  private MemorySegment array(String name) {
    long address = address(name);
    return address == 0 ? MemorySegment.NULL : Pointers.ALL.asSlice(address);
  }
}
