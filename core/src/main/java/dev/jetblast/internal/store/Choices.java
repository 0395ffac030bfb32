package dev.jetblast.internal.store;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A device's overrides and profiles at one moment. Immutable, so its identity shows a change. */
public final class Choices {
  /** The origin of an override. */
  public static final String OVERRIDE = "override";

  /** The origin of the first legal configuration. */
  public static final String DEFAULT = "default";

  /** A configuration and its origin: an override, a profile or the default. */
  public record Choice<C extends Record>(C configuration, String origin) {
    /** Warns that the device cannot follow this choice, if it is the user's own. */
    public void passOver(String family, String reason) {
      if (!origin.startsWith(Profile.SHIPPED)) {
        String parameters = Components.text(configuration);
        Warnings.once(
            origin,
            "Jetblast ignores %s for %s in %s: %s".formatted(parameters, family, origin, reason));
      }
    }
  }

  final Map<Record, Record> overrides;
  final List<Profile> profiles;

  Choices(Map<Record, Record> overrides, List<Profile> profiles) {
    this.overrides = Map.copyOf(overrides);
    this.profiles = List.copyOf(profiles);
  }

  /** Picks one of a variant's legal configurations. The list must not be empty. */
  public <C extends Record> Choice<C> choose(String family, Record variant, List<C> legal) {
    Record override = overrides.get(variant);
    int index = override == null ? -1 : legal.indexOf(override);
    if (index >= 0) {
      return new Choice<>(legal.get(index), OVERRIDE);
    }
    Map<String, String> conditions = profiles.isEmpty() ? Map.of() : Components.of(variant);
    for (Profile profile : profiles) {
      Optional<C> chosen = profile.choose(family, conditions, legal);
      if (chosen.isPresent()) {
        return new Choice<>(chosen.get(), profile.origin);
      }
    }
    return new Choice<>(legal.getFirst(), DEFAULT);
  }

  /** What another process on the same device would choose. */
  public Choices withoutOverrides() {
    return new Choices(Map.of(), profiles);
  }
}
