package dev.jetblast.internal.gpu.kernel.product;

import dev.jetblast.internal.gpu.kernel.Alignment;
import dev.jetblast.internal.gpu.kernel.product.SmallGemm.Access;
import dev.jetblast.internal.gpu.kernel.product.SmallGemm.Configuration;
import dev.jetblast.internal.gpu.kernel.product.SmallGemm.Spacing;
import java.util.stream.Stream;

/**
 * How {@link SmallGemm} lays its operands out in shared memory. Sizes are in elements.
 *
 * @param step how many depths a thread reads before it multiplies
 * @param entriesStart where the items' offsets and scalars lie, in units of 16 bytes
 */
record SmallGemmStaging(
    Lines a,
    Lines b,
    int bStart,
    int cPitch,
    int step,
    int threadsDown,
    int threadsAcross,
    boolean hasEntries,
    int entriesStart,
    int totalBytes) {
  private static final int BANK_ROW_BYTES = 128;
  private static final int WARP = 32;

  /**
   * One input.
   *
   * @param length the elements of a line in one slice of the depth
   * @param fullLength the elements of a whole line
   * @param readWidth the elements that a thread reads back in one load
   */
  record Lines(
      boolean kMajor,
      int length,
      int fullLength,
      int lines,
      int pitch,
      int itemPitch,
      int readWidth) {}

  static SmallGemmStaging of(SmallGemm shape, Configuration configuration) {
    int widest = Alignment.widest(shape.precision());
    int step = Alignment.dividing(configuration.depth(), Math.min(4, widest));
    Lines a =
        lines(
            shape,
            configuration,
            step,
            shape.a(),
            shape.a().transposed(),
            shape.m(),
            configuration.tileRows());
    Lines b =
        lines(
            shape,
            configuration,
            step,
            shape.b(),
            !shape.b().transposed(),
            shape.n(),
            configuration.tileColumns());
    int items = configuration.items();
    int bStart = Math.ceilDiv(items * a.itemPitch, widest) * widest;
    int inputBytes = (bStart + items * b.itemPitch) * shape.precision().bytes();
    // On tensor cores a quarter of a warp stores 64 bytes in each of two columns.
    boolean spreads = configuration.tensor() && shape.m() % 16 == 0;
    int cPitch = shape.m() + (spreads ? 8 : 0);
    int numberBytes = shape.precision().arithmetic().bytes();
    int entriesStart =
        Math.ceilDiv(
            Math.max(inputBytes, items * cPitch * shape.n() * numberBytes), Alignment.PACK_BYTES);
    boolean hasEntries =
        shape.itemScalars()
            || Stream.of(shape.a(), shape.b(), shape.c())
                .anyMatch(access -> access.spacing() == Spacing.LISTED);
    // Three offsets and two numbers, with room to align the latter.
    int entryBytes = hasEntries ? 4 * Long.BYTES + 2 * numberBytes : 0;
    return new SmallGemmStaging(
        a,
        b,
        bStart,
        cPitch,
        step,
        shape.threadsDown(configuration.tileRows(), configuration.tensor()),
        shape.threadsAcross(configuration.tileColumns(), configuration.tensor()),
        hasEntries,
        entriesStart,
        entriesStart * Alignment.PACK_BYTES + items * entryBytes);
  }

  private static Lines lines(
      SmallGemm shape,
      Configuration configuration,
      int step,
      Access access,
      boolean kMajor,
      int side,
      int tile) {
    int length = kMajor ? configuration.depth() : side;
    int lines = kMajor ? side : configuration.depth();
    // Lines cannot be padded where one load spans two of them.
    boolean pads = length % access.width() == 0;
    int readWidth =
        kMajor
            ? step
            : Alignment.dividing(pads ? tile : side | tile, Alignment.widest(shape.precision()));
    int pitch = length;
    int itemPitch = lines * length;
    if (pads && configuration.tensor()) {
      // Half a warp reads four elements from each of four lines.
      pitch += Math.floorMod(4 - length, 8);
      itemPitch = lines * pitch;
    } else if (pads) {
      int unit = Math.max(access.width(), readWidth);
      pitch = Math.ceilDiv(length, unit) * unit;
      // Neighbouring threads read neighbouring lines, which an odd pitch puts on different banks.
      if (kMajor && length / unit % 2 == 0) {
        pitch += unit;
      }
      itemPitch = lines * pitch;
      int threadsPerItem =
          Math.ceilDiv(shape.m(), configuration.tileRows())
              * Math.ceilDiv(shape.n(), configuration.tileColumns());
      if (threadsPerItem < WARP) {
        // The next item of a warp should start on the bank where this one's threads end.
        int taken = Math.ceilDiv(side, tile) * (kMajor ? pitch : readWidth);
        int gap = Math.floorMod(taken - itemPitch, BANK_ROW_BYTES / shape.precision().bytes());
        itemPitch += 2 * gap <= itemPitch ? Math.ceilDiv(gap, unit) * unit : 0;
      }
    }
    return new Lines(kMajor, length, kMajor ? shape.k() : side, lines, pitch, itemPitch, readWidth);
  }
}
