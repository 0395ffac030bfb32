package dev.jetblast.netlib.internal;

import dev.jetblast.Device;
import dev.jetblast.ElementType;
import dev.jetblast.internal.standin.lapack.Lapack;
import java.lang.foreign.MemorySegment;
import org.netlib.util.intW;

/**
 * Passes a call's arguments on to {@link Lapack}, which names and checks them. A bad one sets
 * {@code info}, and also throws as in netlib 3.2.
 */
final class ArrayLapack {
  private static final Lapack SINGLES = new Lapack(ElementType.F32, Device.of("cpu"));
  private static final Lapack DOUBLES = new Lapack(ElementType.F64, Device.of("cpu"));

  private final Arguments call;
  private final Lapack lapack;

  private ArrayLapack(Arguments call) {
    this.call = call;
    lapack = call.isDouble ? DOUBLES : SINGLES;
  }

  static void run(Arguments call) {
    int info = new ArrayLapack(call).info();
    ((intW) call.next()).val = info;
    if (info < 0 && !(call.routine == Routine.GESDD && info == Lapack.GESDD_NOT_FINITE)) {
      throw call.illegal(-info);
    }
  }

  private int info() {
    return switch (call.routine) {
      case GETRF -> lapack.getrf(size(), size(), array(), step(), array());
      case GETRS ->
          lapack.getrs(letter(), size(), size(), array(), step(), array(), array(), step());
      case GETRI -> lapack.getri(size(), array(), step(), array(), array(), size());
      case GESV -> lapack.gesv(size(), size(), array(), step(), array(), array(), step());
      case POTRF -> lapack.potrf(letter(), size(), array(), step());
      case POTRS -> lapack.potrs(letter(), size(), size(), array(), step(), array(), step());
      case POSV -> lapack.posv(letter(), size(), size(), array(), step(), array(), step());
      case PPTRF -> lapack.pptrf(letter(), size(), array());
      case PPTRS -> lapack.pptrs(letter(), size(), size(), array(), array(), step());
      case PPTRI -> lapack.pptri(letter(), size(), array());
      case PPSV -> lapack.ppsv(letter(), size(), size(), array(), array(), step());
      case GEQRF -> lapack.geqrf(size(), size(), array(), step(), array(), array(), size());
      case ORGQR -> lapack.orgqr(size(), size(), size(), array(), step(), array(), array(), size());
      case ORMQR ->
          lapack.ormqr(
              letter(), letter(), size(), size(), size(), array(), step(), array(), array(), step(),
              array(), size());
      case GELS ->
          lapack.gels(
              letter(), size(), size(), size(), array(), step(), array(), step(), array(), size());
      case GELSD -> gelsd();
      case SYEV ->
          lapack.syev(letter(), letter(), size(), array(), step(), array(), array(), size());
      case SYEVD ->
          lapack.syevd(
              letter(),
              letter(),
              size(),
              array(),
              step(),
              array(),
              array(),
              size(),
              MemorySegment.NULL,
              0,
              array(),
              size());
      case GESVD ->
          lapack.gesvd(
              letter(), letter(), size(), size(), array(), step(), array(), array(), step(),
              array(), step(), array(), size());
      case GESDD -> gesdd();
      default -> throw new IllegalStateException(call.routine + " is not of LAPACK");
    };
  }

  /** The rank comes in a box, and not in an array. */
  private int gelsd() {
    int m = size();
    int n = size();
    int nrhs = size();
    MemorySegment a = array();
    int lda = step();
    MemorySegment b = array();
    int ldb = step();
    MemorySegment s = array();
    double rcond = call.factor();
    intW rank = (intW) call.next();
    int[] found = {rank.val};
    MemorySegment place = MemorySegment.ofArray(found);
    int info =
        lapack.gelsd(
            m,
            n,
            nrhs,
            a,
            lda,
            b,
            ldb,
            s,
            rcond,
            place,
            array(),
            size(),
            MemorySegment.NULL,
            array());
    rank.val = found[0];
    return info;
  }

  private int gesdd() {
    int info =
        lapack.gesdd(
            letter(), size(), size(), array(), step(), array(), array(), step(), array(), step(),
            array(), size());
    // The workspace of integers is not needed.
    var _ = array();
    return info;
  }

  private char letter() {
    return call.letter();
  }

  private int size() {
    return call.integer();
  }

  private int step() {
    return call.integer();
  }

  private MemorySegment array() {
    return call.memory();
  }
}
