package dev.jetblast.internal.routine.solver;

import static dev.jetblast.internal.routine.solver.Steps.columns;
import static dev.jetblast.internal.routine.solver.Steps.rows;
import static dev.jetblast.internal.routine.solver.Steps.trailing;

import dev.jetblast.internal.operation.Batch;
import dev.jetblast.internal.operation.Condensation;
import dev.jetblast.internal.operation.HostLoop;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.View;
import dev.jetblast.internal.spectrum.LevelData;
import dev.jetblast.internal.spectrum.MergeTrees;

/**
 * Square matrices after their {@link Condensation}, with the spectra of their bands. The host finds
 * those, so making this waits for the device.
 */
final class Condensed {
  final MergeTrees trees;
  private final Steps steps;
  private final Condensation operation;
  private final int n;

  /** For each item the band, and then the factor that the matrix has been scaled by. */
  private final double[] bands;

  /** Each of these overwrites a matrix that has been multiplied by the scale. */
  static Condensed tridiagonal(Steps steps, View a, View scale, boolean withVectors) {
    return new Condensed(steps, a, scale, true, withVectors);
  }

  static Condensed bidiagonal(Steps steps, View a, View scale, boolean withVectors) {
    return new Condensed(steps, a, scale, false, withVectors);
  }

  private Condensed(Steps steps, View a, View scale, boolean hermitian, boolean withVectors) {
    this.steps = steps;
    n = Math.toIntExact(a.rows());
    View band = steps.takeCompact(a.precision().real(), 2L * n, 1);
    operation = new Condensation(hermitian, a, steps.takeCompact(a.precision(), 2L * n, 1), band);
    steps.copy(scale, trailing(band, 2L * n - 1, 0));
    steps.executor.run(operation);
    bands = steps.read(band);
    // For a single-precision result the host works to four more bits, so errors do not add up.
    double epsilon = Math.max(a.precision().epsilon() / 16, Precision.F64.epsilon());
    trees = new MergeTrees(bands, n, !hermitian, withVectors, epsilon, steps.executor.hostLoop());
  }

  void writeValues(View values) {
    steps.write(
        index -> trees.value(index / n, index % n) / bands[2 * n * (index / n + 1) - 1], values);
  }

  void writeStatus(View status) {
    steps.writeIndices(trees::status, status);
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
      halves = upload(trees.levels() - 1, left, halves);
      for (int level = trees.levels() - 2; level >= 0; level--) {
        View factors = upload(level, left, merges);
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

  private View upload(int level, boolean left, View room) {
    Precision real = room.precision();
    long bytes = room.rows() * trees.width(level) * steps.count * real.bytes();
    HostLoop loop = steps.executor.hostLoop();
    steps.executor.write(new LevelData(trees, level, left, real, loop, 0, bytes), room.memory(), 0);
    return ofLevel(level, room);
  }
}
