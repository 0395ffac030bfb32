package dev.jetblast.internal.gpu.kernel.product;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.kernel.Launcher;
import dev.jetblast.internal.gpu.kernel.Source;
import dev.jetblast.internal.gpu.kernel.Variant;
import dev.jetblast.internal.gpu.kernel.formula.KernelEpilogue;
import dev.jetblast.internal.operation.Gemm;
import dev.jetblast.internal.operation.Precision;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The family of {@code gemm_serial.cl}, for OpenCL on a CPU.
 *
 * @param large whether the largest tiles are enough to keep every core busy
 */
public record SerialGemm(
    Precision precision, boolean widened, KernelEpilogue epilogue, boolean large)
    implements Variant<Gemm, SerialGemm.Configuration> {

  /**
   * A group's tile and slice of the depth; the lanes of a vector; the columns kept in registers.
   */
  record Configuration(
      int blockRows, int blockColumns, int blockDepth, int lanes, int tileColumns) {}

  /** Rows, columns and depth, from the best for a large product down. */
  private static final int[][] BLOCKS = {
    {256, 96, 128}, {128, 192, 256}, {128, 96, 256}, {64, 48, 128}, {32, 24, 32}
  };

  /** The bytes of a vector and the columns, for sixteen registers and for 32. */
  private static final int[][] REGISTER_TILES = {{32, 6}, {64, 12}, {64, 6}, {16, 6}, {16, 12}};

  private static final int MAX_SMALL_ROWS = 64;

  public static Optional<Variant<Gemm, ?>> of(Gemm operation, DeviceTraits device) {
    Precision precision = operation.a().precision();
    if (device.gpu() || precision.isComplex() || operation.isSplit()) {
      return Optional.empty();
    }
    double elements = (double) operation.c().rows() * operation.c().columns();
    boolean large = elements >= 4.0 * device.computeUnits() * BLOCKS[0][0] * BLOCKS[0][1];
    return Optional.of(
        new SerialGemm(precision, operation.isWidened(), KernelEpilogue.of(operation), large));
  }

  @Override
  public List<Configuration> configurations(DeviceTraits device) {
    List<Configuration> all = new ArrayList<>();
    for (int[] registers : REGISTER_TILES) {
      for (int[] block : BLOCKS) {
        int lanes = registers[0] / precision.arithmetic().bytes();
        Configuration candidate =
            new Configuration(block[0], block[1], block[2], lanes, registers[1]);
        if ((large || candidate.blockRows <= MAX_SMALL_ROWS) && source(candidate).fits(device)) {
          all.add(candidate);
        }
      }
    }
    return all;
  }

  @Override
  public Source source(Configuration configuration) {
    int elements =
        configuration.blockRows * (configuration.blockColumns + configuration.blockDepth)
            + configuration.tileColumns * configuration.blockDepth;
    return new Source(
        "product/gemm_serial.cl",
        1,
        elements * precision.arithmetic().bytes(),
        1,
        this,
        GemmTraits.resultType(precision, widened),
        configuration);
  }

  @Override
  public void launch(Gemm operation, Configuration configuration, Launcher launcher) {
    launcher.launch(
        GemmTraits.addParameters(
            operation, configuration.blockRows, configuration.blockColumns, launcher));
  }
}
