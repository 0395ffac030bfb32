package dev.jetblast.internal.tuner;

import static java.util.Objects.requireNonNull;

import com.sun.management.OperatingSystemMXBean;
import dev.jetblast.Backend;
import dev.jetblast.Device;
import dev.jetblast.internal.tuner.Reply.Status;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Worker processes, each replaced when it fails. Compiling in parallel takes processes too, since
 * PoCL and NVIDIA's OpenCL compile one kernel at a time in each. A request throws TimeoutException
 * once the budget is spent.
 */
class ProcessPool implements AutoCloseable {
  private static final int MOST = 16;

  /** The memory of a worker: a context, a JVM and the operands of a check. */
  private static final long BYTES_EACH = 2L << 30;

  /** A request is given up when it has taken this many times the longest that succeeded. */
  private static final int TIMEOUT_FACTOR = 4;

  private static final int TRUSTED_FACTOR = 8;

  private final List<String> command;
  private final long deadline;
  private final List<Slot> slots;

  /** In nanoseconds. */
  private final AtomicLong timeout;

  ProcessPool(List<String> command, int size, Duration budget, Duration leastTimeout) {
    this.command = command;
    deadline = System.nanoTime() + budget.toNanos();
    timeout = new AtomicLong(leastTimeout.toNanos());
    slots = IntStream.range(0, size).mapToObj(_ -> new Slot()).toList();
  }

  static ProcessPool on(Device device, int most, Duration budget, Duration leastTimeout) {
    long memory =
        Math.min(
            device.memoryBytes() * (device.isGpu() ? 1 : 4),
            ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize());
    long affordable = Math.min(Runtime.getRuntime().availableProcessors(), memory / BYTES_EACH);
    // The host compiles nothing, and each of its products uses every core.
    int size =
        device.backend() == Backend.CPU ? 1 : Math.clamp(affordable, 1, Math.min(most, MOST));
    return new ProcessPool(WorkerProcess.command(device), size, budget, leastTimeout);
  }

  /** How many requests can run at once. */
  int size() {
    return slots.size();
  }

  /**
   * Runs a request alone, and always on the same worker, so that timings compare.
   *
   * @param trusted whether it is for the configuration in use, which gets a longer timeout
   */
  Reply ask(Request request, boolean trusted) throws InterruptedException, TimeoutException {
    return slots.getFirst().ask(request, trusted ? TRUSTED_FACTOR : 1);
  }

  /** Runs requests side by side, and returns their replies in the same order. */
  List<Reply> askAll(List<Request> requests) throws InterruptedException, TimeoutException {
    Map<Request, Reply> replies = new ConcurrentHashMap<>();
    askInSequences(requests.stream().map(List::of).toList(), replies::put);
    return requests.stream().map(request -> requireNonNull(replies.get(request))).toList();
  }

  /**
   * Runs sequences side by side, and the requests of each in order in one process.
   *
   * @param listener gets each request with its reply, from any thread
   */
  void askInSequences(List<List<Request>> sequences, BiConsumer<Request, Reply> listener)
      throws InterruptedException, TimeoutException {
    Queue<List<Request>> waiting = new ConcurrentLinkedQueue<>(sequences);
    slots.getFirst().started();
    List<Callable<Boolean>> jobs = new ArrayList<>();
    for (Slot slot : slots.subList(0, Math.min(sequences.size(), slots.size()))) {
      jobs.add(() -> slot.serve(waiting, listener));
    }
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      for (Future<Boolean> job : threads.invokeAll(jobs)) {
        job.get();
      }
    } catch (ExecutionException failure) {
      switch (failure.getCause()) {
        case TimeoutException spent -> throw spent;
        case InterruptedException interrupt -> throw interrupt;
        case IllegalStateException noWorker -> throw noWorker;
        case null, default -> throw new IllegalStateException(failure);
      }
    }
  }

  @Override
  public void close() {
    slots.forEach(Slot::kill);
  }

  /** Holds one process and its replacements. One thread uses it at a time. */
  private final class Slot {
    private @Nullable WorkerProcess process;
    private boolean abandoned;

    /** Takes sequences until none is left, and says whether it had a process for them. */
    boolean serve(Queue<List<Request>> waiting, BiConsumer<Request, Reply> listener)
        throws InterruptedException, TimeoutException {
      for (List<Request> next;
          !waiting.isEmpty() && isAdmitted() && (next = waiting.poll()) != null; ) {
        for (Request request : next) {
          listener.accept(request, ask(request, 1));
        }
      }
      return !abandoned;
    }

    /** If the GPU admits no further process, only the first slot works. */
    private boolean isAdmitted() throws InterruptedException, TimeoutException {
      try {
        if (!abandoned) {
          started();
        }
      } catch (IllegalStateException refused) {
        if (equals(slots.getFirst())) {
          throw refused;
        }
        abandoned = true;
      }
      return !abandoned;
    }

    WorkerProcess started() throws InterruptedException, TimeoutException {
      if (process == null) {
        process = new WorkerProcess(command);
        Reply greeting = await(process, Duration.ofMinutes(2).toNanos());
        if (!greeting.isDone()) {
          kill();
          throw new IllegalStateException(
              "a worker process cannot open the device: " + greeting.detail());
        }
      }
      return process;
    }

    Reply ask(Request request, int timeoutFactor) throws InterruptedException, TimeoutException {
      WorkerProcess worker = started();
      long start = System.nanoTime();
      worker.send(request);
      Reply reply = await(worker, timeoutFactor * timeout.get());
      if (reply.isDone()) {
        timeout.accumulateAndGet(TIMEOUT_FACTOR * (System.nanoTime() - start), Math::max);
      } else if (reply.status() != Status.TOO_MANY_REGISTERS) {
        kill();
      }
      return reply;
    }

    private Reply await(WorkerProcess worker, long nanoseconds)
        throws InterruptedException, TimeoutException {
      long left = deadline - System.nanoTime();
      Reply reply = worker.await(Duration.ofNanos(Math.min(nanoseconds, left)));
      if (left <= 0 || (reply.status() == Status.HUNG && left <= nanoseconds)) {
        throw new TimeoutException();
      }
      return reply;
    }

    void kill() {
      if (process != null) {
        process.close();
        process = null;
      }
    }
  }
}
