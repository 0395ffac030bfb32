package dev.jetblast.internal.standin;

import dev.jetblast.Device;
import dev.jetblast.DriverException;
import dev.jetblast.ElementType;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Sends a call to a GPU if that is faster, transfers included. It times the program's own calls on
 * both devices. Until it has, it goes by a short benchmark of the GPU and a guess for the host.
 */
final class Offload {
  /** About the time to load a driver, or to compile for a new kind of call. */
  private static final double START_SECONDS = 0.4;

  /**
   * A benchmark of arithmetic needs a compile of its own, so a shorter call is itself the cheaper
   * test.
   */
  private static final double LONG_CALL_SECONDS = 1;

  /**
   * One core's FLOP/s times the bytes of a real: 40 GFLOP/s in double precision. Too high a guess
   * only keeps the first calls on the host.
   */
  private static final double CORE_RATE = 320e9;

  /** A new kind of short call takes the host several times as long until the JIT has seen it. */
  private static final double JIT_SECONDS = 0.1;

  /** The host wins a tie, since it is always there. */
  private static final double MARGIN = 1.1;

  /** Calls whose work and bytes lie between the same powers of two. */
  private record Kind(String routine, ElementType type, int operationBits, int byteBits) {}

  private static final class History {
    final Timings host = new Timings(JIT_SECONDS);
    final Timings gpu = new Timings(0);

    /** Whether there has been credit for its compile. */
    boolean admitted;

    /** What a GPU would have saved of the latest call. */
    double savedSeconds;
  }

  /** What a benchmark measures. */
  private record Subject(ElementType type, boolean withArithmetic) {}

  /** A GPU that is to run a call in so many seconds. */
  private record Booking(StagedCalls gpu, double seconds) {}

  private final int cores;
  private final Supplier<Optional<Device>> search;
  private final Speeds.Benchmark benchmark;
  private final LongSupplier nanos;
  private final Map<Kind, History> histories = new ConcurrentHashMap<>();
  private final Map<Subject, Optional<Speeds>> speeds = new ConcurrentHashMap<>();

  /** Held to open and measure the GPU. Other threads meanwhile go on, on the host. */
  private final ReentrantLock preparing = new ReentrantLock();

  private volatile boolean searched;
  private volatile @Nullable StagedCalls gpu;
  private double bookedSeconds;

  /**
   * What a GPU has saved or would have, less what its calls took beyond their estimates. Until one
   * is measured, that is the fastest conceivable.
   */
  private double creditSeconds;

  Offload(
      int cores,
      Supplier<Optional<Device>> search,
      Speeds.Benchmark benchmark,
      LongSupplier nanos) {
    this.cores = cores;
    this.search = search;
    this.benchmark = benchmark;
    this.nanos = nanos;
  }

  void run(HostCall call, Cost cost, Runnable onHost) {
    ElementType type = call.type();
    double operations = cost.operations();
    double bytes = bytesMoved(call);
    History history =
        histories.computeIfAbsent(
            new Kind(cost.routine(), type, Math.getExponent(operations), Math.getExponent(bytes)),
            _ -> new History());
    Booking booking = book(type, history, operations, bytes);
    if (booking != null && tryRun(call, booking, history, operations)) {
      return;
    }
    if (searched || !isAboutToBeAdmitted(history)) {
      time(onHost, history, operations);
      return;
    }
    // Opening a GPU takes one core. The call waits for it, since a driver that is still loading may
    // crash if the process exits.
    var opening = CompletableFuture.runAsync(this::open, Thread.ofPlatform().daemon()::start);
    try {
      time(onHost, history, operations);
    } finally {
      opening.join();
    }
  }

  private synchronized boolean isAboutToBeAdmitted(History history) {
    return history.savedSeconds > 0 && creditSeconds + history.savedSeconds >= START_SECONDS;
  }

  private void time(Runnable onHost, History history, double operations) {
    long start = nanos.getAsLong();
    onHost.run();
    double seconds = secondsSince(start);
    synchronized (this) {
      history.host.add(seconds, operations);
    }
  }

