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
import static dev.jetblast.internal.trial.Call.Form.A_TRANSPOSED;
import static dev.jetblast.internal.trial.Call.Form.B_TRANSPOSED;

import dev.jetblast.Activation;
import dev.jetblast.ElementType;
import dev.jetblast.internal.trial.Call;
import dev.jetblast.internal.trial.Call.Form;
import dev.jetblast.internal.trial.Format;
import dev.jetblast.internal.trial.Routine;
import dev.jetblast.internal.trial.Routine.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The rows of each suite. Operands are compact and column-major, and triangles are lower. */
final class Rows {
  private static final long[][] SHAPES = {
    {8, 4096, 4096},
    {4096, 16, 4096},
    {512, 8, 500_000},
    {4096, 4096, 64},
    {256, 256, 256},
    {1000, 3000, 777}
  };

  /** Round sizes and their neighbours, where a cliff would show. */
  private static final List<Integer> SIZES =
      List.of(256, 384, 512, 513, 768, 1000, 1024, 1025, 1536, 2048, 2049, 3000, 4096, 4097, 6144);

  /** Sides of a batch's items that suit neither wide loads nor round tiles. */
  private static final List<Integer> RAGGED_SIDES = List.of(33, 49, 63, 65, 80, 97);

  private static final int LISTED_ITEMS = 60_000;

  final List<Case> all = new ArrayList<>();
  private final boolean gpu;

  /** Large enough to defeat the caches of each kind of device. */
  private final long operandBytes;

  Rows(boolean gpu) {
    this.gpu = gpu;
    operandBytes = gpu ? 256L << 20 : 64L << 20;
  }

  static Call call(
      String routine, ElementType type, long m, long n, long k, long batch, Form... forms) {
    return new Call(Routine.named(routine), type, m, n, k, batch, forms);
  }

  /** A square, single call. */
  private static Call call(String routine, ElementType type, long n, Form... forms) {
    return call(routine, type, n, n, n, 1, forms);
  }

  /** With N or T for each input. */
  static Call transposing(Call call, String pair) {
    return call.with(A_TRANSPOSED, pair.charAt(0) == 'T').with(B_TRANSPOSED, pair.endsWith("T"));
  }

  /** A batch whose largest operand has {@link #operandBytes}. */
  private Call batch(String routine, ElementType type, long m, long n, long k, Form... forms) {
    long count = operandBytes / type.bytes() / Math.max(m * n, Math.max(m, n) * k);
    return call(routine, type, m, n, k, count, forms);
  }

  private void add(String group, String label, Case.Unit unit, Call call) {
    all.add(Case.of(group, label, unit, call));
  }

  private void addStrided(String group, ElementType type, long n) {
    add(group, "n=" + n, BYTES, batch("gemm", type, n, n, n));
  }

  void addQuick() {
    List.of(4, 8, 16).forEach(n -> addStrided("strided gemm F32", F32, n));
    addSquare("one gemm", F32, gpu ? 4096 : 1024, "NN");
    Call eigenproblems = call("syev", F32, 8, 8, 1, gpu ? 100_000 : 10_000);
    String label = "8x8, " + eigenproblems.batch() + " items";
    all.add(Case.of("batched syev F32", label, CALLS, eigenproblems).with(Case.PERIODIC));
  }

