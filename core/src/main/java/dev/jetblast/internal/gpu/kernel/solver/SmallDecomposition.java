package dev.jetblast.internal.gpu.kernel.solver;

import dev.jetblast.internal.decomposition.Layout;
import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.kernel.Launcher;
import dev.jetblast.internal.gpu.kernel.Source;
import dev.jetblast.internal.gpu.kernel.Source.Constant;
import dev.jetblast.internal.gpu.kernel.Variant;
import dev.jetblast.internal.operation.Decomposition;
import dev.jetblast.internal.operation.Decomposition.Method;
import dev.jetblast.internal.operation.Decomposition.Sizes;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Slot;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The family of {@code decompose.cl} for one exact size that fits in shared memory. It gives the
 * same bits as {@link DecompositionKernel}, which runs until a size is worth its own compile.
 */
public record SmallDecomposition(Precision precision, Method method, Sizes sizes)
    implements Variant<Decomposition, SmallDecomposition.Configuration> {

  /** How many of the 1,020 bytes of an NVIDIA thread's registers may hold its item's matrices. */
  private static final int REGISTER_BYTES = 600;

  /** The same on other GPUs, of which some have half as many. */
  private static final int PORTABLE_REGISTER_BYTES = 256;

  /** One group takes about as long for so many multiply-adds as a blocked method's launches do. */
  private static final double LEAST_BLOCKED_WORK = 50_000;

  /** With so many elements, few items fit in shared memory at a time, and panels are faster. */
  private static final int LEAST_BLOCKED_TABLE = 8192;

  private static final int MOST_LANES = 64;
  private static final int BANKS = 32;

  /** The vote of {@code any_item} comes before the cells, which it must leave aligned. */
  private static final int VOTE_BYTES = 16;

  /**
   * The shape of a group.
   *
   * @param lanes the threads that share an item, a power of two
   * @param inRegisters whether the one thread of an item copies it there, and unrolls all loops
   */
  record Configuration(int groupThreads, int lanes, boolean inRegisters) {
    int items() {
      return groupThreads / lanes;
    }
  }

  public static Optional<Variant<Decomposition, ?>> of(
      Decomposition operation, DeviceTraits device) {
    Sizes sizes = operation.sizes();
    var variant = new SmallDecomposition(operation.precision(), operation.method(), sizes);
    long bytes = (long) variant.layout().cells() * operation.precision().real().bytes();
    return sizes.m() > 0 && sizes.n() > 0 && bytes < device.sharedBytes()
        ? Optional.of(variant)
        : Optional.empty();
  }

  /**
   * Whether the kernels for small items beat the blocked methods, which have the whole device for
   * an item but take many launches. Those that would wait for the device are never preferred.
   */
  public static boolean suits(Decomposition operation, DeviceTraits device) {
    if (operation.method().findsSpectrum()
        || !device.gpu()
        || device.threads() < PanelKernel.NARROWEST
        || operation.multiplyAdds() < LEAST_BLOCKED_WORK) {
      return true;
    }
    boolean table =
        operation.method() == Method.LEAST_SQUARES
            && operation.sizes().m() * operation.sizes().n() >= LEAST_BLOCKED_TABLE;
    return !table
        && operation.count() >= device.computeUnits()
        && of(operation, device).isPresent();
  }

  private Layout layout() {
    return DecompositionCode.layoutOf(precision, method, sizes);
  }

  @Override
  public long specialisedBytes(Decomposition operation) {
    // The general kernel passes over an item in global memory at each step.
    return (long) (operation.count() * operation.multiplyAdds() * precision.bytes());
  }

  @Override
  public List<Configuration> configurations(DeviceTraits device) {
    List<Configuration> candidates = new ArrayList<>();
    if (!device.gpu()) {
      candidates.add(new Configuration(1, 1, false));
    }
    int room = device.computeCapability() > 0 ? REGISTER_BYTES : PORTABLE_REGISTER_BYTES;
    if (matrixBytes() <= room) {
      candidates.add(new Configuration(64, 1, true));
      candidates.add(new Configuration(32, 1, true));
    }
    int useful = usefulLanes();
    for (int lanes = useful; lanes >= Math.max(1, useful / 4); lanes /= 2) {
      // Barriers are cheapest within one warp. Fewer threads serve where their items do not fit.
      for (int threads = Math.max(32, lanes); threads >= lanes; threads /= 2) {
        candidates.add(new Configuration(threads, lanes, false));
      }
    }
    return candidates.stream().distinct().filter(each -> source(each).fits(device)).toList();
  }

  private int matrixBytes() {
    Layout layout = layout();
    int elements = 0;
    for (Slot slot : layout.slots()) {
      if (slot.kind() == Slot.Kind.NUMBER) {
        elements += layout.rows(slot) * layout.columns(slot);
      }
    }
    return elements * precision.bytes();
  }

  /** A power of two near the turns of the method's longest parallel loop. */
  private int usefulLanes() {
    int turns =
        switch (method) {
          case FORM_Q, APPLY_Q, APPLY_Q_ADJOINT -> sizes.k();
          case SINGULAR_VALUES, SINGULAR_VECTORS, PSEUDOINVERSE, PSEUDOINVERSE_ADJOINT ->
              sizes.n() / 2;
          default -> sizes.n() + sizes.k() - 1;
        };
    return Math.clamp(Integer.highestOneBit(2 * turns - 1), 2, MOST_LANES);
  }

  @Override
  public Source source(Configuration configuration) {
    Layout layout = layout();
    // The columns of the next item go on in the banks where those of this one's lanes end.
    int cells = layout.cells();
    int itemPitch =
        configuration.lanes == 1
            ? cells | 1
            : cells + Math.floorMod(configuration.lanes * layout.pitch(Slot.A) - cells, BANKS);
    return new Source(
        "solver/decompose.cl",
        configuration.groupThreads,
        VOTE_BYTES + configuration.items() * itemPitch * precision.real().bytes(),
        1,
        this,
        configuration,
        new Constant("exact", true),
        new Constant("itemPitch", itemPitch),
        new DecompositionCode(precision, method, sizes, configuration.lanes > 1 ? 4 : 1));
  }

  @Override
  public void launch(Decomposition operation, Configuration configuration, Launcher launcher) {
    DecompositionCode.addArguments(operation, 0, operation.count(), launcher);
    launcher.launch(Math.ceilDiv(operation.count(), configuration.items()));
  }
}
