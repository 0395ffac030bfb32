package dev.jetblast.internal.cpu.runtime;

import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.cpu.kernel.Mapping;
import org.jspecify.annotations.Nullable;

/** A vector as a run in the type of its sums and without a conjugate: itself, or else a copy. */
public record PlainVector(Block block, @Nullable Scratch copy) implements AutoCloseable {
  public static PlainVector of(Call call, Workers workers, Block vector, long length) {
    return vector.hasPlainColumns() && !vector.conjugate()
        ? new PlainVector(vector, null)
        : copyOf(call, workers, vector, length);
  }

  public static PlainVector copyOf(Call call, Workers workers, Block vector, long length) {
    Scratch copy = Scratch.take(call, vector.precision(), length);
    Block block = copy.vector(vector.precision());
    Pieces.map(workers, Mapping.MOVE, vector, block, length, 1);
    return new PlainVector(block, copy);
  }

  @Override
  public void close() {
    if (copy != null) {
      copy.close();
    }
  }
}
