package dev.jetblast.internal.store;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;

/** Replaces a file so that any process sees either the old contents or the new. */
final class AtomicFile {
  /** Ends the name of a file that is being written, or whose writer was killed. */
  static final String UNFINISHED = ".unfinished";

  private AtomicFile() {}

  /**
   * Writes beside the file, in a folder that exists, and renames.
   *
   * @param durable whether the contents must outlast a power cut
   */
  static void write(Path file, byte[] contents, boolean durable) throws IOException {
    Path draft = file.resolveSibling(UUID.randomUUID() + UNFINISHED);
    try {
      Files.write(draft, contents, CREATE_NEW, durable ? SYNC : WRITE);
      Files.move(draft, file, ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }
}