  void addBatched() {
    for (ElementType type : List.of(F32, F64, F16, BF16, C32)) {
      int largest = Format.isNarrow(type) ? 16 : type.isComplex() ? 24 : 64;
      IntStream.of(2, 3, 4, 8, 12, 16, 24, 32, 48, 64)
          .filter(n -> n <= largest)
          .forEach(n -> addStrided("strided gemm " + type, type, n));
    }
    String irregular = "irregular gemm F32";
    List.of(5, 7, 17, 31).forEach(n -> addStrided(irregular, F32, n));
    add(irregular, "8x24x5", BYTES, batch("gemm", F32, 8, 24, 5));
    for (int n : List.of(7, 16, 31)) {
      Call plain = batch("gemm", F32, n, n, n);
      for (String pair : List.of("NT", "TN", "TT")) {
        add(irregular, "n=" + n + " " + pair, BYTES, transposing(plain, pair));
      }
      add(irregular, "n=" + n + " beta=1", BYTES, plain.with(Form.ADDING, true));
    }
    for (int n : List.of(16, 32)) {
      all.add(
          listed("gemm", "reused", BYTES, n)
              .with(Case.SHUFFLED)
              .beside("strided", call("gemm", F32, n, n, n, LISTED_ITEMS)));
    }
    for (int n : List.of(4, 8, 16, 32)) {
      all.add(listed("gemm", "rebuilt", CALLS, n).with(Case.REBUILT));
    }
    all.add(listed("axpy", "reused", BYTES, 256).with(Case.SHUFFLED));
    add("transposing copy F32", "n=32", BYTES, batch("omatcopy", F32, 32, 32, 1, A_TRANSPOSED));
  }

  /** Items at listed offsets, each with its own alpha. */
  private static Case listed(String routine, String use, Case.Unit unit, long n) {
    Call call = call(routine, F32, n, n, n, LISTED_ITEMS, Form.LISTED);
    return Case.of(routine + " by offsets, " + use, "n=" + n, unit, call).with("factors per item");
  }

  void addBlas() {
    for (String name : List.of("axpy", "copy", "scal", "dot", "nrm2", "asum", "amax")) {
      Call call = call(name.replace("amax", "iamax"), F32, operandBytes / Float.BYTES);
      Case row =
          Case.of("level 1 F32", name, BYTES, call).with("alpha", name.equals("scal") ? -1.0 : 0.5);
      all.add(name.equals("amax") ? row.with(Case.PEAK) : row);
    }
    all.add(
        Case.of("queued calls F32", "axpy n=64", CALLS, call("axpy", F32, 64)).with("alpha", 0.5));
    long two = gpu ? 8192 : 4096;
    long three = gpu ? 4096 : 1024;
    String general = "general level 2 F32 n=" + two;
    add(general, "gemv N", BYTES, call("gemv", F32, two));
    add(general, "gemv T", BYTES, call("gemv", F32, two, A_TRANSPOSED));
    add(general, "ger", BYTES, call("ger", F32, two));
    for (ElementType type : List.of(F32, F64)) {
      for (String name : List.of("symv", "trmv", "trsv")) {
        addStable("structured level 2 " + type + " n=" + two, BYTES, call(name, type, two));
      }
      for (String name : List.of("gemm", "symm", "syrk", "trmm", "trsm")) {
        addStable("level 3 " + type + " n=" + three, OPERATIONS, call(name, type, three));
      }
    }
  }

  /**
   * A triangle is so near the identity that it can be applied to its own result again and again.
   */
  private void addStable(String group, Case.Unit unit, Call call) {
    all.add(
        Case.of(group, call.routine().name(), unit, call).with("solvable").with(Case.UNRESTORED));
  }

  void addGemm() {
    if (!gpu) {
      for (ElementType type : List.of(F32, F64)) {
        List.of(512, 1024, 1536).forEach(n -> addSquare("square", type, n, "NN"));
      }
      return;
    }
    for (ElementType type : List.of(F16, BF16)) {
      for (int n : List.of(4096, 8192)) {
        List.of("NN", "NT", "TN", "TT").forEach(pair -> addSquare("square", type, n, pair));
      }
    }
    List.of(1024, 4097).forEach(n -> addSquare("square", F16, n, "NN"));
    List.of(1024, 4096, 4097).forEach(n -> addSquare("square", F32, n, "NN"));
    List.of(F64, C32, C64).forEach(type -> addSquare("square", type, 4096, "NN"));
    addMode("TF32", "gemm-tf32", 0, 0x1p-10);
    addMode("split", "gemm-split", 0, Math.sqrt(4096) * 0x1p-24);
    addMode("split, 2^-20 to 2^20", "gemm-split", 20, Math.sqrt(4096) * 0x1p-24);
    List.of(24, 32, 48, 64, 96, 128).forEach(n -> addStrided("strided gemm F16", F16, n));
    for (ElementType type : List.of(F16, F32)) {
      for (long[] shape : SHAPES) {
        String label = shape[0] + "x" + shape[1] + "x" + shape[2];
        Call call = call("gemm", type, shape[0], shape[1], shape[2], 1);
        add("shapes " + type, label, OPERATIONS, call);
      }
    }
    for (ElementType type : List.of(F16, F32, F64)) {
      SIZES.forEach(n -> addSquare("sizes", type, n, "NN"));
      RAGGED_SIDES.forEach(n -> addStrided("ragged batches " + type, type, n));
    }
  }

