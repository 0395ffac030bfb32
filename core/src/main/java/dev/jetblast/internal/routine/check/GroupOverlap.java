package dev.jetblast.internal.routine.check;

import dev.jetblast.internal.operation.View;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/**
 * Decides exactly whether an output of a group shares memory with any other of its matrices, by one
 * walk over the runs of all of them in order of address.
 */
public final class GroupOverlap {
  /** The next run of one matrix. */
  private record Run(String name, int item, Footprint footprint, long index) {
    long start() {
      return footprint.start() + index * footprint.runStep();
    }

    long end() {
      return start() + footprint.runLength();
    }

    boolean isOutput() {
      return name.equals("c");
    }
  }

  private final PriorityQueue<Run> runs = new PriorityQueue<>(Comparator.comparingLong(Run::start));

  private GroupOverlap() {}

  public static void requireDisjoint(List<View> a, List<View> b, List<View> c) {
    GroupOverlap overlap = new GroupOverlap();
    overlap.add("a", a, c);
    overlap.add("b", b, c);
    overlap.add("c", c, c);
    overlap.walk();
  }

  private void add(String name, List<View> views, List<View> outputs) {
    for (int item = 0; item < views.size(); item++) {
      View view = views.get(item);
      if (!view.isEmpty() && Overlap.mayShare(view, outputs.getFirst())) {
        runs.add(new Run(name, item, Footprint.of(view), 0));
      }
    }
  }

  private void walk() {
    Run furthest = null;
    Run lastOutput = null;
    for (Run run = runs.poll(); run != null; run = runs.poll()) {
      Run earlier = run.isOutput() ? furthest : lastOutput;
      if (earlier != null && run.start() < earlier.end()) {
        throw run.isOutput() ? collision(earlier, run) : collision(run, earlier);
      }
      furthest = furthest == null || run.end() > furthest.end() ? run : furthest;
      lastOutput = run.isOutput() ? run : lastOutput;
      if (run.index + 1 < run.footprint.runs()) {
        runs.add(new Run(run.name, run.item, run.footprint, run.index + 1));
      }
    }
  }

  private static IllegalArgumentException collision(Run other, Run output) {
    return Check.error(
        "group: %s, item %s shares elements with the output c, item %s",
        other.name, other.item, output.item);
  }
}
