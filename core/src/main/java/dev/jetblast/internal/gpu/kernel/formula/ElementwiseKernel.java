package dev.jetblast.internal.gpu.kernel.formula;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.kernel.Launcher;
import dev.jetblast.internal.gpu.kernel.Source;
import dev.jetblast.internal.gpu.kernel.Source.Constant;
import dev.jetblast.internal.gpu.kernel.Streaming;
import dev.jetblast.internal.gpu.kernel.Variant;
import dev.jetblast.internal.operation.Argument;
import dev.jetblast.internal.operation.Elementwise;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.View;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The family of {@code elementwise.cl}: wide loads where alignment allows, else one element.
 *
 * @param precision that of the first output
 * @param plainCall whether each operand is one vector, which needs half the arguments
 */
public record ElementwiseKernel(
    Precision precision, KernelFormula formula, int width, boolean sequential, boolean plainCall)
    implements Variant<Elementwise, Streaming> {

  public static Optional<Variant<Elementwise, ?>> of(Elementwise operation, DeviceTraits device) {
    View shape = operation.shape();
    List<Argument> operands = new ArrayList<>(operation.inputs());
    operands.addAll(operation.outputs());
    boolean sequential = operation.isSequential();
    Indexing indexing =
        sequential
            ? Indexing.GENERAL
            : Indexing.of(operands, shape.rows(), shape, Indexing.ANY_WIDTH);
    KernelFormula formula =
        KernelFormula.of(
            operation.expression(),
            operation.arithmetic(),
            indexing,
            operation.inputs(),
            view -> indexing.accessOf(view, shape));
    for (View output : operation.outputs()) {
      formula.writing(output, indexing.accessOf(output, shape));
    }
    return Optional.of(
        new ElementwiseKernel(
            shape.precision(), formula, indexing.width(), sequential, indexing.rank() == 1));
  }

  @Override
  public List<Streaming> configurations(DeviceTraits device) {
    if (sequential) {
      return Streaming.list(device, this, 1);
    }
    // Finding an item's place takes registers, so that more packs would leave room for fewer
    // threads.
    if (width > 1 && formula.indexing.rank() > 2) {
      return Streaming.list(device, this, 1, 2, 4);
    }
    return width > 1
        ? Streaming.list(device, this, 2, 1, 4)
        : Streaming.list(device, this, 4, 2, 8);
  }

  @Override
  public Source source(Streaming configuration) {
    return new Source(
        "formula/elementwise.cl",
        configuration.groupThreads(),
        0,
        1,
        configuration,
        new Constant("precision", formula.arithmetic),
        new Constant("formula", formula),
        new Constant("sequential", sequential));
  }

  @Override
  public void launch(Elementwise operation, Streaming configuration, Launcher launcher) {
    View shape = operation.shape();
    long total = shape.rows() * shape.columns() * shape.count();
    launcher.int64("total", total);
    if (!plainCall) {
      launcher.int64("rows", shape.rows()).int64("columns", shape.columns());
    }
    formula.addArguments(operation.inputs(), operation.outputs(), launcher);
    long perThread = sequential ? shape.rows() : (long) width * configuration.depth();
    launcher.launch(Math.ceilDiv(total, perThread * configuration.groupThreads()));
  }
}
