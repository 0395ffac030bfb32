package dev.jetblast.internal.cpu.formula;

import dev.jetblast.internal.cpu.code.Kernel;
import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.cpu.kernel.Kernels;
import dev.jetblast.internal.cpu.kernel.Numbers;
import dev.jetblast.internal.cpu.runtime.Call;
import dev.jetblast.internal.cpu.runtime.HostMemory;
import dev.jetblast.internal.cpu.runtime.HostQueue;
import dev.jetblast.internal.cpu.runtime.Operand;
import dev.jetblast.internal.cpu.runtime.Workers;
import dev.jetblast.internal.operation.Argument;
import dev.jetblast.internal.operation.Elementwise;
import dev.jetblast.internal.operation.Memory;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.VectorRoutine;
import dev.jetblast.internal.operation.View;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Runs brief calls of level 1 without building an operation, in a third of the time. It uses the
 * same kernels as {@link CpuFormula}.
 */
@SuppressWarnings("EnumOrdinal") // The ordinal only indexes a table of kernels in this process.
public final class BriefVectors {
  private static final int TYPES = Precision.values().length;

  /** A kernel's fields are final, so a thread that sees it sees all of it. */
  private static final @Nullable Kernel[] KERNELS =
      new Kernel[2 * TYPES * VectorRoutine.values().length];

  private BriefVectors() {}

  /** Runs a call if it is brief and has single vectors, and says whether it did. */
  public static boolean run(
      HostQueue executor,
      VectorRoutine routine,
      View x,
      View y,
      double a,
      double b,
      double c,
      double d) {
    double nanos = y.rows() * CpuFormula.nanos(routine.expression(), y);
    if (Workers.repaysSharing(nanos) || y.count() != 1 || y.rows() == 0 || x.conjugate()) {
      return false;
    }
    boolean strided = x.rowStride() != 1 || y.rowStride() != 1;
    long xStart = x.offset() + x.batch().start(0);
    long yStart = y.offset() + y.batch().start(0);
    // Runs of 16-bit elements that are only moved go as half as many of F32.
    boolean inPairs =
        y.precision().isNarrow()
            && !strided
            && routine.numbers() == 0
            && ((xStart | yStart | y.rows()) & 1) == 0
            && Kernels.TARGET.isMachineCode();
    Precision type = inPairs ? Precision.F32 : y.precision();
    int halving = inPairs ? 1 : 0;
    int components = type.components();
    Kernel kernel = find(routine, type, strided);
    try (Call call = executor.call()) {
      var _ = call.expect(nanos);
      // The order is that of FormulaPlan.run.
      Numbers numbers = call.numbers().and((xStart * components) >> halving);
      if (routine.readsX()) {
        numbers.and((yStart * components) >> halving);
      }
      numbers.and(y.rows() >> halving);
      if (routine.numbers() == 1) {
        numbers.and(a, b);
      } else if (routine.numbers() > 1) {
        numbers.and(a, 0).and(b, 0).and(c, 0).and(d, 0);
      }
      numbers.and(x.rowStride() * components).and(y.rowStride() * components);
      call.run(
          kernel,
          call.segment(x.memory()),
          call.segment(y.memory()),
          MemorySegment.NULL,
          MemorySegment.NULL);
    }
    return true;
  }

  private static Kernel find(VectorRoutine routine, Precision type, boolean strided) {
    int index = 2 * (routine.ordinal() * TYPES + type.ordinal()) + (strided ? 1 : 0);
    Kernel kernel = KERNELS[index];
    if (kernel == null) {
      kernel = compile(routine, type, strided ? 2 : 1);
      KERNELS[index] = kernel;
    }
    return kernel;
  }

  /** Compiles for placeholder vectors, since the kernel must serve any two. */
  private static Kernel compile(VectorRoutine routine, Precision type, int increment) {
    Memory nothing = new HostMemory(MemorySegment.NULL, () -> {});
    Elementwise operation =
        routine.on(
            View.dense(nothing, type, 0, 2, 1, increment, 0),
            View.dense(nothing, type, 1, 2, 1, increment, 0),
            0,
            0,
            0,
            0);
    List<Argument> operands = new ArrayList<>(operation.inputs());
    operands.addAll(operation.outputs());
    @Nullable Block[] blocks = new Block[operands.size()];
    for (int index = 0; index < blocks.length; index++) {
      if (operands.get(index) instanceof View view) {
        blocks[index] = new Operand(view, MemorySegment.NULL).block(0);
      }
    }
    FormulaPlan plan =
        FormulaPlan.of(
            operation.expression(), operation.arithmetic(), operation.inputs(), blocks, 2, 1, 1);
    return Objects.requireNonNull(plan.onlyKernel());
  }
}
