package dev.jetblast.cli.bench;

import dev.jetblast.ElementType;
import java.util.Map;
import java.util.function.Function;

/**
 * One row of a benchmark.
 *
 * @param group the rows that share a geometric mean
 * @param amount the bytes, operations or calls of one run, as the unit counts them
 * @param setUp makes the operands at a site; each contender gets its own, with the same values
 * @param baselines other runs of Jetblast to compare with, by name
 */
public record Case(
    String group,
    String label,
    ElementType type,
    Unit unit,
    double amount,
    Function<Site, Trial> setUp,
    Map<String, Function<Site, Trial>> baselines) {

  /** How a time is shown. */
  enum Unit {
    /** Each operand counts once. These cases are set beside a copy. */
    BYTES("GB/s"),
    OPERATIONS("GFLOP/s"),
    /** For cases that the host's share of a call decides. */
    CALLS("us");

    final String symbol;

    Unit(String symbol) {
      this.symbol = symbol;
    }

    double show(double amount, double seconds) {
      return this == CALLS ? seconds * 1e6 / amount : amount / seconds / 1e9;
    }
  }

  Case(
      String group,
      String label,
      ElementType type,
      Unit unit,
      double amount,
      Function<Site, Trial> setUp) {
    this(group, label, type, unit, amount, setUp, Map.of());
  }

  Case beside(String name, Function<Site, Trial> baseline) {
    return new Case(group, label, type, unit, amount, setUp, Map.of(name, baseline));
  }

  public String name() {
    return group + " " + label;
  }
}
