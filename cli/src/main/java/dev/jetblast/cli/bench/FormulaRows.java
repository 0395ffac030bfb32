package dev.jetblast.cli.bench;

import static dev.jetblast.ElementType.BF16;
import static dev.jetblast.ElementType.F32;
import static dev.jetblast.ElementType.F64;

import dev.jetblast.Device;
import dev.jetblast.ElementType;
import dev.jetblast.internal.trial.Call;
import dev.jetblast.internal.trial.Call.Form;
import dev.jetblast.internal.trial.Routine;
import java.util.ArrayList;
import java.util.List;

/** The rows of suite {@code formulas}. Each operand that is not broadcast is as large as copy's. */
final class FormulaRows {
  private static final int SHORTEST = 3;
  private static final int LONGEST = 1_000_000;
  private static final int LENGTHS = 8;

  private final List<Case> all = new ArrayList<>();
  private final long seed;
  private final long operandBytes;

  private FormulaRows(Device device, long seed) {
    this.seed = seed;
    operandBytes = device.isGpu() ? 256L << 20 : 64L << 20;
  }

  static List<Case> of(Device device, long seed) {
    FormulaRows rows = new FormulaRows(device, seed);
    for (ElementType type : List.of(F32, F64, BF16)) {
      rows.addMaps(type);
      for (String routine : List.of("sum", "dot", "nrm2", "imin")) {
        rows.addReductions(routine, type, "columns");
        rows.addReductions(routine, type, "rows", Form.A_TRANSPOSED);
      }
    }
    return rows.all;
  }

  private void addMaps(ElementType type) {
    String group = "map " + type;
    Draw draw = new Draw(seed, group);
    for (int inputs = 1; inputs <= 4; inputs++) {
      for (String broadcast : List.of("nothing", "row", "column", "value")) {
        if (inputs > 1 || broadcast.equals("nothing")) {
          Call call = matrix("map", type, draw);
          String label = "%sx%s, %s inputs".formatted(call.m(), call.n(), inputs);
          all.add(
              row(group, broadcast.equals("nothing") ? label : label + ", one a " + broadcast, call)
                  .with("alpha", 3.0)
                  .with("inputs", inputs)
                  .with("broadcast", broadcast));
        }
      }
    }
    long length = operandBytes / type.bytes();
    all.add(row(group, "Adam", new Call(Routine.named("map-adam"), type, length, 1, 1, 1)));
  }

  /** The rows of a column-major matrix are the columns of its transpose. */
  private void addReductions(String routine, ElementType type, String lines, Form... forms) {
    String group = routine + " of " + lines + " " + type;
    Draw draw = new Draw(seed, group);
    for (int index = 0; index < LENGTHS; index++) {
      Call call = matrix(routine + "-lines", type, draw, forms);
      all.add(row(group, call.n() + " of " + call.m(), call));
    }
  }

  private Call matrix(String routine, ElementType type, Draw draw, Form... forms) {
    long length = draw.size(SHORTEST, LONGEST);
    long lines = operandBytes / type.bytes() / length;
    return new Call(Routine.named(routine), type, length, lines, 1, 1, forms);
  }

  private static Case row(String group, String label, Call call) {
    return Case.of(group, label, Case.Unit.BYTES, call).with(Case.NO_PEERS);
  }
}
