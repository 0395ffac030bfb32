package dev.jetblast.cli.bench;

import dev.jetblast.ElementType;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The operands of a case at one site: how each library is called on them, and what must result. */
final class Trial {
  final Runnable jetblast;
  final Probes probes;
  private final Map<Peer.Kind, Function<Peer, Runnable>> peerCalls = new EnumMap<>(Peer.Kind.class);

  Trial(Probes probes, Runnable jetblast) {
    this.probes = probes;
    this.jetblast = jetblast;
  }

  /** Sets the call of one peer. */
  Trial with(Peer.Kind kind, Function<Peer, Runnable> call) {
    peerCalls.put(kind, call);
    return this;
  }

  /** Sets the call of every peer to a standard routine; see {@link Peer#routine}. */
  Trial withStandard(ElementType type, String routine, Object... arguments) {
    for (Peer.Kind kind : Peer.Kind.values()) {
      with(kind, peer -> peer.routine(type, routine, arguments));
    }
    return this;
  }

  Optional<Runnable> call(Peer peer) {
    return Optional.ofNullable(peerCalls.get(peer.kind())).map(call -> call.apply(peer));
  }
}
