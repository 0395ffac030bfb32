package dev.jetblast.internal.tuner;

import dev.jetblast.Device;
import dev.jetblast.ElementType;
import dev.jetblast.internal.trial.Call;
import dev.jetblast.internal.trial.Call.Form;
import dev.jetblast.internal.trial.Routine;
import dev.jetblast.internal.trial.Routine.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

/** The self-test's checks: every routine in every type, as far as the time allows. */
public final class SelfTestRun {
  /** A slow compiler gets through only the first two, which between them cover every routine. */
  private static final List<ElementType> TYPES =
      List.of(
          ElementType.F32,
          ElementType.C32,
          ElementType.F64,
          ElementType.F16,
          ElementType.C64,
          ElementType.BF16);

  /** One call may have to compile half a dozen kernels. */
  private static final Duration LEAST_TIMEOUT = Duration.ofSeconds(40);

  private SelfTestRun() {}

  /**
   * Checks until the budget is spent or the thread is interrupted, whose flag then stays set.
   *
   * @return each call with its reply, or with none if it was not reached
   * @throws IllegalStateException if no worker process can be started
   */
  public static Map<Call, Optional<Reply>> run(Device device, Duration budget) {
    try (ProcessPool workers = ProcessPool.on(device, 2 * TYPES.size(), budget, LEAST_TIMEOUT)) {
      return run(sequences(device), workers);
    }
  }

  static Map<Call, Optional<Reply>> run(List<List<Call>> sequences, ProcessPool workers) {
    Map<Call, Optional<Reply>> replies = Collections.synchronizedMap(new LinkedHashMap<>());
    sequences.forEach(sequence -> sequence.forEach(call -> replies.put(call, Optional.empty())));
    try {
      workers.askInSequences(
          sequences.stream().map(calls -> calls.stream().map(Request::check).toList()).toList(),
          (request, reply) -> replies.put(request.calls().getFirst(), Optional.of(reply)));
    } catch (TimeoutException spent) {
      // The rest is reported as not run.
    } catch (InterruptedException interrupt) {
      Thread.currentThread().interrupt();
    }
    return replies;
  }

  /** One sequence of calls for each type, since those share kernels that one process compiles. */
  static List<List<Call>> sequences(Device device) {
    List<List<Call>> sequences = new ArrayList<>();
    List<ElementType> types = TYPES.stream().filter(device::supports).toList();
    for (ElementType type : types) {
      sequences.add(
          Routine.ALL.stream()
              .filter(routine -> routine.takes().test(type))
              .filter(routine -> routine.runsOn(device, type))
              .map(routine -> ragged(routine, type))
              .toList());
    }
    types.forEach(type -> sequences.add(fastPaths(type)));
    return sequences;
  }

  private static Call ragged(Routine routine, ElementType type) {
    long most = routine.smallSide() - 3;
    return routine.level() == Level.VECTORS
        ? new Call(routine, type, 10_007, 1, 1, 3, Form.PADDED, Form.ADDING)
        : new Call(
            routine,
            type,
            Math.min(99, most),
            Math.min(75, most - 10),
            37,
            3,
            Form.PADDED,
            Form.ADDING);
  }

  /** Calls that are large or aligned enough for kernels which the ragged ones do not reach. */
  private static List<Call> fastPaths(ElementType type) {
    Routine gemm = Routine.named("gemm");
    return Stream.of(
            new Call(gemm, type, 5, 7, 6, 1009),
            new Call(gemm, type, 16, 16, 16, 1009, Form.LISTED, Form.ROW_MAJOR, Form.ADDING),
            new Call(gemm, type, 1416, 1304, 328, 1),
            new Call(
                gemm, type, 600, 552, 72, 1, Form.A_TRANSPOSED, Form.B_TRANSPOSED, Form.ADDING),
            new Call(Routine.named("gemm-fused"), type, 1416, 1304, 72, 1),
            new Call(Routine.named("gemm-mixed"), type, 1416, 1304, 72, 1),
            new Call(Routine.named("gemm-tf32"), type, 1416, 1304, 72, 1),
            new Call(Routine.named("gemm-split"), type, 1416, 1304, 72, 1),
            new Call(gemm, type, 1031, 1033, 1021, 1),
            new Call(gemm, type, 40, 24, 5000, 1),
            new Call(Routine.named("axpy"), type, 1000, 1, 1, 37, Form.LISTED),
            new Call(Routine.named("gemv"), type, 600, 1000, 1, 1, Form.A_TRANSPOSED),
            new Call(Routine.named("gemv"), type, 5003, 31, 1, 1, Form.A_TRANSPOSED),
            new Call(Routine.named("syrk"), type, 37, 1, 50_001, 1),
            new Call(Routine.named("symv"), type, 600, 1, 1, 1),
            new Call(Routine.named("omatcopy"), type, 131, 75, 1, 3, Form.A_TRANSPOSED),
            new Call(Routine.named("getrs"), type, 9, 2, 1, 1009),
            new Call(Routine.named("gesvd"), type, 3, 3, 1, 10_007),
            new Call(Routine.named("gelss"), type, 1001, 61, 1, 1),
            new Call(Routine.named("getrs"), type, 301, 3, 1, 1),
            new Call(Routine.named("potrf"), type, 301, 1, 1, 1),
            new Call(Routine.named("gesvd"), type, 301, 67, 1, 1))
        .filter(call -> call.routine().takes().test(type))
        .toList();
  }
}
