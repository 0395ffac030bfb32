package dev.jetblast.internal.cpu.runtime;

import dev.jetblast.DriverException;
import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.cpu.kernel.Kernels;
import dev.jetblast.internal.operation.Memory;
import dev.jetblast.internal.operation.Precision;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Room for the length of one call, with undefined contents. Blocks are kept for the whole process,
 * and a thread looks first where it has put its last one, which may still be in its cache.
 */
public final class Scratch implements AutoCloseable {
  private static final int SMALLEST_BITS = 12;

  /** Larger blocks are workspace of the queue. */
  private static final int LARGEST_BITS = 23;

  /** Of blocks this large, which threads share, there are fewer. */
  private static final int SHARED_BITS = 21;

  private static final int SLOTS = 2 * Workers.CORES + 2;
  private static final int SHARED_SLOTS = Math.max(2, Workers.CORES);
  private static final long PAGE = 4096;

  /** Slots this far apart lie in different lines of the cache. */
  private static final int SPACING = 16;

  /** For floats and then for doubles, for each size, the idle blocks. */
  private static final AtomicReferenceArray<@Nullable Scratch> IDLE =
      new AtomicReferenceArray<>(2 * (LARGEST_BITS + 1) * SLOTS * SPACING);

  /** A brief call finds up to three blocks of this size in its slot, without an atomic step. */
  private static final int BRIEF_BITS = 15;

  private static final int BRIEF_BLOCKS = 3;
  private static final @Nullable Scratch[] OF_SLOTS =
      new Scratch[2 * BRIEF_BLOCKS * BriefCalls.SLOTS];

  /** The kind of a block that is not put back among the idle ones. */
  private static final int UNPOOLED = 0;

  private final MemorySegment data;
  private final int kind;
  private final @Nullable Arena arena;
  private final @Nullable Memory workspace;

  private Scratch(MemorySegment data, int kind, @Nullable Arena arena, @Nullable Memory workspace) {
    this.data = data;
    this.kind = kind;
    this.arena = arena;
    this.workspace = workspace;
  }

  /** Room for so many elements of the type in which those of the given one are summed. */
  public static Scratch take(Call call, Precision precision, long elements) {
    long bytes = elements * precision.arithmetic().bytes();
    int bits =
        Math.max(SMALLEST_BITS, Long.SIZE - Long.numberOfLeadingZeros(Math.max(1, bytes - 1)));
    if (bits > LARGEST_BITS) {
      Memory workspace = call.executor().workspace(bytes);
      return new Scratch(((HostMemory) workspace).segment(), UNPOOLED, null, workspace);
    }
    boolean doubles = precision.isDouble() && !Kernels.TARGET.isMachineCode();
    int own =
        call.slot() == BriefCalls.NO_SLOT || bits > BRIEF_BITS ? BRIEF_BLOCKS : call.nextScratch();
    if (own < BRIEF_BLOCKS) {
      int index = 2 * (call.slot() * BRIEF_BLOCKS + own) + (doubles ? 1 : 0);
      Scratch kept = OF_SLOTS[index];
      if (kept == null) {
        kept = allocate(UNPOOLED, 1 << BRIEF_BITS, doubles);
        OF_SLOTS[index] = kept;
      }
      return kept;
    }
    int kind = 2 * bits + (doubles ? 1 : 0);
    for (int turn = 0; turn < slots(kind); turn++) {
      int slot = slot(kind, turn);
      Scratch idle = IDLE.get(slot);
      if (idle != null && IDLE.compareAndSet(slot, idle, null)) {
        return idle;
      }
    }
    return allocate(kind, 1 << bits, doubles);
  }

  /** Machine code wants aligned memory, and a JVM class wants arrays for their cheap checks. */
  @SuppressWarnings("restricted")
  private static Scratch allocate(int kind, int bytes, boolean doubles) {
    if (!Kernels.TARGET.isMachineCode()) {
      MemorySegment array =
          doubles
              ? MemorySegment.ofArray(new double[bytes / Double.BYTES])
              : MemorySegment.ofArray(new float[bytes / Float.BYTES]);
      return new Scratch(array, kind, null, null);
    }
    Arena arena = Arena.ofShared();
    try {
      // Without the arena's scope, threads do not contend for its count at each call of a kernel.
      long address = arena.allocate(bytes, PAGE).address();
      return new Scratch(MemorySegment.ofAddress(address).reinterpret(bytes), kind, arena, null);
    } catch (OutOfMemoryError full) {
      throw new DriverException("malloc of " + bytes + " bytes", "ENOMEM", "");
    }
  }

  private static int slots(int kind) {
    return kind / 2 >= SHARED_BITS ? SHARED_SLOTS : SLOTS;
  }

  private static int slot(int kind, int turn) {
    return SPACING
        * (kind * SLOTS + ((char) Thread.currentThread().threadId() + turn) % slots(kind));
  }

  /** The blocks of a brief call's slot need not be. */
  boolean mustBeClosed() {
    return kind != UNPOOLED || workspace != null;
  }

  public MemorySegment data() {
    return data;
  }

  /** Column-major items, from the start on. */
  public Block block(Precision precision, long columnStride, long itemStride) {
    return new Block(data, precision.arithmetic(), 0, 1, columnStride, itemStride, false);
  }

  public Block vector(Precision precision) {
    return block(precision, 0, 0);
  }

  @Override
  public void close() {
    if (workspace != null) {
      workspace.close();
    }
    if (kind == UNPOOLED) {
      return;
    }
    for (int turn = 0; turn < slots(kind); turn++) {
      if (IDLE.compareAndSet(slot(kind, turn), null, this)) {
        return;
      }
    }
    if (arena != null) {
      arena.close();
    }
  }
}
