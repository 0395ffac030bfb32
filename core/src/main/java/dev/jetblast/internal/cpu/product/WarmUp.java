package dev.jetblast.internal.cpu.product;

import dev.jetblast.internal.cpu.kernel.Loop;
import dev.jetblast.internal.cpu.kernel.Mapping;
import dev.jetblast.internal.cpu.kernel.MappingLoop;
import dev.jetblast.internal.cpu.kernel.Scale;
import dev.jetblast.internal.cpu.x86.X86Target;
import dev.jetblast.internal.operation.Precision;
import java.util.List;

/** Loads and links the builder, without waiting for the choice of a back end. */
public final class WarmUp {
  private WarmUp() {}

  /** Writes common loops, and drops them. */
  public static void run() {
    var style =
        new Multiplication.Style(Precision.F32, false, false, Scale.REAL, Scale.ZERO, Stored.ALL);
    X86Target target = X86Target.AVX2;
    for (Loop loop :
        List.of(
            new ProductLoop(style, new Tile(1, 1, 1, 1), 0, false),
            new PackLoop(Precision.F32, false, 8),
            new MappingLoop(
                Mapping.Kind.MOVE,
                Precision.F32,
                Precision.F32,
                Scale.ONE,
                Scale.ZERO,
                false,
                false,
                MappingLoop.Extent.BLOCKS))) {
      var _ = target.translate(loop.write(target));
    }
  }
}
