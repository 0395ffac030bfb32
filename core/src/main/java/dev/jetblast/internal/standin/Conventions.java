package dev.jetblast.internal.standin;

import dev.jetblast.Blas;
import dev.jetblast.DeviceVector;
import dev.jetblast.ElementType;
import dev.jetblast.Givens;

/** Where the reference BLAS means something other than our routines of the same name. */
public final class Conventions {
  private Conventions() {}

  /** Receives an entry of the array that describes a modified rotation. */
  public interface Entries {
    void set(int index, double value);
  }

  /**
   * {@code scal} by zero. Ours writes zeros, but the reference multiplies, and LAPACK relies on a
   * NaN or an infinity giving NaN. Computing x - x does the same.
   */
  public static void scaleByZero(Blas blas, DeviceVector<ElementType> x) {
    blas.axpy(-1, x, x);
  }

  /**
   * The rotation that {@code rotm} applies. The reference tests the flag for -2, and otherwise only
   * for its sign.
   */
  public static Givens.ModifiedRotation rotation(double[] entries) {
    int flag = entries[0] == -2 ? -2 : (int) Math.signum(entries[0]);
    return new Givens.ModifiedRotation(flag, entries[1], entries[2], entries[3], entries[4]);
  }

  /** Stores a rotation as {@code rotmg} does: the entries that the flag implies are left alone. */
  public static void store(Givens.ModifiedRotation h, Entries entries) {
    entries.set(0, h.flag());
    if (h.flag() == -1 || h.flag() == 1) {
      entries.set(1, h.h11());
      entries.set(4, h.h22());
    }
    if (h.flag() == -1 || h.flag() == 0) {
      entries.set(2, h.h21());
      entries.set(3, h.h12());
    }
  }
}
