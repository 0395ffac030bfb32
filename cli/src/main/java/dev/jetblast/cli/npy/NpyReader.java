package dev.jetblast.cli.npy;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads versions 1 to 3 of the .npy format. The data is mapped, so a false size in a header costs
 * no memory.
 */
public final class NpyReader {
  static final String MAGIC = "\u0093NUMPY";

  /** Far above any header of a plain array; NumPy's own reader stops at 10,000. */
  private static final int LONGEST_HEADER = 1 << 16;

  private static final int MOST_AXES = 64;

  /** Python 2 wrote an L after a long integer. */
  private static final Pattern SIZE = Pattern.compile("\\d{1,18}L?");

  private final Path file;
  private final MemorySegment contents;

  private NpyReader(Path file, MemorySegment contents) {
    this.file = file;
    this.contents = contents;
  }

  /** Maps a file for as long as the arena lives. */
  public static NpyArray read(Path file, Arena arena) {
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      throw new NpyException(
          file, Files.isDirectory(file) ? "is a folder" : "is not a regular file");
    }
    try (FileChannel channel = FileChannel.open(file)) {
      return new NpyReader(
              file, channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), arena))
          .parse();
    } catch (IOException failure) {
      throw new NpyException(file, failure);
    }
  }

  private NpyArray parse() {
    String start = text(0, Math.min(contents.byteSize(), MAGIC.length()));
    if (!start.equals(MAGIC)) {
      throw refusal(
          start.isEmpty()
              ? "is empty"
              : start.startsWith("PK")
                  ? "is a zip archive (.npz); save the one array with numpy.save"
                  : "is not a .npy file");
    }
    int major = text(6, 2).charAt(0);
    if (major < 1 || major > 3) {
      throw refusal("has format version " + major + "; versions 1 to 3 are known");
    }
    String lengthBytes = text(8, major == 1 ? 2 : 4);
    long length = 0;
    for (int index = 0; index < lengthBytes.length(); index++) {
      length |= (long) lengthBytes.charAt(index) << (8 * index);
    }
    if (length > LONGEST_HEADER) {
      throw refusal("claims a header of " + length + " bytes; the limit is " + LONGEST_HEADER);
    }
    long dataStart = 8 + lengthBytes.length() + length;
    String header = text(dataStart - length, length);
    Matcher description = field(header, "descr", "['\"]([<>=|]?)([^'\"]{0,40})['\"]|\\[");
    DataType type = type(description);
    Shape shape = shape(field(header, "shape", "\\(([^()]*)\\)").group(1));
    long bytes =
        shape
            .bytes(type)
            .orElseThrow(() -> refusal("has the shape " + shape + ", which overflows"));
    long present = contents.byteSize() - dataStart;
    if (bytes > present) {
      throw refusal(
          "is cut short: the shape %s needs %s bytes of data, and it has %s"
              .formatted(shape, bytes, present));
    }
    String order = description.group(1);
    return new NpyArray(
        file.toString(),
        type,
        shape,
        field(header, "fortran_order", "(True|False)").group(1).equals("True"),
        order.matches("[<>]") && order.charAt(0) != DataType.nativeOrderMark(),
        contents.asSlice(dataStart, bytes));
  }

  private String text(long start, long length) {
    if (start + length > contents.byteSize()) {
      throw refusal("is cut short inside its header");
    }
    return new String(contents.asSlice(start, length).toArray(JAVA_BYTE), ISO_8859_1);
  }

  private Matcher field(String header, String key, String value) {
    Matcher matcher =
        Pattern.compile("['\"]" + key + "['\"]\\s*:\\s*(?:" + value + ")").matcher(header);
    if (!matcher.find()) {
      throw refusal("has a damaged header: no valid '" + key + "'");
    }
    return matcher;
  }

  private DataType type(Matcher description) {
    String code = description.group(2);
    for (DataType type : DataType.values()) {
      if (type.code.equals(code)) {
        return type;
      }
    }
    String kind =
        switch (code == null ? "V" : code.replaceAll("\\d", "")) {
          case "V" -> "records";
          case "O" -> "Python objects";
          case "i", "u" -> "integers";
          case "b" -> "booleans";
          case "U", "S" -> "text";
          default -> "elements of type '" + code + "'";
        };
    throw refusal(
        "holds "
            + kind
            + "; convert it with astype to float16, float32, float64, complex64 or complex128");
  }

  private Shape shape(String tuple) {
    List<Long> sizes = new ArrayList<>();
    for (String size : tuple.split(",", -1)) {
      if (SIZE.matcher(size.strip()).matches()) {
        sizes.add(Long.parseLong(size.strip().replace("L", "")));
      } else if (!size.isBlank()) {
        throw refusal(
            "has a damaged header: a size in its shape is negative, too large or no number");
      }
    }
    if (sizes.size() > MOST_AXES) {
      throw refusal("has more than " + MOST_AXES + " axes");
    }
    return new Shape(sizes);
  }

  private NpyException refusal(String cause) {
    return new NpyException(file, cause);
  }
}
