package dev.jetblast.cli.npy;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** A file that cannot be used, told in one line. */
public final class NpyException extends RuntimeException {
  private static final long serialVersionUID = 1;

  NpyException(Path file, String cause) {
    super((file + ": " + cause).replaceAll("\\p{Cntrl}", "?"));
  }

  NpyException(Path file, IOException failure) {
    this(
        file,
        switch (failure) {
          case NoSuchFileException _ -> "no such file or folder";
          case AccessDeniedException _ -> "permission denied";
          case FileSystemException other -> String.valueOf(other.getReason());
          default -> String.valueOf(failure.getMessage());
        });
  }
}
