package dev.jetblast.internal.tuner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.jetblast.Backend;
import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.ElementType;
import dev.jetblast.internal.store.Components;
import dev.jetblast.internal.trial.Call;
import dev.jetblast.internal.trial.Trial;
import dev.jetblast.internal.tuner.Reply.Status;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The process that runs candidates, so that one which crashes or hangs takes nothing else with it.
 * It sets a configuration as a program's override would, and so runs just what a profile will.
 */
final class Worker {
  private static final double GPU_SAMPLE_SECONDS = 0.003;
  private static final double CPU_SAMPLE_SECONDS = 0.02;

  /** The Vector API is slow until the JIT has compiled the loops for a type. */
  private static final double JIT_SECONDS = 2;

  private record Use(Call call, boolean timed) {}

  private final Target target;
  private final Supplier<Blas> queues;
  private final Map<Use, Trial> trials = new HashMap<>();
  private final Set<ElementType> compiledTypes = new HashSet<>();
  private final Map<String, Record> configurations = new HashMap<>();
  private final Set<Request> launched = new HashSet<>();
  private @Nullable Tunable kernel;

  Worker(Device device, Supplier<Blas> queues) {
    target = Target.of(device);
    this.queues = queues;
    queues.get().close();
  }

  /** Serves the device whose id and name are the arguments. */
  static void main(String[] arguments) throws InterruptedException {
    serve(
        () -> {
          Device device = Device.of(arguments[0]);
          if (!device.name().equals(arguments[1])) {
            throw new IllegalStateException("it finds " + device + " in place of " + arguments[1]);
          }
          return new Worker(device, device::open);
        });
  }

  /** Replies once when the device is open, and then to each line of the input. */
  static void serve(Supplier<Worker> start) throws InterruptedException {
    BlockingQueue<String> requests = new LinkedBlockingQueue<>();
    Thread.ofPlatform().daemon().start(() -> listen(requests));
    PrintStream out = new PrintStream(System.out, true, UTF_8);
    try {
      Worker worker = start.get();
      out.println(Reply.DONE.line());
      while (true) {
        out.println(worker.answer(Request.parse(requests.take())).line());
      }
    } catch (RuntimeException | Error failure) {
      out.println(new Reply(Status.FAILED, failure.toString()).line());
    }
  }

  /** Ends this process when the parent's pipe closes, even while a kernel hangs. */
  private static void listen(BlockingQueue<String> requests) {
    try (BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8))) {
      in.lines().forEach(requests::add);
    } catch (IOException ended) {
      // A broken pipe also means that the parent is gone.
    } finally {
      Runtime.getRuntime().halt(0);
    }
  }

  Reply answer(Request request) {
    if (!configure(request)) {
      return new Reply(Status.TOO_MANY_REGISTERS, "its group needs more registers than there are");
    }
    if (request.timed()) {
      return new Reply(Status.DONE, time(request), "");
    }
    for (Call call : request.calls()) {
      Optional<String> fault = trial(call, false).check();
      if (fault.isPresent()) {
        return new Reply(Status.WRONG, call + ": " + fault.get());
      }
    }
    return Reply.DONE;
  }

  private boolean configure(Request request) {
    if (kernel == null || !kernel.name().equals(request.kernel())) {
      leaveKernel();
      List<Tunable> kernels = target.kernelsOf(request.calls().getFirst());
      if (request.kernel().isEmpty()) {
        // A kernel for an exact shape is otherwise compiled only after enough calls.
        kernels.forEach(target::prepare);
        return true;
      }
      kernel =
          kernels.stream()
              .filter(one -> one.name().equals(request.kernel()))
              .findAny()
              .orElseThrow();
      kernel.legal().forEach(legal -> configurations.put(Components.text(legal), legal));
    }
    Record configuration = requireNonNull(configurations.get(request.configuration()));
    if (!target.prepare(kernel, configuration)) {
      return false;
    }
    target.tuning().override(kernel.variant(), configuration);
    // Looking the override up must not count as time of the first call.
    target.prepare(kernel);
    return true;
  }

  /** Operands are large, so only those of one kernel are kept. */
  private void leaveKernel() {
    if (kernel != null) {
      target.tuning().override(kernel.variant(), null);
    }
    trials.values().forEach(Trial::close);
    trials.clear();
    configurations.clear();
    launched.clear();
    kernel = null;
  }

  private Trial trial(Call call, boolean timed) {
    return trials.computeIfAbsent(
        new Use(call, timed),
        _ -> {
          Trial trial = Trial.of(queues.get(), call);
          if (timed) {
            trial.prepareForTiming();
            trial.repeat(1);
            boolean needsJit =
                target.device.backend() == Backend.CPU && compiledTypes.add(call.type());
            // An idle processor also needs a moment to raise its clock.
            sample(trial, needsJit ? JIT_SECONDS : 0.05);
          }
          return trial;
        });
  }

  private double time(Request request) {
    Trial trial = trial(request.calls().getFirst(), true);
    // Some drivers finish compiling at the first launch.
    if (launched.add(request)) {
      trial.repeat(1);
    }
    return sample(trial, target.device.isGpu() ? GPU_SAMPLE_SECONDS : CPU_SAMPLE_SECONDS);
  }

  /** The time of one call, from a run of them that lasts about so long. */
  private static double sample(Trial trial, double seconds) {
    for (long calls = 1; ; ) {
      long start = System.nanoTime();
      trial.repeat(calls);
      double taken = (System.nanoTime() - start) / 1e9;
      if (taken >= seconds / 2) {
        return taken / calls;
      }
      calls = (long) Math.ceil(calls * seconds / taken);
    }
  }
}
