package dev.jetblast.cli.npy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.UUID;

/** Writes version 1 of the .npy format. An existing file is replaced whole or not at all. */
public final class NpyWriter {
  private static final int DATA_ALIGNMENT = 64;
  private static final int PREFIX_BYTES = 10;
  private static final long CHUNK = 1 << 26;

  private NpyWriter() {}

  /** Writes an array that is in row order and the host's byte order. */
  public static void write(NpyArray array, Path file) {
    try {
      if (!Files.exists(file)) {
        replace(array, file);
      } else if (Files.isRegularFile(file)) {
        replace(array, file.toRealPath());
      } else {
        // A pipe or a device must stay what it is.
        try (FileChannel channel = FileChannel.open(file, WRITE)) {
          send(array, channel);
        }
      }
    } catch (IOException failure) {
      throw new NpyException(file, failure);
    }
  }

  private static void replace(NpyArray array, Path file) throws IOException {
    Path partial = file.resolveSibling(".jetblast-" + UUID.randomUUID());
    try {
      try (FileChannel channel = FileChannel.open(partial, CREATE_NEW, WRITE)) {
        if (Files.exists(file)
            && Files.getFileAttributeView(file, PosixFileAttributeView.class) != null) {
          Files.setPosixFilePermissions(partial, Files.getPosixFilePermissions(file));
        }
        send(array, channel);
        channel.force(false);
      }
      Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(partial);
    }
  }

  private static void send(NpyArray array, FileChannel channel) throws IOException {
    String fields =
        "{'descr': '%s%s', 'fortran_order': False, 'shape': %s, }"
            .formatted(DataType.nativeOrderMark(), array.type().code, array.shape());
    int padding = Math.floorMod(-(PREFIX_BYTES + fields.length() + 1), DATA_ALIGNMENT);
    String header = fields + " ".repeat(padding) + "\n";
    String prefix =
        NpyReader.MAGIC + "\1\0" + (char) (header.length() & 0xff) + (char) (header.length() >> 8);
    send(ISO_8859_1.encode(prefix + header), channel);
    MemorySegment data = array.data();
    for (long done = 0; done < data.byteSize(); done += CHUNK) {
      send(data.asSlice(done, Math.min(CHUNK, data.byteSize() - done)).asByteBuffer(), channel);
    }
  }

  private static void send(ByteBuffer bytes, FileChannel channel) throws IOException {
    while (bytes.hasRemaining()) {
      channel.write(bytes);
    }
  }
}
