package dev.jetblast.internal.tuner;

import dev.jetblast.internal.store.CodeCache;
import dev.jetblast.internal.store.Components;
import dev.jetblast.internal.trial.Call;
import dev.jetblast.internal.trial.Workload;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A kernel and the calls that it is timed on. A configuration serves all calls of its variant, so
 * it is judged on several where the workloads have them.
 */
public record Task(Tunable kernel, List<Call> calls, int rank) {
  private static final int MOST_CALLS = 3;

  /** One task for each kernel that the workloads run, the most urgent first. */
  public static List<Task> of(Target target, List<Workload> workloads) {
    Map<Record, Task> tasks = new LinkedHashMap<>();
    for (Workload workload : workloads) {
      Call call = workload.call();
      for (Tunable kernel : target.kernelsOf(call)) {
        Task task =
            tasks.computeIfAbsent(
                kernel.variant(), _ -> new Task(kernel, new ArrayList<>(), workload.rank()));
        if (task.calls.isEmpty() || (workload.rank() == task.rank && task.gainsFrom(call))) {
          task.calls.add(call);
        }
      }
    }
    return List.copyOf(tasks.values());
  }

  private boolean gainsFrom(Call call) {
    return calls.size() < MOST_CALLS
        && calls.getFirst().routine().equals(call.routine())
        && calls.stream().map(Task::sizes).noneMatch(sizes(call)::equals);
  }

  private static List<Long> sizes(Call call) {
    return List.of(call.m(), call.n(), call.k(), call.batch());
  }

  /** Names the task in a journal. */
  String key() {
    return CodeCache.key(kernel.family(), Components.text(kernel.variant()), calls.toString());
  }
}
