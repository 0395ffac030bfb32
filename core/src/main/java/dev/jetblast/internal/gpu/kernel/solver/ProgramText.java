package dev.jetblast.internal.gpu.kernel.solver;

import dev.jetblast.internal.decomposition.Index;
import dev.jetblast.internal.decomposition.Real;
import dev.jetblast.internal.decomposition.Writer;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Slot;
import dev.jetblast.internal.operation.Slot.Size;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;

/** Writes a decomposition as statements for {@code decompose.cl}, which defines their macros. */
abstract class ProgramText extends Writer {
  private static final String BARRIER = "SYNCHRONIZE_ITEM();";

  private final List<String> lines = new ArrayList<>();
  private int names;

  ProgramText(Precision precision) {
    super(precision);
  }

  /** The body of a macro. */
  final String text() {
    return String.join(" \\\n", lines);
  }

  /** What the kernel calls a slot. The prefix keeps it apart from the names of functions. */
  static String nameOf(Slot slot) {
    return "slot_" + slot.name().toLowerCase(Locale.ROOT);
  }

  static String nameOf(Size size) {
    return "size_" + size.name().toLowerCase(Locale.ROOT);
  }

  private final class Value implements Real {
    private final String text;

    /** Two indices are compared as integers. */
    private final boolean isIndex;

    Value(String text, boolean isIndex) {
      this.text = text;
      this.isIndex = isIndex;
    }

    @Override
    public Real plus(Real other) {
      return define(this + " + " + other);
    }

    @Override
    public Real minus(Real other) {
      return define(this + " - " + other);
    }

    @Override
    public Real times(Real other) {
      return define(this + " * " + other);
    }

    @Override
    public Real over(Real divisor) {
      return define(this + " / " + divisor);
    }

    @Override
    public Real plusProduct(Real a, Real b) {
      return define("MAD(" + a + ", " + b + ", " + this + ")");
    }

    @Override
    public Real minusProduct(Real a, Real b) {
      return define("MAD(-" + a + ", " + b + ", " + this + ")");
    }

    @Override
    public Real sqrt() {
      return define(macro("root", this));
    }

    @Override
    public Real reciprocal() {
      return define(macro("reciprocal", this));
    }

    @Override
    public Real reciprocalRoot() {
      return define(macro("reciprocal_root", this));
    }

    @Override
    public Real overNormal(Real divisor) {
      return define(macro("quotient", this, divisor));
    }

    @Override
    public Real abs() {
      return define("fabs(" + this + ")");
    }

    @Override
    public Real log() {
      return define("log(" + this + ")");
    }

    @Override
    public Real binade() {
      return define("binade(" + this + ")");
    }

    @Override
    public Real ifLess(Real other, Real then, Real otherwise) {
      return choose(" < ", (Value) other, then, otherwise);
    }

    @Override
    public Real ifEqual(Real other, Real then, Real otherwise) {
      return choose(" == ", (Value) other, then, otherwise);
    }

    private Real choose(String relation, Value other, Real then, Real otherwise) {
      String test =
          isIndex && other.isIndex ? text + relation + other.text : this + relation + other;
      return define(test + " ? " + then + " : " + otherwise);
    }

    @Override
    public Real variable() {
      return define(toString());
    }

    @Override
    public void set(Real value) {
      assign(text, value);
    }

    @Override
    public String toString() {
      return isIndex ? "(real)" + text : text;
    }
  }

  final void add(String line) {
    lines.add(line);
  }

  final String newName(String prefix) {
    return prefix + names++;
  }

  final Real define(String expression) {
    String name = newName("x");
    add("real " + name + " = " + expression + ";");
    return new Value(name, false);
  }

  /** Sets a variable. */
  void assign(String name, Real value) {
    add(name + " = " + value + ";");
  }

  @Override
  protected Real constant(double value) {
    if (Double.isNaN(value)) {
      return new Value("(real)AS_FLOAT(0x7fc00000)", false);
    }
    return new Value(
        "("
            + (precision.isDouble()
                ? Double.toHexString(value)
                : Float.toHexString((float) value) + "f")
            + ")",
        false);
  }

  @Override
  protected Real parameter() {
    return new Value("parameter", false);
  }

  @Override
  protected Real ordinal(Index index) {
    return new Value(index.toString(), true);
  }

  static String macro(String name, Object... arguments) {
    List<String> texts = new ArrayList<>();
    for (Object argument : arguments) {
      texts.add(argument.toString());
    }
    return name + "(" + String.join(", ", texts) + ")";
  }

  final void block(String head, Runnable body) {
    lines.add(head + " {");
    body.run();
    lines.add("}");
  }

  /** Threads may still be reading what the code between two barriers overwrites. */
  final void betweenBarriers(Runnable body) {
    if (lines.isEmpty() || !lines.getLast().equals(BARRIER)) {
      lines.add(BARRIER);
    }
    body.run();
    lines.add(BARRIER);
  }

  /** Swaps a line in memory with the one that a pivot names. */
  final void swapInMemory(Slot slot, int part, boolean isRow, Index line) {
    Real other = cells(Slot.PIVOTS, 0, false, start()).get(line);
    String name = isRow ? "SWAP_ROWS" : "SWAP_COLUMNS";
    betweenBarriers(() -> add(macro(name, nameOf(slot), part, line, "(int)" + other) + ";"));
  }

  @Override
  protected void iterate(int mostTurns, Supplier<Real> unfinished, Runnable body) {
    block(
        macro("FOR_ROLLED", newName("turn"), 0, mostTurns),
        () -> {
          Real flag = unfinished.get();
          lines.add("if (!ANY_ITEM(" + flag + " != 0)) break;");
          body.run();
        });
  }
}
