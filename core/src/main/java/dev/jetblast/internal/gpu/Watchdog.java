package dev.jetblast.internal.gpu;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.operation.Condensation;
import dev.jetblast.internal.operation.Copy;
import dev.jetblast.internal.operation.Decomposition;
import dev.jetblast.internal.operation.Elementwise;
import dev.jetblast.internal.operation.Factorization;
import dev.jetblast.internal.operation.Gemm;
import dev.jetblast.internal.operation.GroupedGemm;
import dev.jetblast.internal.operation.MatVec;
import dev.jetblast.internal.operation.Operation;
import dev.jetblast.internal.operation.Panel;
import dev.jetblast.internal.operation.Patches;
import dev.jetblast.internal.operation.RankUpdate;
import dev.jetblast.internal.operation.Reduce;
import dev.jetblast.internal.operation.RowSwaps;
import dev.jetblast.internal.operation.Softmax;
import dev.jetblast.internal.operation.TriangleBlock;
import dev.jetblast.internal.operation.VectorSolve;
import dev.jetblast.internal.operation.View;

/**
 * Cuts long work into several launches. A GPU that can drive a display is reset when one launch
 * runs for about two seconds. Work is counted in single-precision multiply-adds.
 */
final class Watchdog {
  /** Half a second for the slowest compute units, those of integrated GPUs. */
  private static final double WORK_PER_UNIT = 0x1p31;

  /** Moving one element through memory takes such a GPU as long as this many multiply-adds. */
  private static final double ELEMENT_WORK = 128;

  /** Double precision and complex numbers are each at least so many times slower. */
  private static final int SLOWDOWN = 4;

  /** The work in the factorizations and solves waits for barriers much of the time. */
  private static final int SOLVER_SLOWDOWN = 8;

  private Watchdog() {}

  /** Into how many launches an operation's groups should be cut. */
  static long launches(Operation operation, DeviceTraits device) {
    return device.watchdog()
        ? Math.max(1, (long) Math.ceil(work(operation) / WORK_PER_UNIT / device.computeUnits()))
        : 1;
  }

  /** The groups of each launch: the same number for every compute unit, so that none is idle. */
  static long groupsPerLaunch(long groups, long launches, DeviceTraits device) {
    if (launches == 1) {
      return device.mostGroups();
    }
    long perUnit = Math.ceilDiv(Math.ceilDiv(groups, launches), device.computeUnits());
    return Math.min(perUnit * device.computeUnits(), device.mostGroups());
  }

  private static double work(Operation operation) {
    return switch (operation) {
      case Gemm gemm -> product(gemm.itemDepth(), gemm.c());
      case GroupedGemm group ->
          group.table().products().stream()
              .mapToDouble(item -> product(item.a().columns(), item.c()))
              .sum();
      case Factorization factorization ->
          work(factorization.a(), SOLVER_SLOWDOWN * factorization.steps() / 3.0);
      case Panel panel -> work(panel.a(), SOLVER_SLOWDOWN * panel.a().columns() / 2.0);
      // Each of its steps is a launch of its own.
      case Condensation condensation -> work(condensation.a(), ELEMENT_WORK);
      case Decomposition decomposition -> {
        View a = decomposition.inputs().getFirst().with(decomposition.outputs().getFirst().batch());
        double elements = Math.max(1, a.rows() * a.columns());
        yield work(a, SOLVER_SLOWDOWN * decomposition.multiplyAdds() / elements);
      }
      case TriangleBlock block -> work(block.b(), SOLVER_SLOWDOWN * block.a().rows() / 2.0);
      case MatVec product -> work(product.a().with(product.y().batch()), 0);
      case RankUpdate update -> work(update.a(), 0);
      case VectorSolve solve -> work(solve.a(), 0);
      case Elementwise elementwise -> work(elementwise.shape(), elementwise.expression().cost());
      case Reduce reduce -> reduce.length() * work(reduce.results(), reduce.expression().cost());
      case Copy copy -> work(copy.target(), 0);
      case RowSwaps swaps -> work(swaps.b(), 0);
      case Softmax softmax -> work(softmax.b(), 2 * ELEMENT_WORK);
      case Patches patches -> work(patches.patches(), ELEMENT_WORK);
    };
  }

  /** A product with a side below {@link #ELEMENT_WORK} is bound by reading its inputs. */
  private static double product(long depth, View c) {
    double reading = ELEMENT_WORK / Math.max(1, Math.min(c.rows(), c.columns()));
    return work(c, depth * Math.max(1, reading));
  }

  /** The work of moving a view's stored elements, and of so many multiply-adds for each. */
  private static double work(View view, double multiplyAdds) {
    double band = (double) view.structure().below() + view.structure().above() + 1;
    return Math.min((double) view.rows(), band)
        * view.columns()
        * view.count()
        * (ELEMENT_WORK + multiplyAdds)
        * (view.precision().isDouble() ? SLOWDOWN : 1)
        * (view.precision().isComplex() ? SLOWDOWN : 1);
  }
}
