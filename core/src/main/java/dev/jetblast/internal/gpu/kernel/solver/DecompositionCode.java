package dev.jetblast.internal.gpu.kernel.solver;

import static dev.jetblast.internal.gpu.kernel.solver.ProgramText.nameOf;

import dev.jetblast.internal.decomposition.Layout;
import dev.jetblast.internal.decomposition.Program;
import dev.jetblast.internal.gpu.kernel.Launcher;
import dev.jetblast.internal.gpu.kernel.Source;
import dev.jetblast.internal.gpu.kernel.Source.Constant;
import dev.jetblast.internal.operation.Decomposition;
import dev.jetblast.internal.operation.Decomposition.Method;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.Slot;
import dev.jetblast.internal.operation.Slot.Size;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The macros that fit {@code decompose.cl} to a method, and the arguments that go with them.
 *
 * @param exact the sizes, or null if they are arguments
 * @param turnsAtOnce as in {@link ProgramText#of}
 */
record DecompositionCode(
    Precision precision, Method method, Decomposition.@Nullable Sizes exact, int turnsAtOnce)
    implements Source.Generator {

  static Layout layoutOf(Precision precision, Method method, Decomposition.Sizes sizes) {
    return new Layout(Program.of(method).slots(), precision, sizes);
  }

  @Override
  public List<Constant> constants() {
    Program program = Program.of(method);
    List<Size> sizes = List.of(Size.values());
    return List.of(
        list(
            "sizes(size)",
            sizes,
            size -> "SIZE(%s, %s)".formatted(nameOf(size), exact == null ? 0 : size.in(exact))),
        list(
            "slots(slot)",
            program.slots(),
            slot ->
                "SLOT(%s, %s, %s, %s)"
                    .formatted(
                        nameOf(slot), slot.kind(), nameOf(slot.rows()), nameOf(slot.columns()))),
        list("inputs(operand)", method.inputs(), DecompositionCode::operand),
        list("outputs(operand)", method.outputs(), DecompositionCode::operand),
        new Constant("program", ProgramText.of(program, precision, turnsAtOnce)));
  }

  private static <T> Constant list(String name, List<T> items, Function<T, String> entry) {
    return new Constant(name, items.stream().map(entry).collect(Collectors.joining(" ")));
  }

  private static String operand(Slot slot) {
    String kind = slot == Slot.STATUS ? "STATUS" : slot.kind().name();
    return "OPERAND(" + nameOf(slot) + ", " + kind + ")";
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
