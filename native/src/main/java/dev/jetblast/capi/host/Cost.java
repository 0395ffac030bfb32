package dev.jetblast.capi.host;

import dev.jetblast.capi.call.Call;
import dev.jetblast.capi.call.Operand;
import dev.jetblast.capi.call.Shape;
import dev.jetblast.capi.table.Parameter;
import dev.jetblast.capi.table.Role;

/**
 * The estimated cost of a call of level 3.
 *
 * @param operations real multiplications and additions
 * @param bytes what has to travel to a GPU and back
 */
record Cost(double operations, double bytes, double hostSeconds) {
  /**
   * One core's FLOP/s times the bytes of a real. It assumes 40 GFLOP/s in double precision, as a
   * fast core with 256-bit vectors gives. Too high a guess only keeps a call on the host.
   */
  private static final double CORE_RATE = 320e9;

  private static final double ROUND_TRIP_SECONDS = 100e-6;

  /** Leaves room for shapes on which a GPU is slower than on the one that was timed. */
  private static final double MARGIN = 1.25;

  static Cost of(Call call, int cores) {
    double n = (double) call.get(Role.N);
    double m = call.has(Role.M) ? (double) call.get(Role.M) : n;
    double depth =
        call.has(Role.K) ? (double) call.get(Role.K) : call.option(Role.SIDE) == 'L' ? m : n;
    int perTerm =
        switch (call.action()) {
          case SYRK, HERK, TRMM, TRSM -> 1;
          default -> 2;
        };
    double operations = m * n * depth * perTerm * (call.type().isComplex() ? 4 : 1);
    double elements = 0;
    for (Parameter parameter : call.routine().operands()) {
      Shape shape = Operand.of(call, parameter).shape();
      int trips = parameter.written() && !call.isZero(Role.BETA) ? 2 : 1;
      elements += (double) shape.lines() * (double) shape.length() * trips;
    }
    return new Cost(
        operations,
        elements * call.type().bytes(),
        operations * call.type().real().bytes() / (CORE_RATE * cores));
  }

  boolean isFasterOn(Speeds gpu) {
    double seconds =
        ROUND_TRIP_SECONDS + bytes / gpu.bytesPerSecond() + operations / gpu.operationsPerSecond();
    return seconds * MARGIN < hostSeconds;
  }
}
