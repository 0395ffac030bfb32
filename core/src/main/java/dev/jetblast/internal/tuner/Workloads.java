package dev.jetblast.internal.tuner;

import dev.jetblast.ElementType;
import dev.jetblast.internal.trial.Call;
import dev.jetblast.internal.trial.Call.Form;
import dev.jetblast.internal.trial.Routine;
import dev.jetblast.internal.trial.Workload;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The calls whose speed the tuner works on. */
public final class Workloads {
  /** Between them, these run every kernel family. */
  private static final String USUAL =
      """
      gemm gemv axpy dot dotc omatcopy symv ger geru trmv syr syrk trsm trsv scal copy nrm2
      asum iamax sum-lines im2col softmax gemm-grouped getrf potrf getrs gels gelss gemm-mixed
      gemm-tf32 gemm-split
      """;

  /** Sizes as {@link Call} takes them. */
  public record Sizes(long m, long n, long k, long batch) {}

  private Workloads() {}

  /**
   * Lists calls, the most urgent first. An empty list of routines, types or sizes means the usual
   * ones; but sizes alone are those of products.
   */
  public static List<Workload> of(
      Target target, List<Routine> routines, List<ElementType> types, List<Sizes> sizes) {
    Stream<String> implied = Stream.of((sizes.isEmpty() ? USUAL : "gemm").split("\\s+", 0));
    List<Routine> chosen = routines.isEmpty() ? implied.map(Routine::named).toList() : routines;
    // More than the caches hold.
    long bytes = Math.min(target.device.isGpu() ? 256 << 20 : 32 << 20, target.memoryBytes / 32);
    List<Workload> all = new ArrayList<>();
    for (ElementType type : types.isEmpty() ? ElementType.all() : types) {
      int delay = types.isEmpty() ? delay(type) : 0;
      for (Routine routine : chosen) {
        if (routine.runsOn(target.device, type) && routine.takes().test(type)) {
          Stream<Workload> some =
              sizes.isEmpty()
                  ? routine.workloads(type, bytes, target.largeSide()).stream()
                  : sizes.stream().flatMap(one -> layouts(routine, type, one));
          some.forEach(one -> all.add(new Workload(one.call(), one.rank() + delay)));
        }
      }
    }
    all.sort(Comparator.comparingInt(Workload::rank));
    return all;
  }

  private static int delay(ElementType type) {
    return Map.of("F32", 0, "F64", 1, "F16", 1).getOrDefault(type.toString(), 2);
  }

  /** A user's shape is tuned in both layouts, each transpose and both kinds of beta. */
  private static Stream<Workload> layouts(Routine routine, ElementType type, Sizes sizes) {
    List<Workload> all = new ArrayList<>();
    Call plain = new Call(routine, type, sizes.m, sizes.n, sizes.k, sizes.batch);
    for (Call laidOut : List.of(plain, plain.with(Form.ROW_MAJOR, true))) {
      Call transposed = laidOut.with(Form.A_TRANSPOSED, true);
      all.add(new Workload(laidOut, 0));
      Stream.of(
              laidOut.with(Form.ADDING, true),
              transposed,
              laidOut.with(Form.B_TRANSPOSED, true),
              transposed.with(Form.B_TRANSPOSED, true))
          .forEach(call -> all.add(new Workload(call, 2)));
    }
    return all.stream();
  }
}
