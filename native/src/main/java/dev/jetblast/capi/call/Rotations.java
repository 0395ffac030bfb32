package dev.jetblast.capi.call;

import dev.jetblast.Complex;
import dev.jetblast.Givens;
import dev.jetblast.capi.table.Role;
import dev.jetblast.internal.standin.Conventions;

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
    Conventions.store(result.rotation(), (index, value) -> write(views, Role.PARAM, index, value));
  }

  static Givens.ModifiedRotation modified(Views views) {
    return Conventions.rotation(read(views, Role.PARAM));
  }

  private static double[] read(Views views, Role role) {
    return views.contiguous(role).toDoubleArray();
  }

  private static void write(Views views, Role role, long position, double... values) {
    OperandLocation location = views.location(role);
    location.buffer().write(location.offset() + position, values);
  }
}
