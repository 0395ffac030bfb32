package dev.jetblast.internal.gpu.kernel.product;

import dev.jetblast.internal.gpu.kernel.product.BatchGemm.Access;
import dev.jetblast.internal.gpu.kernel.product.BatchGemm.Configuration;
import dev.jetblast.internal.operation.Precision;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;

/**
 * How one configuration of {@link BatchGemm} uses shared memory: the cheapest layout of each
 * operand, and where they lie.
 */
final class BatchStaging {
  static final int WARP = 32;
  private static final int BANKS = 32;

  /** A compute unit has four schedulers, each with its own registers for whole warps. */
  static final int SCHEDULERS = 4;

  private static final int REGISTERS_PER_SCHEDULER = 16384;

  /** Under a lower cap, ptxas refuses a kernel that has the FP64 mma. */
  private static final int MIN_F64_MMA_REGISTERS = 64;

  /**
   * What one operand costs a group, for one slice of the depth.
   *
   * @param instructions those that copy it and that threads reach it with, counted by warps
   * @param sharedCycles the cycles of shared memory, with its bank conflicts
   */
  record Traffic(BlockLayout layout, double instructions, double sharedCycles) {
    /**
     * As in {@link BatchCost}, an instruction weighs about as much as a cycle of shared memory. The
     * space has a price too, since it leaves room for fewer groups.
     */
    double cost() {
      return instructions + sharedCycles + layout.extent() / 64.0;
    }
  }

  /** What the kernel needs to know beside the layouts; starts are in bytes. */
  record Constants(
      int threadsDown,
      int threadsAcross,
      int step,
      int aStart,
      int bStart,
      int cStart,
      int stageBytes,
      int listsStart) {}

  final Traffic a;
  final Traffic b;
  final Traffic c;
  private final BatchGemm shape;
  private final Configuration tiling;
  private final int down;
  private final int across;

  BatchStaging(BatchGemm shape, Configuration tiling) {
    this.shape = shape;
    this.tiling = tiling;
    down = tiling.threadsDown();
    across = tiling.threadsAcross();
    a = input(shape.a(), shape.m(), tiling.blockRows(), tiling.tileRows(), true);
    b = input(shape.b(), shape.n(), tiling.blockColumns(), tiling.tileColumns(), false);
    c = result();
  }

  /** The warps that multiply, counted once for each round. */
  int warps() {
    return Math.ceilDiv(tiling.items() * down * across, WARP);
  }

  private Traffic input(Access access, int wholeSide, int side, int tile, boolean isA) {
    boolean kMajor = access.kMajor();
    int depth = tiling.depth();
    boolean narrow = shape.precision().isNarrow();
    int readLimit = tiling.tensor() ? (narrow && kMajor ? 2 : 1) : kMajor ? 4 : tile;
    // A lane of a tensor core reads a quarter of the depths, for each eight rows or columns.
    double elements =
        tiling.tensor()
            ? (isA ? tile / 2 : tile)
                * (narrow ? 2 * Math.ceilDiv(depth, 8) : Math.ceilDiv(depth, 4))
            : tile * depth;
    return cheapest(
        BlockLayout.candidates(
                access,
                shape.precision().bytes(),
                tiling.items(),
                kMajor ? side : depth,
                kMajor ? depth : side,
                kMajor ? shape.k() : wholeSide,
                false,
                false)
            .stream()
            .map(candidate -> candidate.readIn(readLimit))
            .map(
                layout -> {
                  int vector = kMajor || tiling.tensor() ? 1 : layout.readWidth();
                  IntUnaryOperator position =
                      lane -> {
                        int atSide =
                            tiling.tensor() ? lane / 4 : vector * (isA ? row(lane) : column(lane));
                        int atDepth = tiling.tensor() ? lane % 4 * (narrow ? 2 : 1) : 0;
                        return kMajor
                            ? atSide * layout.pitch() + atDepth
                            : atDepth * layout.pitch() + atSide;
                      };
                  return traffic(layout, elements / layout.readWidth(), position, false);
                })
            .toList());
  }

