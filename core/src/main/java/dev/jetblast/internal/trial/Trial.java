package dev.jetblast.internal.trial;

import static dev.jetblast.internal.trial.Call.Form.A_TRANSPOSED;
import static dev.jetblast.internal.trial.Operand.Role.IN;
import static dev.jetblast.internal.trial.Operand.Role.SHARED;
import static java.util.Objects.requireNonNull;

import dev.jetblast.Blas;
import dev.jetblast.Complex;
import dev.jetblast.DeviceBuffer;
import dev.jetblast.ElementType;
import dev.jetblast.Layout;
import dev.jetblast.Offsets;
import dev.jetblast.internal.trial.Arrangement.Spacing;
import dev.jetblast.internal.trial.Call.Form;
import dev.jetblast.internal.trial.MatrixShape.Kind;
import dev.jetblast.internal.trial.MatrixShape.Storage;
import dev.jetblast.internal.trial.Operand.Role;
import dev.jetblast.internal.trial.Routine.Level;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.LongFunction;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One call of a routine, with its operands on a queue. A description gets it empty, and declares
 * the operands, the call and the result through the methods that are not public. For one thread.
 */
public final class Trial implements AutoCloseable {
  /** A whole number of the widest loads in every type. */
  private static final int GAP = 8;

  private static final long GUARD = 64;

  /** Which of a routine's methods takes the factors. */
  enum Overload {
    REAL,
    COMPLEX,
    PER_ITEM
  }

  public final Blas blas;
  public final Call call;
  final ElementType type;
  final long m;
  final long n;
  final long k;

  private final Inputs inputs;
  private final Random order = new Random(1);
  private final Arena arena = Arena.ofConfined();
  private final Map<Operand, HostCopy> operands = new LinkedHashMap<>();
  private final Map<String, Factor> factors = new HashMap<>();
  private final Map<String, Indices> indices = new LinkedHashMap<>();
  private final List<Supplier<Optional<String>>> checks = new ArrayList<>();
  private final List<Runnable> releases = new ArrayList<>();
  private final boolean ownsQueue;
  private boolean perItem;
  private boolean inPlace;
  private double multiplyAdds;
  private Runnable action = () -> {};
  private Runnable restore = () -> {};

  private Trial(Blas blas, boolean ownsQueue, Call call, Inputs inputs) {
    this.blas = blas;
    this.ownsQueue = ownsQueue;
    this.call = call;
    this.inputs = inputs;
    type = call.type();
    m = call.m();
    n = call.n();
    k = call.k();
  }

  /**
   * A trial on integers, which closes the queue with itself. It allocates the operands, but
   * computes none of their elements yet.
   */
  public static Trial of(Blas blas, Call call) {
    return new Trial(blas, true, call, new PeriodicIntegers(GUARD)).described();
  }

  /** As {@link #of}, but buffers end with their last element, for tools that watch past it. */
  public static Trial unguarded(Blas blas, Call call) {
    return new Trial(blas, true, call, new PeriodicIntegers(0)).described();
  }

  /** A trial on other inputs, which leaves the queue open. */
  public static Trial on(Blas blas, Call call, Inputs inputs) {
    return new Trial(blas, false, call, inputs).described();
  }

  private Trial described() {
    try {
      call.routine().describe(this);
      return this;
    } catch (RuntimeException failure) {
      close();
      throw failure;
    }
  }

  // Running it.

  /** Writes the inputs to the device. */
  public void upload() {
    operands.values().forEach(HostCopy::upload);
  }

  /** The action that queues the call. */
  public Runnable action() {
    return action;
  }

  /** Makes the call, and describes the first fault in any buffer. */
  public Optional<String> check() {
    upload();
    action.run();
    List<Supplier<Optional<String>>> all = new ArrayList<>(checks);
    indices.values().forEach(some -> all.add(some::firstFault));
    operands.forEach(
        (operand, copy) ->
            all.add(() -> copy.firstFault().map(fault -> "in " + operand.name + ", " + fault)));
    return all.stream().flatMap(check -> check.get().stream()).findFirst();
  }

  /** Fills the operands for calls whose results nobody reads. */
  public void prepareForTiming() {
    if (inPlace) {
      upload();
      restore = restorer();
    } else {
      operands.values().forEach(HostCopy::uploadNoise);
    }
  }

  /** Whether repeated calls would soon work on infinities, unless their input is restored. */
  public boolean isInPlace() {
    return inPlace;
  }

