package dev.jetblast.internal.store;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Where the user's files lie. Neither folder need exist. */
public record Folders(Path profiles, Path cache) {
  /** The folders of this process. */
  public static final Folders USER =
      of(System.getProperty("os.name"), System.getProperty("user.home"), System::getenv);

  static Folders of(String system, String home, UnaryOperator<@Nullable String> environment) {
    try {
      return find(system, home, environment);
    } catch (InvalidPathException unusable) {
      // Nothing can be read or made under the null device. Later failures to write there share
      // this warning's subject, so they are not reported again.
      Path nowhere = ProcessBuilder.Redirect.DISCARD.file().toPath().resolve("jetblast");
      Warnings.once(
          nowhere,
          "Jetblast keeps no profiles or kernels, since Java cannot use the folder "
              + unusable.getInput()
              + " in this locale; set JETBLAST_HOME to another, or LC_ALL=C.UTF-8");
      return new Folders(nowhere, nowhere);
    }
  }

  private static Folders find(
      String system, String home, UnaryOperator<@Nullable String> environment) {
    Optional<Path> own = path(environment.apply("JETBLAST_HOME"));
    if (own.isPresent()) {
      return new Folders(own.get().resolve("profiles"), own.get().resolve("cache"));
    }
    if (system.startsWith("Mac")) {
      return under(Path.of(home, "Library/Application Support"), Path.of(home, "Library/Caches"));
    }
    if (system.startsWith("Windows")) {
      return under(
          path(environment.apply("APPDATA")).orElseGet(() -> Path.of(home, "AppData/Roaming")),
          path(environment.apply("LOCALAPPDATA")).orElseGet(() -> Path.of(home, "AppData/Local")));
    }
    return under(
        path(environment.apply("XDG_CONFIG_HOME")).orElseGet(() -> Path.of(home, ".config")),
        path(environment.apply("XDG_CACHE_HOME")).orElseGet(() -> Path.of(home, ".cache")));
  }

  private static Folders under(Path settings, Path caches) {
    return new Folders(settings.resolve("jetblast/profiles"), caches.resolve("jetblast"));
  }

  private static Optional<Path> path(@Nullable String value) {
    return value == null || value.isBlank()
        ? Optional.empty()
        : Optional.of(Path.of(value).toAbsolutePath());
  }
}
