package dev.jetblast.cli.bench;

import dev.jetblast.Device;
import dev.jetblast.internal.trial.Call;
import dev.jetblast.internal.trial.Call.Form;
import dev.jetblast.internal.trial.Trial;
import java.util.HashMap;
import java.util.Map;

/**
 * One row of a benchmark: a call of a routine as the core describes it.
 *
 * @param group the rows that share a geometric mean
 * @param options those of the routine's description and those named here, by name
 * @param baselines other runs of Jetblast to compare with, by name
 */
public record Case(
    String group,
    String label,
    Unit unit,
    Call call,
    Map<String, Object> options,
    Map<String, Case> baselines) {
  /** Shuffles the items of each operand that is given by offsets. */
  static final String SHUFFLED = "shuffled";

  /** Every call checks and uploads its offsets and factors anew. */
  static final String REBUILT = "rebuilt";

  /** The input is not restored between calls, though the routine works in place. */
  static final String UNRESTORED = "unrestored";

  /** One element of the vector is larger than all others. */
  static final String PEAK = "peak";

  /** Each input is scaled by a random power of two, up to this exponent either way. */
  static final String EXPONENTS = "exponents";

  /** The normwise error is measured and reported, and must be under this. */
  static final String ERROR_LIMIT = "error limit";

  /** CLBlast gets the best parameters known. */
  static final String TUNED_CLBLAST = "tuned CLBlast";

  /** The speed is also set beside the {@link Limits limit} of the call. */
  static final String LIMIT = "limit";

  /** Another case, which the peers run in place of this one. */
  static final String FOR_PEERS = "for peers";

  /** Its routine takes many steps in Java, which the JIT gets time for before their first case. */
  static final String MANY_STEPS = "many steps";

  /** No peer takes part. */
  static final String NO_PEERS = "no peers";

  /** Each leading dimension is the next multiple of 16 bytes above the length of a column. */
  static final String PADDED_COLUMNS = "padded columns";

  /** Both inputs of a product are the same buffer, as in a Gram matrix. */
  static final String SAME_INPUTS = "same inputs";

  /** A {@link Transfer} of the call's type and length, which is timed in place of the call. */
  static final String TRANSFER = "transfer";

  /** Its operands are buffers of their own, also where cases share their memory. */
  static final String OWN_MEMORY = "own memory";

  /** Beside a contender that takes under 0.5 microseconds, up to 60 ns more count as level. */
  static final String OVERHEAD_MARGIN = "overhead margin";

  /** Inputs that the host makes repeat after a few items, so that a large batch is made quickly. */
  static final String PERIODIC = "periodic";

  /** The time is that of the call with this number in a new JVM. */
  static final String IN_NEW_JVM = "in a new JVM";

  /** How a time is shown. */
  enum Unit {
    /** Each operand counts once. These cases are set beside a copy. */
    BYTES("GB/s"),
    OPERATIONS("GFLOP/s"),
    /** For cases whose time is the host's overhead. */
    CALLS("us");

    final String symbol;

    Unit(String symbol) {
      this.symbol = symbol;
    }

    double amount(Trial trial) {
      return switch (this) {
        case BYTES -> trial.bytes();
        case OPERATIONS -> trial.flops();
        case CALLS -> 1;
      };
    }

    double show(double amount, double seconds) {
      return this == CALLS ? seconds * 1e6 / amount : amount / seconds / 1e9;
    }
  }

  /** A case with an alpha of 1, and a beta of 1 if the call adds to its output. */
  static Case of(String group, String label, Unit unit, Call call) {
    double beta = call.has(Form.ADDING) ? 1 : 0;
    return new Case(group, label, unit, call, Map.of("alpha", 1.0, "beta", beta), Map.of());
  }

  Case with(String option, Object value) {
    Map<String, Object> all = new HashMap<>(options);
    all.put(option, value);
    return new Case(group, label, unit, call, all, baselines);
  }

  Case with(String flag) {
    return with(flag, true);
  }

  boolean has(String option) {
    return options.containsKey(option);
  }

  /** The bytes that the call must read and write, with a shared input counted once. */
  double bytes(Trial trial) {
    return trial.bytes()
        - (has(SAME_INPUTS) ? (double) call.k() * call.n() * call.type().bytes() : 0);
  }

  Case beside(String name, Call baseline) {
    return new Case(
        group, label, unit, call, options, Map.of(name, of(group, label, unit, baseline)));
  }

  public String name() {
    return group + " " + label;
  }

  public boolean runsOn(Device device) {
    return call.routine().runsOn(device, call.type());
  }
}
