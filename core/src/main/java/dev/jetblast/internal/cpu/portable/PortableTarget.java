package dev.jetblast.internal.cpu.portable;

import com.sun.management.HotSpotDiagnosticMXBean;
import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Kernel;
import dev.jetblast.internal.cpu.code.Target;
import java.lang.management.ManagementFactory;
import java.util.List;

/**
 * JVM classes, which run anywhere.
 *
 * @param width the bytes of the Vector API's vectors, or 0 for scalar code
 * @param fuses whether the processor has a fused multiply-add; without one, {@code Math.fma} takes
 *     a thousand times as long
 */
public record PortableTarget(int width, boolean fuses) implements Target {
  /** The JIT has no instructions for narrower vectors on most processors. */
  static final int NARROWEST = 16;

  private static final int WIDEST = 64;
  private static final int OPTIMISING_TIER = 4;

  /** The targets that can run here, the best first. */
  public static List<PortableTarget> available() {
    boolean fuses = option("UseFMA").equals("true");
    PortableTarget scalar = new PortableTarget(0, fuses);
    int width = fuses && optimises() && findsVectorApi() ? VectorConstants.preferredBytes() : 0;
    return width < NARROWEST
        ? List.of(scalar)
        : List.of(new PortableTarget(Math.min(width, WIDEST), true), scalar);
  }

  /** Whether adding the Vector API's module would make the code faster. */
  public boolean lacksVectorApi() {
    return fuses && optimises() && !findsVectorApi();
  }

  /** Without the optimising compiler each vector is an object, which is slower than scalars. */
  private static boolean optimises() {
    return option("UseCompiler").equals("true")
        && (option("TieredCompilation").equals("false")
            || option("TieredStopAtLevel").equals(String.valueOf(OPTIMISING_TIER)));
  }

  private static String option(String name) {
    try {
      HotSpotDiagnosticMXBean options =
          ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
      return options == null ? "" : options.getVMOption(name).getValue();
    } catch (IllegalArgumentException notHotSpot) {
      return "";
    }
  }

  /**
   * Asking for a class also finds a module that was added after the start, as the C library does.
   */
  private static boolean findsVectorApi() {
    try {
      ClassLoader loader = PortableTarget.class.getClassLoader();
      Module vectors = Class.forName("jdk.incubator.vector.VectorShape", false, loader).getModule();
      PortableTarget.class.getModule().addReads(vectors);
      return true;
    } catch (ClassNotFoundException absent) {
      return false;
    }
  }

  @Override
  public String label() {
    return width == 0 ? "scalar" : "vector-api";
  }

  @Override
  public int vectorBytes(boolean converts) {
    return converts ? 0 : width;
  }

  /** Each mask is much code for the JIT, which leaves the vectors of a long method as objects. */
  @Override
  public boolean hasMasks(boolean converts) {
    return false;
  }

  /** Processors with narrower vectors have no masks, and the Vector API then allocates for each. */
  @Override
  public boolean masksTails(boolean converts) {
    return width == WIDEST && !converts;
  }

  @Override
  public int registers() {
    return width == WIDEST ? 31 : 15;
  }

  @Override
  public boolean isMachineCode() {
    return false;
  }

  @Override
  public Kernel compile(Code code) {
    return new PortableKernel(code, fuses);
  }
}
