package dev.jetblast.internal.cpu.kernel;

import dev.jetblast.internal.cpu.code.Kernel;
import dev.jetblast.internal.cpu.code.Target;
import dev.jetblast.internal.cpu.portable.PortableTarget;
import dev.jetblast.internal.cpu.x86.X86Target;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.store.Warnings;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The back end of this process. */
public final class Kernels {
  /** The names of all back ends, the fastest first. */
  public static final List<String> LABELS =
      List.of("amx", "avx512", "avx2", "vector-api", "scalar");

  public static final Target TARGET = choose(System.getenv("JETBLAST_CPU"));

  private Kernels() {}

  /** The best back end that can run here and is no better than the one named. */
  private static Target choose(@Nullable String limit) {
    int first = limit == null || limit.isEmpty() ? 0 : LABELS.indexOf(limit);
    if (first < 0) {
      Warnings.once(LABELS, "Jetblast ignores JETBLAST_CPU=" + limit + "; it knows " + LABELS);
    }
    if (first < LABELS.indexOf("vector-api")) {
      for (Target target : X86Target.available()) {
        if (LABELS.indexOf(target.label()) >= first) {
          return target;
        }
      }
    }
    List<PortableTarget> portable = PortableTarget.available();
    return "scalar".equals(limit) ? portable.getLast() : portable.getFirst();
  }

  /** Warns, once, if a flag would give a faster back end. */
  public static void warnIfNeedlesslySlow() {
    if (TARGET instanceof PortableTarget portable
        && portable.lacksVectorApi()
        && !"scalar".equals(System.getenv("JETBLAST_CPU"))) {
      Warnings.once(
          Kernels.class,
          "Jetblast's cpu device is running scalar code, which is several times slower. Start Java with --add-modules jdk.incubator.vector");
    }
  }

  public static Kernel compile(Loop loop) {
    return TARGET.compile(loop.write(TARGET));
  }

  /** The lanes of the widest vector for a type, which are those of one element at least. */
  public static int lanes(Precision precision) {
    int floats = TARGET.vectorBytes(precision.isNarrow()) / Float.BYTES;
    return Math.max(precision.components(), precision.isDouble() ? floats / 2 : floats);
  }

  /** The lanes of the narrowest machine vector that holds so many elements, or 0 if none does. */
  public static int lanesThatHold(Precision arithmetic, long elements) {
    long needed = Math.max(elements * arithmetic.components(), arithmetic.isDouble() ? 2 : 4);
    return needed > lanes(arithmetic) || !TARGET.isMachineCode()
        ? 0
        : Integer.highestOneBit(2 * (int) needed - 1);
  }

  /** The elements of the widest vector. */
  public static int elements(Precision precision) {
    return precision.isComplex() ? lanes(precision) / 2 : lanes(precision);
  }
}
