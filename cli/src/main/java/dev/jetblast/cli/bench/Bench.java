package dev.jetblast.cli.bench;

import static dev.jetblast.ElementType.F32;

import dev.jetblast.Backend;
import dev.jetblast.Device;
import dev.jetblast.DeviceBuffer;
import dev.jetblast.ElementType;
import dev.jetblast.internal.trial.Call;
import dev.jetblast.internal.trial.Routine;
import dev.jetblast.internal.trial.Trial;
import dev.jetblast.internal.tuner.Target;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Checks each contender of a case, then times them in turn. */
public final class Bench implements AutoCloseable {
  private final Map<Device, Noise> queues = new LinkedHashMap<>();
  private final Noise home;

  /** The same queue, for the cases that share no memory. */
  private final Noise apart;

  private final List<Peer> peers = new ArrayList<>();
  private final List<String> missingPeers = new ArrayList<>();
  private final Set<String> warmRoutines = new HashSet<>();
  private final Suite suite;
  private final Pace pace;
  private final Limits limits = new Limits(this::copySpeed, this::bestGemmSpeed);

  /** Made when it is first needed. Its buffers are closed with the queue. */
  private @Nullable Runnable copy;

  /** Opens the device, and the same hardware through any other back end that a peer needs. */
  public Bench(Device device, Suite suite) {
    this.suite = suite;
    pace = new Pace(device, suite);
    home = queue(device);
    apart = new Noise(home.blas, false);
    for (Peer.Kind kind : Peer.Kind.values()) {
      Optional<Device> same = sameHardware(device, kind.backend).filter(_ -> suite.admits(kind));
      if (same.isPresent()) {
        try {
          kind.load()
              .ifPresentOrElse(
                  library -> peers.add(Peer.open(kind, library, queue(same.get()).blas)),
                  () -> missingPeers.add(kind.title));
        } catch (Library.RefusedException cannotStart) {
          missingPeers.add(kind.title);
        }
      }
    }
  }

  private Noise queue(Device device) {
    return queues.computeIfAbsent(device, _ -> new Noise(device.open(), suite.isSweep()));
  }

  private static Optional<Device> sameHardware(Device device, Backend backend) {
    if (device.backend() == backend || !device.isGpu()) {
      return Optional.of(device).filter(same -> same.backend() == backend);
    }
    return Device.all().stream()
        .filter(other -> other.backend() == backend && other.name().equals(device.name()))
        .findFirst();
  }

  /** The peers that could run on this hardware but are not installed. */
  public List<String> missingPeers() {
    return List.copyOf(missingPeers);
  }

  public List<PeerVersion> peers() {
    return peers.stream().map(PeerVersion::of).toList();
  }

  /** The speeds that the limits of the cases so far were worked out from, by name and unit. */
  public Map<String, Double> limits() {
    return limits.speeds();
  }

  /**
   * Compiles the kernels of the cases on all cores. A shape that can have a kernel of its own gets
   * it, as it would in a program that runs it for long.
   */
  public void compile(List<Case> cases) {
    Device device = home.blas.device();
    if (device.backend() == Backend.CPU) {
      return;
    }
    try (Noise dry = new Noise(Target.of(device).compilingQueue(), false)) {
      // Neighbouring cases cost alike, so each thread takes the next one in place of a range.
      Queue<Case> waiting = new ConcurrentLinkedQueue<>(cases);
      cases.forEach(row -> waiting.addAll(row.baselines().values()));
      IntStream.range(0, Runtime.getRuntime().availableProcessors())
          .parallel()
          .forEach(
              _ -> {
                for (Case row; (row = waiting.poll()) != null; ) {
                  try (Trial trial = Trial.on(dry.blas, row.call(), new CaseInputs(row, dry))) {
                    trial.action().run();
                  }
                }
              });
    }
  }

