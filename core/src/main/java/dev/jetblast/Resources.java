package dev.jetblast;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;

/** What a queue has handed out and must release when it is closed. */
final class Resources {
  private final IdentityHashMap<Object, Runnable> releases = new IdentityHashMap<>();
  private boolean open = true;

  void add(Object resource, Runnable release) {
    synchronized (this) {
      if (open) {
        releases.put(resource, release);
        return;
      }
    }
    release.run();
    throw new IllegalStateException("the Blas is closed");
  }

  /** Releases a resource, unless that has been done. */
  void release(Object resource) {
    Runnable release;
    synchronized (this) {
      release = releases.remove(resource);
    }
    if (release != null) {
      release.run();
    }
  }

  /** Releases all resources and then runs the last steps, each even if an earlier one fails. */
  void close(Runnable... lastSteps) {
    List<Runnable> steps;
    synchronized (this) {
      if (!open) {
        return;
      }
      open = false;
      steps = new ArrayList<>(releases.values());
      releases.clear();
    }
    steps.addAll(List.of(lastSteps));
    RuntimeException first = null;
    for (Runnable step : steps) {
      try {
        step.run();
      } catch (RuntimeException failure) {
        first = first == null ? failure : first;
      }
    }
    if (first != null) {
      throw first;
    }
  }
}
