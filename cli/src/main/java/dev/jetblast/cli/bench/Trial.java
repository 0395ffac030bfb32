package dev.jetblast.cli.bench;

import dev.jetblast.ElementType;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The operands of a case at one site: how each library is called on them, and what must result. */
final class Trial {
  final Runnable jetblast;
  final Probes probes;
  private final Map<Peer.Kind, Function<Peer, Runnable>> peerCalls = new EnumMap<>(Peer.Kind.class);

  private final List<Runnable> releases = new ArrayList<>();
  private @Nullable Runnable restore;

  Trial(Probes probes, Runnable jetblast) {
    this.probes = probes;
    this.jetblast = jetblast;
  }

  /** Sets the call of one peer. */
  Trial with(Peer.Kind kind, Function<Peer, Runnable> call) {
    peerCalls.put(kind, call);
    return this;
  }

  /** Sets the call of every BLAS to a standard routine; see {@link Peer#routine}. */
  Trial withStandard(ElementType type, String routine, Object... arguments) {
    for (Peer.Kind kind : EnumSet.complementOf(EnumSet.of(Peer.Kind.CUSOLVER))) {
      with(kind, peer -> peer.routine(type, routine, arguments));
    }
    return this;
  }

  /** Sets what puts back the input that a call destroys. It is not timed. */
  Trial restoring(Runnable action) {
    restore = action;
    return this;
  }

  /** Adds something to release after the case, beyond what the site made. */
  Trial closing(Runnable release) {
    releases.add(release);
    return this;
  }

  void release() {
    releases.forEach(Runnable::run);
  }

  Stopwatch stopwatch(Site site, Runnable call) {
    return new Stopwatch(site.blas, call, restore);
  }

  Optional<Runnable> call(Peer peer) {
    return Optional.ofNullable(peerCalls.get(peer.kind())).map(call -> call.apply(peer));
  }

  /** Runs something on a peer before its call is bound. */
  Trial preparing(Peer.Kind kind, Consumer<Peer> preparation) {
    peerCalls.computeIfPresent(
        kind,
        (_, call) ->
            peer -> {
              preparation.accept(peer);
              return call.apply(peer);
            });
    return this;
  }
}
