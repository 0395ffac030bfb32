package dev.jetblast.cli.bench;

import static dev.jetblast.ElementType.BF16;
import static dev.jetblast.ElementType.C32;
import static dev.jetblast.ElementType.F16;
import static dev.jetblast.ElementType.F32;
import static dev.jetblast.ElementType.F64;
import static dev.jetblast.cli.bench.Case.Unit.BYTES;
import static dev.jetblast.cli.bench.Case.Unit.OPERATIONS;
import static dev.jetblast.cli.bench.Rows.call;
import static dev.jetblast.cli.bench.Rows.transposing;
import static dev.jetblast.internal.trial.Call.Form.A_TRANSPOSED;

import dev.jetblast.Backend;
import dev.jetblast.Device;
import dev.jetblast.ElementType;
import dev.jetblast.internal.trial.Call;
import dev.jetblast.internal.trial.Call.Form;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;

/** The rows of suite {@code sweep}. On a device that is no GPU the large sizes are cut down. */
final class SweepRows {
  private static final List<ElementType> BATCH_TYPES = List.of(F16, BF16, F32, F64, C32);

  private final List<Case> all = new ArrayList<>();
  private final Device device;
  private final long seed;

  /** Large enough to defeat the caches. */
  private final long operandBytes;

  private final int sideDivisor;

  private SweepRows(Device device, long seed) {
    this.device = device;
    this.seed = seed;
    operandBytes = device.isGpu() ? 256L << 20 : 64L << 20;
    sideDivisor = device.isGpu() ? 1 : 8;
  }

  static List<Case> of(Device device, long seed) {
    SweepRows rows = new SweepRows(device, seed);
    rows.addBatches();
    rows.addProducts();
    rows.addLevel2();
    rows.addGramMatrices();
    if (device.backend() != Backend.CPU) {
      rows.addTransfers();
    }
    return rows.all;
  }

  /** Adds a group of cases, each made from the group's name and its random sizes. */
  private void add(String group, int count, BiFunction<String, Draw, Case> row) {
    Draw draw = new Draw(seed, group);
    for (int index = 0; index < count; index++) {
      Case one = row.apply(group, draw).with(Case.LIMIT);
      // The peer would run in another context, and each switch takes as long as a sample.
      all.add(device.backend() == Backend.OPENCL ? one.with(Case.NO_PEERS) : one);
    }
  }

  private void addBatches() {
    for (ElementType type : BATCH_TYPES) {
      add("packed batches " + type, 60, (group, draw) -> batch(group, type, draw));
    }
    for (ElementType type : BATCH_TYPES) {
      add(
          "padded batches " + type,
          30,
          (group, draw) -> batch(group, type, draw).with(Case.PADDED_COLUMNS).with(Case.NO_PEERS));
      add(
          "batches by offsets " + type,
          30,
          (group, draw) ->
              batch(group, type, draw, Form.LISTED).with(Case.SHUFFLED).with(Case.NO_PEERS));
    }
  }

  /** A batch that reads and writes as many bytes as the copy does. */
  private Case batch(String group, ElementType type, Draw draw, Form... forms) {
    long m = draw.size(2, 160);
    long n = draw.size(2, 160);
    long k = draw.size(2, 160);
    long count = 2 * operandBytes / type.bytes() / (m * k + k * n + m * n);
    return product(group, BYTES, call("gemm", type, m, n, k, count, forms), draw.transposes());
  }

  private static Case product(String group, Case.Unit unit, Call call, String transposes) {
    String label = call.m() + "x" + call.n() + "x" + call.k() + " " + transposes;
    return Case.of(group, label, unit, transposing(call, transposes));
  }

