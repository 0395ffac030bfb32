package dev.jetblast.internal.gpu.kernel.formula;

import dev.jetblast.internal.gpu.kernel.Launcher;
import dev.jetblast.internal.operation.Argument;
import dev.jetblast.internal.operation.Batch;
import dev.jetblast.internal.operation.Gemm;
import dev.jetblast.internal.operation.GemmEpilogue;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.View;
import java.util.ArrayList;
import java.util.List;

/**
 * What a GEMM kernel knows of its epilogue at compile time, as {@code epilogue.h} takes it.
 *
 * @param bias whether the second input is a column or a row in the type of c. A kernel may fetch
 *     that one before it multiplies.
 * @param activation the whole formula, with the sum of the bias
 */
public record KernelEpilogue(Bias bias, KernelFormula activation) {
  private static final int BIAS_INPUT = 1;

  private static final KernelEpilogue NONE =
      new KernelEpilogue(
          Bias.NONE,
          KernelFormula.of(
              GemmEpilogue.NONE.expression(),
              Precision.F32,
              Indexing.GENERAL,
              GemmEpilogue.NONE.inputs(),
              _ -> Access.STRIDED));

  /** Whether a bias has a value for each row or for each column. */
  public enum Bias {
    NONE,
    BY_ROW,
    BY_COLUMN
  }

  public static KernelEpilogue of(Gemm operation) {
    GemmEpilogue epilogue = operation.epilogue();
    if (epilogue.isNone()) {
      return NONE;
    }
    Bias bias = biasOf(operation);
    List<Argument> inputs = new ArrayList<>(epilogue.inputs());
    if (bias != Bias.NONE) {
      inputs.set(BIAS_INPUT, Argument.Implicit.PRODUCT);
    }
    boolean batched =
        inputs.stream()
            .anyMatch(
                input -> input instanceof View view && !(view.batch() instanceof Batch.Single));
    return new KernelEpilogue(
        bias,
        KernelFormula.of(
            epilogue.expression(),
            operation.c().precision().arithmetic(),
            new Indexing(batched ? 3 : 2, 1, false, true),
            inputs,
            Access::byStrides));
  }

  private static Bias biasOf(Gemm operation) {
    List<Argument> inputs = operation.epilogue().inputs();
    if (inputs.size() > BIAS_INPUT
        && inputs.get(BIAS_INPUT) instanceof View view
        && view.precision() == operation.c().precision()) {
      if (view.columns() == 1 || view.columnStride() == 0) {
        return Bias.BY_ROW;
      }
      return view.rows() == 1 || view.rowStride() == 0 ? Bias.BY_COLUMN : Bias.NONE;
    }
    return Bias.NONE;
  }

  /** Adds the {@code EPILOGUE_PARAMETERS} of {@code epilogue.h}. */
  public static void addArguments(Gemm operation, Launcher launcher) {
    if (operation.epilogue().isNone()) {
      return;
    }
    KernelEpilogue form = of(operation);
    List<Argument> inputs = operation.epilogue().inputs();
    if (form.bias != Bias.NONE && inputs.get(BIAS_INPUT) instanceof View values) {
      launcher.view("bias", form.bias == Bias.BY_ROW ? values : values.transposed());
    }
    form.activation.addArguments(inputs, List.of(), launcher);
  }
}
