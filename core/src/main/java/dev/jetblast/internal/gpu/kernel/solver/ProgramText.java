package dev.jetblast.internal.gpu.kernel.solver;

import dev.jetblast.internal.decomposition.Cells;
import dev.jetblast.internal.decomposition.Index;
import dev.jetblast.internal.decomposition.Program;
import dev.jetblast.internal.decomposition.Real;
import dev.jetblast.internal.decomposition.Writer;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Slot;
import dev.jetblast.internal.operation.Slot.Size;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Writes a decomposition as statements for {@code decompose.cl}, which defines their macros. */
final class ProgramText extends Writer {
  private static final String BARRIER = "SYNCHRONIZE_ITEM();";

  private final List<String> lines = new ArrayList<>();
  private final int turnsAtOnce;
  private int names;

  private ProgramText(Precision precision, int turnsAtOnce) {
    super(precision);
    this.turnsAtOnce = turnsAtOnce;
  }

  /**
   * The body of a macro.
   *
   * @param turnsAtOnce how many turns of an update load before the first one stores
   */
  static String of(Program program, Precision precision, int turnsAtOnce) {
    ProgramText text = new ProgramText(precision, turnsAtOnce);
    program.write(text);
    return String.join(" \\\n", text.lines);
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

    Value(String text) {
      this.text = text;
    }

    @Override
    public Real plus(Real other) {
      return define(text + " + " + other);
    }

    @Override
    public Real minus(Real other) {
      return define(text + " - " + other);
    }

    @Override
    public Real times(Real other) {
      return define(text + " * " + other);
    }

    @Override
    public Real over(Real divisor) {
      return define(text + " / " + divisor);
    }

    @Override
    public Real plusProduct(Real a, Real b) {
      return define("MAD(" + a + ", " + b + ", " + text + ")");
    }

    @Override
    public Real minusProduct(Real a, Real b) {
      return define("MAD(-" + a + ", " + b + ", " + text + ")");
    }

    @Override
    public Real sqrt() {
      return define("sqrt(" + text + ")");
    }

    @Override
    public Real abs() {
      return define("fabs(" + text + ")");
    }

    @Override
    public Real log() {
      return define("log(" + text + ")");
    }

    @Override
    public Real binade() {
      return define("binade(" + text + ")");
    }

    @Override
    public Real ifLess(Real other, Real then, Real otherwise) {
      return define(text + " < " + other + " ? " + then + " : " + otherwise);
    }

    @Override
    public Real ifEqual(Real other, Real then, Real otherwise) {
      return define(text + " == " + other + " ? " + then + " : " + otherwise);
    }

    @Override
    public Real variable() {
      return define(text);
    }

    @Override
    public void set(Real value) {
      lines.add(text + " = " + value + ";");
    }

    @Override
    public String toString() {
      return text;
    }
  }

  private record Expression(String text) implements Index {
    @Override
    public Index plus(int other) {
      return other == 0 ? this : new Expression("(" + text + " + " + other + ")");
    }

    @Override
    public Index plus(Index other) {
      return new Expression("(" + text + " + " + other + ")");
    }

    @Override
    public Index minus(Index other) {
      return new Expression("(" + text + " - " + other + ")");
    }

    @Override
    public String toString() {
      return text;
    }
  }

  private Real define(String expression) {
    String name = "x" + names++;
    lines.add("real " + name + " = " + expression + ";");
    return new Value(name);
  }

  private Index newIndex() {
    return new Expression("i" + names++);
  }

  @Override
  protected Real constant(double value) {
    if (Double.isNaN(value)) {
      return new Value("(real)AS_FLOAT(0x7fc00000)");
    }
    return new Value(
        "("
            + (precision.isDouble()
                ? Double.toHexString(value)
                : Float.toHexString((float) value) + "f")
            + ")");
  }

  @Override
  protected Real parameter() {
    return new Value("parameter");
  }

  @Override
  protected Real ordinal(Index index) {
    return new Value("(real)" + index);
  }

  @Override
  protected Index start() {
    return new Expression("0");
  }

  @Override
  protected Index size(Size size) {
    return new Expression(nameOf(size));
  }

  @Override
  protected Cells cells(Slot slot, int part, boolean isRow, Index line) {
    Function<Index, String> cell =
        index -> macro("CELL", nameOf(slot), part, isRow ? line : index, isRow ? index : line);
    return new Cells() {
      @Override
      public Real get(Index index) {
        return define(cell.apply(index));
      }

      @Override
      public void set(Index index, Real value) {
        lines.add(cell.apply(index) + " = " + value + ";");
      }
    };
  }

  private static String macro(String name, Object... arguments) {
    List<String> texts = new ArrayList<>();
    for (Object argument : arguments) {
      texts.add(argument.toString());
    }
    return name + "(" + String.join(", ", texts) + ")";
  }

  private void block(String head, Runnable body) {
    lines.add(head + " {");
    body.run();
    lines.add("}");
  }

  /** Threads may still be reading what the code between two barriers overwrites. */
  private void betweenBarriers(Runnable body) {
    if (lines.isEmpty() || !lines.getLast().equals(BARRIER)) {
      lines.add(BARRIER);
    }
    body.run();
    lines.add(BARRIER);
  }

  @Override
  protected void swap(Slot slot, int part, boolean isRow, Index line) {
    String name = isRow ? "SWAP_ROWS" : "SWAP_COLUMNS";
    betweenBarriers(() -> lines.add(macro(name, nameOf(slot), part, line) + ";"));
  }

  @Override
  protected void loop(Index first, Index end, Consumer<Index> body) {
    Index index = newIndex();
    block(macro("FOR", index, first, end), () -> body.accept(index));
  }

  @Override
  protected void update(Index first, Index end, Function<Index, Runnable> body) {
    Index rest = first;
    if (turnsAtOnce > 1) {
      Index next = newIndex();
      lines.add("int " + next + " = " + first + ";");
      block(
          macro("FOR_SEVERAL", next, end, turnsAtOnce),
          () -> {
            List<Runnable> stores = new ArrayList<>();
            for (int turn = 0; turn < turnsAtOnce; turn++) {
              stores.add(body.apply(next.plus(turn)));
            }
            stores.forEach(Runnable::run);
          });
      rest = next;
    }
    loop(rest, end, index -> body.apply(index).run());
  }

  @Override
  protected void parallel(Index first, Index end, Consumer<Index> body) {
    Index index = newIndex();
    betweenBarriers(() -> block(macro("FOR_OWN", index, first, end), () -> body.accept(index)));
  }

  @Override
  protected void pairs(BiConsumer<Index, Index> body) {
    block(
        "FOR(sum, 0, size_n)",
        () ->
            parallel(
                start(),
                new Expression("PAIRS_WITH(sum)"),
                pair -> {
                  lines.add(macro("FIND_PAIR", "low", "high", "sum", pair) + ";");
                  body.accept(new Expression("low"), new Expression("high"));
                }));
  }

  @Override
  protected void where(Real flag, Runnable body) {
    block("if (" + flag + " != 0)", body);
  }

  @Override
  protected void iterate(int mostTurns, Supplier<Real> unfinished, Runnable body) {
    block(
        macro("FOR_TURNS", newIndex(), mostTurns),
        () -> {
          Real flag = unfinished.get();
          lines.add("if (!any_item(" + flag + " != 0, vote)) break;");
          body.run();
        });
  }
}
