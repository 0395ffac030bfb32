package dev.jetblast.internal.gpu.kernel.solver;

import static dev.jetblast.internal.gpu.kernel.solver.RegisterIndex.least;
import static dev.jetblast.internal.gpu.kernel.solver.RegisterIndex.most;

import dev.jetblast.internal.decomposition.Cells;
import dev.jetblast.internal.decomposition.Index;
import dev.jetblast.internal.decomposition.Layout;
import dev.jetblast.internal.decomposition.Program;
import dev.jetblast.internal.decomposition.Real;
import dev.jetblast.internal.gpu.kernel.solver.RegisterIndex.Own;
import dev.jetblast.internal.gpu.kernel.solver.RegisterIndex.Step;
import dev.jetblast.internal.operation.Decomposition.Method;
import dev.jetblast.internal.operation.Slot;
import dev.jetblast.internal.operation.Slot.Size;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Keeps an item of one exact size in registers, and so writes out the loops that choose among them.
 * Row i of each slot belongs to lane {@code i % lanes}, as its turn {@code i / lanes}. The lanes
 * all run the same statements; they add their sums, and read each other's rows, by shuffles.
 */
final class RegisterText extends ProgramText {
  /**
   * A loop over columns is rolled up until it has about so many statements. A kernel of over 8,000
   * instructions outgrows NVIDIA's cache for them, and then waits for them most of the time.
   */
  private static final int MOST_STATEMENTS = 2000;

  private final Layout layout;
  private final int lanes;

  /** The slots whose values are in shared memory for now. */
  private final Set<Slot> staged = EnumSet.noneOf(Slot.class);

  /** The turn that is being written, in a loop over rows. */
  private @Nullable Turn turn;

  /** The last pivot, while rows have other numbers than their registers suggest. */
  private @Nullable Pivot pivot;

  /** A turn of a loop over the rows from first to end. */
  private record Turn(int number, Index first, int end) {}

  /** A row, and the name of the lane that has it. */
  private record Pivot(Index row, String lane) {}

  private RegisterText(Layout layout, int lanes) {
    super(layout.precision());
    this.layout = layout;
    this.lanes = lanes;
  }

  /**
   * The body of a macro, which takes the inputs from shared memory and leaves the outputs there.
   */
  static String of(Method method, Layout layout, int lanes) {
    RegisterText text = new RegisterText(layout, lanes);
    for (Slot slot : layout.slots()) {
      text.forRegisters(slot, (name, _, _) -> text.add("real " + name + " = 0;"));
    }
    for (int turn = 0; turn < text.turns(layout.rows(Slot.A)); turn++) {
      text.add("int row" + turn + " = " + text.home(turn) + ";");
    }
    text.staged.addAll(method.inputs());
    method.inputs().forEach(text::fetch);
    Program.of(method, layout.sizes()).write(text);
    method.outputs().forEach(text::stage);
    return text.text();
  }

  private Own own(int turn) {
    return new Own(turn, pivot == null ? home(turn) : "row" + turn);
  }

  private String home(int turn) {
    return "(lane + " + turn * lanes + ")";
  }

  private int turns(int rows) {
    return Math.ceilDiv(rows, lanes);
  }

  private static String register(Slot slot, int part, int turn, int column) {
    return nameOf(slot) + "_" + part + "_" + turn + "_" + column;
  }

  private interface RegisterAction {
    /** The guard is empty, or an {@code if} for the lanes that have a row in the register. */
    void accept(String name, String guard, String cell);
  }

  private void forRegisters(Slot slot, RegisterAction action) {
    for (int column = 0; column < layout.columns(slot); column++) {
      forColumn(slot, column, column, action);
    }
  }

  private void forColumn(Slot slot, int column, Object inMemory, RegisterAction action) {
    int rows = layout.rows(slot);
    for (int part = 0; part < slot.parts(precision); part++) {
      for (int turn = 0; turn < turns(rows); turn++) {
        action.accept(
            register(slot, part, turn, column),
            (turn + 1) * lanes <= rows ? "" : "if (" + home(turn) + " < " + rows + ") ",
            macro("CELL", nameOf(slot), part, slot == Slot.A ? own(turn) : home(turn), inMemory));
      }
    }
  }

  private void store(String name, String guard, String cell) {
    add(guard + cell + " = " + name + ";");
  }

  private void fetch(Slot slot) {
    if (staged.remove(slot)) {
      forRegisters(slot, (name, guard, cell) -> add(guard + name + " = " + cell + ";"));
    }
  }

  private void stage(Slot slot) {
    if (staged.add(slot)) {
      betweenBarriers(() -> forRegisters(slot, this::store));
      pivot = slot == Slot.A ? null : pivot;
    }
  }

  @Override
  protected Index start() {
    return Step.of(0);
  }

  @Override
  protected Index size(Size size) {
    return Step.of(size.in(layout.sizes()));
  }

