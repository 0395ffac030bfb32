package dev.jetblast.internal.store;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The tuning of one device: read once, and then changed only by this process. */
public final class Tuning {
  private final Path folder;
  private final List<String> names;
  private final Set<String> families;
  private final boolean usesShipped;
  private volatile Choices choices;

  /**
   * Reads the user's profiles and then the shipped ones.
   *
   * @param names what the profiles are called, from the device's own to the most general
   * @param families the kernel families that exist
   */
  public Tuning(Path folder, List<String> names, Set<String> families, boolean usesShipped) {
    this.folder = folder;
    this.names = names;
    this.families = families;
    this.usesShipped = usesShipped;
    choices = new Choices(Map.of(), read());
  }

  /** Reads the profiles that this process's environment asks for. */
  public static Tuning of(List<String> names, Set<String> families) {
    boolean usesShipped = !"off".equalsIgnoreCase(System.getenv("JETBLAST_SHIPPED_PROFILES"));
    return new Tuning(Folders.USER.profiles(), names, families, usesShipped);
  }

  /** Joins words into a profile's name, which is safe in any file system. */
  public static String name(String... words) {
    return String.join(" ", words)
        .toLowerCase(Locale.ROOT)
        .replaceAll("\\((r|tm)\\)|[^a-z0-9]", " ")
        .strip()
        .replaceAll(" +", "-");
  }

  private List<Profile> read() {
    List<Profile> own = new ArrayList<>();
    List<Profile> shipped = new ArrayList<>();
    for (String name : names) {
      Profile.read(folder.resolve(name.concat(Profile.ENDING))).ifPresent(own::add);
      if (usesShipped) {
        Profile.shipped(name).ifPresent(shipped::add);
      }
    }
    own.forEach(profile -> profile.checkFamilies(families));
    own.addAll(shipped);
    return own;
  }

  public Choices choices() {
    return choices;
  }

  /** The profiles that were found, in order of precedence. */
  public List<String> origins() {
    return choices.profiles.stream().map(profile -> profile.origin).toList();
  }

  /** The user's profile for this very device. */
  public Path file() {
    return folder.resolve(names.getFirst() + Profile.ENDING);
  }

  /** Sets a variant's configuration for this process, or with null leaves it to the profiles. */
  public synchronized void override(Record variant, @Nullable Record configuration) {
    Map<Record, Record> overrides = new HashMap<>(choices.overrides);
    overrides.compute(variant, (_, _) -> configuration);
    choices = new Choices(overrides, choices.profiles);
  }

  /**
   * Writes a configuration to the user's profile and starts to use it.
   *
   * @return false if the file cannot be written, so that only this process gains
   */
  public synchronized boolean save(
      String family, Record variant, Record configuration, String comment) {
    try {
      Profile.save(
          file(), new Rule(family, Components.of(variant), Components.of(configuration)), comment);
      choices = new Choices(choices.overrides, read());
      return true;
    } catch (IOException failure) {
      Warnings.once(
          folder,
          "Jetblast cannot write " + file() + ", so the tuning ends with this process: " + failure);
      override(variant, configuration);
      return false;
    }
  }
}
