package dev.jetblast.internal.cpu.solver;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Int;
import dev.jetblast.internal.cpu.code.Kernel;
import dev.jetblast.internal.cpu.code.Pointer;
import dev.jetblast.internal.cpu.code.Target;
import dev.jetblast.internal.cpu.kernel.KernelCache;
import dev.jetblast.internal.cpu.kernel.Kernels;
import dev.jetblast.internal.cpu.kernel.Key;
import dev.jetblast.internal.cpu.kernel.Loop;
import dev.jetblast.internal.decomposition.Layout;
import dev.jetblast.internal.decomposition.Program;
import dev.jetblast.internal.decomposition.Program.Stage;
import dev.jetblast.internal.operation.Decomposition.Method;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Slot;
import dev.jetblast.internal.operation.Slot.Size;
import java.lang.foreign.MemorySegment;

/**
 * One stage of a decomposition, for any size, on packs of as many items as a vector has lanes. A
 * stage that iterates takes one turn in each call.
 */
record DecompositionLoop(Precision precision, Method method, boolean preconditioned, int stage)
    implements Loop {
  private static final KernelCache COMPILED = new KernelCache();

  /** A band of columns and as many others that it is paired with fit in the first-level cache. */
  private static final int BAND_BYTES = 16 << 10;

  // The places of some numbers of a call.
  private static final int HAS_RUN = 2;
  private static final int PACKS = 3;

  /** The numbers of a call, which serve every stage, on one thread. */
  static long[] numbers(Layout layout, double parameter) {
    long lanes = Kernels.lanes(layout.precision().real());
    Size[] sizes = Size.values();
    long[] numbers = new long[PACKS + 4 + sizes.length + 2 * layout.slots().size()];
    int next = PACKS + 1;
    numbers[next++] = layout.cells() * lanes;
    numbers[next++] = Kernel.factor(parameter);
    long columnBytes =
        (layout.sizes().m() + layout.sizes().n() + 1L) * lanes * layout.precision().bytes();
    numbers[next++] = Math.max(3, BAND_BYTES / columnBytes) * lanes;
    for (Size size : sizes) {
      numbers[next++] = size.in(layout.sizes()) * lanes;
    }
    for (Slot slot : layout.slots()) {
      numbers[next++] = layout.start(slot) * lanes;
      numbers[next++] = layout.pitch(slot);
    }
    return numbers;
  }

  /** Runs the stage to its end. */
  void run(MemorySegment cells, MemorySegment ordinals, int packs, int mostTurns, long[] numbers) {
    Kernel kernel = COMPILED.get(key(), this);
    numbers[PACKS] = packs;
    int turns = 0;
    do {
      numbers[HAS_RUN] = 0;
      kernel.run(cells, ordinals, MemorySegment.NULL, numbers);
    } while (numbers[HAS_RUN] != 0 && ++turns < mostTurns);
  }

  Key key() {
    return Key.EMPTY.and(precision).and(method).and(preconditioned).and(stage);
  }

  @Override
  public Code write(Target target) {
    Code code = Loop.begin(target, precision.real(), WIDEST);
    Pointer pack = code.operand(Loop.storage(precision));
    Pointer ordinals = code.operand(Loop.storage(precision));
    code.reserve(1);
    Int packs = code.number();
    Int packStep = code.number();
    Program program = Program.of(method, preconditioned);
    LaneWriter writer = new LaneWriter(code, precision, program.slots(), pack, ordinals);
    Stage own = program.stages().get(stage);
    var unfinished = own.unfinished();
    code.repeat(
        packs,
        _ -> {
          if (unfinished == null) {
            own.body().accept(writer);
          } else {
            writer.where(
                unfinished.apply(writer),
                () -> {
                  own.body().accept(writer);
                  code.result(HAS_RUN, code.constant(1));
                });
          }
          pack.advance(packStep);
        });
    return code;
  }
}
