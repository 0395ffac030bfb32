package dev.jetblast.internal.cpu.product;

import dev.jetblast.internal.cpu.copy.CpuCopy;
import dev.jetblast.internal.cpu.kernel.Area;
import dev.jetblast.internal.cpu.kernel.Band;
import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.cpu.kernel.Kernels;
import dev.jetblast.internal.cpu.runtime.Call;
import dev.jetblast.internal.cpu.runtime.Pieces;
import dev.jetblast.internal.cpu.runtime.Scratch;
import dev.jetblast.internal.cpu.runtime.Workers;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.Structure;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A large product, by Goto's method. The depth is taken a slice at a time. A thread packs a block
 * of a for its second-level cache and passes it over columns of b, whose panel is packed once for
 * all of a few threads. An input that would be used too little to repay packing is read where it
 * lies.
 *
 * <p>Each element is summed slice by slice in order, so the cut into tasks does not show.
 */
final class PackedGemm {
  /**
   * Columns of b are packed this many at a time. The columns of every {@link Packing} divide it.
   */
  private static final int GRAIN = 96;

  private static final int PANEL_BYTES = 4 << 20;

  /** Sums that are kept beside c take this much, in at most so many columns. */
  private static final int SUMS_BYTES = 7 << 20;

  private static final int MOST_COLUMNS_OF_SUMS = 11 * GRAIN;

  /** Up to this many columns, b is not worth a shared panel, and its rows are near each other. */
  private static final int FEW_COLUMNS = GRAIN;

  /** Up to this many rows of b are read without packing, however far apart they are. */
  private static final int FEW_STEPS = 16;

  private static final int FEW_STEPS_READ_ONCE = 64;

  /** A slice that spans few enough bytes, and is read few enough times, is not packed. */
  private static final int COMPACT_BYTES = 256 << 10;

  private static final int FEW_PASSES = 8;

  /** A shallow block may be so many times as tall, so that threads can take whole columns. */
  private static final int MOST_STRETCH = 4;

  /** Up to this many threads share a panel. More are faster if each takes an area of its own. */
  private static final int MOST_SHARING = 4;

  /** Fetching a cache line of c from another core takes as long as this many vector steps. */
  private static final long BORDER_STEPS = 256;

  /**
   * Each task packs its own inputs, so cutting a share in n repays from n squared times this on.
   */
  private static final double TASK_NANOS = 25_000;

  private static final int MOST_TASKS = 6;

  private final Product product;
  private final Call call;
  private final Packing packing;
  private final Precision precision;
  private final long slice;
  private final long blockRows;
  private final long blockColumns;

  /** Whether the sums go to scratch, from which c is finished after the last slice. */
  private final boolean keepsSums;

  private PackedGemm(Product product, Call call, Packing packing) {
    this.product = product;
    this.call = call;
    this.packing = packing;
    precision = product.precision();
    Blocking blocking =
        HostTuning.blocking(
            PackedClass.of(product.a().precision(), product.rows(), product.columns()));
    long deepest = (long) blocking.depth() * packing.stepsInElement() / precision.components();
    slice = evenly(product.depth(), deepest, packing.length(1) * packing.stepsInElement());
    keepsSums = packing.pads() || !product.isPlain();
    long tallest =
        blocking.rows() * (keepsSums ? 1L : Math.clamp(deepest / slice, 1, MOST_STRETCH));
    long fitting = 1024L * blocking.sweepKibibytes() / (packing.length(slice) * precision.bytes());
    blockRows = Math.max(1, Math.min(fitting, tallest) / packing.rows()) * packing.rows();
    blockColumns = (long) blocking.columns() / GRAIN * GRAIN;
  }

