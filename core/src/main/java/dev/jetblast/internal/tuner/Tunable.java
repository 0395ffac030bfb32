package dev.jetblast.internal.tuner;

import dev.jetblast.internal.store.Choices;
import dev.jetblast.internal.store.Choices.Choice;
import dev.jetblast.internal.store.Components;
import java.util.List;

/**
 * A kernel whose parameters can be tuned: a variant of a GPU family, or a class of calls on the
 * CPU.
 *
 * @param exact whether it serves a single shape
 * @param legal its configurations, the most promising first; never empty
 */
public record Tunable(String family, Record variant, boolean exact, List<? extends Record> legal) {
  public Choice<?> choice(Choices choices) {
    return choices.choose(family, variant, legal);
  }

  /** A name that identifies it in every process. */
  String name() {
    return family + " " + Components.text(variant);
  }
}
