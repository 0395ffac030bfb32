package dev.jetblast.internal.gpu.kernel.product;

import dev.jetblast.internal.operation.Gemm.Multiplication;

/**
 * The constants of the cost model for one way of multiplying. They are estimates for an H100, in
 * microseconds. The model only compares plans with each other, so it serves other GPUs too.
 *
 * @param multiplyAdds those that a compute unit does in a microsecond
 * @param loadCost loading one element of an aligned input, in multiply-adds
 * @param unalignedCost the same for any other
 * @param stepLatency the least time of one step along k, when a group is alone on its unit
 */
record Speeds(double multiplyAdds, double loadCost, double unalignedCost, double stepLatency) {
  /** The time that each kernel of a queue adds, whatever it does. */
  static final double LAUNCH = 2;

  /** The bytes that memory moves in a microsecond, for each compute unit. */
  private static final double MEMORY_BYTES = 22_500;

  /** Those that the L2 cache delivers. */
  private static final double CACHE_BYTES = 40_000;

  static Speeds of(GemmProblem problem, boolean tensorCores) {
    double parts = problem.precision().isComplex() ? 4 : 1;
    if (!tensorCores) {
      double rate =
          !problem.precision().isDouble()
              ? 210e3
              : problem.device().hasFastDoubleTensorCores() ? 110e3 : 10e3;
      return new Speeds(rate / parts, 8, 12, 0.02);
    }
    if (problem.precision().isNarrow()) {
      return new Speeds(1800e3, 40, 80, 0.005);
    }
    if (TensorGemm.sumsInDouble(problem.precision(), problem.multiplication())) {
      return new Speeds(235e3 / parts, 8, 12, 0.01);
    }
    return new Speeds(
        problem.multiplication() == Multiplication.TF32 ? 900e3 : 300e3, 25, 50, 0.01);
  }

  double loadCost(GemmProblem.Input input) {
    return input.aligned() || input.repacked() ? loadCost : unalignedCost;
  }

  static double memoryTime(double bytes, GemmProblem problem) {
    return bytes / MEMORY_BYTES / problem.device().computeUnits();
  }

  static double cacheTime(double bytes, GemmProblem problem) {
    return bytes / CACHE_BYTES / problem.device().computeUnits();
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