  @Override
  protected Cells cells(Slot slot, int part, boolean isRow, Index line) {
    Function<Index, Cell> cell =
        index -> cell(slot, part, isRow ? line : index, least(isRow ? index : line));
    return new Cells() {
      @Override
      public Real get(Index index) {
        return read(cell.apply(index));
      }

      @Override
      public void set(Index index, Real value) {
        write(cell.apply(index), value);
      }
    };
  }

  private record Cell(Slot slot, int part, Index row, int column) {
    String register(int turn) {
      return RegisterText.register(slot, part, turn, column);
    }
  }

  private Cell cell(Slot slot, int part, Index row, int column) {
    int n = layout.sizes().n();
    return slot == Slot.A && column >= n
        ? new Cell(Slot.B, part, row, column - n)
        : new Cell(slot, part, row, column);
  }

  private Real read(Cell cell) {
    if (cell.row instanceof Own own) {
      fetch(cell.slot);
      return define(cell.register(own.turn()));
    }
    Index row = cell.row;
    if (cell.slot == Slot.A && pivot != null) {
      if (row.equals(pivot.row)) {
        String value = cell.register(0);
        for (int turn = 1; turn < turns(layout.rows(Slot.A)); turn++) {
          value = own(turn) + " == " + row + " ? " + cell.register(turn) + " : " + value;
        }
        return fromLane(value, pivot.lane);
      }
      stage(Slot.A);
    }
    return staged.contains(cell.slot)
        ? define(macro("CELL", nameOf(cell.slot), cell.part, row, cell.column))
        : fromLane(cell.register(least(row) / lanes), row + " % LANES");
  }

  private Real fromLane(String expression, String lane) {
    Real value = define(expression);
    add(macro("TAKE_FROM_LANE", value, lane) + ";");
    return value;
  }

  private void write(Cell cell, Real value) {
    fetch(cell.slot);
    if (cell.row instanceof Own own) {
      // What a lane has past the last row is never used, so it may be overwritten.
      assignIf(inLoop(layout.rows(cell.slot)), cell.register(own.turn()), value);
    } else {
      for (int turn = least(cell.row) / lanes; turn <= most(cell.row) / lanes; turn++) {
        assignIf(lanes == 1 ? "" : home(turn) + " == " + cell.row, cell.register(turn), value);
      }
    }
  }

  @Override
  void assign(String name, Real value) {
    assignIf(inLoop(Integer.MAX_VALUE), name, value);
  }

  private void assignIf(String condition, String name, Real value) {
    add(
        name
            + " = "
            + (condition.isEmpty() ? value : condition + " ? " + value + " : " + name)
            + ";");
  }

  /** The condition that a lane's row is in the loop, if it is under a limit. Empty if all are. */
  private String inLoop(int limit) {
    List<String> conditions = new ArrayList<>();
    if (turn != null) {
      int least = pivot == null ? turn.number * lanes : 0;
      if (least < most(turn.first)) {
        conditions.add(own(turn.number) + " >= " + turn.first);
      }
      if (turn.end < (pivot == null ? Math.min(least + lanes, limit) : limit)) {
        conditions.add(own(turn.number) + " < " + turn.end);
      }
    }
    return String.join(" && ", conditions);
  }

  /** Registers cannot be indexed by data, so a single lane tries each line that might be meant. */
  @Override
  protected void swap(Slot slot, int part, boolean isRow, Index line) {
    if (lanes > 1) {
      stage(slot);
      swapInMemory(slot, part, isRow, line);
      return;
    }
    Real chosen = cells(Slot.PIVOTS, 0, false, start()).get(line);
    Cells own = cells(slot, part, isRow, line);
    loop(
        line.plus(1),
        size(Size.N),
        candidate -> {
          Cells other = cells(slot, part, isRow, candidate);
          loop(
              start(),
              size(isRow ? slot.columns() : slot.rows()),
              at -> {
                Real first = own.get(at);
                Real second = other.get(at);
                own.set(at, chosen.ifEqual(ordinal(candidate), second, first));
                other.set(at, chosen.ifEqual(ordinal(candidate), first, second));
              });
        });
  }

  /** Rows stay in their registers, and only exchange their numbers. */
  @Override
  protected void pivot(Index k, Function<Index, Real> sizeOfRow) {
    if (lanes == 1) {
      super.pivot(k, sizeOfRow);
      return;
    }
    int n = layout.sizes().n();
    String key = newName("key");
    pivot = new Pivot(k, key + " % LANES");
    List<Real> sizes = new ArrayList<>();
    for (int turn = 0; turn < turns(n); turn++) {
      Real size = constant(0).max(sizeOfRow.apply(own(turn)));
      sizes.add(
          define("%s >= %s && %s < %s ? %s : -1".formatted(own(turn), k, home(turn), n, size)));
    }
    Real largest = sizes.stream().reduce(Real::max).orElseThrow().variable();
    add(macro("LARGEST_OF_LANES", largest) + ";");
    add("bits32 " + key + " = 0x7fffffff;");
    for (int turn = 0; turn < turns(n); turn++) {
      add(macro("OFFER_PIVOT", key, own(turn), sizes.get(turn) + " == " + largest) + ";");
    }
    add(macro("LEAST_OF_LANES", key) + ";");
    for (int turn = 0; turn < turns(n); turn++) {
      add(macro("RENUMBER", own(turn), k, key + " / LANES") + ";");
    }
    cells(Slot.PIVOTS, 0, false, start()).set(k, define("(real)(" + key + " / LANES)"));
  }

