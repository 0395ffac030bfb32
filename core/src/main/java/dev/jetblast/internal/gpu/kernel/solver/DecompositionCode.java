package dev.jetblast.internal.gpu.kernel.solver;

import static dev.jetblast.internal.gpu.kernel.solver.ProgramText.nameOf;

import dev.jetblast.internal.decomposition.Layout;
import dev.jetblast.internal.decomposition.Program;
import dev.jetblast.internal.gpu.kernel.Launcher;
import dev.jetblast.internal.gpu.kernel.Source;
import dev.jetblast.internal.gpu.kernel.Source.Constant;
import dev.jetblast.internal.operation.Batch;
import dev.jetblast.internal.operation.Decomposition;
import dev.jetblast.internal.operation.Decomposition.Method;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.Slot;
import dev.jetblast.internal.operation.Slot.Size;
import dev.jetblast.internal.operation.View;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The macros that fit {@code decompose.cl} to a method, and the arguments that go with them.
 *
 * @param exact the sizes, or null if they are arguments
 * @param slots those that have cells in memory
 * @param packing a letter for each input, then for each output; see {@link #packingOf}
 * @param program the text of a {@link ProgramText}, which is written only when it is needed
 */
record DecompositionCode(
    Method method,
    Decomposition.@Nullable Sizes exact,
    List<Slot> slots,
    String packing,
    Supplier<String> program)
    implements Source.Generator {

  static final char BY_COLUMNS = 'c';
  static final char BY_ROWS = 'r';
  static final char ANYHOW = 'a';

  /** Says for each operand whether its items fill one run, by columns or by rows. */
  static String packingOf(Decomposition operation) {
    StringBuilder letters = new StringBuilder();
    operation.inputs().forEach(view -> letters.append(packingOf(view)));
    operation.outputs().forEach(view -> letters.append(packingOf(view)));
    return letters.toString();
  }

  private static char packingOf(View view) {
    if (view.batch() instanceof Batch.Listed
        || view.batch().stride() != view.rows() * view.columns()) {
      return ANYHOW;
    }
    return view.isCompact() ? BY_COLUMNS : view.transposed().isCompact() ? BY_ROWS : ANYHOW;
  }

  static Layout layoutOf(Precision precision, Method method, Decomposition.Sizes sizes) {
    return new Layout(Program.of(method, sizes).slots(), precision, sizes);
  }

  @Override
  public List<Constant> constants() {
    List<Size> sizes = List.of(Size.values());
    return List.of(
        list(
            "sizes(size)",
            sizes,
            size -> "SIZE(%s, %s)".formatted(nameOf(size), exact == null ? 0 : size.in(exact))),
        list(
            "slots(slot)",
            slots,
            slot ->
                "SLOT(%s, %s, %s, %s)"
                    .formatted(
                        nameOf(slot), slot.kind(), nameOf(slot.rows()), nameOf(slot.columns()))),
        operands("inputs(operand)", method.inputs(), "_in", 0),
        operands("outputs(operand)", method.outputs(), "_out", method.inputs().size()),
        new Constant("program", program.get()));
  }

  private static <T> Constant list(String name, List<T> items, Function<T, String> entry) {
    return new Constant(name, items.stream().map(entry).collect(Collectors.joining(" ")));
  }

  private Constant operands(String name, List<Slot> operands, String suffix, int first) {
    return list(
        name,
        operands,
        slot -> {
          char letter = packing.charAt(first + operands.indexOf(slot));
          return ProgramText.macro(
              "OPERAND",
              nameOf(slot),
              slot == Slot.STATUS ? "STATUS" : slot.kind(),
              letter == ANYHOW ? 0 : 1,
              letter == ANYHOW ? nameOf(slot) + suffix + "_row_stride == 1" : letter == BY_COLUMNS);
        });
  }

  /** Adds the arguments that all kernels take first, for some of the operation's items. */
  static void addArguments(Decomposition operation, long first, long end, Launcher launcher) {
    launcher
        .int64("first_item", first)
        .int64("end_item", end)
        .number("parameter", Scalar.of(operation.parameter(), 0), operation.precision().real())
        .flag("keeps_failures", operation.keepsFailures());
    List<Slot> inputs = operation.method().inputs();
    for (int index = 0; index < inputs.size(); index++) {
      launcher.view(nameOf(inputs.get(index)) + "_in", operation.inputs().get(index));
    }
    List<Slot> outputs = operation.method().outputs();
    for (int index = 0; index < outputs.size(); index++) {
      launcher.view(nameOf(outputs.get(index)) + "_out", operation.outputs().get(index));
    }
  }
}
