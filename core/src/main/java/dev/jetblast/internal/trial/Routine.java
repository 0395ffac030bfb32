package dev.jetblast.internal.trial;

import dev.jetblast.Device;
import dev.jetblast.ElementType;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A routine's name, the sizes and types that it takes, and its description. */
public final class Routine {
  /** What a routine's time is proportional to, as in the levels of BLAS. */
  public enum Level {
    /** The length m of its vectors. */
    VECTORS,
    /** The elements of a matrix. */
    MATRICES,
    /** The multiplications of a matrix product. */
    PRODUCTS
  }

  /** Every routine that runs on a device. */
  public static final List<Routine> ALL =
      Stream.of(
              Gemms.routines(),
              Level3.routines(),
              Level1.routines(),
              Reductions.routines(),
              Formulas.routines(),
              LineReductions.routines(),
              Level2.routines(),
              Solvers.routines(),
              Decompositions.routines(),
              Copies.routines(),
              Convolutions.routines())
          .flatMap(List::stream)
          .toList();

  private final String name;
  private final Level level;
  private final String sizes;
  private final Consumer<Trial> description;
  private Predicate<ElementType> accepted = _ -> true;
  private Predicate<ElementType> distinct = _ -> true;
  private boolean needsDoubles;
  private long smallSide = Long.MAX_VALUE;
  private Consumer<Shapes> shapes;

  /**
   * @param sizes those of m, n, k and the batch that it has, as in {@code mnb}
   * @param description declares the operands, the call and the result
   */
  Routine(String name, Level level, String sizes, Consumer<Trial> description) {
    this.name = name;
    this.level = level;
    this.sizes = sizes;
    this.description = description;
    shapes = all -> all.addUsual(level);
  }

  /** Restricts the types that it accepts. */
  Routine only(Predicate<ElementType> types) {
    accepted = types;
    return this;
  }

  /** For the other types it equals another routine, as hemv is symv for real ones. */
  Routine distinctFor(Predicate<ElementType> types) {
    distinct = types;
    return this;
  }

  /** Says that larger matrices take the blocked methods. */
  Routine blockedBeyond(long side) {
    smallSide = side;
    return this;
  }

  /** The longest side that takes a few kernels, where blocked methods take dozens. */
  public long smallSide() {
    return smallSide;
  }

  Routine needingDoubles() {
    needsDoubles = true;
    return this;
  }

  /** Replaces the usual shapes of its level. */
  Routine timedOn(Consumer<Shapes> own) {
    shapes = own;
    return this;
  }

  public String name() {
    return name;
  }

  public Level level() {
    return level;
  }

  public String sizes() {
    return sizes;
  }

  /** The types that it is worth tuning, timing and self-testing in. */
  public Predicate<ElementType> takes() {
    return accepted.and(distinct);
  }

  public boolean runsOn(Device device, ElementType type) {
    return accepted.test(type)
        && device.supports(type)
        && (!needsDoubles || device.supports(ElementType.F64));
  }

  /**
   * The calls to time it on.
   *
   * @param bytes of an operand that the device's caches cannot hold
   * @param side of a product that keeps the device busy for some milliseconds
   */
  public List<Workload> workloads(ElementType type, long bytes, long side) {
    Shapes all = new Shapes(this, type, bytes, side);
    shapes.accept(all);
    return all.all;
  }

  void describe(Trial trial) {
    description.accept(trial);
  }

  /**
   * Finds a routine by its name without a precision letter.
   *
   * @throws IllegalArgumentException if there is none
   */
  public static Routine named(String name) {
    for (Routine routine : ALL) {
      if (routine.name.equalsIgnoreCase(name)) {
        return routine;
      }
    }
    String all = ALL.stream().map(Routine::name).collect(Collectors.joining(", "));
    throw new IllegalArgumentException("'" + name + "' is not a routine; use one of " + all);
  }

  @Override
  public String toString() {
    return name;
  }
}
