package dev.jetblast.internal.cpu.copy;

import dev.jetblast.internal.cpu.kernel.Area;
import dev.jetblast.internal.cpu.kernel.Band;
import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.cpu.kernel.CopyLoop;
import dev.jetblast.internal.cpu.kernel.Mapping;
import dev.jetblast.internal.cpu.runtime.Call;
import dev.jetblast.internal.cpu.runtime.Factor;
import dev.jetblast.internal.cpu.runtime.Operand;
import dev.jetblast.internal.cpu.runtime.Pieces;
import dev.jetblast.internal.operation.Copy;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.Structure;
import dev.jetblast.internal.operation.View;
import java.lang.foreign.MemorySegment;

/** Copies matrices on the host, in tiles so that a transposed source stays in the cache. */
public final class CpuCopy {
  private static final int TILE_ROWS = 128;

  /** Up to this side, a block on the diagonal of a mirrored matrix is not cut any further. */
  private static final int SMALLEST_CUT = 24;

  private final Factor alpha;
  private final Operand source;
  private final Operand target;

  private CpuCopy(Copy copy, Call call) {
    alpha = call.factor(copy.alpha());
    source = call.operand(copy.source());
    target = call.operand(copy.target());
  }

  public static void run(Copy copy, Call call) {
    View from = copy.source();
    View to = copy.target();
    if (from.structure().isPacked()) {
      throw new UnsupportedOperationException("the host does not copy from packed storage");
    }
    var _ =
        call.expect(
            3 * Pieces.nanos(to.precision()) * (to.rows() + 16) * to.columns() * to.count());
    if (to.count() == 1 && to.rows() <= SMALLEST_CUT && isOnlyMirrored(copy)) {
      MirrorLoop.run(call.block(from), from.structure(), call.block(to), to.rows());
      return;
    }
    CpuCopy operands = new CpuCopy(copy, call);
    boolean straight =
        to.columns() == 1
            || (from.rowStride() == 1 && to.rowStride() == 1 && from.structure().isDense());
    boolean even =
        operands.alpha.isShared()
            && operands.source.isEvenlySpaced()
            && operands.target.isEvenlySpaced();
    new Pieces(to.rows(), to.columns(), to.count(), straight ? Pieces.SIZE : TILE_ROWS, even)
        .forEach(
            call.workers(), (straight ? 1 : 3) * Pieces.nanos(to.precision()), operands::copyPiece);
  }

  private static boolean isOnlyMirrored(Copy copy) {
    View from = copy.source();
    View to = copy.target();
    return from.rows() == to.rows()
        && from.columns() == to.columns()
        && isOnlyMirrored(copy.alpha(), from.structure(), from.precision(), to.precision());
  }

  private static boolean isOnlyMirrored(
      Scalar alpha, Structure structure, Precision from, Precision to) {
    return structure.isMirrored() && structure.isInFullStorage() && alpha.isOne() && from == to;
  }

  private void copyPiece(long row, long column, long item, long rows, long columns, long items) {
    Scalar factor = alpha.of(item);
    Block to = target.block(item).at(row, column);
    long height = factor.isZero() ? 0 : Math.clamp(source.view().rows() - row, 0, rows);
    long width = Math.clamp(source.view().columns() - column, 0, columns);
    clear(to.at(height, 0), rows - height, width, items);
    clear(to.at(0, width), rows, columns - width, items);
    if (height > 0 && width > 0) {
      new Item(factor, source.block(item), source.view().structure(), target.block(item), items)
          .copy(row, column, height, width);
    }
  }

  /** Writes out a rectangle of a mirrored matrix, at the start of the target. */
  public static void expand(Block source, Structure structure, Area part, Block target) {
    new Item(Scalar.ONE, source, structure, target.at(-part.top(), -part.left()), 1)
        .copy(part.top(), part.left(), part.rows(), part.columns());
  }

  public static void clear(Block block, long rows, long columns, long items) {
    if (rows > 0 && columns > 0) {
      Mapping.CLEAR.apply(block, block, rows, columns, items);
    }
  }

  /** Whole matrices, with their factor. */
  private record Item(Scalar alpha, Block from, Structure structure, Block to, long items) {
    void copy(long row, long column, long rows, long columns) {
      if (row == column
          && rows == columns
          && rows <= SMALLEST_CUT
          && items == 1
          && isOnlyMirrored(alpha, structure, from.precision(), to.precision())) {
        MirrorLoop.run(from.at(row, row), structure, to.at(row, row), rows);
        return;
      }
      boolean plain = structure.kind() == Structure.Kind.PLAIN;
      Band stored =
          (plain ? Band.stored(structure) : Band.offDiagonal(structure)).from(row, column);
      if (stored.covers(rows, columns)) {
        copyDense(from.at(row, column), to.at(row, column), rows, columns);
        return;
      }
      Band image = Band.offDiagonal(structure.transposed()).from(row, column);
      Block mirror = structure.isHermitian() ? from.transposed().conjugated() : from.transposed();
      if (structure.isMirrored() && image.covers(rows, columns)) {
        copyDense(mirror.at(row, column), to.at(row, column), rows, columns);
      } else if (rows > Math.max(SMALLEST_CUT, columns)) {
        copy(row, column, rows / 2, columns);
        copy(row + rows / 2, column, rows - rows / 2, columns);
      } else if (columns > SMALLEST_CUT) {
        copy(row, column, rows, columns / 2);
        copy(row, column + columns / 2, rows, columns - columns / 2);
      } else {
        Block corner = to.at(row, column);
        Mapping copy = Mapping.copy(alpha);
        if (!structure.isMirrored() || !structure.isInFullStorage()) {
          clear(corner, rows, columns, items);
        }
        Band own = structure.isMirrored() ? Band.stored(structure).from(row, column) : stored;
        copy.apply(from.at(row, column), corner, rows, columns, items, own);
        if (structure.isMirrored()) {
          copy.apply(mirror.at(row, column), corner, rows, columns, items, image);
        }
        long first = Math.max(row, column);
        writeDiagonal(first, Math.min(row + rows, column + columns) - first);
      }
    }

    /** Puts right the diagonals that are not stored as they are meant. */
    private void writeDiagonal(long first, long length) {
      Block diagonal = to.at(first, first).diagonal();
      if (length > 0 && structure.kind() == Structure.Kind.UNIT_DIAGONAL) {
        Precision type = to.precision().isComplex() ? Precision.C64 : Precision.F64;
        MemorySegment factor =
            MemorySegment.ofArray(new double[] {alpha.real(), alpha.imaginary()});
        Mapping.MOVE.apply(new Block(factor, type, 0, 0, 0, 0, false), diagonal, length, 1, items);
      } else if (length > 0 && structure.isHermitian() && to.precision().isComplex()) {
        Block reals = from.at(first, first).diagonal().part(0);
        Mapping.copy(Scalar.of(alpha.real(), 0)).apply(reals, diagonal.part(0), length, 1, items);
        Mapping.copy(Scalar.of(alpha.imaginary(), 0))
            .apply(reals, diagonal.part(1), length, 1, items);
      }
    }

    private void copyDense(Block source, Block target, long rows, long columns) {
      if (source.precision().isComplex() == target.precision().isComplex()) {
        CopyLoop.copy(alpha, source, target, rows, columns, items);
      } else {
        CopyLoop.copy(Scalar.of(alpha.real(), 0), source, target.part(0), rows, columns, items);
        CopyLoop.copy(
            Scalar.of(alpha.imaginary(), 0), source, target.part(1), rows, columns, items);
      }
    }
  }
}
