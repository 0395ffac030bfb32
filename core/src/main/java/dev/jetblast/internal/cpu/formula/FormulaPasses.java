package dev.jetblast.internal.cpu.formula;

import static dev.jetblast.internal.cpu.formula.FormulaOperands.PLANE_STEP;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Kernel;
import dev.jetblast.internal.cpu.code.Register;
import dev.jetblast.internal.cpu.code.Target;
import dev.jetblast.internal.cpu.kernel.Kernels;
import dev.jetblast.internal.operation.Expression.Step;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Cuts the steps of a formula into passes over a tile. Most formulas are one pass. A function such
 * as exp has a kernel of its own, and a run of steps that needs more registers than there are is
 * halved. Only the last pass writes the outputs, so an output may be an input too.
 */
final class FormulaPasses {
  /** The JIT does not compile a much longer method well. */
  private static final int MOST_INSTRUCTIONS_OF_A_CLASS = 300;

  /** A kernel, and then a function from some planes to another. Either may be absent. */
  record Pass(@Nullable Kernel kernel, @Nullable FunctionLoop function, int x, int y, int result) {
    void applyFunction(MemorySegment scratch, long components) {
      if (function != null) {
        function.run(scratch, x * PLANE_STEP, y * PLANE_STEP, result * PLANE_STEP, components);
      }
    }
  }

  final FormulaOperands operands;
  private final List<Step> steps;
  private final Target target;

  /** For each step, the plane that holds its value or will, or -1. */
  private final int[] planes;

  /** The steps whose values are in their planes after the passes so far. */
  private final BitSet stored = new BitSet();

  /** The passes, and for each the code of its kernel. */
  private final List<Pass> passes = new ArrayList<>();

  private final List<@Nullable Code> codes = new ArrayList<>();
  private int planeCount;

  FormulaPasses(FormulaOperands operands, Target target) {
    this.operands = operands;
    this.target = target;
    steps = operands.signature.expression.steps();
    planes = new int[steps.size()];
    Arrays.fill(planes, -1);
    planeCount = operands.stagedArrays();
    int from = 0;
    for (int index = 0; index < steps.size(); index++) {
      Step step = steps.get(index);
      if (step.operator().isTranscendental()) {
        addSteps(from, index, step.operands());
        addFunction(step, index);
        from = index + 1;
      }
    }
    addSteps(from, steps.size() + 1, List.of());
  }

  static FormulaPasses of(FormulaSignature signature) {
    FormulaPasses cut = new FormulaPasses(new FormulaOperands(signature, false), Kernels.TARGET);
    return cut.passes.size() == 1 || cut.operands.usesScratch
        ? cut
        : new FormulaPasses(new FormulaOperands(signature, true), Kernels.TARGET);
  }

  private void addFunction(Step step, int index) {
    var function = new FunctionLoop(step.operator(), operands.signature.arithmetic.real());
    int x = plane(step.operands().getFirst());
    passes.add(new Pass(null, function, x, plane(step.operands().getLast()), plane(index)));
    codes.add(null);
    stored.set(index);
  }

  /**
   * Adds a run of steps. The step past the last one stands for writing the outputs.
   *
   * @param wanted steps that must be in planes afterwards, even if they are inputs or constants
   */
  private void addSteps(int from, int to, List<Integer> wanted) {
    BitSet exports = neededLater(from, to);
    for (int step : wanted) {
      exports.set(step, !stored.get(step));
    }
    if (exports.isEmpty() && to <= steps.size()) {
      return;
    }
    for (int step = exports.nextSetBit(0); step >= 0; step = exports.nextSetBit(step + 1)) {
      var _ = plane(step);
    }
    boolean writesOutputs = to > steps.size();
    for (boolean hoists : new boolean[] {true, false}) {
      Code code =
          new FormulaLoop(operands, planes, stored, exports, writesOutputs, hoists).write(target);
      if (fits(code) || (!hoists && to - from <= 1)) {
        passes.add(new Pass(null, null, 0, 0, 0));
        codes.add(code);
        stored.or(exports);
        return;
      }
    }
    addSteps(from, (from + to) / 2, List.of());
    addSteps((from + to) / 2, to, wanted);
  }

  /** Inputs and constants are left out, since any pass can fetch them. */
  private BitSet neededLater(int from, int to) {
    BitSet needed = new BitSet();
    if (to > steps.size()) {
      return needed;
    }
    List<Integer> uses = new ArrayList<>(operands.signature.expression.results());
    for (Step later : steps.subList(to, steps.size())) {
      uses.addAll(later.operands());
    }
    for (int step : uses) {
      if (step >= from && step < to && !steps.get(step).operands().isEmpty()) {
        needed.set(step);
      }
    }
    return needed;
  }

  private int plane(int step) {
    if (planes[step] < 0) {
      planes[step] = planeCount++;
    }
    return planes[step];
  }

  private boolean fits(Code code) {
    if (!target.isMachineCode()) {
      return code.instructions().size() <= MOST_INSTRUCTIONS_OF_A_CLASS;
    }
    List<Register> vectors = new ArrayList<>();
    for (Register register : code.registers()) {
      if (register.isVector()) {
        vectors.add(register);
      }
    }
    return Register.place(vectors, new int[code.registers().size()]) <= target.registers();
  }

  int planes() {
    return planeCount;
  }

  Pass[] compile() {
    Pass[] compiled = passes.toArray(new Pass[0]);
    for (int index = 0; index < compiled.length; index++) {
      Code code = codes.get(index);
      if (code != null) {
        compiled[index] = new Pass(target.compile(code), null, 0, 0, 0);
      }
    }
    return compiled;
  }
}
