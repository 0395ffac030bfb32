package dev.jetblast.netlib.internal;

import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.ElementType;
import dev.jetblast.internal.standin.Cost;
import dev.jetblast.internal.standin.HostCall;
import dev.jetblast.internal.standin.HostOperand;
import dev.jetblast.internal.standin.Location;
import dev.jetblast.internal.standin.Router;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A call runs on {@code cpu} at once, unless it is large enough for a GPU or its output is in the
 * same array as an input. Then the {@link Router} decides.
 */
final class ArrayCalls {
  private static final Router ROUTER = new Router();

  /** A routine on an input and an output. */
  interface OnTwo {
    void run(Blas blas, Operand input, Operand output);
  }

  /** A routine on two inputs and an output. */
  interface OnThree {
    void run(Blas blas, Operand first, Operand second, Operand output);
  }

  private record Routed(
      ElementType type, List<Operand> arrays, List<HostOperand> operands, Work work)
      implements HostCall {
    @Override
    public void runInPlace() {
      work.run(ROUTER.host(), arrays);
    }

    @Override
    public void runOn(Blas blas, List<Location> copies) {
      List<Operand> moved = new ArrayList<>();
      for (int index = 0; index < arrays.size(); index++) {
        moved.add(arrays.get(index).at(copies.get(index)));
      }
      work.run(blas, moved);
    }
  }

  private interface Work {
    void run(Blas blas, List<Operand> operands);
  }

  private ArrayCalls() {}

  /** A wrong name is to fail at the start, and not at the first large product. */
  static void requireNamedDevice() {
    if (System.getenv("JETBLAST_DEVICE") != null) {
      var _ = Device.best();
    }
  }

  static Blas host() {
    return ROUTER.host();
  }

  /** Runs a routine of level 1 or 2. */
  static void run(Operand input, Operand output, OnTwo routine) {
    run(null, true, input, output, routine);
  }

  static void run(Operand first, Operand second, Operand output, OnThree routine) {
    run(null, true, first, second, output, routine);
  }

  static void run(
      @Nullable Cost cost, boolean readsOutput, Operand input, Operand output, OnTwo routine) {
    if (cost == null && input.array() != output.array()) {
      routine.run(host(), input, output);
    } else {
      route(cost, readsOutput, false, List.of(input, output), pair(routine));
    }
  }

  static void run(
      @Nullable Cost cost,
      boolean readsOutput,
      Operand first,
      Operand second,
      Operand output,
      OnThree routine) {
    if (cost == null && first.array() != output.array() && second.array() != output.array()) {
      routine.run(host(), first, second, output);
    } else {
      route(
          cost,
          readsOutput,
          false,
          List.of(first, second, output),
          (blas, all) -> routine.run(blas, all.get(0), all.get(1), all.get(2)));
    }
  }

  /** Runs a routine that changes both of its vectors. */
  static void runOnPair(Operand x, Operand y, OnTwo routine) {
    if (x.array() != y.array()) {
      routine.run(host(), x, y);
    } else {
      route(null, true, true, List.of(x, y), pair(routine));
    }
  }

  private static Work pair(OnTwo routine) {
    return (blas, all) -> routine.run(blas, all.get(0), all.get(1));
  }

  private static void route(
      @Nullable Cost cost,
      boolean readsOutput,
      boolean writesAll,
      List<Operand> arrays,
      Work work) {
    List<HostOperand> operands = new ArrayList<>();
    for (Operand input : arrays.subList(0, arrays.size() - 1)) {
      operands.add(input.onHost(true, writesAll));
    }
    operands.add(arrays.getLast().onHost(readsOutput, true));
    ElementType type =
        arrays.getLast().array() instanceof double[] ? ElementType.F64 : ElementType.F32;
    ROUTER.run(new Routed(type, arrays, operands, work), cost);
  }
}