  /** Saves the operands that the call overwrites, and returns an action that restores them. */
  public Runnable restorer() {
    List<Runnable> copies = new ArrayList<>();
    for (Operand operand : operands.keySet()) {
      if (operand.role == Role.INOUT) {
        var own = operand.buffer.asVector();
        var saved = allocate(operand.type(), own.length()).asVector();
        blas.copy(own, saved);
        copies.add(() -> blas.copy(saved, own));
      }
    }
    return () -> copies.forEach(Runnable::run);
  }

  /** Queues the call so many times, and waits. */
  public void repeat(long times) {
    for (long done = 0; done < times; done++) {
      restore.run();
      action.run();
    }
    blas.finish();
  }

  /** Each operand counts once if it is read and once if it is written; factors do not count. */
  public double bytes() {
    return operands().stream()
            .filter(operand -> !factors.containsKey(operand.name))
            .mapToDouble(Operand::bytes)
            .sum()
        + indices.values().stream().mapToDouble(Indices::bytes).sum();
  }

  /** The floating-point operations of a routine of level 3, and 0 for others. */
  public double flops() {
    return multiplyAdds * call.batch() * (type.isComplex() ? 8 : 2);
  }

  public List<Operand> operands() {
    return List.copyOf(operands.keySet());
  }

  public Operand operand(String name) {
    return operands().stream().filter(one -> one.name.equals(name)).findFirst().orElseThrow();
  }

  public Factor factor(String name) {
    return requireNonNull(factors.get(name));
  }

  public Map<String, Indices> indices() {
    return indices;
  }

  /** A buffer of zeros that is freed with the trial. */
  public DeviceBuffer<ElementType> allocate(ElementType of, long length) {
    DeviceBuffer<ElementType> buffer = blas.allocate(of, length);
    releases.add(buffer::close);
    return buffer;
  }

  @Override
  public void close() {
    try (arena) {
      if (ownsQueue) {
        blas.close();
      } else {
        releases.forEach(Runnable::run);
      }
    }
  }

  // Describing it: options and factors.

  @SafeVarargs
  @SuppressWarnings("varargs") // The array is only read.
  final <V> V option(String name, V usual, V... others) {
    return inputs.option(name, usual, List.of(others));
  }

  /** Whether the inputs are integers, on which the result must be exact. */
  boolean exact() {
    return inputs.exact();
  }

  Values random() {
    return inputs.random(type);
  }

  /** Declares that the routine can take a factor for each item. It comes before the factors. */
  void takesFactorsPerItem() {
    perItem = option("factors per item", false, true);
  }

  Factor alpha() {
    return factor("alpha", 2, -1);
  }

  Factor beta() {
    return factor("beta", call.has(Form.ADDING) ? -1 : 0, 0);
  }

  /** A factor and its usual value, which is complex only where the type is. */
  Factor factor(String name, double real, double imaginary) {
    Complex scalar = inputs.factor(name, new Complex(real, type.isComplex() ? imaginary : 0));
    Factor factor = new Factor(scalar, null);
    if (perItem) {
      Values values = factor.isZero() ? factor : inputs.factors(type);
      factor = new Factor(scalar, vector(name, call.batch(), SHARED).holds(values));
    }
    factors.put(name, factor);
    return factor;
  }

  /** The real part of a factor, for a routine that takes no more. */
  static Factor real(Factor factor) {
    return new Factor(new Complex(factor.real(), 0), null);
  }

  Overload overload() {
    boolean real = factors.values().stream().allMatch(one -> one.scalar().imaginary() == 0);
    return perItem
        ? Overload.PER_ITEM
        : real && option("real overload", true, false) ? Overload.REAL : Overload.COMPLEX;
  }

  // Describing it: operands.

  Operand vector(String name, long length, Role role) {
    return operand(name, type, MatrixShape.vector(length), role, null);
  }

  Operand matrix(String name, long rows, long columns, Role role) {
    return operand(name, type, MatrixShape.general(rows, columns), role, null);
  }

  /** An input that is stored transposed if the call has the form. */
  Operand matrix(String name, long rows, long columns, Form transposedBy) {
    return operand(name, type, MatrixShape.general(rows, columns), IN, transposedBy);
  }

