package dev.jetblast.internal.tuner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.supplyAsync;

import dev.jetblast.DriverException;
import dev.jetblast.internal.device.GpuDevice;
import dev.jetblast.internal.store.CodeCache;
import dev.jetblast.internal.trial.Call;
import dev.jetblast.internal.trial.Trial;
import dev.jetblast.internal.tuner.Reply.Status;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Known-answer checks of a driver that the conformance suite has not been run on. They run in a
 * worker process, which a crash takes with it, and their outcome is kept in the kernel cache.
 */
public final class DriverCheck implements GpuDevice.Check {
  /** The environment variable whose value {@code off} accepts every driver. */
  static final String VARIABLE = "JETBLAST_DRIVER_CHECK";

  /**
   * One kernel of each style: reduction trees, private arrays, register tiles, long loops with
   * barriers, 16-bit storage and complex numbers.
   */
  private static final List<String> CALLS =
      List.of(
          "dot F32 10007",
          "axpy F16 1000x37 listed",
          "gemv C32 99x75 padded adding",
          "gemm F32 99x75x37x3 padded adding",
          "trsm F32 64x75x3 padded",
          "getrf F32 31x3 padded");

  private static final Duration TIMEOUT = Duration.ofMinutes(1);

  /** Checks a driver, unless its outcome is known or the user has turned the check off. */
  @Override
  public Optional<String> refusal(GpuDevice gpu, String driver) {
    if ("off".equalsIgnoreCase(System.getenv(VARIABLE))) {
      return Optional.empty();
    }
    // Another release may avoid the fault, or meet a new one.
    String release = String.valueOf(DriverCheck.class.getPackage().getImplementationVersion());
    String key = CodeCache.key("driver check", release, driver, String.join(",", CALLS));
    Optional<String> known = CodeCache.USER.load(key, stored -> new String(stored, UTF_8));
    String fault = known.orElseGet(() -> checkAndRemember(gpu, key)).strip();
    return fault.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "its driver (%s) failed a check with known answers: %s. Update the driver, or set %s=off to use the device all the same"
                .formatted(driver, fault, VARIABLE));
  }

  /** Returns the fault, or a blank text. */
  private static String checkAndRemember(GpuDevice gpu, String key) {
    List<Call> calls = CALLS.stream().map(Call::parse).toList();
    // On a thread of its own, since an interrupt must not keep the device from opening.
    Reply reply =
        supplyAsync(() -> inWorker(gpu, calls), Thread.ofPlatform().daemon()::start)
            .join()
            .orElseGet(() -> inThisProcess(gpu, calls));
    // A hang or another error may come of a busy or full machine, so the next process checks again.
    if (reply.isDone()
        || reply.status() == Status.WRONG
        || reply.detail().matches(".*(crashed|CL_BUILD_PROGRAM_FAILURE).*")) {
      CodeCache.USER.store(key, () -> (reply.detail() + "\n").getBytes(UTF_8));
    }
    return reply.detail();
  }

  /** Empty if no worker can open the device, as when Jetblast lies inside another archive. */
  private static Optional<Reply> inWorker(GpuDevice gpu, List<Call> calls) {
    try (WorkerProcess worker = new WorkerProcess(WorkerProcess.command(ApiAccess.device(gpu)))) {
      Reply reply = worker.await(TIMEOUT);
      if (reply.status() == Status.FAILED && !worker.wasKilledBySignal()) {
        return Optional.empty();
      }
      for (int next = 0; next < calls.size() && reply.isDone(); next++) {
        worker.send(Request.check(calls.get(next)));
        reply = worker.await(TIMEOUT);
      }
      return Optional.of(reply);
    } catch (IllegalStateException noWorker) {
      return Optional.empty();
    } catch (InterruptedException ctrlC) {
      return Optional.of(new Reply(Status.HUNG, "the process was interrupted"));
    }
  }

  private static Reply inThisProcess(GpuDevice gpu, List<Call> calls) {
    for (Call call : calls) {
      try (Trial trial =
          Trial.of(ApiAccess.blas(ApiAccess.device(gpu), gpu.openUnchecked()), call)) {
        Optional<String> fault = trial.check();
        if (fault.isPresent()) {
          return new Reply(Status.WRONG, call + ": " + fault.get());
        }
      } catch (DriverException failure) {
        return new Reply(
            Status.FAILED, call + ": " + failure.call() + " failed with " + failure.code());
      }
    }
    return Reply.DONE;
  }
}
