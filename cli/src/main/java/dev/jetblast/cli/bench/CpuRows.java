package dev.jetblast.cli.bench;

import static dev.jetblast.ElementType.BF16;
import static dev.jetblast.ElementType.C32;
import static dev.jetblast.ElementType.C64;
import static dev.jetblast.ElementType.F16;
import static dev.jetblast.ElementType.F32;
import static dev.jetblast.ElementType.F64;
import static dev.jetblast.cli.bench.Case.Unit.BYTES;
import static dev.jetblast.cli.bench.Case.Unit.CALLS;
import static dev.jetblast.cli.bench.Case.Unit.OPERATIONS;
import static dev.jetblast.cli.bench.Rows.call;
import static dev.jetblast.cli.bench.Rows.transposing;
import static dev.jetblast.internal.trial.Call.Form.A_TRANSPOSED;

import dev.jetblast.ElementType;
import dev.jetblast.internal.trial.Call;
import dev.jetblast.internal.trial.Routine;
import dev.jetblast.internal.trial.Routine.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The rows of suite {@code cpu}. */
final class CpuRows {
  private static final List<ElementType> TYPES = List.of(F32, F64, C32, C64);

  /** Of an operand that defeats the caches. */
  private static final long OPERAND_BYTES = 64L << 20;

  /** An operand in cache has from 256 bytes to this many. */
  private static final long CACHED_BYTES = 256L << 10;

  private final List<Case> all = new ArrayList<>();
  private final long seed;

  private CpuRows(long seed) {
    this.seed = seed;
  }

  static List<Case> of(long seed) {
    CpuRows rows = new CpuRows(seed);
    rows.addFirstCalls();
    rows.addProducts();
    rows.addRoutines(true);
    rows.addRoutines(false);
    rows.addBatches("batches", 64);
    rows.addBatches("batches up to 16", 16);
    rows.addNarrowTypes();
    return rows.all;
  }

  private void addFirstCalls() {
    for (int call : List.of(1, 3)) {
      Call gemm = call("gemm", F64, 500, 500, 500, 1);
      all.add(Case.of("new JVM", "call " + call, CALLS, gemm).with(Case.IN_NEW_JVM, call));
    }
  }

  private void addProducts() {
    Draw draw = new Draw(seed, "large gemm");
    for (ElementType type : TYPES) {
      for (int index = 0; index < 3; index++) {
        long[] sides = {draw.size(500, 4000), draw.size(500, 4000), draw.size(500, 4000)};
        all.add(product("large gemm", type, sides, 1, draw.transposes()));
      }
    }
    draw = new Draw(seed, "random gemm");
    for (ElementType type : TYPES) {
      List<long[]> shapes = new ArrayList<>();
      for (int index = 0; index < 15; index++) {
        shapes.add(new long[] {draw.size(2, 2000), draw.size(2, 2000), draw.size(2, 2000)});
      }
      shapes.addAll(List.of(new long[] {20_000, 10, 100}, new long[] {50, 50, 40_000}));
      for (long[] sides : shapes) {
        all.add(product("random gemm", type, sides, 1, draw.transposes()).with(Case.OWN_MEMORY));
      }
    }
  }

  private static Case product(
      String group, ElementType type, long[] sides, long count, String transposes) {
    String label = type + " " + sides[0] + "x" + sides[1] + "x" + sides[2] + " " + transposes;
    Call call = transposing(call("gemm", type, sides[0], sides[1], sides[2], count), transposes);
    return Case.of(group, label, count > 1 ? BYTES : OPERATIONS, call).with(Case.OVERHEAD_MARGIN);
  }

  private void addRoutines(boolean cached) {
    for (Level level : Level.values()) {
      String group =
          switch (level) {
                case VECTORS -> "level 1";
                case MATRICES -> "level 2";
                case PRODUCTS -> "level 3";
              }
              + (cached ? " in cache" : " out of cache");
      for (Routine routine : Routine.ALL) {
        for (ElementType type : TYPES) {
          if (routine.level() == level && isStandard(routine, type)) {
            Draw draw = new Draw(seed, group + routine + type);
            all.add(routine(group, routine, type, cached, draw).with(Case.OVERHEAD_MARGIN));
          }
        }
      }
    }
  }

  private static boolean isStandard(Routine routine, ElementType type) {
    return !routine.name().equals("gemm")
        && routine.takes().test(type)
        && CblasBinding.has(routine.name(), type);
  }

