package dev.jetblast.internal.cpu.solver;

import static java.util.Objects.requireNonNull;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Int;
import dev.jetblast.internal.cpu.code.Pointer;
import dev.jetblast.internal.cpu.code.Vec;
import dev.jetblast.internal.cpu.formula.Functions;
import dev.jetblast.internal.decomposition.Cells;
import dev.jetblast.internal.decomposition.Index;
import dev.jetblast.internal.decomposition.Real;
import dev.jetblast.internal.decomposition.Writer;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Slot;
import dev.jetblast.internal.operation.Slot.Size;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Writes a decomposition with an item in each lane, so that a cell is a whole vector. Indices are
 * kept multiplied by the number of lanes, which saves that step in each address.
 */
final class LaneWriter extends Writer {
  /** More than any item has. A loop counts past its bound, and in a JVM class with an int. */
  private static final int MOST_BANDS = 1 << 20;

  private final Code code;
  private final Pointer pack;
  private final Pointer ordinals;
  private final int lanes;
  private final int parameter;
  private final Int band;
  private final Map<Size, Int> sizes = new EnumMap<>(Size.class);
  private final Map<Slot, Int> starts = new EnumMap<>(Slot.class);
  private final Map<Slot, Int> pitches = new EnumMap<>(Slot.class);

  /**
   * Takes the call's next numbers: the parameter, the columns in a band of {@link #pairs}, each
   * size, and the start and pitch of each slot.
   *
   * @param pack the cells
   * @param ordinals each whole number, once for every lane
   */
  LaneWriter(Code code, Precision precision, List<Slot> slots, Pointer pack, Pointer ordinals) {
    super(precision);
    this.code = code;
    this.pack = pack;
    this.ordinals = ordinals;
    lanes = code.lanes();
    parameter = code.reserve(1);
    band = code.number();
    for (Size size : Size.values()) {
      sizes.put(size, code.number());
    }
    sizes.put(Size.ONE, code.integer(lanes));
    for (Slot slot : slots) {
      starts.put(slot, code.number());
      pitches.put(slot, code.number());
    }
  }

  private record Lanes(Vec vector) implements Real {
    @Override
    public Real plus(Real other) {
      return new Lanes(vector.plus(of(other)));
    }

    @Override
    public Real minus(Real other) {
      return new Lanes(vector.minus(of(other)));
    }

    @Override
    public Real times(Real other) {
      return new Lanes(vector.times(of(other)));
    }

    @Override
    public Real over(Real divisor) {
      return new Lanes(vector.over(of(divisor)));
    }

    @Override
    public Real plusProduct(Real a, Real b) {
      return new Lanes(of(a).timesPlus(of(b), vector));
    }

    @Override
    public Real minusProduct(Real a, Real b) {
      return new Lanes(vector.minusProduct(of(a), of(b)));
    }

    @Override
    public Real sqrt() {
      return new Lanes(vector.sqrt());
    }

    @Override
    public Real reciprocal() {
      return new Lanes(vector.code().constant(1.0).over(vector));
    }

    @Override
    public Real reciprocalRoot() {
      return sqrt().reciprocal();
    }

    @Override
    public Real abs() {
      return new Lanes(vector.abs());
    }

    @Override
    public Real log() {
      return new Lanes(Functions.log(vector));
    }

    @Override
    public Real binade() {
      return new Lanes(vector.and(vector.code().constant(Double.POSITIVE_INFINITY)));
    }

    @Override
    public Real ifLess(Real other, Real then, Real otherwise) {
      return new Lanes(vector.ifLess(of(other), of(then), of(otherwise)));
    }

    @Override
    public Real ifEqual(Real other, Real then, Real otherwise) {
      return new Lanes(vector.ifEqual(of(other), of(then), of(otherwise)));
    }

    @Override
    public Real variable() {
      return new Lanes(vector.copy());
    }

    @Override
    public void set(Real value) {
      vector.set(of(value));
    }
  }

  private record Scaled(Int value, int lanes) implements Index {
    @Override
    public Index plus(int other) {
      return new Scaled(value.plus((long) other * lanes), lanes);
    }

    @Override
    public Index plus(Index other) {
      return new Scaled(value.plus(of(other)), lanes);
    }

    @Override
    public Index minus(Index other) {
      return new Scaled(value.minus(of(other)), lanes);
    }
  }

  /** Cells that are so many apart. */
  private record Spaced(Code code, Pointer first, Int step) implements Cells {
    @Override
    public Real get(Index index) {
      return new Lanes(first.load(code.vectorAt(of(index).times(step))));
    }

    @Override
    public void set(Index index, Real value) {
      first.store(code.vectorAt(of(index).times(step)), of(value));
    }
  }

  private static Vec of(Real real) {
    return ((Lanes) real).vector;
  }

  private static Int of(Index index) {
    return ((Scaled) index).value;
  }

  private Index index(Int scaled) {
    return new Scaled(scaled, lanes);
  }

  @Override
  protected Real constant(double value) {
    return new Lanes(code.constant(value));
  }

  @Override
  protected Real parameter() {
    return new Lanes(code.factorAt(parameter));
  }

  @Override
  protected Real ordinal(Index index) {
    return new Lanes(ordinals.load(code.vectorAt(of(index))));
  }

  @Override
  protected Index start() {
    return index(code.integer(0));
  }

