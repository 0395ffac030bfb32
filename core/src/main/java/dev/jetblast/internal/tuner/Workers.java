package dev.jetblast.internal.tuner;

import com.sun.management.OperatingSystemMXBean;
import dev.jetblast.Backend;
import dev.jetblast.Device;
import dev.jetblast.internal.tuner.Reply.Status;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Worker processes, each replaced when it fails. Compiling in parallel takes processes too, since
 * PoCL and NVIDIA's OpenCL compile one kernel at a time in each.
 */
final class Workers implements Crew {
  private static final int MOST = 16;

  /** A context, a JVM and the operands of a check. */
  private static final long BYTES_EACH = 2L << 30;

  /** A request is given up when it has taken this many times the longest that succeeded. */
  private static final int PATIENCE_FACTOR = 4;

  private static final int TRUSTED_FACTOR = 8;

  private final List<String> command;
  private final long deadline;
  private final List<Seat> seats;

  /** In nanoseconds. */
  private final AtomicLong patience;

  Workers(List<String> command, int size, Duration budget, Duration leastPatience) {
    this.command = command;
    deadline = System.nanoTime() + budget.toNanos();
    patience = new AtomicLong(leastPatience.toNanos());
    seats = IntStream.range(0, size).mapToObj(_ -> new Seat()).toList();
  }

  static Workers on(Device device, int most, Duration budget, Duration leastPatience) {
    long memory =
        Math.min(
            device.memoryBytes() * (device.isGpu() ? 1 : 4),
            ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize());
    long affordable = Math.min(Runtime.getRuntime().availableProcessors(), memory / BYTES_EACH);
    // The host compiles nothing, and each of its products uses every core.
    int size =
        device.backend() == Backend.CPU ? 1 : Math.clamp(affordable, 1, Math.min(most, MOST));
    return new Workers(WorkerProcess.command(device), size, budget, leastPatience);
  }

  @Override
  public int size() {
    return seats.size();
  }

  @Override
  public Reply ask(Request request, boolean trusted) throws InterruptedException, TimeoutException {
    return seats.getFirst().ask(request, trusted ? TRUSTED_FACTOR : 1);
  }

  @Override
  public List<Reply> askAll(List<Request> requests) throws InterruptedException, TimeoutException {
    Reply[] replies = new Reply[requests.size()];
    askInLanes(requests.stream().map(List::of).toList(), (reply, index) -> replies[index] = reply);
    return List.of(replies);
  }

  /**
   * Runs lanes side by side, and the requests of each in order in one process.
   *
   * @param listener gets each reply with the index of its lane, from any thread
   */
  void askInLanes(List<List<Request>> lanes, ObjIntConsumer<Reply> listener)
      throws InterruptedException, TimeoutException {
    Queue<Integer> waiting =
        new ConcurrentLinkedQueue<>(IntStream.range(0, lanes.size()).boxed().toList());
    seats.getFirst().started();
    List<Seat> needed = seats.subList(0, Math.min(lanes.size(), seats.size()));
    List<Callable<Boolean>> jobs = new ArrayList<>();
    for (Seat seat : needed) {
      jobs.add(
          () -> {
            for (Integer lane = seat.next(waiting); lane != null; lane = seat.next(waiting)) {
              for (Request request : lanes.get(lane)) {
                listener.accept(seat.ask(request, 1), lane);
              }
            }
            return true;
          });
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
    seats.forEach(Seat::vacate);
  }

  /** The place of one process, used by one thread at a time. */
  private final class Seat {
    private @Nullable WorkerProcess process;
    private boolean abandoned;

    /** A GPU may admit only one process, or have no room for another; the first must do then. */
    @Nullable Integer next(Queue<Integer> waiting) throws InterruptedException, TimeoutException {
      try {
        if (!abandoned && !waiting.isEmpty()) {
          started();
        }
      } catch (IllegalStateException refused) {
        if (equals(seats.getFirst())) {
          throw refused;
        }
        abandoned = true;
      }
      return abandoned ? null : waiting.poll();
    }

    WorkerProcess started() throws InterruptedException, TimeoutException {
      if (process == null) {
        process = new WorkerProcess(command);
        Reply greeting = await(process, Duration.ofMinutes(2).toNanos());
        if (!greeting.isDone()) {
          vacate();
          throw new IllegalStateException(
              "a worker process cannot open the device: " + greeting.detail());
        }
      }
      return process;
    }

    Reply ask(Request request, int leniency) throws InterruptedException, TimeoutException {
      WorkerProcess worker = started();
      long start = System.nanoTime();
      worker.send(request);
      Reply reply = await(worker, leniency * patience.get());
      if (reply.isDone()) {
        patience.accumulateAndGet(PATIENCE_FACTOR * (System.nanoTime() - start), Math::max);
      } else if (reply.status() != Status.UNFIT) {
        vacate();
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

    void vacate() {
      if (process != null) {
        process.kill();
        process = null;
      }
    }
  }
}