  private static Case routine(
      String group, Routine routine, ElementType type, boolean cached, Draw draw) {
    String name = routine.name();
    long elements = (cached ? draw.size(256, CACHED_BYTES) : OPERAND_BYTES) / type.bytes();
    int band = (int) draw.size(1, Math.min(128, (long) Math.sqrt((double) elements) / 2));
    long[] sides = sides(routine, elements, band, cached, draw);
    boolean transposed = name.matches("g.mv|t..v|tr.m|gemmt|syrk") && draw.index(2) == 0;
    boolean lower = draw.index(2) == 0;
    boolean left = draw.index(2) == 0;
    Call call =
        new Call(routine, type, sides[0], sides[1], sides[1], 1)
            .with(A_TRANSPOSED, transposed && !name.matches("tr.m"));
    String label =
        call.toString().replace(" a-transposed", " T")
            + (name.matches(".b.v") ? " band " + band : "")
            + (name.matches("[sht][yebpr].*|gemmt") ? lower ? " lower" : " upper" : "")
            + (name.matches("symm|hemm|tr.m") ? left ? " left" : " right" : "");
    Case row =
        Case.of(group, label, routine.level() == Level.PRODUCTS ? OPERATIONS : CALLS, call)
            .with("alpha", name.equals("scal") ? -1.0 : 0.5)
            .with("lower", lower)
            .with("left", left)
            .with("bandwidth", band)
            .with("diagonals below", band / 2)
            .with("diagonals above", band - band / 2)
            .with("solvable");
    if (name.matches("tr.m")) {
      // Repeated calls then neither shrink b to subnormal numbers, which are slow, nor overflow.
      row = row.with("alpha", 1.0);
    }
    row = cached ? row.with(Case.OWN_MEMORY) : row;
    return (name.equals("iamax") ? row.with(Case.PEAK) : row).with(Case.UNRESTORED);
  }

  /** Two sizes for which the largest operand has about so many elements. */
  private static long[] sides(Routine routine, long elements, int band, boolean cached, Draw draw) {
    long side = (long) Math.sqrt((double) elements);
    if (routine.level() == Level.VECTORS) {
      return new long[] {elements, 1};
    } else if (routine.level() == Level.PRODUCTS) {
      return cached
          ? new long[] {side, draw.size(side / 2, side)}
          : new long[] {draw.size(500, 1500), draw.size(500, 1500)};
    } else if (routine.name().matches(".b.v")) {
      return new long[] {elements / (band + 1), elements / (band + 1)};
    }
    long rows = routine.sizes().contains("n") ? draw.size(side / 2, 2 * side) : side;
    return new long[] {rows, elements / rows};
  }

  /** A batch reads and writes as many bytes as the copy does, unless it has too many items. */
  private void addBatches(String group, int largest) {
    Draw draw = new Draw(seed, group);
    for (ElementType type : List.of(F32, F64)) {
      for (int index = 0; index < 15; index++) {
        long[] sides = {draw.size(1, largest), draw.size(1, largest), draw.size(1, largest)};
        long elements = sides[0] * sides[1] + (sides[0] + sides[1]) * sides[2];
        long count = 2 * OPERAND_BYTES / type.bytes() / elements;
        boolean besideLoop = largest <= 16;
        Case row =
            product(
                group,
                type,
                sides,
                besideLoop ? Math.min(count, 100_000) : count,
                draw.transposes());
        all.add((besideLoop ? row : row.with(Case.NO_PEERS)).with(Case.LIMIT));
      }
    }
  }

  private void addNarrowTypes() {
    for (Routine routine : Routine.ALL) {
      if (routine.level() != Level.PRODUCTS && isStandard(routine, F32)) {
        for (boolean cached : List.of(true, false)) {
          String group = "16 bits" + (cached ? " in cache" : " out of cache");
          Draw draw = new Draw(seed, group + routine);
          ElementType type = draw.index(2) == 0 ? F16 : BF16;
          all.add(besideF32(routine(group, routine, F32, cached, draw), type));
        }
      }
    }
    long[] sides = {2048, 2048, 2048};
    all.add(besideF32(product("BF16 gemm", F32, sides, 1, "NN"), BF16));
  }

  private static Case besideF32(Case wide, ElementType type) {
    Case baseline = wide.with(Case.OWN_MEMORY).with(Case.NO_PEERS);
    Call call = wide.call();
    return new Case(
        wide.group(),
        wide.label().replace("F32", type.toString()),
        wide.unit(),
        new Call(call.routine(), type, call.m(), call.n(), call.k(), 1, call.forms()),
        baseline.options(),
        Map.of("F32", baseline));
  }
}
