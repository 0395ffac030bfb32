package dev.jetblast.internal.gpu.kernel.product;

import dev.jetblast.internal.gpu.kernel.Alignment;
import dev.jetblast.internal.gpu.kernel.product.BatchGemm.Access;
import dev.jetblast.internal.gpu.kernel.product.BatchGemm.Spacing;
import java.util.ArrayList;
import java.util.List;

/**
 * How {@code staged_blocks.h} lays a group's block of one operand out in shared memory. Sizes are
 * in elements.
 *
 * @param bytes the size of an element
 * @param width the elements that are copied at once: a pack, or one
 * @param alignment what the start of each item in shared memory is a multiple of
 * @param pitch the distance between lines, which equals the leading dimension modulo the width
 * @param readWidth the elements that a thread reads or writes at once in shared memory
 */
record BlockLayout(
    int bytes,
    Run run,
    int width,
    int alignment,
    int items,
    int lines,
    int length,
    int pitch,
    int itemPitch,
    int readWidth) {

  /** Copying such short items one by one would cost more than their bank conflicts do. */
  private static final int UNPADDED_BYTES = 64;

  /** What is copied as one run of adjacent elements. */
  enum Run {
    GROUP,
    ITEM,
    LINE
  }

  /**
   * The layouts that an operand allows. Long runs are the cheapest to copy, but short ones can be
   * padded against bank conflicts, and single elements can be aligned for wide reads.
   *
   * @param wholeLength the length of the operand's lines, of which the block may have a part
   * @param isResult whether the block is written, so that no run may span a gap
   */
  static List<BlockLayout> candidates(
      Access access,
      int bytes,
      int groupItems,
      int lines,
      int length,
      int wholeLength,
      boolean isResult,
      boolean byLines) {
    int pack = Alignment.PACK_BYTES / bytes;
    int items = access.spacing() == Spacing.BROADCAST ? 1 : groupItems;
    int leading = wholeLength + access.gap();
    int alignment = access.alignment();
    List<BlockLayout> all = new ArrayList<>();
    if (!byLines && length == wholeLength && access.gap() < (isResult ? 1 : 2 * pack)) {
      if (items > 1 && access.spacing() == Spacing.ADJACENT) {
        all.add(
            new BlockLayout(
                bytes,
                Run.GROUP,
                pack,
                alignment,
                items,
                lines,
                length,
                leading,
                lines * leading,
                1));
        if (lines * leading * bytes <= UNPADDED_BYTES) {
          return all;
        }
      }
      addPadded(all, bytes, Run.ITEM, pack, alignment, items, lines, length, leading);
    }
    int least = length + pack - Alignment.dividing(leading, alignment);
    for (int padding = 0; padding < 4 * pack; padding += pack) {
      int pitch = least + Math.floorMod(leading - least, pack) + padding;
      addPadded(all, bytes, Run.LINE, pack, alignment, items, lines, length, pitch);
    }
    // Two bytes cannot be loaded asynchronously.
    for (int padding = 0; pack > 1 && (bytes > 2 || isResult) && padding <= pack; padding += pack) {
      int pitch = Math.ceilDiv(length, pack) * pack + padding;
      addPadded(all, bytes, Run.LINE, 1, pack, items, lines, length, pitch);
    }
    return all;
  }

  /** Adds layouts whose items start in packs of their own, at an even and an odd distance. */
  private static void addPadded(
      List<BlockLayout> all,
      int bytes,
      Run run,
      int width,
      int alignment,
      int items,
      int lines,
      int length,
      int pitch) {
    int pack = Alignment.PACK_BYTES / bytes;
    int packs = Math.ceilDiv((lines - 1) * pitch + length + pack - alignment, pack);
    for (int padding = 0; padding < Math.min(items, 2); padding++) {
      int itemPitch = items == 1 ? 0 : (packs + padding) * pack;
      all.add(
          new BlockLayout(bytes, run, width, alignment, items, lines, length, pitch, itemPitch, 1));
    }
  }

  /** The same layout, read in the widest aligned loads that divide the limit. */
  BlockLayout readIn(int limit) {
    int widest = Alignment.dividing(limit | pitch | itemPitch, alignment);
    return new BlockLayout(
        bytes, run, width, alignment, items, lines, length, pitch, itemPitch, widest);
  }

  /** The bytes up to the end of the last item, if that had so many lines of this length. */
  int extent(int someLines, int someLength) {
    int pack = Alignment.PACK_BYTES / bytes;
    int elements =
        (items - 1) * itemPitch + (someLines - 1) * pitch + someLength + pack - alignment;
    return Math.ceilDiv(elements, pack) * Alignment.PACK_BYTES;
  }

  int extent() {
    return extent(lines, length);
  }

  int runs() {
    return switch (run) {
      case GROUP -> 1;
      case ITEM -> items;
      case LINE -> items * lines;
    };
  }

  /** The elements by which the start of a run may miss the start of a piece. */
  int misalignment() {
    return Math.max(
        0, width - (run == Run.LINE ? Alignment.dividing(pitch, alignment) : alignment));
  }

  int runLength() {
    return switch (run) {
      case GROUP -> (items - 1) * itemPitch + (lines - 1) * pitch + length;
      case ITEM -> (lines - 1) * pitch + length;
      case LINE -> length;
    };
  }
}
