package dev.jetblast.conformance;

import dev.jetblast.Device;
import dev.jetblast.ElementType;
import dev.jetblast.conformance.Targets.Target;
import dev.jetblast.internal.trial.Call;
import dev.jetblast.internal.trial.Routine;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Calls that between them reach every routine, for the proofs that are not about its results. */
final class EveryRoutine {
  private EveryRoutine() {}

  /**
   * A batch of small items of each routine, and one matrix that takes the blocked methods, in a
   * type that the seed picks. A slow compiler gets only the batches.
   */
  static List<Call> calls(Device device) {
    Random random = new Random(Rig.SEED);
    List<Call> calls = new ArrayList<>();
    for (Routine routine : Routine.ALL) {
      List<ElementType> types =
          ElementType.all().stream()
              .filter(routine.takes().and(type -> routine.runsOn(device, type)))
              .toList();
      if (types.isEmpty()) {
        continue;
      }
      ElementType type = types.get(random.nextInt(types.size()));
      calls.add(new Call(routine, type, 7, 5, 3, 9));
      if (!new Target(device, type).compilesSlowly()) {
        calls.add(new Call(routine, type, 130, 70, 9, 1));
      }
    }
    return calls;
  }
}