  static void run(Product product, Call call, Workers workers) {
    Workers team = workers.fitting((product.nanos() + product.movingNanos()) / 2);
    boolean onTiles =
        AmxPacking.takes(
                product.a().precision(), product.rows(), product.columns(), product.depth())
            && isSafeOnTiles(product.a(), product.rows(), product.depth(), team)
            && isSafeOnTiles(product.b(), product.depth(), product.columns(), team);
    PackedGemm gemm =
        new PackedGemm(
            product, call, onTiles ? new AmxPacking() : VectorPacking.of(product.precision()));
    // Many threads, or the tile unit, would mostly wait for what other cores have written.
    boolean shares = !onTiles && team.threads() <= MOST_SHARING;
    if (shares && product.rows() > gemm.blockRows && product.columns() > FEW_COLUMNS) {
      gemm.runWithPanels(team);
    } else {
      gemm.runApart(team);
    }
  }

  private static boolean isSafeOnTiles(Block input, long rows, long columns, Workers workers) {
    boolean turns = input.rowStride() != 1;
    Block runs = turns ? input.transposed() : input;
    AtomicBoolean safe = new AtomicBoolean(true);
    new Pieces(turns ? columns : rows, turns ? rows : columns, 1, Pieces.SIZE, false)
        .forEach(
            workers,
            Pieces.nanos(input.precision()),
            (row, column, _, height, width, _) -> {
              if (!AmxPacking.isSafe(runs.at(row, column), height, width)) {
                safe.set(false);
              }
            });
    return safe.get();
  }

  /** Each task takes its area through the whole depth, and no thread waits for another. */
  private void runApart(Workers workers) {
    Area all = new Area(0, 0, product.rows(), product.columns());
    forEachTask(
        grid(all, keepsSums ? blockColumns : all.columns(), workers),
        workers,
        task -> {
          try (Scratch sums = takeSums(task)) {
            for (long done = 0; done < product.depth(); done += slice) {
              multiply(task, done, null, sums(sums, task));
            }
          }
        });
  }

  private void runWithPanels(Workers workers) {
    long fitting = PANEL_BYTES / (panelColumn() * precision.bytes()) / GRAIN * GRAIN;
    long width =
        evenly(product.columns(), keepsSums ? MOST_COLUMNS_OF_SUMS : fitting, packing.columns());
    long tallest = keepsSums ? SUMS_BYTES / (width * precision.bytes()) : product.rows();
    long height = evenly(product.rows(), tallest, packing.rows());
    try (Scratch panel = Scratch.take(call, precision, width * panelColumn())) {
      for (long left = 0; left < product.columns(); left += width) {
        for (long top = 0; top < product.rows(); top += height) {
          long rows = Math.min(height, product.rows() - top);
          Area area = stored(new Area(top, left, rows, Math.min(width, product.columns() - left)));
          if (area.rows() > 0) {
            runWithPanel(area, panel.block(precision, panelColumn(), 0).at(0, -left), workers);
          }
        }
      }
    }
  }

  /** The panel is seen by the columns of c. */
  private void runWithPanel(Area area, Block panel, Workers workers) {
    Grid grid = grid(area, area.columns(), workers);
    // Where the rows of b are its runs, a narrow piece would use little of each page.
    long packedAtOnce = GRAIN / 3L * Math.clamp(area.columns() / GRAIN / workers.threads(), 1, 8);
    try (Scratch scratch = takeSums(area)) {
      Block sums = sums(scratch, area);
      for (long next = 0; next < product.depth(); next += slice) {
        long done = next;
        workers.split(
            Math.ceilDiv(area.columns(), packedAtOnce),
            2 * Pieces.nanos(precision) * packedAtOnce * slice,
            new PanelPacking(area, packedAtOnce, done, panel));
        forEachTask(grid, workers, task -> multiply(task, done, panel, sums));
      }
    }
  }

  /** Packs a slice of b for an area, so many columns at a time. */
  private final class PanelPacking implements Workers.Range {
    private final Area area;
    private final long width;
    private final long done;
    private final Block panel;

