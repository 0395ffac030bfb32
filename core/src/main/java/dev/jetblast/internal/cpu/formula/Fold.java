package dev.jetblast.internal.cpu.formula;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Span;
import dev.jetblast.internal.cpu.code.Vec;
import dev.jetblast.internal.operation.Reduce.Kind;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;

/** A reduction of real numbers in a kernel, lane by lane. */
final class Fold {
  /** A sum or the best value so far. Only a search has a place; the others repeat the value. */
  record State(Vec value, Vec place) {}

  private final Kind kind;
  private final Code code;

  /** For a norm, the scale. For a search, what a NaN counts as if it is the first element. */
  private final Vec given;

  /**
   * For a search, the same in the first lane of a line, and what any other NaN counts as in the
   * rest.
   */
  private final Vec forNan;

  /** The lanes from the first element of one line to that of the next. */
  private final int period;

  /**
   * Prepares what the loops need.
   *
   * @param given for a norm, the scale; for a search, 1 if the first element is that of its line
   */
  Fold(Kind kind, Vec given, int period) {
    this.kind = kind;
    this.period = period;
    code = given.code();
    if (kind.findsIndex()) {
      // The reference BLAS starts from the first element, and nothing compares better than a NaN.
      this.given = given.ifEqual(code.zero(), worst(), code.zero().minus(worst()));
      forNan = lanesFrom(0).ifEqual(code.zero(), this.given, worst());
    } else {
      this.given = given;
      forNan = given;
    }
  }

  boolean compares() {
    return kind.findsIndex() || kind.findsExtreme();
  }

  private Vec worst() {
    return code.constant(kind.negates() ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY);
  }

  /** The places of the lanes of a vector. */
  Vec lanesFrom(int first) {
    double[] places = new double[code.lanes()];
    Arrays.setAll(places, lane -> first + lane % period);
    return code.constant(places);
  }

  /** The state before any element, given the first one. */
  State start(Vec first) {
    if (kind.findsIndex()) {
      return new State(first.ifEqual(first, worst(), given), code.zero());
    }
    Vec value = compares() ? worst() : code.zero();
    return new State(value, value);
  }

  /** The state after the first vector of a line. */
  State first(Vec x, Vec y, Span span) {
    if (kind.findsIndex()) {
      Vec key = key(x, span);
      return new State(key.ifEqual(key, key, forNan), lanesFrom(0));
    }
    Vec term = kind == Kind.NORM ? x.times(given) : key(x, span);
    Vec value = kind == Kind.DOT ? x.times(y) : kind == Kind.NORM ? term.times(term) : term;
    return new State(value, value);
  }

  private Vec key(Vec x, Span span) {
    boolean absolute =
        kind == Kind.ABSOLUTE_SUM
            || kind == Kind.LARGEST_ABSOLUTE
            || kind == Kind.SMALLEST_ABSOLUTE;
    Vec key = absolute ? x.abs() : x;
    return compares() && span.lanes() != code.lanes() ? key.within(span, worst()) : key;
  }

  /** Changes a state by elements that follow those that it has. */
  void take(State state, Vec x, Vec y, Span span, Vec place) {
    Vec value = state.value;
    if (kind == Kind.DOT) {
      value.addProduct(x, y);
    } else if (kind == Kind.NORM) {
      Vec scaled = x.times(given);
      value.addProduct(scaled, scaled);
    } else if (kind.findsIndex()) {
      Vec key = key(x, span);
      Vec lesser = kind.negates() ? key : value;
      Vec greater = kind.negates() ? value : key;
      state.place.setIfLess(lesser, greater, place);
      value.setIfLess(lesser, greater, key);
    } else if (kind.findsExtreme()) {
      value.set(betterOrNan(value, key(x, span)));
    } else {
      value.add(key(x, span));
    }
  }

  State merged(State one, State other) {
    if (!kind.findsIndex()) {
      Vec value = compares() ? betterOrNan(one.value, other.value) : one.value.plus(other.value);
      return new State(value, value);
    }
    Vec unlessEqual = ifBetter(other.value, one.value, other.place, one.place);
    Vec place = one.value.ifEqual(other.value, one.place.min(other.place), unlessEqual);
    return new State(better(one.value, other.value), place);
  }

  State exchanged(State state, int distance) {
    return changed(state, vector -> vector.exchanged(distance));
  }

  State permuted(State state, IntUnaryOperator source) {
    return changed(state, vector -> vector.permuted(source));
  }

  private State changed(State state, UnaryOperator<Vec> change) {
    Vec value = change.apply(state.value);
    return new State(value, kind.findsIndex() ? change.apply(state.place) : value);
  }

  /**
   * Merges lanes that are a distance apart, in two states at once. Those of the first land in the
   * lower lane of each pair, and those of the second in the upper.
   */
  State paired(State first, State second, int distance) {
    Vec lower = first.value.lowerLanes(distance, second.value);
    Vec upper = first.value.upperLanes(distance, second.value);
    return kind.findsIndex()
        ? merged(
            new State(lower, first.place.lowerLanes(distance, second.place)),
            new State(upper, first.place.upperLanes(distance, second.place)))
        : merged(new State(lower, lower), new State(upper, upper));
  }

  private Vec ifBetter(Vec key, Vec than, Vec then, Vec otherwise) {
    return kind.negates() ? key.ifLess(than, then, otherwise) : than.ifLess(key, then, otherwise);
  }

  /** The better of two values in each lane, or the first if either is NaN. */
  private Vec better(Vec first, Vec second) {
    return ifBetter(second, first, second, first);
  }

  private Vec betterOrNan(Vec first, Vec second) {
    return second.ifEqual(second, better(first, second), second);
  }
}
