package dev.jetblast.internal.gpu.kernel.product;

import dev.jetblast.internal.gpu.kernel.product.TileSchedule.Tile;
import dev.jetblast.internal.operation.Gemm.Multiplication;
import dev.jetblast.internal.operation.Precision;

/**
 * The constants of the cost model for one way of multiplying, in microseconds. Those for 16 bits,
 * F32 and F64 on tensor cores are fitted to a Hopper GPU, and the rest are estimates. The model
 * only compares plans with each other, so it serves other GPUs too.
 *
 * @param multiplyAdds those that a compute unit would do in a microsecond, if nothing else took
 *     time
 * @param loadCost loading one element of an aligned input, in multiply-adds
 * @param shiftedCost the same for one whose lines are shifted
 * @param stepLatency what each step along k adds when a group is alone on its unit
 * @param sumBytes the size of a sum, in registers
 */
record Speeds(
    double multiplyAdds, double loadCost, double shiftedCost, double stepLatency, int sumBytes) {
  /** The time that each kernel of a queue adds, whatever it does. */
  static final double LAUNCH = 2;

  /** The host's time for each launch, which overlaps the device's work. */
  private static final double HOST_LAUNCH = 4;

  /** The bytes that memory moves in a microsecond, for each compute unit. */
  private static final double MEMORY_BYTES = 22_500;

  /** What an element costs where less than 8 bytes are copied at once, over an aligned one. */
  private static final double NARROW_COST = 1.28;

  /**
   * The same where lines run along k and straddle cache lines, so that a slice needs more of those.
   */
  private static final double STRADDLING_COST = 1.25;

  /** How much longer such lines take if the L1 cache is too small for all that are in flight. */
  static final double CROWDING = 1.42;

  static Speeds of(GemmProblem problem, boolean tensorCores) {
    Precision precision = problem.precision();
    Speeds real = ofRealParts(problem, tensorCores);
    // A complex product is four real ones, of inputs that are only twice as large.
    return precision.isComplex()
        ? new Speeds(
            real.multiplyAdds / 4,
            real.loadCost / 2,
            real.shiftedCost / 2,
            2 * real.stepLatency,
            2 * real.sumBytes)
        : real;
  }

  private static Speeds ofRealParts(GemmProblem problem, boolean tensorCores) {
    Precision precision = problem.precision();
    if (!tensorCores) {
      double doubleRate = problem.device().hasFastDoubleTensorCores() ? 110e3 : 10e3;
      return precision.isDouble()
          ? new Speeds(doubleRate, 20, 30, 0.02, 8)
          : new Speeds(200e3, 20, 30, 0.02, 4);
    }
    if (precision.isNarrow()) {
      return new Speeds(3040e3, 101, 277, 0.0001, 4);
    }
    if (TensorGemm.sumsInDouble(precision, problem.multiplication())) {
      return precision.isDouble()
          ? new Speeds(292e3, 31, 31, 0.0003, 8)
          : new Speeds(255e3, 16.2, 24, 0.0036, 8);
    }
    return new Speeds(
        problem.multiplication() == Multiplication.TF32 ? 700e3 : 260e3, 40, 60, 0.006, 4);
  }

  /** The cost of loading a tile's inputs for one step along k, in multiply-adds. */
  double loads(GemmProblem problem, Tile tile) {
    return costOf(problem.a(), problem.precision(), tile) * tile.rows()
        + costOf(problem.b(), problem.precision(), tile) * tile.columns();
  }

  private double costOf(GemmProblem.Input input, Precision precision, Tile tile) {
    if (input.repacked()) {
      return loadCost;
    }
    boolean straddles = input.kMajor() && input.straddlesCacheLines();
    boolean narrow = input.copy().width() * precision.bytes() < Long.BYTES;
    double cost =
        input.copy().shifted()
            ? shiftedCost
            : loadCost * (narrow ? NARROW_COST : 1) * (straddles ? STRADDLING_COST : 1);
    return straddles && tile.crowdsL1() ? CROWDING * cost : cost;
  }

  static double memoryTime(double bytes, GemmProblem problem) {
    return bytes / MEMORY_BYTES / problem.device().computeUnits();
  }

  /** The time of a call whose launches keep the device busy for so long. */
  static double launching(int launches, double time) {
    return Math.max(time, launches * HOST_LAUNCH);
  }

  /** The time of things that run at once. The longest does not hide the others wholly. */
  static double overlapped(double... times) {
    double cubes = 0;
    for (double time : times) {
      cubes += time * time * time;
    }
    return Math.cbrt(cubes);
  }
}
