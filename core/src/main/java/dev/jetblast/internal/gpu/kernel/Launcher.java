package dev.jetblast.internal.gpu.kernel;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.operation.Memory;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.View;
import org.jspecify.annotations.Nullable;

/** Collects a kernel's arguments in order, then launches it. See {@code operands.h}. */
public interface Launcher {
  DeviceTraits device();

  /** The queue, for workspace and for operations that prepare this one. */
  Executor executor();

  /** Adds an {@code int64}. */
  Launcher size(long value);

  /** Adds an {@code int}. */
  Launcher integer(int value);

  /** Adds a {@code number}, from a factor that is known on the host. */
  Launcher number(Scalar scalar, Precision precision);

  /** Adds a pointer to global memory. */
  Launcher pointer(@Nullable Memory memory);

  /**
   * Adds a pointer to the queue's counters, one {@code bits32} for each compute unit. They are
   * zero, and the kernel must leave them so.
   */
  Launcher counters();

  /** Adds a {@code SCALAR}. */
  Launcher scalar(Scalar scalar, Precision precision);

  /** Adds a {@code VIEW}. */
  Launcher view(View view);

  /** Adds a {@code STRUCTURE}. */
  Launcher structure(View view);

  /** Adds a {@code TensorMap} of a view whose columns are its lines. */
  Launcher tensorMap(View lines, int boxLength, int boxLines);

  /** Launches, and starts an empty list of arguments. */
  void launch(long groups);
}
