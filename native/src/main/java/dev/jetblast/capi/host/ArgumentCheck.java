package dev.jetblast.capi.host;

import dev.jetblast.capi.call.Call;
import dev.jetblast.capi.call.Operand;
import dev.jetblast.capi.table.Action;
import dev.jetblast.capi.table.Api;
import dev.jetblast.capi.table.Parameter;
import dev.jetblast.capi.table.Role;

/** The checks that the reference makes before it calls {@code xerbla}. */
final class ArgumentCheck {
  private ArgumentCheck() {}

  /** The position, from 1, of the first bad argument in the caller's own list; or 0. */
  static int firstBad(Call call) {
    // Level 1 has no bad arguments.
    if (!call.has(Role.LAYOUT)) {
      return 0;
    }
    int position = call.api() == Api.FORTRAN ? -1 : 0;
    for (Parameter parameter : call.routine().parameters()) {
      position += parameter.hasStep() ? 2 : 1;
      if (!isValid(call, parameter)) {
        return position;
      }
    }
    return 0;
  }

  /**
   * The options and sizes that give a matrix its shape come before it, so they are already checked.
   */
  private static boolean isValid(Call call, Parameter parameter) {
    Role role = parameter.role();
    return switch (role.kind()) {
      case OPTION -> call.option(role) != 0 && !isWrongTransposition(call, role);
      case SIZE, SIZE_OR_ZERO -> call.get(role) >= 0;
      case VECTOR -> call.step(role) != 0;
      case MATRIX ->
          !parameter.hasStep()
              || call.step(role) >= Math.max(1, Operand.of(call, parameter).shape().width());
      default -> true;
    };
  }

  /** For complex types, herk and her2k refuse 'T', and syrk and syr2k refuse 'C'. */
  private static boolean isWrongTransposition(Call call, Role role) {
    boolean hermitian = call.action() == Action.HERK || call.action() == Action.HER2K;
    return role == Role.TRANS_A
        && call.action().isRankK()
        && call.type().isComplex()
        && call.option(role) == (hermitian ? 'T' : 'C');
  }
}