  private static double bytesMoved(HostCall call) {
    double elements = 0;
    for (HostOperand operand : call.operands()) {
      int trips = (operand.read() ? 1 : 0) + (operand.written() ? 1 : 0);
      elements += (double) operand.shape().lines() * (double) operand.shape().length() * trips;
    }
    return elements * call.type().bytes();
  }

  private @Nullable Booking book(
      ElementType type, History history, double operations, double bytes) {
    double onHost;
    Subject subject;
    synchronized (this) {
      double realBytes = type.bytes() / (type.isComplex() ? 2.0 : 1.0);
      onHost =
          history.host.expectedSeconds(operations, operations * realBytes / (CORE_RATE * cores));
      subject = new Subject(type, onHost > LONG_CALL_SECONDS);
      Speeds expected = speeds.getOrDefault(subject, Optional.empty()).orElse(Speeds.UPPER_BOUND);
      double saved = onHost - expected.seconds(operations, bytes) * MARGIN;
      history.savedSeconds = saved;
      creditSeconds += Math.max(0, saved);
      history.admitted |= saved > 0 && creditSeconds >= START_SECONDS;
      if (!history.admitted) {
        return null;
      }
    }
    Speeds measured = speeds(subject).orElse(null);
    StagedCalls opened = gpu;
    if (measured == null || opened == null) {
      return null;
    }
    synchronized (this) {
      double onGpu = history.gpu.expectedSeconds(operations, measured.seconds(operations, bytes));
      // The GPU takes one call at a time, so a call also waits for those of other threads.
      boolean chosen =
          (bookedSeconds + onGpu) * MARGIN < onHost
              ? !history.host.isDueAgain(onHost, onGpu)
              : history.gpu.isDueAgain(bookedSeconds + onGpu, onHost);
      bookedSeconds += chosen ? onGpu : 0;
      return chosen ? new Booking(opened, onGpu) : null;
    }
  }

  private boolean tryRun(HostCall call, Booking booking, History history, double operations) {
    double seconds = Double.POSITIVE_INFINITY;
    try {
      synchronized (booking.gpu) {
        long start = nanos.getAsLong();
        if (booking.gpu.tryRun(call)) {
          seconds = secondsSince(start);
        }
      }
      return Double.isFinite(seconds);
    } finally {
      synchronized (this) {
        bookedSeconds -= booking.seconds;
        creditSeconds -= Double.isFinite(seconds) ? Math.max(0, seconds - booking.seconds) : 0;
        // A GPU that is full counts as slow, so it is seldom asked again.
        history.gpu.add(Double.isFinite(seconds) ? seconds : 100 * booking.seconds, operations);
      }
    }
  }

  private Optional<Speeds> speeds(Subject subject) {
    if (!speeds.containsKey(subject) && preparing.tryLock()) {
      try {
        speeds.computeIfAbsent(subject, this::measure);
      } finally {
        preparing.unlock();
      }
    }
    return speeds.getOrDefault(subject, Optional.empty());
  }

  private Optional<Speeds> measure(Subject subject) {
    open();
    try {
      return Optional.ofNullable(gpu)
          .filter(opened -> opened.blas.device().supports(subject.type))
          .map(opened -> benchmark.measure(opened.blas, subject.type, subject.withArithmetic));
    } catch (DriverException failure) {
      // The user did not ask for a GPU, so one that is full or broken is passed over.
      return Optional.empty();
    }
  }

  private void open() {
    preparing.lock();
    try {
      if (!searched) {
        searched = true;
        gpu = search.get().map(device -> new StagedCalls(device.open())).orElse(null);
      }
    } catch (DriverException failure) {
      // Calls stay on the host, as they do where there is no GPU.
    } finally {
      preparing.unlock();
    }
  }

  private double secondsSince(long start) {
    return (double) (nanos.getAsLong() - start) / 1e9;
  }
}
