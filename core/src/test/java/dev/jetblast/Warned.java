package dev.jetblast;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Logger;

/** Collects the library's warnings. Tests run side by side, and each knows its own by a folder. */
public final class Warned {
  private static final Logger LOGGER = Logger.getLogger("dev.jetblast");
  private static final List<String> MESSAGES = new CopyOnWriteArrayList<>();

  static {
    LOGGER.setFilter(entry -> MESSAGES.add(entry.getMessage()));
  }

  /** Work that may throw anything. */
  public interface Work {
    void run() throws Exception;
  }

  private Warned() {}

  public static List<String> about(Path folder, Work work) throws Exception {
    work.run();
    return containing(folder.toString());
  }

  /** The warnings since this class was loaded that contain a text. */
  public static List<String> containing(String text) {
    return MESSAGES.stream().filter(message -> message.contains(text)).toList();
  }
}
