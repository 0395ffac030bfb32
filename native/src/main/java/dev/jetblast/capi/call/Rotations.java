package dev.jetblast.capi.call;

import dev.jetblast.Complex;
import dev.jetblast.Givens;
import dev.jetblast.capi.table.Role;

/**
 * The rotation routines, whose scalars are passed in memory. Reading those from a device waits for
 * the queue.
 */
final class Rotations {
  private Rotations() {}

  static void rotg(Views views) {
    double[] a = read(views, Role.SA);
    double[] b = read(views, Role.SB);
    if (views.call().type().isComplex()) {
      Givens.ComplexRotation rotation =
          Givens.rotg(new Complex(a[0], a[1]), new Complex(b[0], b[1]));
      write(views, Role.SA, 0, rotation.r().real(), rotation.r().imaginary());
      write(views, Role.SC, 0, rotation.c());
      write(views, Role.SS, 0, rotation.s().real(), rotation.s().imaginary());
    } else {
      Givens.Rotation rotation = Givens.rotg(a[0], b[0]);
      write(views, Role.SA, 0, rotation.r());
      write(views, Role.SB, 0, rotation.z());
      write(views, Role.SC, 0, rotation.c());
      write(views, Role.SS, 0, rotation.s());
    }
  }

  static void rotmg(Views views) {
    Givens.WeightedRotation result =
        Givens.rotmg(
            read(views, Role.D1)[0],
            read(views, Role.D2)[0],
            read(views, Role.X1)[0],
            read(views, Role.Y1)[0]);
    write(views, Role.D1, 0, result.d1());
    write(views, Role.D2, 0, result.d2());
    write(views, Role.X1, 0, result.x1());
    Givens.ModifiedRotation h = result.rotation();
    write(views, Role.PARAM, 0, h.flag());
    // As in the reference, the entries that the flag implies are left alone.
    if (h.flag() == -1 || h.flag() == 1) {
      write(views, Role.PARAM, 1, h.h11());
      write(views, Role.PARAM, 4, h.h22());
    }
    if (h.flag() == -1 || h.flag() == 0) {
      write(views, Role.PARAM, 2, h.h21(), h.h12());
    }
  }

  /**
   * The rotation that {@code rotm} applies. The reference BLAS tests the flag for -2, and otherwise
   * only for its sign.
   */
  static Givens.ModifiedRotation modified(Views views) {
    double[] entries = read(views, Role.PARAM);
    int flag = entries[0] == -2 ? -2 : (int) Math.signum(entries[0]);
    return new Givens.ModifiedRotation(flag, entries[1], entries[2], entries[3], entries[4]);
  }

  private static double[] read(Views views, Role role) {
    return views.contiguous(role).toDoubleArray();
  }

  private static void write(Views views, Role role, long position, double... values) {
    OperandLocation location = views.location(role);
    location.buffer().write(location.offset() + position, values);
  }
}
