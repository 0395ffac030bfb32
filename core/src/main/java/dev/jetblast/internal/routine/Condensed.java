package dev.jetblast.internal.routine;

import static dev.jetblast.internal.routine.Steps.columns;
import static dev.jetblast.internal.routine.Steps.rows;
import static dev.jetblast.internal.routine.Steps.trailing;

import dev.jetblast.internal.operation.Batch;
import dev.jetblast.internal.operation.Condensation;
import dev.jetblast.internal.operation.Decomposition;
import dev.jetblast.internal.operation.HostData;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.View;
import dev.jetblast.internal.spectrum.MergeTrees;
import java.lang.foreign.MemorySegment;

/**
 * Square matrices after their {@link Condensation}, with the spectra of their bands. The host finds
 * those, so making this waits for the device.
 */
final class Condensed {
  /** The most elements that the host writes before it uploads them. */
  private static final int STAGED_ELEMENTS = 1 << 20;

  final MergeTrees trees;
  private final Steps steps;
  private final Condensation operation;
  private final int n;

  /** For each item the band, and then the factor that the matrix has been scaled by. */
  private final double[] bands;

  /** Overwrites a matrix that has been multiplied by the scale. */
  Condensed(Steps steps, View a, View scale, boolean hermitian) {
    this.steps = steps;
    n = Math.toIntExact(a.rows());
    View band = steps.takeCompact(a.precision().real(), 2L * n, 1);
    operation = new Condensation(hermitian, a, steps.takeCompact(a.precision(), 2L * n, 1), band);
    steps.copy(scale, trailing(band, 2L * n - 1, 0));
    steps.executor.run(operation);
    bands = steps.read(band);
    // For a single-precision result the host works to four more bits, so errors do not add up.
    double epsilon = Math.max(a.precision().epsilon() / 16, Precision.F64.epsilon());
    trees = new MergeTrees(bands, n, !hermitian, epsilon, steps.executor.hostLoop());
  }

  void writeValues(View values) {
    steps.write(
        index -> trees.value(index / n, index % n) / bands[2 * n * (index / n + 1) - 1], values);
  }

  void writeStatus(View status) {
    steps.writeIndices(item -> trees.hasFailed(item) ? Decomposition.NOT_FINITE : 0, status);
  }

  /** The left singular vectors; or else the right ones, or the eigenvectors. */
  void writeVectors(boolean left, View vectors) {
    writeVectorsOfBand(left, vectors);
    reflect(left, false, vectors);
  }

  /** Multiplies by the reflectors of one side, or by their adjoint. */
  void reflect(boolean left, boolean adjoint, View b) {
    View a = operation.a();
    View tau = operation.tau();
    if (operation.hermitian()) {
      Reflectors.multiply(
          steps, trailing(a, 1, 0), rows(tau, 0, n - 1), adjoint, trailing(b, 1, 0));
    } else if (left) {
      Reflectors.multiply(steps, a, tau.reshaped(0, n, 1, 2, 0), adjoint, b);
    } else {
      View own = tau.reshaped(1, n - 1, 1, 2, 0);
      Reflectors.multiply(steps, trailing(a.adjoint(), 1, 0), own, adjoint, trailing(b, 1, 0));
    }
  }

  /** Multiplies the levels together. The blocks of each are stored one below the other. */
  void writeVectorsOfBand(boolean left, View target) {
    Precision real = target.precision().real();
    int side = trees.side();
    try (Steps own = steps.nested()) {
      View halves = own.takeCompact(real, side, side);
      View wholes = own.takeCompact(real, side, side);
      View merges = own.takeCompact(real, side, side);
      long elements = Math.min((long) side * side * steps.count, Math.max(side, STAGED_ELEMENTS));
      MemorySegment staged = Steps.hostArray(real, (int) elements);
      halves = upload(trees.levels() - 1, left, staged, halves);
      for (int level = trees.levels() - 2; level >= 0; level--) {
        View factors = upload(level, left, staged, merges);
        wholes = ofLevel(level, wholes);
        for (int half = 0; half < 2 << level; half++) {
          int first = trees.start(level + 1, half);
          int height = trees.start(level + 1, half + 1) - first;
          int width = trees.start(level, half / 2 + 1) - trees.start(level, half / 2);
          steps.multiply(
              halves.block(first, 0, height, height),
              factors.block(first, 0, height, width),
              wholes.block(first, 0, height, width));
        }
        View free = halves;
        halves = wholes;
        wholes = free;
      }
      steps.copy(halves.block(0, 0, n, n), target);
    }
  }

  /** The same workspace, with the columns of a level and no gaps between items. */
  private View ofLevel(int level, View room) {
    View blocks = columns(room, 0, trees.width(level));
    return steps.count == 1
        ? blocks
        : blocks.with(new Batch.Strided(steps.count, blocks.rows() * blocks.columns()));
  }

  private View upload(int level, boolean left, MemorySegment staged, View room) {
    long columnBytes = room.rows() * room.precision().bytes();
    long columns = trees.width(level) * steps.count;
    long most = staged.byteSize() / columnBytes;
    // A leaf has all of its columns at once, so a thread should take them together.
    long grain = level == trees.levels() - 1 ? trees.width(level) : 1;
    for (long done = 0; done < columns; done += most) {
      long first = done;
      long count = Math.min(most, columns - done);
      steps
          .executor
          .hostLoop()
          .split(
              Math.ceilDiv(count, grain),
              2.0 * grain * room.rows(),
              (from, to) ->
                  stage(
                      level,
                      left,
                      first + from * grain,
                      first + Math.min(count, to * grain),
                      first,
                      staged));
      HostData data = HostData.of(staged.asSlice(0, count * columnBytes));
      steps.executor.write(data, room.memory(), first * columnBytes);
    }
    return ofLevel(level, room);
  }

  /** Writes some columns, which are numbered through all items, from a first one on. */
  private void stage(
      int level, boolean left, long from, long to, long first, MemorySegment staged) {
    int width = trees.width(level);
    Object array = staged.heapBase().orElseThrow();
    for (long item = from / width; item * width < to; item++) {
      long start = item * width;
      trees.columns(
          level,
          (int) item,
          (int) Math.max(0, from - start),
          (int) Math.min(width, to - start),
          left,
          (column, row, elements, length) -> {
            int at = (int) (start + column - first) * trees.side() + row;
            if (array instanceof float[] floats) {
              for (int index = 0; index < length; index++) {
                floats[at + index] = (float) elements[index];
              }
            } else {
              System.arraycopy(elements, 0, (double[]) array, at, length);
            }
          });
    }
  }
}
