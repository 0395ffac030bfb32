package dev.jetblast.proofs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetblast.ElementType;
import dev.jetblast.internal.trial.Call;
import dev.jetblast.internal.trial.Realignment;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/**
 * A call for one family to serve.
 *
 * @param rank which legal configuration to use; a negative one counts from the last
 */
record Probe(String family, Call call, int rank) {
  private static final int[] OTHER_RANKS = {1, 2, -1};

  /** The starred lines of probes.txt, or all lines in every type and in other configurations. */
  static List<Probe> list(boolean all) throws IOException {
    List<Probe> probes = new ArrayList<>();
    try (InputStream table = Probe.class.getResourceAsStream("probes.txt")) {
      for (String line : new String(table.readAllBytes(), UTF_8).lines().toList()) {
        if (line.startsWith("*") || (all && line.startsWith(" "))) {
          String[] words = line.substring(2).split(" ", 2);
          Probe probe = new Probe(words[0], parse(words[1]), 0);
          probes.addAll(all ? probe.withRelatives() : List.of(probe));
        }
      }
    }
    return probes;
  }

  private static Call parse(String text) {
    Call call = Call.parse(text.replace("realign", "omatcopy"));
    return text.startsWith("realign")
        ? new Call(Realignment.ROUTINE, call.type(), call.m(), call.n(), 1, 1)
        : call;
  }

  private List<Probe> withRelatives() {
    List<Probe> probes = new ArrayList<>();
    for (ElementType type : ElementType.all()) {
      if (call.routine().takes().test(type)) {
        Call typed =
            new Call(
                call.routine(), type, call.m(), call.n(), call.k(), call.batch(), call.forms());
        probes.add(new Probe(family, typed, 0));
      }
    }
    for (int other : OTHER_RANKS) {
      probes.add(new Probe(family, call, other));
    }
    return probes;
  }

  @Override
  public String toString() {
    return family + ", configuration " + rank + ": " + call;
  }
}