  private void addProducts() {
    long most = 12_000 / sideDivisor;
    for (ElementType type : List.of(BF16, F32, F64)) {
      add(
          "single gemm " + type,
          40,
          (group, draw) -> {
            long[] sides = {draw.size(32, most), draw.size(32, most), draw.size(32, most)};
            return single(group, type, sides, draw.transposes());
          });
    }
    for (ElementType type : List.of(BF16, F32)) {
      add("thin gemm " + type, 30, (group, draw) -> thin(group, type, draw));
    }
    long side = 4096 / sideDivisor;
    for (ElementType type : List.of(F16, F64)) {
      for (String transposes : List.of("NN", "NT", "TN", "TT")) {
        long[] sides = {side, side, side};
        add("large gemm " + type, 1, (group, _) -> single(group, type, sides, transposes));
      }
    }
  }

  private Case thin(String group, ElementType type, Draw draw) {
    long[] sides = new long[3];
    int thin = draw.index(sides.length);
    for (int index = 0; index < sides.length; index++) {
      sides[index] =
          index == thin ? draw.size(16, 256) : draw.size(2048 / sideDivisor, 30_000 / sideDivisor);
    }
    return single(group, type, sides, draw.transposes());
  }

  private static Case single(String group, ElementType type, long[] sides, String transposes) {
    return product(
        group, OPERATIONS, call("gemm", type, sides[0], sides[1], sides[2], 1), transposes);
  }

  private void addLevel2() {
    add("gemv N F32", 20, (group, draw) -> level2(group, "gemv", false, draw));
    add("gemv T F32", 20, (group, draw) -> level2(group, "gemv", true, draw));
    add("ger F32", 20, (group, draw) -> level2(group, "ger", false, draw));
  }

  /** The label gives the rows and columns of the stored matrix. */
  private Case level2(String group, String routine, boolean transposed, Draw draw) {
    long elements = operandBytes / Float.BYTES;
    long shorter = draw.size(3, (long) Math.sqrt((double) elements));
    boolean tall = draw.index(2) == 0;
    long rows = tall ? elements / shorter : shorter;
    long columns = tall ? shorter : elements / shorter;
    Call call =
        transposed
            ? call(routine, F32, columns, rows, 1, 1, A_TRANSPOSED)
            : call(routine, F32, rows, columns, 1, 1);
    return Case.of(group, rows + "x" + columns, BYTES, call);
  }

  private void addTransfers() {
    for (boolean up : List.of(true, false)) {
      addTransfer("staged transfers", F32, new Transfer(Transfer.Host.ARRAY, up));
      addTransfer("staged transfers", F32, new Transfer(Transfer.Host.SEGMENT, up));
      addTransfer("pinned transfers", F32, new Transfer(Transfer.Host.PINNED, up));
      addTransfer("converted transfers", F16, new Transfer(Transfer.Host.ARRAY, up));
    }
  }

  private void addTransfer(String group, ElementType type, Transfer transfer) {
    Call call = call("copy", type, operandBytes / Float.BYTES, 1, 1, 1);
    all.add(
        Case.of(group + " " + type, transfer.label(), BYTES, call).with(Case.TRANSFER, transfer));
  }

  private void addGramMatrices() {
    for (ElementType type : List.of(F32, F64)) {
      for (String routine : List.of("syrk", "gemm")) {
        add("gram " + routine + " " + type, 12, (group, draw) -> gram(group, routine, type, draw));
      }
    }
  }

  /** The product of a tall table's transpose with the table, which lies by columns or by rows. */
  private Case gram(String group, String routine, ElementType type, Draw draw) {
    long columns = draw.size(8, 256);
    long rows = draw.size(100_000 / sideDivisor, 1_000_000 / sideDivisor);
    boolean byColumns = draw.index(2) == 0;
    Call call =
        transposing(call(routine, type, columns, columns, rows, 1), byColumns ? "TN" : "NT");
    String label = rows + "x" + columns + (byColumns ? " by columns" : " by rows");
    Case row = Case.of(group, label, OPERATIONS, call);
    return routine.equals("gemm") ? row.with(Case.SAME_INPUTS) : row;
  }
}
