package dev.jetblast.internal.tuner;

import dev.jetblast.ElementType;
import dev.jetblast.internal.trial.Call;
import dev.jetblast.internal.trial.Call.Form;
import dev.jetblast.internal.trial.Routine;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The calls whose speed the tuner works on. */
public final class Workloads {
  /** Between them, these run every kernel family. */
  private static final List<String> USUAL =
      List.of(
          "gemm",
          "gemv",
          "axpy",
          "dot",
          "dotc",
          "omatcopy",
          "symv",
          "ger",
          "geru",
          "trsm",
          "trsv",
          "scal",
          "copy",
          "nrm2",
          "asum",
          "iamax",
          "im2col",
          "softmax",
          "gemm-grouped",
          "getrf",
          "potrf",
          "getrs",
          "gemm-mixed",
          "gemm-tf32",
          "gemm-split");

  /**
   * A call, and how long it waits for its turn.
   *
   * @param rank the rounds of candidates that the most urgent calls get before it
   */
  public record Workload(Call call, int rank) {}

  /** Sizes as {@link Call} takes them. */
  public record Sizes(long m, long n, long k, long batch) {}

  private final Target target;
  private final Routine routine;
  private final ElementType type;
  private final List<Workload> all = new ArrayList<>();

  private Workloads(Target target, Routine routine, ElementType type) {
    this.target = target;
    this.routine = routine;
    this.type = type;
  }

  /**
   * Lists calls, the most urgent first. An empty list of routines, types or sizes means the usual
   * ones; but sizes alone are those of products.
   */
  public static List<Workload> of(
      Target target, List<Routine> routines, List<ElementType> types, List<Sizes> sizes) {
    List<String> implied = sizes.isEmpty() ? USUAL : List.of("gemm");
    List<Workload> all = new ArrayList<>();
    for (ElementType type : types.isEmpty() ? ElementType.all() : types) {
      int delay = types.isEmpty() ? delay(type) : 0;
      for (Routine routine :
          routines.isEmpty() ? implied.stream().map(Routine::named).toList() : routines) {
        if (target.device.supports(type) && routine.takes().test(type)) {
          Workloads some = new Workloads(target, routine, type);
          if (sizes.isEmpty()) {
            some.addClasses();
          }
          sizes.forEach(some::addLayouts);
          some.all.forEach(one -> all.add(new Workload(one.call, one.rank + delay)));
        }
      }
    }
    all.sort(Comparator.comparingInt(Workload::rank));
    return all;
  }

  private static int delay(ElementType type) {
    return Map.of("F32", 0, "F64", 1, "F16", 1).getOrDefault(type.toString(), 2);
  }

  /** The caller's operands may lie either way, and the kernel for a small shape knows beta. */
  private void addLayouts(Sizes sizes) {
    Call plain = new Call(routine, type, sizes.m, sizes.n, sizes.k, sizes.batch);
    for (Call laidOut : List.of(plain, plain.with(Form.ROW_MAJOR, true))) {
      Call aTurned = laidOut.with(Form.A_TRANSPOSED, true);
      all.add(new Workload(laidOut, 0));
      Stream.of(
              laidOut.with(Form.ADDING, true),
              aTurned,
              laidOut.with(Form.B_TRANSPOSED, true),
              aTurned.with(Form.B_TRANSPOSED, true))
          .forEach(call -> all.add(new Workload(call, 2)));
    }
  }

  /** One shape from each class that has kernels of its own. */
  private void addClasses() {
    // More than the caches hold.
    long bytes = Math.min(target.device.isGpu() ? 256 << 20 : 32 << 20, target.memoryBytes / 32);
    long elements = bytes / type.bytes();
    long square = (long) Math.sqrt((double) elements) / 256 * 256;
    long side = target.largeSide();
    switch (routine.name()) {
      case "gemm" -> addProducts(side, elements);
      case "gemv", "omatcopy" -> {
        add(0, square, square, 1, 1, Form.A_TRANSPOSED);
        add(0, square, square, 1, 1);
        add(0, square / 4, square / 4, 1, 1, Form.A_TRANSPOSED);
        add(0, square / 4, square / 4, 1, 1);
        add(1, 32, 32, 1, elements / 1024, Form.A_TRANSPOSED);
        add(1, 32, 32, 1, elements / 1024);
      }
      case "trsm", "trmm" -> {
        add(0, 64, side, 1, 1);
        add(1, 16, 16, 1, elements / 1024);
        add(3, side / 2, side / 2, 1, 1);
      }
      case "gemm-fused", "gemm-mixed", "gemm-tf32", "gemm-split" -> add(2, side, side, side, 1);
      case "softmax" -> {
        add(1, elements / 128, 128, 1, 1, Form.ROW_MAJOR);
        add(1, elements / 2048, 2048, 1, 1, Form.ROW_MAJOR);
      }
      case "gemm-grouped" -> add(1, 48, 48, 48, side);
      case "getrf", "potrf" -> {
        for (long size : new long[] {8, 16, 32, 96}) {
          add(1, size, 1, 1, elements / 4 / (size * size));
        }
      }
      case "getrs", "potrs" -> add(2, 16, 1, 1, elements / 1024);
      case "im2col", "col2im", "convgemm" -> add(1, side / 16, side / 16, 32, 1);
      case "trsv", "tbsv", "tpsv", "trmv", "tbmv", "tpmv" -> add(1, side / 2, 1, 1, 1);
      case "symm", "hemm", "gemmt", "syrk", "herk", "syr2k", "her2k" -> add(0, side, side, side, 1);
      default -> {
        if (routine.isOnVectors()) {
          add(0, elements, 1, 1, 1);
          add(0, elements / 16, 1, 1, 1);
        } else {
          add(0, square, square, 1, 1);
        }
      }
    }
  }

  private void addProducts(long side, long elements) {
    for (long size = side; size >= side / 4; size /= 2) {
      add(0, size, size, size, 1);
    }
    for (long size : new long[] {16, 8, 4, 32, 64, 2, 3, 12, 24, 48}) {
      add(
          size >= 4 && Long.bitCount(size) == 1 ? 0 : 2,
          size,
          size,
          size,
          elements / (size * size));
    }
    add(1, side + 1, side + 1, side + 1, 1);
    add(1, side, side, side, 1, Form.A_TRANSPOSED);
    add(1, side, side, side, 1, Form.B_TRANSPOSED);
    add(2, side, side, side, 1, Form.A_TRANSPOSED, Form.B_TRANSPOSED);
    add(1, side, 16, side, 1);
    add(1, 16, side, side, 1);
    add(2, 256, 16, 16 * side, 1);
  }

  private void add(int rank, long m, long n, long k, long batch, Form... forms) {
    all.add(new Workload(new Call(routine, type, m, n, k, batch, forms), rank));
  }
}
