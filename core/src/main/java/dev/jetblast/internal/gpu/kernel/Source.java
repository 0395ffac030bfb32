package dev.jetblast.internal.gpu.kernel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.operation.Precision;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * What to compile.
 *
 * @param files the resources that follow the common headers
 * @param residentGroups how many groups should fit on one compute unit; this caps the registers
 * @param constants records whose components become macros: {@code a.readWidth} is {@code
 *     A_READ_WIDTH}
 */
public record Source(
    List<String> files, int threads, int sharedBytes, int residentGroups, List<Record> constants) {

  /** The file with the entry point. */
  public String name() {
    return files.getLast();
  }

  public boolean fits(DeviceTraits device) {
    return threads <= device.groupThreads() && sharedBytes <= device.sharedBytes();
  }

  /** The whole text, in the device's dialect. */
  public String text(DeviceTraits device) {
    StringBuilder text = new StringBuilder();
    define(text, "THREADS", threads);
    define(text, "SHARED_BYTES", sharedBytes);
    define(text, "RESIDENT_GROUPS", residentGroups);
    define(text, "ON_GPU", device.gpu());
    define(text, "COMPUTE_CAPABILITY", device.computeCapability());
    for (Record record : constants) {
      defineComponents(text, "", record);
    }
    List<String> all = new ArrayList<>();
    all.add(
        device.language() == DeviceTraits.Language.CUDA ? "prelude_cuda.h" : "prelude_opencl.h");
    all.addAll(List.of("numbers.h", "operands.h", "structure.h", "nvidia.h"));
    all.addAll(files);
    for (String file : all) {
      text.append("#line 1 \"").append(file).append("\"\n").append(read(file));
    }
    return text.toString();
  }

  private static void define(StringBuilder text, String name, Object value) {
    switch (value) {
      case Precision precision -> {
        define(text, "IS_F16", precision == Precision.F16);
        define(text, "IS_BF16", precision == Precision.BF16);
        define(text, "IS_DOUBLE", precision.isDouble());
        define(text, "IS_COMPLEX", precision.isComplex());
        define(text, "STORAGE_BYTES", precision.bytes());
      }
      case GemmClass common -> defineComponents(text, "", common);
      case Record record -> defineComponents(text, name + "_", record);
      case Enum<?> constant -> define(text, name, ordinal(constant));
      case Boolean flag -> define(text, name, flag ? 1 : 0);
      default -> text.append("#define ").append(name).append(' ').append(value).append('\n');
    }
  }

  /** The number by which kernels know a constant. */
  @SuppressWarnings("EnumOrdinal") // The kernel sources repeat the order of the constants.
  public static int ordinal(Enum<?> constant) {
    return constant.ordinal();
  }

  private static void defineComponents(StringBuilder text, String prefix, Record record) {
    for (RecordComponent component : record.getClass().getRecordComponents()) {
      String name = component.getName().replaceAll("([A-Z])", "_$1").toUpperCase(Locale.ROOT);
      try {
        define(text, prefix + name, component.getAccessor().invoke(record));
      } catch (ReflectiveOperationException impossible) {
        throw new LinkageError(component.toString(), impossible);
      }
    }
  }

  private static String read(String file) {
    try (InputStream stream = requireNonNull(Source.class.getResourceAsStream(file), file)) {
      return new String(stream.readAllBytes(), UTF_8);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