    PanelPacking(Area area, long width, long done, Block panel) {
      this.area = area;
      this.width = width;
      this.done = done;
      this.panel = panel;
    }

    @Override
    public void run(long from, long to) {
      for (long first = from * width; first < to * width; first += width) {
        long left = area.left() + first;
        packB(done, left, Math.min(width, area.columns() - first), panel.at(0, left));
      }
    }
  }

  private Grid grid(Area area, long mostColumns, Workers workers) {
    int team = workers.threads();
    int threads = team * tasksPerThread(team);
    int lanes = Kernels.lanes(precision);
    // Threads above each other fetch each other's lines of c, once for each slice.
    long border = BORDER_STEPS * lanes / (slice + 8);
    return Grid.best(area, packing, blockRows, mostColumns, threads, lanes, border);
  }

  /** Of many cores some are always slow, and the others can only take over whole tasks. */
  private int tasksPerThread(int team) {
    int fewest = team > 1 && !product.structure().isDense() ? 2 : 1;
    double repaid = Math.sqrt(product.nanos() / team / TASK_NANOS);
    return team > MOST_SHARING ? Math.clamp((long) repaid, fewest, MOST_TASKS) : fewest;
  }

  private void forEachTask(Grid grid, Workers workers, Consumer<Area> work) {
    long tasks = grid.down() * grid.across();
    // In a triangle, two tasks that lie opposite each other have about the work of any other two.
    boolean pairs = !product.structure().isDense();
    workers.split(
        pairs ? (tasks + 1) / 2 : tasks,
        Double.POSITIVE_INFINITY,
        (from, to) -> {
          for (long index = from; index < to; index++) {
            runIfStored(grid.task(index), work);
            if (pairs && tasks - 1 - index > index) {
              runIfStored(grid.task(tasks - 1 - index), work);
            }
          }
        });
  }

  private void runIfStored(Area area, Consumer<Area> work) {
    Area task = stored(area);
    if (task.rows() > 0) {
      work.accept(task);
    }
  }

  /** Drops the strips of an area in which c stores nothing. */
  private Area stored(Area area) {
    Band band = product.band(area.top(), area.left());
    long first = Math.clamp(band.first(), 0, area.rows());
    long end = Math.clamp(band.end() + area.columns() - 1, 0, area.rows());
    long top = first / packing.rows() * packing.rows();
    long bottom = first < end ? Math.min(area.rows(), roundedUp(end, packing.rows())) : top;
    return new Area(area.top() + top, area.left(), bottom - top, area.columns());
  }

  /** Adds one slice of the depth to a task's area. Without a shared panel it may pack its own. */
  private void multiply(Area task, long done, @Nullable Block panel, Block sums) {
    Block a = product.a().at(task.top(), done);
    Block b = product.b().at(done, 0);
    int mostPasses = isCompact(a, a.columnStride()) ? FEW_PASSES : 2;
    boolean packsA =
        packing.pads()
            || !a.hasPlainColumns()
            || task.columns() > (long) mostPasses * packing.columns();
    boolean isNear =
        b.rowStride() <= FEW_COLUMNS
            || (isCompact(b, b.rowStride()) && task.rows() <= FEW_PASSES / 2L * packing.rows())
            || product.depth() <= (task.rows() > packing.rows() ? FEW_STEPS : FEW_STEPS_READ_ONCE);
    boolean packsB = panel == null && (packing.pads() || b.precision().isNarrow() || !isNear);
    // A cache line of padding between strips keeps them out of the same cache sets.
    long stripStride = roundedUp(packing.rows() * packing.length(depth(done)), 16) + 16;
    long sizeOfA = packsA ? Math.ceilDiv(task.rows(), packing.rows()) * stripStride : 0;
    long width = packsB || keepsSums ? GRAIN : blockColumns;
    try (Scratch scratch =
        Scratch.take(call, precision, sizeOfA + (packsB ? GRAIN * panelColumn() : 0))) {
      Block strips = a.withStrides(1, a.columnStride(), packing.rows());
      if (packsA) {
        strips = scratch.block(precision, packing.rows(), stripStride);
        packing.packA(a, strips, task.rows(), depth(done));
      }
      long end = task.left() + task.columns();
      for (long left = task.left(); left < end; left += width) {
        Area part = stored(new Area(task.top(), left, task.rows(), Math.min(width, end - left)));
        if (part.rows() > 0) {
          Block right = (panel == null ? b : panel).at(0, left);
          if (packsB) {
            right = scratch.block(precision, panelColumn(), 0).at(sizeOfA, 0);
            packB(done, left, part.columns(), right);
          }
          Block from = strips.at(0, 0, (part.top() - task.top()) / packing.rows());
          boolean packed = packsA && right.rowStride() == 1;
          accumulate(part, from, right, packed, done, sums.at(part.top(), left));
        }
      }
    }
  }

