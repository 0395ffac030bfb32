package dev.jetblast.internal.gpu.kernel.solver;

import static dev.jetblast.internal.gpu.kernel.solver.RegisterTeam.WARP;

import dev.jetblast.internal.decomposition.Layout;
import dev.jetblast.internal.decomposition.Program;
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
 *
 * @param packing see {@link DecompositionCode#packingOf}
 */
public record SmallDecomposition(Precision precision, Method method, Sizes sizes, String packing)
    implements Variant<Decomposition, SmallDecomposition.Configuration> {

  /** What an item may take of a thread's registers on GPUs other than NVIDIA's. */
  private static final int PORTABLE_REGISTER_BYTES = 256;

  private static final int REGISTERS_OF_UNIT = 1 << 16;

  /** One group takes about as long for so many multiply-adds as a blocked method's launches do. */
  private static final double LEAST_BLOCKED_WORK = 50_000;

  /** With so many elements, few items fit in shared memory at a time, and panels are faster. */
  private static final int LEAST_BLOCKED_TABLE = 6144;

  // Up to these, one pass over a nearly small item beats the many of a blocked method.
  private static final int MOST_QR_ELEMENTS = 80 * 80;
  private static final int MOST_INVERSE_BYTES = 64 << 10;

  /** Up to so many columns, a second warp would be idle after the first few steps. */
  private static final int MOST_COLUMNS_OF_WARP = 40;

  private static final int MOST_LANES = 64;
  private static final int BANKS = 32;

  /**
   * The shape of a group.
   *
   * @param lanes the threads that share an item, a power of two
   * @param inRegisters whether they keep the item there and share out its rows, and not its columns
   */
  record Configuration(int groupThreads, int lanes, boolean inRegisters) {
    int items() {
      return groupThreads / lanes;
    }
  }

  public static Optional<Variant<Decomposition, ?>> of(
      Decomposition operation, DeviceTraits device) {
    Sizes sizes = operation.sizes();
    var variant =
        new SmallDecomposition(
            operation.precision(),
            operation.method(),
            sizes,
            DecompositionCode.packingOf(operation));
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
    Sizes sizes = operation.sizes();
    int elements = sizes.m() * sizes.n();
    if (!operation.isSmall()) {
      boolean faster =
          switch (operation.method()) {
            case QR ->
                elements <= MOST_QR_ELEMENTS
                    && Math.min(sizes.m(), sizes.n()) > Decomposition.LARGEST_SHORT_SIDE;
            case INVERSE -> elements * operation.precision().bytes() <= MOST_INVERSE_BYTES;
            default -> operation.method().findsSpectrum();
          };
      return faster && fills(operation, device);
    }
    if (operation.method().findsSpectrum()
        || !device.gpu()
        || device.threads() < PanelKernel.NARROWEST
        || operation.multiplyAdds() < LEAST_BLOCKED_WORK) {
      return true;
    }
    boolean table =
        operation.method() == Method.LEAST_SQUARES
            && elements >= LEAST_BLOCKED_TABLE
            && RegisterTeam.of(operation.precision(), operation.method(), sizes).isEmpty();
    return !table && fills(operation, device);
  }

  /** Whether an item fits on a compute unit, and there is one for each. */
  private static boolean fills(Decomposition operation, DeviceTraits device) {
    return device.gpu()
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
    int useful = usefulLanes();
    for (int lanes = useful; lanes >= Math.max(1, useful / 4); lanes /= 2) {
      // Barriers are cheapest within one warp. Fewer threads serve where their items do not fit.
      for (int threads = Math.max(WARP, lanes); threads >= lanes; threads /= 2) {
        candidates.add(new Configuration(threads, lanes, false));
      }
    }
    // On a CPU a team has many barriers, and Intel's compiler and PoCL 6 get it wrong in C64.
    if (team().orElse(null) instanceof RegisterTeam(int lanes, int bytes)
        && (lanes == 1 || device.gpu())) {
      boolean hasRoom = device.computeCapability() > 0 || bytes <= PORTABLE_REGISTER_BYTES;
      candidates.addAll(
          hasRoom ? 0 : 1,
          List.of(new Configuration(2 * WARP, lanes, true), new Configuration(WARP, lanes, true)));
    }
    if (!device.gpu()) {
      candidates.addFirst(new Configuration(1, 1, false));
    }
    return candidates.stream().distinct().filter(each -> source(each).fits(device)).toList();
  }

  private Optional<RegisterTeam> team() {
    return RegisterTeam.of(precision, method, sizes);
  }

  /** A power of two near the turns of the method's longest parallel loop. */
  private int usefulLanes() {
    int turns =
        switch (method) {
          case FORM_Q, APPLY_Q, APPLY_Q_ADJOINT -> sizes.k();
          case SINGULAR_VALUES, SINGULAR_VECTORS, PSEUDOINVERSE, PSEUDOINVERSE_ADJOINT ->
              sizes.n() / 2;
          // One lane finds the rotations, while the others wait.
          case EIGENVALUES, EIGENVECTORS -> sizes.n() / (sizes.n() > 32 ? 2 : 4);
          default -> {
            int columns = sizes.n() + sizes.k() - 1;
            yield columns <= MOST_COLUMNS_OF_WARP ? Math.min(columns, WARP) : columns;
          }
        };
    return Math.clamp(Integer.highestOneBit(2 * turns - 1), 2, MOST_LANES);
  }

  @Override
  public Source source(Configuration configuration) {
    Layout whole = layout();
    Program program = Program.of(method, sizes);
    int lanes = configuration.lanes;
    int parts = RegisterTeam.parts(precision, method, sizes);
    List<Slot> slots =
        program.slots().stream()
            .filter(
                slot ->
                    !configuration.inRegisters
                        || method.inputs().contains(slot)
                        || method.outputs().contains(slot))
            .toList();
    // The next item goes on in the banks where the rows or columns of this one's lanes end.
    int cells = new Layout(slots, precision, sizes).cells();
    int step = configuration.inRegisters ? 1 : whole.pitch(Slot.A);
    int itemPitch = cells + Math.floorMod(lanes * step - cells, Math.min(2 * lanes, BANKS));
    return new Source(
        "solver/decompose.cl",
        configuration.groupThreads,
        (configuration.items() * itemPitch + configuration.groupThreads) * precision.real().bytes(),
        configuration.inRegisters
            ? REGISTERS_OF_UNIT
                / (configuration.groupThreads * team().orElseThrow().mostRegisters())
            : 1,
        this,
        configuration,
        new Constant("exact", true),
        new Constant("itemPitch", itemPitch),
        new Constant("parts", parts),
        new DecompositionCode(
            method,
            sizes,
            slots,
            packing,
            () ->
                configuration.inRegisters
                    ? RegisterText.of(method, whole, lanes)
                    : LoopText.of(program, precision, lanes > 1 ? 4 : 1, parts > 1)));
  }

  @Override
  public void launch(Decomposition operation, Configuration configuration, Launcher launcher) {
    DecompositionCode.addArguments(operation, 0, operation.count(), launcher);
    launcher.launch(Math.ceilDiv(operation.count(), configuration.items()));
  }
}
