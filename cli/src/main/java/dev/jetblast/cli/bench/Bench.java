package dev.jetblast.cli.bench;

import dev.jetblast.Backend;
import dev.jetblast.Device;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Checks each contender of a case, then times them in turn. */
public final class Bench implements AutoCloseable {
  private static final int ROUNDS = 9;
  private static final String COPY = "copy";

  private final Map<Device, Site> sites = new LinkedHashMap<>();
  private final Site home;
  private final List<Peer> peers = new ArrayList<>();
  private final List<String> missingPeers = new ArrayList<>();

  /** Opens the device, and the same hardware through any other back end that a peer needs. */
  public Bench(Device device) {
    home = sites.computeIfAbsent(device, Site::new);
    for (Peer.Kind kind : Peer.Kind.values()) {
      twin(device, kind.backend)
          .ifPresent(
              twin ->
                  kind.load()
                      .ifPresentOrElse(
                          library ->
                              peers.add(
                                  Peer.open(kind, library, sites.computeIfAbsent(twin, Site::new))),
                          () -> missingPeers.add(kind.title)));
    }
  }

  private static Optional<Device> twin(Device device, Backend backend) {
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

  public Result measure(Case one) {
    Contenders contenders = new Contenders();
    Map<String, Stopwatch> watches = contenders.watches;
    Function<Trial, Optional<Runnable>> ours = trial -> Optional.of(trial.jetblast);
    long copyBytes = home.blas.device().isGpu() ? 256L << 20 : 64L << 20;
    try {
      contenders.enter(Result.JETBLAST, home, one.setUp(), ours);
      if (one.unit() == Case.Unit.BYTES) {
        watches.put(COPY, new Stopwatch(home.blas, DeviceCopy.of(home, copyBytes)));
      }
      one.baselines().forEach((name, setUp) -> contenders.enter(name, home, setUp, ours));
      for (Peer peer : peers) {
        contenders.enter(peer.kind().title, peer.site(), one.setUp(), trial -> trial.call(peer));
      }
      if (contenders.problems.containsKey(Result.JETBLAST)) {
        watches.clear();
      }
      time(one, watches);
    } finally {
      contenders.release();
      sites.values().forEach(Site::clear);
    }
    Map<String, Result.Timing> timings = new LinkedHashMap<>();
    watches.forEach(
        (name, watch) -> {
          double amount = name.equals(COPY) ? 2.0 * copyBytes : one.amount();
          double ourSpeed = one.amount() / watches.values().iterator().next().median();
          timings.put(
              name,
              new Result.Timing(
                  watch.median(),
                  one.unit().show(amount, watch.median()),
                  watch.spread(),
                  ourSpeed * watch.median() / amount));
        });
    return new Result(
        one.group(),
        one.label(),
        one.unit().symbol,
        timings,
        contenders.problems,
        contenders.errors);
  }

  private void time(Case one, Map<String, Stopwatch> watches) {
    // Where the host does the work, the JIT needs longer, and other threads need time to settle.
    boolean gpu = home.blas.device().isGpu();
    double warmUpSeconds = !gpu ? 2 : one.unit() == Case.Unit.CALLS ? 0.7 : 0.02;
    watches.values().forEach(watch -> watch.warmUp(warmUpSeconds, gpu ? 0.004 : 0.08));
    for (int round = 0; round < ROUNDS; round++) {
      watches.values().forEach(Stopwatch::sample);
    }
  }

  @Override
  public void close() {
    sites.values().forEach(Site::close);
  }
}