  /** Whether a slice of an input takes few pages, and spreads over the sets of the cache. */
  private boolean isCompact(Block input, long stride) {
    long bytes = stride * input.precision().bytes();
    return bytes * slice <= COMPACT_BYTES && bytes % 512 != 0;
  }

  private void accumulate(Area part, Block a, Block b, boolean packed, long done, Block sums) {
    long rows = packing.pads() ? roundedUp(part.rows(), packing.rows()) : part.rows();
    long columns = packing.pads() ? roundedUp(part.columns(), packing.columns()) : part.columns();
    Scalar alpha = keepsSums ? Scalar.ONE : product.alpha();
    Scalar beta = done > 0 ? Scalar.ONE : keepsSums ? Scalar.ZERO : product.beta();
    if (done == 0 && !Kernels.TARGET.isMachineCode()) {
      // One class that always adds has to warm up only once.
      CpuCopy.clear(sums, rows, columns, 1);
      beta = Scalar.ONE;
    }
    // Tiles that the diagonal does not cross take less code.
    boolean whole =
        Band.offDiagonal(product.structure()).from(part.top(), part.left()).covers(rows, columns);
    Structure structure = whole ? Structure.DENSE : product.structureOfSums();
    packing.multiply(
        new Multiplication(
            alpha,
            a,
            b,
            beta,
            sums,
            rows,
            columns,
            depth(done),
            1,
            structure,
            part.left() - part.top()),
        packed);
    if (keepsSums && done + slice >= product.depth()) {
      product.finish(sums, part.top(), part.left(), part.rows(), part.columns());
    }
  }

  private void packB(long done, long left, long columns, Block panel) {
    packing.packB(product.b().at(done, left), panel, depth(done), columns);
  }

  /** That of the slice that follows so many steps. */
  private long depth(long done) {
    return Math.min(slice, product.depth() - done);
  }

  private Scratch takeSums(Area area) {
    long elements = sumsColumn(area) * roundedUp(area.columns(), packing.columns());
    return Scratch.take(call, precision, keepsSums ? elements : 0);
  }

  /** Where the sums of an area are, seen by the rows and columns of c. */
  private Block sums(Scratch scratch, Area area) {
    return keepsSums
        ? scratch.block(precision, sumsColumn(area), 0).at(-area.top(), -area.left())
        : product.c();
  }

  /** It is never a large power of two. */
  private long sumsColumn(Area area) {
    return roundedUp(area.rows(), packing.rows()) | 16;
  }

  private long panelColumn() {
    return Multiplication.PACKED_COLUMN / precision.components();
  }

  /** The size of the fewest equal parts within a limit, rounded up to a grain. */
  private static long evenly(long size, long limit, long grain) {
    return roundedUp(Math.ceilDiv(size, Math.ceilDiv(size, limit)), grain);
  }

  private static long roundedUp(long size, long grain) {
    return Math.ceilDiv(size, grain) * grain;
  }
}
