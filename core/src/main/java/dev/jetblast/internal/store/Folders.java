package dev.jetblast.internal.store;

import java.nio.file.Path;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Where the user's files lie. Neither folder need exist. */
public record Folders(Path profiles, Path cache) {
  /** The folders of this process. */
  public static final Folders USER =
      of(System.getProperty("os.name"), Path.of(System.getProperty("user.home")), System::getenv);

  static Folders of(String system, Path home, UnaryOperator<@Nullable String> environment) {
    Optional<Path> own = path(environment.apply("JETBLAST_HOME"));
    if (own.isPresent()) {
      return new Folders(own.get().resolve("profiles"), own.get().resolve("cache"));
    }
    if (system.startsWith("Mac")) {
      return under(home.resolve("Library/Application Support"), home.resolve("Library/Caches"));
    }
    if (system.startsWith("Windows")) {
      return under(
          path(environment.apply("APPDATA")).orElse(home.resolve("AppData/Roaming")),
          path(environment.apply("LOCALAPPDATA")).orElse(home.resolve("AppData/Local")));
    }
    return under(
        path(environment.apply("XDG_CONFIG_HOME")).orElse(home.resolve(".config")),
        path(environment.apply("XDG_CACHE_HOME")).orElse(home.resolve(".cache")));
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
