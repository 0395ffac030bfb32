package dev.jetblast.cli.bench;

import static java.util.Objects.requireNonNull;

import dev.jetblast.Backend;
import dev.jetblast.Device;
import dev.jetblast.ElementType;
import dev.jetblast.internal.trial.Trial;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Checks each contender of a case, then times them in turn. */
public final class Bench implements AutoCloseable {
  private static final int ROUNDS = 9;
  private static final String COPY = "copy";

  private final Map<Device, Noise> queues = new LinkedHashMap<>();
  private final Noise home;
  private final List<Peer> peers = new ArrayList<>();
  private final List<String> missingPeers = new ArrayList<>();

  /** Opens the device, and the same hardware through any other back end that a peer needs. */
  public Bench(Device device) {
    home = queues.computeIfAbsent(device, Noise::new);
    for (Peer.Kind kind : Peer.Kind.values()) {
      sameHardware(device, kind.backend)
          .ifPresent(
              same ->
                  kind.load()
                      .ifPresentOrElse(
                          library ->
                              peers.add(
                                  Peer.open(
                                      kind,
                                      library,
                                      queues.computeIfAbsent(same, Noise::new).blas)),
                          () -> missingPeers.add(kind.title)));
    }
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

  public Result measure(Case row) {
    try (Contenders contenders = new Contenders()) {
      contenders.enterJetblast(Result.JETBLAST, row, home);
      Trial ours = contenders.trials.getFirst();
      if (row.unit() == Case.Unit.BYTES) {
        var source = ours.allocate(ElementType.F32, copyBytes() / Float.BYTES);
        var _ = home.fill(source, 0);
        var target = ours.allocate(ElementType.F32, source.length());
        Runnable copy = DeviceCopy.of(home.blas, source, target);
        contenders.watches.put(COPY, new Stopwatch(home.blas, copy, null));
      }
      row.baselines().forEach((name, baseline) -> contenders.enterJetblast(name, baseline, home));
      for (Peer peer : peers) {
        contenders.enterPeer(peer, row, requireNonNull(queues.get(peer.blas().device())));
      }
      if (contenders.problems.containsKey(Result.JETBLAST)) {
        contenders.watches.clear();
      }
      queues.values().forEach(queue -> queue.blas.finish());
      time(row, contenders.watches);
      return result(row, row.unit().amount(ours), contenders);
    }
  }

  private long copyBytes() {
    return home.blas.device().isGpu() ? 256L << 20 : 64L << 20;
  }

  private Result result(Case row, double ourAmount, Contenders contenders) {
    Map<String, Stopwatch> watches = contenders.watches;
    Map<String, Result.Timing> timings = new LinkedHashMap<>();
    watches.forEach(
        (name, watch) -> {
          double amount = name.equals(COPY) ? 2.0 * copyBytes() : ourAmount;
          double ourSpeed = ourAmount / watches.values().iterator().next().median();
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

  private void time(Case row, Map<String, Stopwatch> watches) {
    // Where the host does the work, the JIT needs longer, and other threads need time to settle.
    boolean gpu = home.blas.device().isGpu();
    double warmUpSeconds = !gpu ? 2 : row.unit() == Case.Unit.CALLS ? 0.7 : 0.02;
    watches.values().forEach(watch -> watch.warmUp(warmUpSeconds, gpu ? 0.004 : 0.08));
    for (int round = 0; round < ROUNDS; round++) {
      watches.values().forEach(Stopwatch::sample);
    }
  }

  @Override
  public void close() {
    queues.values().forEach(Noise::close);
  }
}