  private void addSquare(String group, ElementType type, long n, String pair) {
    Call call = transposing(call("gemm", type, n), pair);
    all.add(
        Case.of(group + " " + type, "n=" + n + " " + pair, OPERATIONS, call)
            .with(Case.TUNED_CLBLAST));
  }

  private void addMode(String label, String routine, int exponents, double errorLimit) {
    all.add(
        Case.of("modes F32 n=4096", label, OPERATIONS, call(routine, F32, 4096))
            .with(Case.EXPONENTS, exponents)
            .with(Case.ERROR_LIMIT, errorLimit));
  }

  void addExtras() {
    Call products = call("gemm-grouped", F32, 64, 64, 64, 20_000);
    Case grouped = Case.of("grouped gemm F32, reused", "20000 items of 2..64", BYTES, products);
    SplittableRandom random = new SplittableRandom(3);
    for (String size : List.of("each m", "each n", "each k")) {
      int[] sizes = random.ints(products.batch(), 2, 65).toArray();
      grouped = grouped.with(size, (LongUnaryOperator) item -> sizes[(int) item]);
    }
    all.add(grouped);
    for (ElementType type : List.of(F32, F64)) {
      for (String transpose : List.of("N", "T")) {
        for (int n : List.of(8, 32, 128)) {
          Call call = batch("gemv", type, n, n, 1).with(A_TRANSPOSED, transpose.equals("T"));
          add("batched gemv", type + " n=" + n + " " + transpose, BYTES, call);
        }
      }
    }
    for (ElementType type : List.of(F32, F64)) {
      for (int n = 4; n <= 32; n *= 2) {
        for (String name : List.of("trsm", "getrf", "potrf")) {
          add("batched " + name, type + " n=" + n, BYTES, batch(name, type, n, n, 1));
        }
      }
    }
    long n = gpu ? 4096 : 512;
    Call fused = call("gemm-fused", F16, n);
    for (String line : List.of("row", "column")) {
      all.add(
          Case.of("gemm F16 with GELU n=" + n, "bias by " + line, OPERATIONS, fused)
              .with("bias by row", line.equals("row"))
              .with("activation", Activation.GELU)
              .beside("plain", call("gemm", F16, n)));
    }
  }

  /** Every routine at the first shape that it is tuned on, in F32 if it takes that. */
  void addRoutines() {
    for (Routine routine : Routine.ALL) {
      ElementType type =
          Stream.<ElementType>concat(Stream.of(F32), ElementType.all().stream())
              .filter(routine.takes())
              .findFirst()
              .orElseThrow();
      Call call = routine.workloads(type, operandBytes / 4, gpu ? 2048 : 512).getFirst().call();
      Case.Unit unit = routine.level() == Level.PRODUCTS ? OPERATIONS : BYTES;
      String group = "routines on " + routine.level().name().toLowerCase(Locale.ROOT);
      Case row = new Case(group, call.toString(), unit, call, Map.of(), Map.of());
      // Libraries differ in which of several largest elements they find.
      all.add(routine.name().equals("iamax") ? row.with(Case.PEAK) : row);
    }
  }
}
