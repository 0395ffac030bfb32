package dev.jetblast.internal.gpu.kernel.solver;

import dev.jetblast.internal.decomposition.Layout;
import dev.jetblast.internal.decomposition.Program;
import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.kernel.Launcher;
import dev.jetblast.internal.gpu.kernel.Source;
import dev.jetblast.internal.gpu.kernel.Source.Constant;
import dev.jetblast.internal.gpu.kernel.Variant;
import dev.jetblast.internal.operation.Decomposition;
import dev.jetblast.internal.operation.Decomposition.Method;
import dev.jetblast.internal.operation.Memory;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Slot.Size;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The family of {@code decompose.cl} for any size. A group takes an item, in workspace. */
public record DecompositionKernel(Precision precision, Method method, boolean preconditioned)
    implements Variant<Decomposition, DecompositionKernel.Configuration> {

  /** That fills any device with items. Further ones wait for the next launch. */
  private static final long MOST_WORKSPACE = 128 << 20;

  /**
   * The shape of a group.
   *
   * @param lanes its threads
   */
  record Configuration(int lanes) {}

  public static Optional<Variant<Decomposition, ?>> of(
      Decomposition operation, DeviceTraits device) {
    boolean preconditioned = Program.isPreconditioned(operation.method(), operation.sizes());
    return Optional.of(
        new DecompositionKernel(operation.precision(), operation.method(), preconditioned));
  }

  @Override
  public List<Configuration> configurations(DeviceTraits device) {
    return (device.gpu() ? Stream.of(32, 64, 8, 1) : Stream.of(1, 8))
        .filter(lanes -> lanes <= device.groupThreads())
        .map(Configuration::new)
        .toList();
  }

  @Override
  public Source source(Configuration configuration) {
    Program program = Program.of(method, preconditioned);
    int operands = method.inputs().size() + method.outputs().size();
    return new Source(
        "solver/decompose.cl",
        configuration.lanes,
        Integer.BYTES,
        1,
        this,
        configuration,
        new Constant("exact", false),
        new Constant("inRegisters", false),
        new DecompositionCode(
            method,
            null,
            program.slots(),
            String.valueOf(DecompositionCode.ANYHOW).repeat(operands),
            () -> LoopText.of(program, precision, configuration.lanes > 1 ? 4 : 1, true)));
  }

  @Override
  public void launch(Decomposition operation, Configuration configuration, Launcher launcher) {
    Layout layout = DecompositionCode.layoutOf(precision, method, operation.sizes());
    long itemBytes = (long) layout.cells() * precision.real().bytes();
    long room = Math.min(MOST_WORKSPACE, launcher.executor().workspaceShare());
    long items = Math.clamp(room / itemBytes, 1, operation.count());
    try (Memory workspace = launcher.executor().workspace(items * itemBytes)) {
      for (long first = 0; first < operation.count(); first += items) {
        long end = Math.min(first + items, operation.count());
        DecompositionCode.addArguments(operation, first, end, launcher);
        launcher.pointer("workspace", workspace).int32("item_pitch", layout.cells());
        launcher.int32("parts", RegisterTeam.parts(precision, method, layout.sizes()));
        for (Size size : Size.values()) {
          launcher.int32(ProgramText.nameOf(size), size.in(layout.sizes()));
        }
        launcher.launch(end - first);
      }
    }
  }
}
