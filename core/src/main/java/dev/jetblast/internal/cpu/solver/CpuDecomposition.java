package dev.jetblast.internal.cpu.solver;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.jetblast.internal.cpu.kernel.Kernels;
import dev.jetblast.internal.cpu.runtime.Call;
import dev.jetblast.internal.cpu.runtime.Operand;
import dev.jetblast.internal.cpu.runtime.Pieces;
import dev.jetblast.internal.cpu.runtime.Scratch;
import dev.jetblast.internal.cpu.solver.InterleaveLoop.Plan;
import dev.jetblast.internal.decomposition.Layout;
import dev.jetblast.internal.decomposition.Program;
import dev.jetblast.internal.operation.Batch;
import dev.jetblast.internal.operation.Decomposition;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Slot;
import dev.jetblast.internal.operation.View;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decompositions on the host. A thread interleaves some packs of items in its scratch, so that each
 * item has a vector lane, runs the stages there, and moves the results back.
 */
public final class CpuDecomposition {
  /** Small items are taken so many packs at a time as stay in the first-level cache. */
  private static final int RUN_BYTES = 16 << 10;

  /** A multiply-add in every lane. */
  private static final double LANE_NANOS = 0.35;

  /** The operations of a blocked method on a tiny item. */
  private static final double BLOCKED_NANOS = 20_000;

  // Divide and conquer, for each value and for each pair of them.
  private static final double ROOT_NANOS = 2000;
  private static final double ROOT_TERM_NANOS = 25;

  /** A pack of larger items is slowed by leaving the second-level cache. */
  private static final int LARGEST_ITEM_BYTES = 80 << 10;

  private final Decomposition operation;
  private final Program program;
  private final Layout layout;
  private final Precision real;
  private final int lanes;
  private final List<Transfer> loads;
  private final List<Transfer> stores;

  /**
   * An operand and its slot.
   *
   * @param plan null for indices
   */
  private record Transfer(Operand operand, Slot slot, @Nullable Plan plan) {}

  private CpuDecomposition(Decomposition operation, Call call) {
    this.operation = operation;
    program = Program.of(operation.method(), operation.sizes());
    layout = new Layout(program.slots(), operation.precision(), operation.sizes());
    real = operation.precision().real();
    lanes = Kernels.lanes(real);
    loads = transfers(call, operation.inputs(), operation.method().inputs(), layout, true);
    stores = transfers(call, operation.outputs(), operation.method().outputs(), layout, false);
  }

  private static List<Transfer> transfers(
      Call call, List<View> views, List<Slot> slots, Layout layout, boolean loads) {
    List<Transfer> transfers = new ArrayList<>();
    for (int index = 0; index < views.size(); index++) {
      View view = views.get(index);
      Slot slot = slots.get(index);
      if (!view.isEmpty()) {
        Plan plan =
            slot.kind() == Slot.Kind.INDEX ? null : InterleaveLoop.plan(view, layout, slot, loads);
        transfers.add(new Transfer(call.operand(view), slot, plan));
      }
    }
    return transfers;
  }

  /**
   * Compares two estimates. A pack takes its time however few of its lanes hold an item, and the
   * blocked methods pay for some dozens of operations on each.
   */
  public static boolean suits(Decomposition operation) {
    Precision precision = operation.precision();
    Decomposition.Sizes sizes = operation.sizes();
    double parts = precision.isComplex() ? 3 : 1;
    long packs = Math.ceilDiv(operation.count(), Kernels.lanes(precision.real()));
    double inLanes = packs * operation.multiplyAdds() * parts * LANE_NANOS;
    double blocked =
        BLOCKED_NANOS + sizes.multiplyAdds() * parts * Pieces.nanos(precision.real()) / 3;
    if (operation.method().findsSpectrum()) {
      blocked += sizes.n() * (ROOT_NANOS + sizes.n() * ROOT_TERM_NANOS);
    }
    long bytes =
        sizes.m()
            * ((long) sizes.n() + Math.min(sizes.k(), Decomposition.LARGEST_SHORT_SIDE))
            * precision.bytes();
    return bytes <= LARGEST_ITEM_BYTES && inLanes <= operation.count() * blocked;
  }

  public static void run(Decomposition operation, Call call) {
    CpuDecomposition work = new CpuDecomposition(operation, call);
    double nanosPerItem =
        (8.0 * work.layout.cells() + operation.multiplyAdds())
            * Pieces.nanos(operation.precision());
    call.workers()
        .split(
            Math.ceilDiv(operation.count(), work.lanes),
            nanosPerItem * work.lanes / 2,
            (from, to) -> work.runPacks(call, from, to));
  }

  private void runPacks(Call call, long from, long to) {
    long packLength = (long) layout.cells() * lanes;
    int most =
        Math.clamp(RUN_BYTES / (packLength * real.bytes()), 1, (int) Math.min(to - from, 64));
    long[] starts = new long[most * lanes];
    long[] numbers = DecompositionLoop.numbers(layout, operation.parameter());
    boolean preconditioned = Program.isPreconditioned(operation.method(), layout.sizes());
    MemorySegment ordinals = Ordinals.upTo(real, layout.sizes());
    try (Scratch scratch = Scratch.take(call, real, most * packLength)) {
      MemorySegment cells = scratch.vector(real).data();
      for (long pack = from; pack < to; pack += most) {
        int packs = (int) Math.min(most, to - pack);
        move(loads, pack * lanes, packs, cells, starts);
        for (int stage = 0; stage < program.stages().size(); stage++) {
          new DecompositionLoop(operation.precision(), operation.method(), preconditioned, stage)
              .run(cells, ordinals, packs, program.stages().get(stage).mostTurns(), numbers);
        }
        move(stores, pack * lanes, packs, cells, starts);
      }
    }
  }

  private void move(
      List<Transfer> transfers, long first, int packs, MemorySegment cells, long[] starts) {
    int items = (int) Math.min((long) packs * lanes, operation.count() - first);
    for (Transfer transfer : transfers) {
      View view = transfer.operand.view();
      findStarts(view, first, items, starts);
      if (transfer.plan == null) {
        storeIndices(transfer, items, cells, starts);
      } else {
        transfer.plan.run(transfer.operand.data(), MemorySegment.ofArray(starts), cells, packs);
      }
    }
  }

  /** Lanes past the end of the batch repeat its last item, and store the same results again. */
  private static void findStarts(View view, long first, int items, long[] starts) {
    int components = view.precision().components();
    Batch batch = view.batch();
    boolean listed = batch instanceof Batch.Listed;
    long stride = batch.stride();
    for (int lane = 0; lane < starts.length; lane++) {
      long item = first + Math.min(lane, items - 1);
      starts[lane] = (view.offset() + (listed ? batch.start(item) : item * stride)) * components;
    }
  }

  private void storeIndices(Transfer transfer, int items, MemorySegment cells, long[] starts) {
    long packLength = (long) layout.cells() * lanes;
    long cell = (long) layout.start(transfer.slot) * lanes;
    boolean skipsZeros = transfer.slot == Slot.STATUS && operation.keepsFailures();
    MemorySegment target = transfer.operand.data();
    for (int first = 0; first < items; first += lanes, cell += packLength) {
      for (int lane = 0; lane < Math.min(lanes, items - first); lane++) {
        long value = (long) real.load(cells, cell + lane);
        if (value != 0 || !skipsZeros) {
          target.setAtIndex(JAVA_LONG_UNALIGNED, starts[first + lane], value);
        }
      }
    }
  }
}