  private Traffic result() {
    int vector = shape.a().kMajor() ? 1 : a.layout.readWidth();
    int columnVector = shape.b().kMajor() ? 1 : b.layout.readWidth();
    // A widened result is not of the type that packs hold.
    int adjacentRows = shape.widened() ? 1 : tiling.tensor() ? 2 : vector;
    return cheapest(
        BlockLayout.candidates(
                shape.c(),
                shape.resultPrecision().bytes(),
                tiling.items(),
                tiling.blockColumns(),
                tiling.blockRows(),
                shape.m(),
                true,
                shape.triangular())
            .stream()
            .map(candidate -> candidate.readIn(adjacentRows))
            .map(
                layout ->
                    traffic(
                        layout,
                        (double) tiling.tileRows() * tiling.tileColumns() / layout.readWidth(),
                        lane ->
                            tiling.tensor()
                                ? lane / 4 * layout.pitch() + lane % 4 * 2
                                : column(lane) * columnVector * layout.pitch() + row(lane) * vector,
                        true))
            .toList());
  }

  private static Traffic cheapest(List<Traffic> candidates) {
    return Collections.min(candidates, Comparator.comparingDouble(Traffic::cost));
  }

  /** As {@code GRID_ROW} in {@code operands.h}. */
  private int row(int lane) {
    int thread = lane % (down * across);
    return inSquares() ? thread / 4 % (down / 2) * 2 + thread % 2 : thread % down;
  }

  private int column(int lane) {
    int thread = lane % (down * across);
    return inSquares() ? thread / 4 / (down / 2) * 2 + thread / 2 % 2 : thread / down;
  }

  private boolean inSquares() {
    return down % 2 == 0 && across % 2 == 0;
  }

  /**
   * @param accesses how often each thread reaches the staged block
   * @param position where in its item a lane does that
   */
  private Traffic traffic(
      BlockLayout layout, double accesses, IntUnaryOperator position, boolean isResult) {
    int[] addresses = new int[WARP];
    for (int lane = 0; lane < WARP; lane++) {
      int item = Math.min(lane / (down * across), layout.items() - 1);
      addresses[lane] = (item * layout.itemPitch() + position.applyAsInt(lane)) * layout.bytes();
    }
    int threads = tiling.groupThreads();
    int pieces = Math.ceilDiv(layout.runLength() + layout.misalignment(), layout.width());
    int lanes = layout.runs() == 1 ? threads : Math.min(pieces, threads);
    double runPasses =
        Math.ceilDiv(layout.runs(), threads / lanes) * (double) Math.ceilDiv(threads, WARP);
    double copies = runPasses * Math.ceilDiv(pieces, lanes);
    boolean cuts =
        isResult && (layout.misalignment() > 0 || layout.runLength() % layout.width() != 0);
    double cutCopies = cuts ? runPasses * Math.ceilDiv(3 * layout.width() / 2, lanes) : 0;
    double perRun = (layout.width() == 1 ? 4 : 16) + (layout.items() > 1 ? 8 : 0);
    double reaching = accesses * warps();
    return new Traffic(
        layout,
        reaching + perRun * runPasses + 3 * copies + 12 * cutCopies,
        reaching * cycles(addresses, layout.bytes() * layout.readWidth())
            + copies * Math.max(2, layout.width() * layout.bytes() / 4)
            + 4 * cutCopies);
  }

  /**
   * The cycles in which shared memory serves one access of a warp. It takes 128 bytes of lanes at a
   * time, or twice that if they come in pairs with one address.
   */
  private static int cycles(int[] addresses, int accessBytes) {
    int words = Math.max(1, accessBytes / Integer.BYTES);
    boolean paired = isPaired(addresses, 1) || isPaired(addresses, 2);
    int lanes = Math.min(WARP, BANKS / words * (paired ? 2 : 1));
    int cycles = 0;
    for (int first = 0; first < WARP; first += lanes) {
      int[] rowsInBank = new int[BANKS];
      int most = 0;
      for (int lane = first; lane < first + lanes; lane++) {
        int word = addresses[lane] / Integer.BYTES;
        int earlier = first;
        while (addresses[earlier] / Integer.BYTES != word) {
          earlier++;
        }
        if (earlier == lane) {
          most = Math.max(most, ++rowsInBank[word % BANKS]);
        }
      }
      cycles += most;
    }
    return cycles;
  }