  /** Either triangle of a matrix of side m. */
  Operand triangle(String name, Storage storage, Kind kind, Role role) {
    boolean lower = option("lower", true, false);
    long band = storage == Storage.BAND ? option("bandwidth", 37, 0, 1, 2, 7, 40, 71) : m;
    var shape = new MatrixShape(m, m, storage, kind, lower ? band : 0, lower ? 0 : band, lower);
    return operand(
        name, type, shape, role, call.routine().level() == Level.MATRICES ? A_TRANSPOSED : null);
  }

  /** Makes a triangle well conditioned, and a Hermitian matrix positive definite. */
  void makeSolvable(Operand triangle) {
    triangle.holds(inputs.solvable(triangle), inputs.fills());
  }

  Operand operand(
      String name, ElementType of, MatrixShape shape, Role role, @Nullable Form transposedBy) {
    boolean batched = role != SHARED && call.routine().sizes().contains("b");
    Arrangement arrangement = arrange(shape, role, batched, transposedBy);
    long increment = shape.kind() == Kind.VECTOR ? inputs.increment(role.isOutput()) : 1;
    var placement = new Placement(shape, call.batch(), arrangement, increment, order);
    return add(name, of, role, List.of(placement));
  }

  /** Matrices that differ in shape from item to item, one after the other in a buffer. */
  Operand group(String name, Role role, LongUnaryOperator rows, LongUnaryOperator columns) {
    LongFunction<MatrixShape> shapes =
        item -> MatrixShape.general(rows.applyAsLong(item), columns.applyAsLong(item));
    Arrangement common = arrange(shapes.apply(0), role, false, null);
    List<Placement> placements = new ArrayList<>();
    long end = common.offset();
    for (long item = 0; item < call.batch(); item++) {
      placements.add(
          new Placement(shapes.apply(item), 1, common.at(Math.toIntExact(end)), 1, order));
      end = placements.getLast().length() + common.itemGap();
    }
    return add(name, type, role, placements);
  }

  private Arrangement arrange(
      MatrixShape shape, Role role, boolean batched, @Nullable Form transposedBy) {
    int gap = call.has(Form.PADDED) ? GAP : 0;
    Spacing spacing =
        batched && call.has(Form.LISTED)
            ? Spacing.LISTED
            : batched && call.batch() > 1 ? Spacing.STRIDED : Spacing.SINGLE;
    Layout layout = call.has(Form.ROW_MAJOR) ? Layout.ROW_MAJOR : Layout.COLUMN_MAJOR;
    boolean transposed = transposedBy != null && call.has(transposedBy);
    var usual = new Arrangement(layout, transposed, false, 0, gap, spacing, gap);
    return inputs.arrangement(usual, shape, role.isOutput(), batched);
  }

  private Operand add(String name, ElementType of, Role role, List<Placement> placements) {
    var buffer = inputs.allocate(blas, of, placements.getLast().length() + inputs.guard());
    releases.add(buffer::close);
    List<Object> views = placements.stream().map(one -> one.view(buffer, this::offsets)).toList();
    Operand operand = new Operand(name, role, buffer, placements, views);
    operands.put(operand, new HostCopy(operand, inputs, arena));
    Values values = inputs.random(operand);
    MatrixShape shape = placements.getFirst().shape;
    // A mirrored triangle repeats only if the values that it is cut from are symmetric.
    boolean mirrored = shape.isMirrored() && values.repeats();
    return operand.holds(
        mirrored ? values.plusTranspose(shape.kind() == Kind.HERMITIAN) : values, inputs.fills());
  }

  private Offsets offsets(long[] starts) {
    Offsets offsets = blas.offsets(starts);
    releases.add(offsets::close);
    return offsets;
  }

  Indices indices(String name, long length) {
    Indices added = new Indices(blas.allocateIndices(length));
    releases.add(added.buffer::close);
    indices.put(name, added);
    return added;
  }

  /** Adds something to free with the trial. */
  void releases(Runnable release) {
    releases.add(release);
  }

  // Describing it: the call and its cost.

  void runs(Runnable routine) {
    action = routine;
  }

  /** For a routine that would soon work on infinities if it were given its own output. */
  void runsInPlace(Runnable routine) {
    inPlace = true;
    action = routine;
  }

  /** A check of something besides the operands, such as a returned number. It runs first. */
  void checks(Supplier<Optional<String>> fault) {
    checks.add(fault);
  }

  /** The work for each item, of a routine whose speed is counted in operations. */
  void multiplyAdds(double count) {
    multiplyAdds = count;
  }
}
