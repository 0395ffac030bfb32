package dev.jetblast.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jetblast.DriverException;
import dev.jetblast.Warned;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CodeCacheTest {
  @TempDir Path folder;

  private static byte[] code(int value) {
    byte[] code = new byte[1000];
    Arrays.fill(code, (byte) value);
    return code;
  }

  private static Optional<byte[]> load(CodeCache cache, String key) {
    return cache.load(key, code -> code);
  }

  @Test
  void anotherProcessFindsWhatWasStoredUnderTheSameKey() {
    new CodeCache(folder, 1 << 20).store(CodeCache.key("driver 1", "source"), () -> code(1));
    CodeCache other = new CodeCache(folder, 1 << 20);
    assertThat(load(other, CodeCache.key("driver 1", "source"))).contains(code(1));
    assertThat(load(other, CodeCache.key("driver 2", "source"))).isEmpty();
    assertThat(load(other, CodeCache.key("driver 1s", "ource"))).isEmpty();
  }

  @Test
  void damagedFilesAreNeverLoadedAndWarnOnce() throws Exception {
    CodeCache cache = new CodeCache(folder, 1 << 20);
    cache.store("good", () -> code(1));
    byte[] good = Files.readAllBytes(folder.resolve("good.kernel"));
    Files.write(folder.resolve("misnamed.kernel"), good);
    Files.write(folder.resolve("empty.kernel"), new byte[0]);
    Files.write(folder.resolve("good.kernel"), Arrays.copyOf(good, 500));
    assertThat(
            Warned.about(
                folder,
                () -> {
                  assertThat(load(cache, "good")).isEmpty();
                  assertThat(load(cache, "misnamed")).isEmpty();
                  assertThat(load(cache, "empty")).isEmpty();
                }))
        .singleElement()
        .asString()
        .contains("good.kernel is damaged");
    cache.store("good", () -> code(1));
    assertThat(load(cache, "good")).contains(code(1));
  }

  @Test
  void codeThatTheDriverRefusesIsCompiledAgain() throws Exception {
    CodeCache cache = new CodeCache(folder, 1 << 20);
    cache.store("old", () -> code(1));
    assertThat(
            Warned.about(
                folder,
                () ->
                    assertThat(
                            cache.<Object>load(
                                "old",
                                _ -> {
                                  throw new DriverException("load", "INVALID_BINARY", "");
                                }))
                        .isEmpty()))
        .singleElement()
        .asString()
        .contains("INVALID_BINARY");
  }

  @Test
  void anUnwritableFolderWarnsOnce() throws Exception {
    CodeCache cache =
        new CodeCache(Files.createFile(folder.resolve("file")).resolve("cache"), 1 << 20);
    assertThat(
            Warned.about(
                folder,
                () -> {
                  cache.store("one", () -> code(1));
                  cache.store("two", () -> code(2));
                  assertThat(load(cache, "one")).isEmpty();
                }))
        .hasSize(1);
  }

  @Test
  void theLeastRecentlyUsedMakeRoom() throws Exception {
    CodeCache cache = new CodeCache(folder, 3500);
    for (int index = 0; index < 3; index++) {
      cache.store("k" + index, () -> code(1));
      Files.setLastModifiedTime(
          folder.resolve("k" + index + ".kernel"), FileTime.fromMillis(1000L * (index + 1)));
    }
    assertThat(load(cache, "k0")).isPresent();
    cache.store("k3", () -> code(1));
    assertThat(folder.toFile().list())
        .containsExactlyInAnyOrder("k0.kernel", "k2.kernel", "k3.kernel");
  }

  @Test
  void clearingLeavesOtherFiles() throws Exception {
    CodeCache cache = new CodeCache(folder, 1 << 20);
    cache.store("one", () -> code(1));
    Files.createFile(folder.resolve("killed.unfinished"));
    Files.writeString(folder.resolve("notes.txt"), "mine");
    assertThat(cache.clear()).isEqualTo(1004);
    assertThat(folder.toFile().list()).containsExactly("notes.txt");
  }

  /** Instances share nothing but the folder, as processes do. */
  @Test
  void racingWritersAndEvictionsShowNoPartOfAFile() throws Exception {
    Warned.Work race =
        () -> {
          Thread[] threads = new Thread[4];
          int[] wrong = new int[threads.length];
          Arrays.setAll(
              threads, index -> Thread.ofPlatform().start(() -> wrong[index] = wrongLoads()));
          for (Thread thread : threads) {
            thread.join();
          }
          assertThat(wrong).containsOnly(0);
        };
    assertThat(Warned.about(folder, race)).isEmpty();
  }

  private int wrongLoads() {
    CodeCache cache = new CodeCache(folder, 4000);
    return (int)
        IntStream.range(0, 300)
            .filter(
                step -> {
                  cache.store("k" + step % 7, () -> code(step % 7));
                  return load(cache, "k" + step % 5)
                      .filter(code -> !Arrays.equals(code, code(step % 5)))
                      .isPresent();
                })
            .count();
  }

  @Test
  void foldersFollowThePlatformUnlessAHomeIsSet() {
    Path home = folder.resolve("user");
    assertThat(
            Folders.of("Linux", home.toString(), Map.of("XDG_CACHE_HOME", folder.toString())::get))
        .isEqualTo(
            new Folders(home.resolve(".config/jetblast/profiles"), folder.resolve("jetblast")));
    assertThat(Folders.of("Mac OS X", home.toString(), Map.of("JETBLAST_HOME", "")::get).cache())
        .isEqualTo(home.resolve("Library/Caches/jetblast"));
    assertThat(
            Folders.of("Windows 11", home.toString(), Map.of("APPDATA", folder.toString())::get)
                .profiles())
        .isEqualTo(folder.resolve("jetblast/profiles"));
    assertThat(
            Folders.of("Linux", home.toString(), Map.of("JETBLAST_HOME", folder.toString())::get))
        .isEqualTo(new Folders(folder.resolve("profiles"), folder.resolve("cache")));
  }
}