  private static boolean isPaired(int[] addresses, int distance) {
    for (int lane = 0; lane < WARP; lane++) {
      if (addresses[lane] != addresses[lane ^ distance]) {
        return false;
      }
    }
    return true;
  }

  /** The depths that a thread reads before it multiplies. */
  int step() {
    if (tiling.tensor()) {
      return shape.precision().isNarrow() ? 16 : 4;
    }
    return Math.max(
        shape.a().kMajor() ? a.layout.readWidth() : 1,
        shape.b().kMajor() ? b.layout.readWidth() : 1);
  }

  /** Includes what tiles read past the ends of their blocks, so that nobody writes there then. */
  private int stageBytes() {
    int aReach = reach(a.layout, shape.a().kMajor(), down * tiling.tileRows());
    int bReach = reach(b.layout, shape.b().kMajor(), across * tiling.tileColumns());
    return Math.max(aReach, a.layout.extent() + Math.max(bReach, b.layout.extent()));
  }

  private int inputBytes() {
    return (tiling.depth() == shape.k() ? 1 : 2) * stageBytes();
  }

  Constants constants() {
    return new Constants(
        down, across, step(), 0, a.layout.extent(), cStart(), stageBytes(), blockBytes());
  }

  private int cStart() {
    return shape.readsC() ? inputBytes() : 0;
  }

  /** The blocks, then the starts of each operand's items if any is listed. */
  int sharedBytes() {
    boolean listed =
        Stream.of(shape.a(), shape.b(), shape.c())
            .anyMatch(access -> access.spacing() == BatchGemm.Spacing.LISTED);
    return blockBytes() + (listed ? 3 * Long.BYTES * tiling.items() : 0);
  }

  private int blockBytes() {
    return Math.max(inputBytes(), cStart() + c.layout.extent());
  }

  private int reach(BlockLayout layout, boolean kMajor, int side) {
    int unit = Math.min(step(), 8);
    int depth = Math.ceilDiv(tiling.depth(), unit) * unit;
    return kMajor ? layout.extent(side, depth) : layout.extent(depth, side);
  }

  /** A generous estimate of a thread's registers: sums, fragments and addresses. */
  int registers() {
    Precision precision = shape.precision();
    int words = precision.arithmetic().bytes() / Integer.BYTES;
    int rows = tiling.tileRows();
    int columns = tiling.tileColumns();
    int fragments =
        tiling.tensor()
            ? 3 * (columns + 2) + (precision.isComplex() ? 32 : 0)
            : words
                * (Math.min(rows, columns) * step()
                    + Math.max(rows, columns) * Math.min(step(), 2));
    int sums = tiling.rounds() * rows * shape.sumColumns(tiling.tensor(), columns);
    int addresses = tiling.depth() == shape.k() ? 22 : 40;
    return Math.max(
        tiling.tensor() && !precision.isNarrow() ? MIN_F64_MMA_REGISTERS : 32,
        Math.ceilDiv(shape.sumWords(tiling.tensor()) * sums + fragments + addresses, 8) * 8);
  }

  /** The groups that fit on a compute unit with so much shared memory. */
  int residentGroups(int unitBytes) {
    int warps = SCHEDULERS * (REGISTERS_PER_SCHEDULER / (WARP * registers()));
    int byRegisters = warps / Math.ceilDiv(tiling.groupThreads(), WARP);
    int byMemory = unitBytes / (sharedBytes() + 1024);
    return Math.clamp(Math.min(byMemory, byRegisters), 1, 32);
  }
}
