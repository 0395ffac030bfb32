package dev.jetblast.internal.standin.lapack;

import dev.jetblast.internal.cpu.CpuExecutor;
import dev.jetblast.internal.cpu.runtime.HostMemory;
import dev.jetblast.internal.device.ManagedQueue;
import dev.jetblast.internal.operation.HostData;
import dev.jetblast.internal.operation.Memory;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.View;
import dev.jetblast.internal.routine.Copies;
import dev.jetblast.internal.routine.check.Extents;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/**
 * The memory of one call. A step takes views of its host matrices from here, runs a routine on
 * them, and calls {@link #finish}. On {@code cpu} the views are of the caller's own memory, and on
 * any other device they are of copies.
 */
final class Staging implements AutoCloseable {
  private static final CpuExecutor HOST = new CpuExecutor();

  /** Scratch up to this length is on the heap, so that small calls share no pool. */
  private static final int LONGEST_ARRAY = 4096;

  private record Result(Memory copy, HostMatrix target) {}

  final ManagedQueue executor;

  private final List<Result> results = new ArrayList<>();
  private final List<Memory> owned = new ArrayList<>();

  Staging(ManagedQueue executor) {
    this.executor = executor;
  }

  /** A matrix with undefined elements, which lasts until the call ends. */
  HostMatrix scratch(Precision precision, int rows, int columns) {
    long reals = (long) rows * columns * precision.components();
    return HostMatrix.compact(scratch(precision.real(), reals), precision, rows, columns);
  }

  private MemorySegment scratch(Precision real, long length) {
    if (length <= LONGEST_ARRAY) {
      return real.isDouble()
          ? MemorySegment.ofArray(new double[(int) length])
          : MemorySegment.ofArray(new float[(int) length]);
    }
    Memory memory = HOST.workspace(length * real.bytes());
    owned.add(memory);
    return ((HostMemory) memory).segment();
  }

  HostMatrix copyOf(HostMatrix matrix) {
    HostMatrix copy = scratch(matrix.precision(), matrix.rows(), matrix.columns());
    copy.copyFrom(matrix);
    return copy;
  }

  void copyAdjoint(HostMatrix source, HostMatrix target) {
    Copies.omatcopy(executor, Scalar.ONE, reading(source).adjoint(), writing(target));
    finish();
  }

  View reading(HostMatrix matrix) {
    return view(matrix, true, false);
  }

  View writing(HostMatrix matrix) {
    return view(matrix, false, true);
  }

  View updating(HostMatrix matrix) {
    return view(matrix, true, true);
  }

  private View view(HostMatrix matrix, boolean read, boolean written) {
    Precision precision = matrix.precision();
    int rows = matrix.rows();
    int columns = matrix.columns();
    if (executor.executor() instanceof CpuExecutor cpu) {
      Memory inPlace = cpu.wrap(matrix.segment());
      return Extents.matrix(inPlace, precision, false, 0, rows, columns, matrix.leadingDimension());
    }
    Memory copy = executor.allocate((long) rows * columns * precision.bytes());
    owned.add(copy);
    if (read) {
      HostMatrix source = matrix.isCompact() ? matrix : copyOf(matrix);
      executor.write(HostData.of(source.segment()), copy, 0);
    }
    if (written) {
      results.add(new Result(copy, matrix));
    }
    return View.compact(copy, precision, rows, columns);
  }

  /** Brings what the step has written to the host. The gaps between columns are left alone. */
  void finish() {
    for (Result result : results) {
      HostMatrix target = result.target;
      if (target.isCompact()) {
        executor.read(result.copy, 0, HostData.of(target.segment()));
      } else {
        HostMatrix compact = scratch(target.precision(), target.rows(), target.columns());
        executor.read(result.copy, 0, HostData.of(compact.segment()));
        target.copyFrom(compact);
      }
    }
    results.clear();
  }

  /** Frees in reverse, so that a like call finds the pool's blocks in the order that it needs. */
  @Override
  public void close() {
    for (int index = owned.size() - 1; index >= 0; index--) {
      owned.get(index).close();
    }
  }
}
