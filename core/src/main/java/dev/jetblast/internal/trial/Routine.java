package dev.jetblast.internal.trial;

import dev.jetblast.ElementType;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How to try one routine.
 *
 * @param sizes those of m, n, k and the batch that it has, as in {@code mnb}
 * @param setUp makes the operands, and names the call and its result
 */
public record Routine(
    String name, String sizes, Predicate<ElementType> takes, Consumer<Trial<?>> setUp) {

  private static final List<Routine> ON_VECTORS = VectorTrials.routines();

  /** Every routine that runs on a device. */
  public static final List<Routine> ALL =
      Stream.of(
              GemmTrials.routines(),
              ProductTrials.routines(),
              ON_VECTORS,
              MatrixVectorTrials.routines(),
              SolverTrials.routines(),
              CopyTrials.routines())
          .flatMap(List::stream)
          .toList();

  Routine(String name, String sizes, Consumer<Trial<?>> setUp) {
    this(name, sizes, _ -> true, setUp);
  }

  /** On real types a Hermitian routine is the symmetric one, which need not be tried twice. */
  static Routine mirrored(String name, String sizes, boolean hermitian, Consumer<Trial<?>> setUp) {
    return new Routine(name, sizes, type -> type.isComplex() || !hermitian, setUp);
  }

  /** Whether m is the length of vectors, and not the side of a matrix. */
  public boolean isOnVectors() {
    return ON_VECTORS.contains(this);
  }

  /**
   * Finds a routine by its name without a precision letter.
   *
   * @throws IllegalArgumentException if there is none
   */
  public static Routine named(String name) {
    return ALL.stream()
        .filter(routine -> routine.name.equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "'"
                        + name
                        + "' is not a routine; use one of "
                        + ALL.stream().map(Routine::name).collect(Collectors.joining(", "))));
  }
}