  /** Column k is always in the first registers. */
  @Override
  protected void cycle(Consumer<Index> body) {
    if (lanes == 1) {
      super.cycle(body);
      return;
    }
    int n = layout.sizes().n();
    roll(0, n, body, _ -> rotate(0, n, 1));
  }

  /**
   * Rolls up some steps at a time, whose rows are in one turn. Each puts its finished column into
   * shared memory, where all of them end. The later steps also work on what that leaves behind.
   */
  @Override
  protected void descend(Index end, Consumer<Index> body) {
    fetch(Slot.A);
    int steps = layout.rows(Slot.TAU);
    int columns = least(end);
    int perColumn =
        (turns(layout.rows(Slot.A)) + Integer.numberOfTrailingZeros(lanes)) * precision.bytes() / 2;
    int statements = steps * (2 * columns - steps) / 2 * perColumn;
    int together = Math.min(lanes, Integer.highestOneBit(2 * statements / MOST_STATEMENTS));
    if (together <= 1) {
      super.descend(end, body);
      return;
    }
    for (int step = 0; step < steps; step += together) {
      int first = step;
      int count = Math.min(together, steps - first);
      roll(
          first,
          count,
          body,
          k -> {
            forColumn(Slot.A, first, k, this::store);
            rotate(first, columns, 1);
          });
      rotate(first, columns, -count);
    }
    for (int column = steps; column < layout.sizes().n(); column++) {
      forColumn(Slot.A, column, column, this::store);
    }
    betweenBarriers(() -> staged.add(Slot.A));
  }

  private void roll(int first, int count, Consumer<Index> body, Consumer<Index> after) {
    String name = newName("step");
    block(
        macro("FOR_ROLLED", name, first, first + count),
        () -> body.andThen(after).accept(new Step(first, first + count - 1, name)));
  }

  /** Gives each of some columns of A and B the values of the one that is so far after it. */
  private void rotate(int first, int end, int distance) {
    List<Runnable> stores = new ArrayList<>();
    for (int column = first; column < end; column++) {
      int source = first + Math.floorMod(column + distance - first, end - first);
      for (int part = 0; part < precision.components(); part++) {
        for (int turn = 0; turn < turns(layout.rows(Slot.A)); turn++) {
          String name = cell(Slot.A, part, start(), column).register(turn);
          Real value = define(cell(Slot.A, part, start(), source).register(turn));
          stores.add(() -> assign(name, value));
        }
      }
    }
    stores.forEach(Runnable::run);
  }

  @Override
  protected void loop(Index first, Index end, Consumer<Index> body) {
    for (int index = least(first); index < least(end); index++) {
      body.accept(Step.of(index));
    }
  }

  @Override
  protected void parallel(Index first, Index end, Consumer<Index> body) {
    loop(first, end, body);
  }

  @Override
  protected void parallelRows(Index first, Index end, Consumer<Index> body) {
    if (lanes == 1 || least(first) >= least(end)) {
      loop(first, end, body);
      return;
    }
    int from = pivot == null ? least(first) / lanes : 0;
    int to = turns(pivot == null ? least(end) : layout.rows(Slot.A));
    for (int number = from; number < to; number++) {
      turn = new Turn(number, first, least(end));
      body.accept(own(number));
    }
    turn = null;
  }

  @Override
  protected void update(Index first, Index end, Function<Index, Runnable> body) {
    parallelRows(first, end, row -> body.apply(row).run());
  }

  @Override
  protected void sum(Index first, Index end, List<Real> sums, Consumer<Index> body) {
    parallelRows(first, end, body);
    sums.forEach(sum -> add(macro("SUM_LANES", sum) + ";"));
  }

  /** The order is that of {@code FIND_PAIR}. */
  @Override
  protected void pairs(BiConsumer<Index, Index> body) {
    int n = layout.sizes().n();
    for (int sum = 0; sum < n; sum++) {
      for (int low = 0; low < n; low++) {
        int high = Math.floorMod(sum - low, n);
        if (low < high) {
          body.accept(Step.of(low), Step.of(high));
        }
      }
    }
  }

  @Override
  protected void where(Real flag, Runnable body) {
    block("if (" + macro("MAY_RUN", flag + " != 0") + ")", body);
  }
}