  public Result measure(Case row) {
    if (row.options().get(Case.TRANSFER) instanceof Transfer transfer) {
      return measure(row, transfer);
    }
    if (row.options().get(Case.IN_NEW_JVM) instanceof Integer call) {
      return FirstCalls.measure(row, call);
    }
    Noise noise = row.has(Case.OWN_MEMORY) ? apart : home;
    Result result;
    double bytes;
    double operations;
    try (Contenders contenders = new Contenders()) {
      contenders.enterJetblast(Result.JETBLAST, row, noise);
      Trial ours = contenders.trials.getFirst();
      // The speed of a host's memory changes with what else it runs, so a copy always takes part.
      if (row.unit() == Case.Unit.BYTES && (!row.has(Case.LIMIT) || pace.pairsSamples())) {
        contenders.watches.put(Limits.COPY, copy());
      }
      row.baselines().forEach((name, baseline) -> contenders.enterJetblast(name, baseline, noise));
      for (Peer peer : row.has(Case.NO_PEERS) ? List.<Peer>of() : peers) {
        contenders.enterPeer(
            peer,
            (Case) row.options().getOrDefault(Case.FOR_PEERS, row),
            peer.blas().equals(noise.blas) ? noise : queue(peer.blas().device()));
      }
      if (contenders.problems.containsKey(Result.JETBLAST)) {
        contenders.watches.clear();
      }
      queues.values().forEach(queue -> queue.blas.finish());
      Stopwatch own = contenders.watches.get(Result.JETBLAST);
      if (own != null
          && row.has(Case.MANY_STEPS)
          && warmRoutines.add(row.call().routine().name())) {
        own.warmUp(1, 0.003);
      }
      pace.time(contenders.watches.values(), row.unit());
      result = result(row, row.unit().amount(ours), contenders);
      bytes = row.bytes(ours);
      operations = ours.flops();
    }
    // Measuring a limit reuses the memory of the trials, so it has to follow them.
    return row.has(Case.LIMIT) ? besideLimit(result, row, bytes, operations) : result;
  }

  private Result besideLimit(Result result, Case row, double bytes, double operations) {
    boolean copied = result.timings().containsKey(Limits.COPY);
    double copying = copied ? result.secondsOf(Limits.COPY) : limits.copySeconds(bytes);
    boolean addsCopy = !copied && row.unit() == Case.Unit.BYTES;
    return (addsCopy ? result.beside(Limits.COPY, copying, row.unit()) : result)
        .beside(Case.LIMIT, limits.seconds(row.call().type(), copying, operations), row.unit());
  }

  private Result measure(Case row, Transfer transfer) {
    try (Arena arena = Arena.ofConfined();
        var buffer = home.blas.allocate(row.call().type(), row.call().m());
        Contenders contenders = new Contenders()) {
      transfer.enter(contenders, home, buffer, arena);
      // The host does most of a staged transfer's work, and shares its memory with other programs.
      Pace.time(contenders.watches.values(), 0.05, 0.001);
      return result(row, (double) buffer.length() * buffer.type().bytes(), contenders);
    }
  }

  private long copyBytes() {
    return home.blas.device().isGpu() ? 256L << 20 : 64L << 20;
  }

  private Stopwatch copy() {
    if (copy == null) {
      DeviceBuffer<ElementType> source = home.blas.allocate(F32, copyBytes() / Float.BYTES);
      var _ = home.fill(source, 0);
      copy = DeviceCopy.of(home.blas, source, home.blas.allocate(F32, source.length()));
    }
    return new Stopwatch(home.blas, copy, null);
  }

  private double copySpeed() {
    Stopwatch watch = copy();
    pace.time(List.of(watch), Case.Unit.BYTES);
    return 2 * copyBytes() / watch.median();
  }

  /** The speed of the fastest contender. */
  private double bestGemmSpeed(ElementType type) {
    long side = home.blas.device().isGpu() ? 4096 : 1536;
    Call call = new Call(Routine.named("gemm"), type, side, side, side, 1);
    return measure(Case.of("", "", Case.Unit.OPERATIONS, call)).timings().values().stream()
        .mapToDouble(timing -> timing.value() * 1e9)
        .max()
        .orElseThrow(() -> new IllegalStateException("Jetblast gave a wrong result for " + call));
  }

  private Result result(Case row, double ourAmount, Contenders contenders) {
    Map<String, Stopwatch> watches = contenders.watches;
    Map<String, Result.Timing> timings = new LinkedHashMap<>();
    watches.forEach(
        (name, watch) -> {
          double amount = name.equals(Limits.COPY) ? 2.0 * copyBytes() : ourAmount;
          Stopwatch first = watches.values().iterator().next();
          double ours = pace.pairsSamples() ? first.medianBeside(watch) : first.median();
          if (row.has(Case.OVERHEAD_MARGIN)
              && row.baselines().isEmpty()
              && watch.median() < 500e-9) {
            ours = Math.clamp(watch.median(), ours - 60e-9, ours);
          }
          double ourSpeed = ourAmount / ours;
          timings.put(
              name,
              new Result.Timing(
                  watch.median(),
                  row.unit().show(amount, watch.median()),
                  watch.spread(),
                  ourSpeed * watch.median() / amount));
        });
    return new Result(
        row.group(),
        row.label(),
        row.unit().symbol,
        timings,
        contenders.problems,
        contenders.errors);
  }

  @Override
  public void close() {
    queues.values().forEach(Noise::close);
  }
}
