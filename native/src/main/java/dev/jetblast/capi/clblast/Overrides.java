package dev.jetblast.capi.clblast;

import static dev.jetblast.capi.clblast.StatusException.require;

import dev.jetblast.capi.call.Call;
import dev.jetblast.capi.call.Pointers;
import dev.jetblast.capi.table.Role;
import dev.jetblast.capi.table.TextTable;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * {@code CLBlastOverrideParameters}. Its values tune CLBlast's own kernels, so they are ignored,
 * but they are checked as CLBlast checks them.
 */
final class Overrides {
  private static final Set<Long> PRECISIONS = Set.of(16L, 32L, 64L, 3232L, 6464L);
  private static final List<List<String>> KERNELS = TextTable.read(Overrides.class, "kernels.txt");

  private Overrides() {}

  static void check(Call call) {
    OpenCl.requireDevice(call.get(Role.DEVICE));
    String kernel = text(call.get(Role.KERNEL_NAME));
    List<String> row =
        KERNELS.stream()
            .filter(candidate -> candidate.getFirst().equals(kernel))
            .findAny()
            .orElseThrow(() -> new StatusException(Status.DATABASE_ERROR));
    require(PRECISIONS.contains(call.get(Role.PRECISION)), Status.DATABASE_ERROR);
    Set<String> given = new HashSet<>();
    for (long index = 0; index < call.get(Role.PARAMETER_COUNT); index++) {
      require(call.get(Role.PARAMETER_NAMES) != 0, Status.INVALID_VALUE);
      given.add(text(Pointers.word(call.get(Role.PARAMETER_NAMES), index)));
    }
    require(given.containsAll(row.subList(1, row.size())), Status.MISSING_OVERRIDE_PARAMETER);
  }

  private static String text(long address) {
    require(address != 0, Status.INVALID_VALUE);
    return Pointers.ALL.getString(address);
  }
}
