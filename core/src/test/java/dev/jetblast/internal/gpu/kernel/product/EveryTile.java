package dev.jetblast.internal.gpu.kernel.product;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.kernel.Variant;
import java.util.List;

/** Lets a small product test the tiles that a plan would give only to large ones. */
public final class EveryTile {
  private EveryTile() {}

  @SuppressWarnings("unchecked") // The variant's class decides that of its configurations.
  public static <C extends Record> List<C> of(Variant<?, C> variant, DeviceTraits device) {
    if (variant instanceof TensorGemm gemm) {
      return (List<C>)
          TensorTile.candidates(gemm.product().precision(), gemm.multiplication()).stream()
              .filter(tile -> gemm.source(tile).fits(device))
              .toList();
    }
    return variant.configurations(device);
  }
}
