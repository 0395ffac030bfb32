package dev.jetblast.internal.tuner;

import dev.jetblast.internal.store.Choices;
import dev.jetblast.internal.store.Choices.Choice;
import dev.jetblast.internal.store.Components;
import java.util.List;

/**
 * A variant of a kernel family, or a class of the host's products.
 *
 * @param exact whether it serves a single shape
 * @param legal its configurations, the most promising first; never empty
 */
public record Tunable(String family, Record variant, boolean exact, List<? extends Record> legal) {
  public Choice<?> choice(Choices choices) {
    return choices.choose(family, variant, legal);
  }

  /** The same in every process. */
  String name() {
    return family + " " + Components.text(variant);
  }
}
