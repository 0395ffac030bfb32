package dev.jetblast.internal.gpu.kernel;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.operation.Batch;
import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.operation.Memory;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.Structure;
import dev.jetblast.internal.operation.View;
import org.jspecify.annotations.Nullable;

/**
 * Collects a kernel's arguments in order, then launches it.
 *
 * <p>Each argument has the name of the kernel's parameter. A real launch ignores the names, so they
 * cost nothing; {@code KernelArgumentsTest} checks them, and the types, against the kernel's
 * source.
 */
public interface Launcher {
  DeviceTraits device();

  /** The queue, for workspace and for operations that prepare this one. */
  Executor executor();

  /** Sets what precedes the following names that begin with an underscore. */
  default Launcher prefix(String name) {
    return this;
  }

  Launcher int64(String name, long value);

  Launcher int32(String name, int value);

  /** Adds an {@code int} that is 0 or 1. */
  default Launcher flag(String name, boolean value) {
    return int32(name, value ? 1 : 0);
  }

  /** Adds a value of the type's arithmetic, from a factor that is known on the host. */
  Launcher number(String name, Scalar scalar, Precision precision);

  /** Adds a pointer to global memory. */
  Launcher pointer(String name, @Nullable Memory memory);

  /**
   * Adds a pointer to the queue's counters, one {@code bits32} for each compute unit. They are
   * zero, and the kernel must leave them so.
   */
  Launcher counters(String name);

  /** Adds the {@code TensorMap} of a column-major view, for boxes of the given size. */
  Launcher tensorMap(String name, View view, int boxRows, int boxColumns);

  /** Adds a {@code SCALAR} of {@code operands.h}. */
  default Launcher scalar(String name, Scalar scalar, Precision precision) {
    View values = scalar.perItem();
    return prefix(name)
        .number(name, scalar, precision)
        .pointer("_values", values == null ? null : values.memory())
        .int64("_offset", values == null ? 0 : values.offset())
        .int64("_stride", values == null ? 0 : values.rowStride())
        .flag("_conjugate", values != null && values.conjugate());
  }

  /** Adds a {@code VIEW} of {@code operands.h}. */
  default Launcher view(String name, View view) {
    prefix(name).pointer(name, view.memory()).int64("_offset", view.offset());
    int64("_row_stride", view.rowStride()).int64("_column_stride", view.columnStride());
    return items(view.batch()).flag("_conjugate", view.conjugate());
  }

  /** Adds the two parameters of a {@code VIEW} that say where its items start. */
  default Launcher items(Batch batch) {
    return batch instanceof Batch.Listed(var table)
        ? int64("_item_stride", table.isWide() ? 1 : 0).pointer("_starts", table.memory())
        : int64("_item_stride", batch.stride()).pointer("_starts", null);
  }

  /** Adds a {@code VIEW} and its {@code STRUCTURE}. */
  default Launcher structuredView(String name, View view) {
    Structure structure = view.structure();
    return view(name, view)
        .int64("_below", structure.below())
        .int64("_above", structure.above())
        .int32("_kind", Source.numberOf(structure.kind()))
        .int32("_row_curve", structure.rowCurve())
        .int32("_column_curve", structure.columnCurve());
  }

  /** Launches, and starts an empty list of arguments. */
  void launch(long groups);
}