  @Override
  protected Index size(Size size) {
    return index(requireNonNull(sizes.get(size)));
  }

  /** The step between the rows of a slot, or between its columns. */
  private Int step(Slot slot, boolean betweenRows) {
    return betweenRows ? code.integer(1) : requireNonNull(pitches.get(slot));
  }

  @Override
  protected Spaced cells(Slot slot, int part, boolean isRow, Index line) {
    Pointer first =
        pack.plus(requireNonNull(starts.get(slot)))
            .plus(of(size(slot.rows())).times(part))
            .plus(of(line).times(step(slot, isRow)));
    return new Spaced(code, first, step(slot, !isRow));
  }

  /**
   * Where few lines are left, each is tried in all lanes at once; else a lane is taken at a time.
   */
  @Override
  protected void swap(Slot slot, int part, boolean isRow, Index line) {
    Index n = size(Size.N);
    Index length = size(isRow ? slot.columns() : slot.rows());
    Spaced own = cells(slot, part, isRow, line);
    Spaced pivots = cells(Slot.PIVOTS, 0, false, start());
    Int left = of(n.minus(line));
    Int few = code.integer((long) lanes * lanes + 1);
    code.ifLess(
        left,
        few,
        () -> {
          Real chosen = pivots.get(line);
          loop(
              line.plus(1),
              n,
              candidate -> {
                Cells other = cells(slot, part, isRow, candidate);
                Real ordinal = ordinal(candidate);
                loop(
                    start(),
                    length,
                    at -> {
                      Real first = own.get(at);
                      Real second = other.get(at);
                      own.set(at, chosen.ifEqual(ordinal, second, first));
                      other.set(at, chosen.ifEqual(ordinal, first, second));
                    });
              });
        });
    code.ifLess(
        few.plus(-1),
        left,
        () ->
            code.repeat(
                code.integer(lanes),
                lane -> {
                  Int chosen = pivots.first.load(code.elementAt(of(line).plus(lane))).toInteger();
                  Pointer other = cells(slot, part, isRow, index(chosen.times(lanes))).first;
                  swapLane(own.first.plus(lane), other.plus(lane), length, own.step);
                }));
  }

  private void swapLane(Pointer one, Pointer other, Index length, Int step) {
    loop(
        start(),
        length,
        at -> {
          var element = code.elementAt(of(at).times(step));
          Vec displaced = one.load(element);
          one.store(element, other.load(element));
          other.store(element, displaced);
        });
  }

  @Override
  protected void loop(Index first, Index end, Consumer<Index> body) {
    code.repeat(
        of(end.minus(first)), new int[] {lanes}, (done, _) -> body.accept(index(done).plus(first)));
  }

  @Override
  protected void update(Index first, Index end, Function<Index, Runnable> body) {
    loop(first, end, index -> body.apply(index).run());
  }

  @Override
  protected void parallel(Index first, Index end, Consumer<Index> body) {
    loop(first, end, body);
  }

  /** Even and odd turns have sums of their own, so that one need not wait for the other. */
  @Override
  protected void sum(Index first, Index end, List<Real> sums, Consumer<Index> body) {
    List<Real> others = sums.stream().map(Real::variable).toList();
    Runnable exchange =
        () -> {
          for (int index = 0; index < sums.size(); index++) {
            Real displaced = sums.get(index).variable();
            sums.get(index).set(others.get(index));
            others.get(index).set(displaced);
          }
        };
    code.repeat(
        of(end.minus(first)),
        new int[] {2 * lanes, lanes},
        (done, size) -> {
          for (int turn = 0; turn < size / lanes; turn++) {
            body.accept(index(done).plus(first).plus(turn));
            exchange.run();
          }
        });
    for (int index = 0; index < sums.size(); index++) {
      sums.get(index).set(sums.get(index).plus(others.get(index)));
    }
  }

  /**
   * Gives what row after row of pairs would. A band of lower columns stays in the cache while the
   * higher ones pass, and takes its pairs in the order of their sums. So successive pairs are
   * disjoint, and the processor can overlap them.
   */
  @Override
  protected void pairs(BiConsumer<Index, Index> body) {
    Int last = of(size(Size.N)).plus(-lanes);
    Int first = code.integer(0).variable();
    code.repeatWhile(
        MOST_BANDS,
        () -> last.minus(first),
        () -> {
          Int end = first.plus(band).min(last);
          loop(
              index(first.times(2)).plus(1),
              index(end.plus(last)),
              sum -> {
                Int low = of(sum).minus(last).max(first).variable();
                code.repeat(
                    of(sum).plus(lanes).min(end.times(2)).minus(low.times(2)),
                    new int[] {2 * lanes},
                    (_, _) -> {
                      body.accept(index(low), sum.minus(index(low)));
                      low.add(code.integer(lanes));
                    });
              });
          first.add(band);
        });
  }

  @Override
  protected void where(Real flag, Runnable body) {
    code.ifLess(code.integer(0), any(flag), body);
  }

  private Int any(Real flag) {
    Vec any = of(flag);
    for (int distance = lanes / 2; distance >= 1; distance /= 2) {
      any = any.or(any.exchanged(distance));
    }
    return any.toInteger();
  }

  @Override
  protected void iterate(int mostTurns, Supplier<Real> unfinished, Runnable body) {
    code.repeatWhile(mostTurns, () -> any(unfinished.get()), body);
  }
}
