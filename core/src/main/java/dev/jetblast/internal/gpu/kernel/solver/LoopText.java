package dev.jetblast.internal.gpu.kernel.solver;

import dev.jetblast.internal.decomposition.Cells;
import dev.jetblast.internal.decomposition.Index;
import dev.jetblast.internal.decomposition.Program;
import dev.jetblast.internal.decomposition.Real;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Slot;
import dev.jetblast.internal.operation.Slot.Size;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;

/** Keeps an item in memory, and its loops as loops. The threads of a team share out columns. */
final class LoopText extends ProgramText {
  private final int turnsAtOnce;
  private final boolean splitsSums;

  private LoopText(Precision precision, int turnsAtOnce, boolean splitsSums) {
    super(precision);
    this.turnsAtOnce = turnsAtOnce;
    this.splitsSums = splitsSums;
  }

  /**
   * The body of a macro.
   *
   * @param turnsAtOnce how many turns of an update load before the first one stores
   * @param splitsSums whether the kernel's {@code parts} may be more than 1
   */
  static String of(Program program, Precision precision, int turnsAtOnce, boolean splitsSums) {
    LoopText text = new LoopText(precision, turnsAtOnce, splitsSums);
    program.write(text);
    return text.text();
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

  private Index newIndex() {
    return new Expression(newName("i"));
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
        add(cell.apply(index) + " = " + value + ";");
      }
    };
  }

  @Override
  protected void swap(Slot slot, int part, boolean isRow, Index line) {
    swapInMemory(slot, part, isRow, line);
  }

  /** Adds in the order in which {@link RegisterText} does with a lane for each part. */
  @Override
  protected void sum(Index first, Index end, List<Real> sums, Consumer<Index> body) {
    if (!splitsSums) {
      loop(first, end, body);
      return;
    }
    Index part = newIndex();
    Index row = newIndex();
    sums.forEach(sum -> add("real " + sum + "_parts[MOST_PARTS];"));
    block(
        macro("FOR", part, 0, "parts"),
        () -> {
          sums.forEach(sum -> sum.set(constant(0)));
          block(macro("FOR_PART", row, first, end, part), () -> body.accept(row));
          sums.forEach(sum -> add(sum + "_parts[" + part + "] = " + sum + ";"));
        });
    sums.forEach(sum -> sum.set(define(macro("fold", sum + "_parts", "parts"))));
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
      add("int " + next + " = " + first + ";");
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
                  add(macro("FIND_PAIR", "low", "high", "sum", pair) + ";");
                  body.accept(new Expression("low"), new Expression("high"));
                }));
  }

  @Override
  protected void where(Real flag, Runnable body) {
    block("if (" + flag + " != 0)", body);
  }
}
