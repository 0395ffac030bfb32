package dev.jetblast.internal.cpu.kernel;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Int;
import dev.jetblast.internal.cpu.code.Kernel;
import dev.jetblast.internal.cpu.code.Pointer;
import dev.jetblast.internal.cpu.code.Span;
import dev.jetblast.internal.cpu.code.Target;
import dev.jetblast.internal.cpu.code.Vec;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Scalar;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;

/**
 * {@code target = alpha source} where the source's rows and the target's columns are runs. Tiles
 * with a vector on their longer side are transposed in registers.
 *
 * @param loaded the components in a row of a tile
 * @param stored those in a column
 */
public record CopyLoop(
    Precision from, Precision to, int loaded, int stored, boolean conjugate, Scale alpha)
    implements Loop {
  private static final KernelCache COMPILED = new KernelCache();

  /** A later line of tiles is fetched ahead: about so many tiles on, and so many components. */
  private static final int TILES_AHEAD = 8;

  private static final int LEAST_AHEAD = 512;

  /** The JIT takes seconds to compile a larger tile. */
  private static final int MOST_PORTABLE_LANES = 8;

  /** Copies between blocks with any strides and types, of which both or neither are complex. */
  public static void copy(
      Scalar alpha, Block source, Block target, long rows, long columns, long items) {
    int components = target.precision().components();
    long shorter = Long.highestOneBit(Math.min(rows, columns)) * components;
    int widest = Math.min(Kernels.lanes(source.precision()), Kernels.lanes(target.precision()));
    boolean converts = source.precision() != target.precision();
    int most = Kernels.TARGET.isMachineCode() ? widest : converts ? 1 : MOST_PORTABLE_LANES;
    int lanes = (int) Math.min(shorter, Math.min(widest, most));
    boolean tiny = items > Math.max(rows, columns) && (source.rowStride() != 1 || rows < 4);
    boolean transposes = source.rowStride() != 1 && source.columnStride() == 1;
    if (transposes
        && target.rowStride() == 1
        && lanes > components
        && !alpha.isZero()
        && !(tiny && lanes <= 2 * components)) {
      boolean square = !Kernels.TARGET.isMachineCode();
      int loaded =
          square ? lanes : (int) Math.min(Long.highestOneBit(columns) * components, widest);
      int stored = square ? lanes : (int) Math.min(Long.highestOneBit(rows) * components, widest);
      int height = components == 2 ? stored / 2 : stored;
      int width = components == 2 ? loaded / 2 : loaded;
      long linesAhead = Math.clamp((long) TILES_AHEAD * width / columns, 1, TILES_AHEAD / 2);
      long[] numbers = {
        source.position(),
        target.position(),
        source.rowStep(),
        source.itemStep(),
        target.columnStep(),
        target.itemStep(),
        (rows + height - 1) >> Integer.numberOfTrailingZeros(height),
        rows - height,
        (columns + width - 1) >> Integer.numberOfTrailingZeros(width),
        columns - width,
        items,
        Math.max(linesAhead * height * source.rowStep(), LEAST_AHEAD),
        Kernel.factor(alpha.real()),
        Kernel.factor(alpha.imaginary())
      };
      CopyLoop loop =
          new CopyLoop(
              source.precision(),
              target.precision(),
              loaded,
              stored,
              source.conjugate(),
              Scale.of(alpha));
      COMPILED.get(loop.key(), loop).run(source.data(), target.data(), MemorySegment.NULL, numbers);
    } else if (tiny) {
      // The items are the longest loop, so that is the innermost.
      Mapping.copy(alpha).apply(itemsAsRows(source), itemsAsRows(target), items, columns, rows);
    } else if (rows == 1) {
      Mapping.copy(alpha).apply(source.transposed(), target.transposed(), columns, 1, items);
    } else {
      Mapping.copy(alpha).apply(source, target, rows, columns, items);
    }
  }

  private static Block itemsAsRows(Block block) {
    return block.withStrides(block.itemStride(), block.columnStride(), block.rowStride());
  }

  Key key() {
    return Key.EMPTY.and(from).and(to).and(loaded).and(stored).and(conjugate).and(alpha);
  }

  @Override
  public Code write(Target backEnd) {
    Code code = Loop.begin(backEnd, from, to, Math.max(loaded, stored));
    Pointer source = code.operand(Loop.storage(from));
    Pointer target = code.operand(Loop.storage(to));
    Int sourceStep = code.number();
    Int sourceItem = code.number();
    Int targetStep = code.number();
    Int targetItem = code.number();
    Int tilesDown = code.number();
    Int lastRow = code.number();
    Int tilesAcross = code.number();
    Int lastColumn = code.number();
    Int items = code.number();
    Int ahead = code.number();
    Multiplier factor = alpha.fetch(code, code.reserve(2));
    int components = code.components();
    // The last tile of a line steps back to end at the edge, and copies some elements again.
    Consumer<Int> line =
        down -> {
          Int row = down.times(stored / components).min(lastRow);
          Pointer sourceRows = source.plus(row.times(sourceStep));
          Pointer targetRows = target.plus(row.times(components));
          code.repeat(
              tilesAcross,
              across -> {
                Int column = across.times(loaded / components).min(lastColumn);
                Vec[] tile =
                    load(code, sourceRows.plus(column.times(components)), sourceStep, ahead);
                Pointer next = targetRows.plus(column.times(targetStep));
                for (Vec vector : Transposition.columns(tile, loaded / components, components)) {
                  Vec result = factor.times(Elements.conjugated(vector, conjugate));
                  next.store(new Span(code.integer(0), stored), result);
                  next.advance(targetStep);
                }
              });
        };
    code.repeat(
        items,
        _ -> {
          code.repeat(tilesDown, line);
          source.advance(sourceItem);
          target.advance(targetItem);
        });
    return code;
  }

  private Vec[] load(Code code, Pointer corner, Int step, Int ahead) {
    Vec[] rows = new Vec[stored / code.components()];
    for (int index = 0; index < rows.length; index++) {
      rows[index] = corner.load(new Span(code.integer(0), loaded));
      corner.prefetch(ahead);
      corner.advance(step);
    }
    return rows;
  }
}
