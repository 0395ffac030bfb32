package dev.jetblast.internal.gpu.kernel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Structure;
import dev.jetblast.internal.store.Components;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A kernel's source file, and the values that it is compiled with. Each value becomes a macro,
 * under the name that a profile would give it: {@code a.readWidth} is {@code A_READ_WIDTH}.
 *
 * <ul>
 *   <li>An enum constant brings all constants of its class, such as {@code KIND_DOT}.
 *   <li>A {@link Precision} brings its description: {@code precision} gives {@code TYPE}, {@code
 *       IS_COMPLEX} and so on, and {@code resultPrecision} gives {@code RESULT_TYPE} and so on.
 * </ul>
 *
 * @param file the resource with the entry point; like those it includes, relative to this package
 * @param residentGroups how many groups should fit on one compute unit; this caps the registers
 * @param constants records whose components are the values, and single {@link Constant}s
 */
public record Source(
    String file, int threads, int sharedBytes, int residentGroups, List<Record> constants) {
  private static final String INCLUDE = "#include \"";

  /** Each file that has been read, with those that it includes. */
  private static final Map<String, String> FILES = new ConcurrentHashMap<>();

  /** One named value. The components of a record get the name as their prefix. */
  public record Constant(String name, Object value) {}

  /** A value that stands for several constants, such as pieces of code. */
  public interface Generator {
    List<Constant> constants();
  }

  public Source(
      String file, int threads, int sharedBytes, int residentGroups, Record... constants) {
    this(file, threads, sharedBytes, residentGroups, List.of(constants));
  }

  /** The file's name without its folder. */
  public String name() {
    return file.substring(file.lastIndexOf('/') + 1);
  }

  public boolean fits(DeviceTraits device) {
    return threads <= device.groupThreads() && sharedBytes <= device.sharedBytes();
  }

  /** The whole text, in the device's dialect. */
  public String text(DeviceTraits device) {
    Map<String, Object> macros = new LinkedHashMap<>();
    define(macros, "threads", threads);
    define(macros, "sharedBytes", sharedBytes);
    define(macros, "residentGroups", residentGroups);
    define(macros, "onGpu", device.gpu());
    define(macros, "computeCapability", device.computeCapability());
    define(macros, "", Structure.Kind.class);
    constants.forEach(record -> define(macros, "", record));
    StringBuilder text = new StringBuilder();
    macros.forEach((name, value) -> text.append("#define " + name + " " + value + "\n"));
    boolean cuda = device.language() == DeviceTraits.Language.CUDA;
    String prelude = cuda ? "prelude_cuda.h" : "prelude_opencl.h";
    for (String part : List.of(prelude, "numbers.h", "operands.h", "structure.h", file)) {
      text.append(FILES.computeIfAbsent(part, Source::withIncludes));
    }
    return text.toString();
  }

  /** The value of a constant's macro, for passing it as an argument. */
  @SuppressWarnings("EnumOrdinal") // Both sides get it from here, so the order is free.
  public static int numberOf(Enum<?> constant) {
    return constant.ordinal();
  }

  private static void define(Map<String, Object> macros, String name, Object value) {
    switch (value) {
      case Constant constant -> define(macros, constant.name, constant.value);
      case Generator generator -> generator.constants().forEach(each -> define(macros, "", each));
      case Record record -> {
        String prefix = name.isEmpty() ? "" : name + ".";
        Components.values(record).forEach((inner, part) -> define(macros, prefix + inner, part));
      }
      case Precision precision -> {
        String prefix = macroName(name).replace("PRECISION", "");
        String type = precision.kernelName();
        macros.put(prefix + "TYPE", type);
        macros.put(prefix + "TYPE_NAME", '"' + type + '"');
        macros.put(prefix + "STORAGE_BYTES", precision.bytes());
        macros.put(prefix + "IS_DOUBLE", precision.isDouble() ? 1 : 0);
        macros.put(prefix + "IS_COMPLEX", precision.isComplex() ? 1 : 0);
        macros.put(prefix + "IS_NARROW", precision.isNarrow() ? 1 : 0);
        macros.put(prefix + "WIDEN", precision.isNarrow() ? "widen_" + type : "");
        macros.put(prefix + "NARROW", precision.isNarrow() ? "narrow_" + type : "");
      }
      case Class<?> type -> {
        for (Object constant : type.getEnumConstants()) {
          macros.put(
              macroName(type.getSimpleName()) + "_" + constant, numberOf((Enum<?>) constant));
        }
      }
      case Enum<?> constant -> {
        define(macros, "", constant.getDeclaringClass());
        define(macros, name, numberOf(constant));
      }
      case Boolean flag -> define(macros, name, flag ? 1 : 0);
      default -> macros.put(macroName(name), value);
    }
  }

  private static String macroName(String name) {
    StringBuilder macro = new StringBuilder();
    for (char letter : name.replace('.', '_').toCharArray()) {
      macro.append(Character.isUpperCase(letter) && !macro.isEmpty() ? "_" : "").append(letter);
    }
    return macro.toString().toUpperCase(Locale.ROOT);
  }

  /** A driver's compiler cannot read the jar, so each {@code #include} is replaced by its file. */
  private static String withIncludes(String file) {
    StringBuilder text = new StringBuilder("#line 1 \"" + file + "\"\n");
    List<String> lines = read(file).lines().toList();
    for (int index = 0; index < lines.size(); index++) {
      String line = lines.get(index);
      if (line.startsWith(INCLUDE)) {
        text.append(withIncludes(line.substring(INCLUDE.length(), line.length() - 1)));
        line = "#line " + (index + 2) + " \"" + file + "\"";
      }
      text.append(line).append('\n');
    }
    return text.toString();
  }

  private static String read(String file) {
    try (InputStream stream = requireNonNull(Source.class.getResourceAsStream(file), file)) {
      return new String(stream.readAllBytes(), UTF_8);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
