package dev.jetblast.conformance;

import static dev.jetblast.conformance.Arrangements.COMPACT;
import static dev.jetblast.conformance.Arrangements.aligned;
import static dev.jetblast.conformance.Arrangements.alignedFor;
import static dev.jetblast.conformance.Arrangements.transposedIf;

import dev.jetblast.Blas;
import dev.jetblast.Complex;
import dev.jetblast.DeviceBuffer;
import dev.jetblast.ElementType;
import dev.jetblast.internal.cpu.GuardedMemory;
import dev.jetblast.internal.trial.Arrangement;
import dev.jetblast.internal.trial.Arrangement.Spacing;
import dev.jetblast.internal.trial.Call;
import dev.jetblast.internal.trial.Exact;
import dev.jetblast.internal.trial.Format;
import dev.jetblast.internal.trial.Inputs;
import dev.jetblast.internal.trial.MatrixShape;
import dev.jetblast.internal.trial.MatrixShape.Storage;
import dev.jetblast.internal.trial.Operand;
import dev.jetblast.internal.trial.Routine.Level;
import dev.jetblast.internal.trial.Values;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Draws all that a routine's description leaves open, and notes it for the report of a failure. */
final class RandomInputs implements Inputs {
  private static final int POOL = 1 << 10;

  /** Whether each operand begins or ends at a protected page, which only the cpu device allows. */
  private static final boolean GUARDED = Boolean.getBoolean("jetblast.guarded");

  /** Real and imaginary parts that divide an exact multiple of themselves without rounding. */
  private static final int[][] DIAGONALS = {{1, 0}, {-2, 0}, {-1, 1}, {7, 0}, {1, -2}, {2, 1}};

  /** Kernels use wide loads only if all operands allow them, so all get the same style. */
  private enum Style {
    ANY,
    ALIGNED,
    COMPACT
  }

  private final Rig rig;
  private final Call call;
  private final boolean zeroAlpha;
  private final Style style;
  private final boolean single;
  private final double padding;
  private final Map<ElementType, Exact[]> pools = new HashMap<>();

  /**
   * @param zeroAlpha whether alpha may be zero, which keeps most kernels from running
   */
  RandomInputs(Rig rig, Call call, boolean zeroAlpha) {
    this.rig = rig;
    this.call = call;
    this.zeroAlpha = zeroAlpha;
    int eighth = rig.random.nextInt(8);
    style = eighth < 4 ? Style.ANY : eighth < 7 ? Style.ALIGNED : Style.COMPACT;
    single = call.batch() == 1 && rig.random.nextInt(4) > 0;
    padding = rig.padding();
  }

  @Override
  public boolean exact() {
    return rig.integers;
  }

  /** Each element is one of a pool, picked by a hash of its place. */
  @Override
  public Values random(ElementType type) {
    Exact[] pool = pools.computeIfAbsent(type, this::pool);
    long seed = rig.data.nextLong();
    return (item, row, column) -> {
      long hash = (seed + (item << 42) + (row << 21) + column) * 0x9e3779b97f4a7c15L;
      return pool[(int) (((hash ^ (hash >>> 29)) * 0xbf58476d1ce4e5b9L) >>> 40) % POOL];
    };
  }

  private Exact[] pool(ElementType type) {
    Format format = Format.of(type);
    return Stream.generate(
            () -> Exact.of(rig.value(format), type.isComplex() ? rig.value(format) : 0))
        .limit(POOL)
        .toArray(Exact[]::new);
  }

  @Override
  public Values solvable(Operand triangle) {
    Values values = random(triangle);
    double size = (double) call.m();
    return (item, row, column) -> {
      Complex any = values.at(item, row, column).toComplex();
      int[] diagonal = DIAGONALS[(int) (row % DIAGONALS.length)];
      if (rig.integers) {
        return row == column
            ? rounded(diagonal[0], diagonal[1])
            : rounded(any.real() % 2, any.imaginary() % 2);
      }
      return row == column
          ? rounded(3 + any.real(), 3 + any.imaginary())
          : rounded(any.real() / (2 * size), any.imaginary() / (2 * size));
    };
  }

  private Exact rounded(double real, double imaginary) {
    return Exact.of(rig.format.round(real), rig.type.isComplex() ? rig.format.round(imaginary) : 0);
  }

  @Override
  public Values factors(ElementType type) {
    int zero = rig.random.nextInt(5);
    return random(type).within((row, _) -> row % 5 != zero);
  }

  @Override
  public double padding() {
    return padding;
  }

  @Override
  public Arrangement arrangement(
      Arrangement usual, MatrixShape shape, boolean output, boolean batched) {
    Arrangement any =
        batched && !single
            ? output ? Arrangements.outputBatch(rig.random) : Arrangements.inputBatch(rig.random)
            : output ? Arrangements.output(rig.random) : Arrangements.input(rig.random);
    // Band storage shifts each line by one, so it is aligned if its lines are one element longer.
    long band = shape.below() + shape.above();
    Arrangement arrangement =
        switch (style) {
          case ANY -> any;
          case ALIGNED ->
              shape.storage() == Storage.BAND
                  ? alignedFor(any, band, band)
                  : rig.random.nextInt(4) == 0
                      ? aligned(any)
                      : alignedFor(any, shape.rows(), shape.columns());
          case COMPACT ->
              transposedIf(COMPACT, any.transposed())
                  .with(batched && !single ? Spacing.STRIDED : Spacing.SINGLE);
        };
    rig.note(shape, arrangement);
    return GUARDED ? arrangement.at(0) : arrangement;
  }

  @Override
  public DeviceBuffer<ElementType> allocate(Blas blas, ElementType type, long length) {
    return GUARDED
        ? blas.wrap(type, GuardedMemory.allocate(length * type.bytes(), rig.data.nextInt(3) == 0))
        : blas.allocate(type, length);
  }

  @Override
  public long increment(boolean output) {
    boolean zero = !output && call.routine().level() == Level.VECTORS && rig.random.nextInt(6) == 0;
    int increment = style != Style.ANY ? 1 : zero ? 0 : rig.oneOf(1, 1, 2, 3, -1, -2, -3);
    rig.note("increment", increment);
    return increment;
  }

  @Override
  public <V> V option(String name, V usual, List<V> others) {
    int index = rig.random.nextInt(others.size() + 1);
    V value = index == others.size() ? usual : others.get(index);
    rig.note(name, value);
    return value;
  }

  @Override
  public Complex factor(String name, Complex usual) {
    rig.note(name);
    return zeroAlpha || !name.equals("alpha") ? rig.scalar() : usual;
  }
}
