package dev.jetblast.internal.cpu.runtime;

import dev.jetblast.internal.operation.Executor;

/** A queue of the cpu device, as the calls that run on it see it. */
public interface HostQueue extends Executor {
  /** Begins a call, which must be closed. */
  Call call();

  /** The threads that a long call may use. */
  Workers workers();
}
