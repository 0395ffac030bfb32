package dev.jetblast.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetblast.DriverException;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.zip.CRC32;

/**
 * Compiled kernels on disk, one in each file. A file is named by a digest of all that went into it,
 * appears whole or not at all, and ends with a checksum, so processes share the folder without a
 * lock. No trouble with it fails a call.
 */
public final class CodeCache {
  private static final String VARIABLE = "JETBLAST_CACHE_MIB";
  private static final long DEFAULT_MEBIBYTES = 256;
  private static final String ENDING = ".kernel";

  /** The cache of this process. */
  public static final CodeCache USER = new CodeCache(Folders.USER.cache(), limit());

  private record Stored(File file, long bytes, long lastUsed) {}

  private final Path folder;
  private final long mostBytes;

  CodeCache(Path folder, long mostBytes) {
    this.folder = folder;
    this.mostBytes = mostBytes;
  }

  private static long limit() {
    String value = System.getenv().getOrDefault(VARIABLE, "").strip();
    if (value.matches("\\d{1,9}")) {
      return Long.parseLong(value) << 20;
    }
    if (!value.isEmpty()) {
      Warnings.once(VARIABLE, VARIABLE + " is ignored: '" + value + "' is not a whole number");
    }
    return DEFAULT_MEBIBYTES << 20;
  }

  /** A digest of the texts, for use as a key. */
  public static String key(String... parts) {
    try {
      byte[] all = String.join("\0", parts).getBytes(UTF_8);
      return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(all), 0, 16);
    } catch (NoSuchAlgorithmException impossible) {
      throw new LinkageError("every Java has SHA-256", impossible);
    }
  }

  /**
   * Hands stored code to a loader.
   *
   * @return empty if there is none, or it is damaged, or the driver refuses it
   */
  public <T> Optional<T> load(String key, Function<byte[], T> loader) {
    Path file = folder.resolve(key.concat(ENDING));
    if (mostBytes == 0 || !Files.isRegularFile(file)) {
      return Optional.empty();
    }
    try {
      byte[] stored = Files.readAllBytes(file);
      byte[] code = Arrays.copyOf(stored, Math.max(0, stored.length - Integer.BYTES));
      if (!Arrays.equals(stored, sealed(key, code))) {
        throw new IOException(file.getFileName() + " is damaged");
      }
      T loaded = loader.apply(code);
      // A read-only cache is still usable.
      boolean _ = file.toFile().setLastModified(System.currentTimeMillis());
      return Optional.of(loaded);
    } catch (NoSuchFileException evicted) {
      return Optional.empty();
    } catch (IOException | DriverException failure) {
      warn("compiles a kernel again", failure);
      return Optional.empty();
    }
  }

  /** Keeps code, and makes room by removing what has gone unused the longest. */
  public void store(String key, Supplier<byte[]> source) {
    if (mostBytes == 0) {
      return;
    }
    try {
      Files.createDirectories(folder);
      byte[] code = source.get();
      if (code.length > 0) {
        AtomicFile.write(folder.resolve(key + ENDING), sealed(key, code), false);
        trim(mostBytes);
      }
    } catch (NoSuchFileException cleared) {
      // Another process emptied the cache meanwhile.
    } catch (IOException | DriverException failure) {
      warn("will compile its kernels at each start", failure);
    }
  }

  /**
   * Removes all kernels, and no other file.
   *
   * @return the bytes freed
   * @throws IOException if one cannot be removed
   */
  public long clear() throws IOException {
    return trim(0);
  }

  private long trim(long keep) throws IOException {
    long total = 0;
    long freed = 0;
    for (Stored stored : newestFirst()) {
      total += stored.bytes;
      if ((total > keep || keep == 0) && Files.deleteIfExists(stored.file.toPath())) {
        freed += stored.bytes;
      }
    }
    return freed;
  }

  /** Unlike Files, File does not throw if another process has just removed the file. */
  private List<Stored> newestFirst() {
    File[] files =
        folder
            .toFile()
            .listFiles((_, name) -> name.endsWith(ENDING) || name.endsWith(AtomicFile.UNFINISHED));
    return Arrays.stream(files == null ? new File[0] : files)
        .map(file -> new Stored(file, file.length(), file.lastModified()))
        .sorted(Comparator.comparingLong(Stored::lastUsed).reversed())
        .toList();
  }

  /** The checksum covers the key, so that a file under a wrong name is not run. */
  private static byte[] sealed(String key, byte[] code) {
    CRC32 checksum = new CRC32();
    checksum.update(key.getBytes(UTF_8));
    checksum.update(code);
    return ByteBuffer.allocate(code.length + Integer.BYTES)
        .put(code)
        .putInt((int) checksum.getValue())
        .array();
  }

  private void warn(String consequence, Exception failure) {
    Warnings.once(
        folder,
        "Jetblast " + consequence + ", since its cache in " + folder + " fails: " + failure);
  }
}
