package dev.jetblast.internal.gpu;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetblast.Blas;
import dev.jetblast.Internals;
import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.kernel.Launcher;
import dev.jetblast.internal.gpu.kernel.Source;
import dev.jetblast.internal.gpu.kernel.Variant;
import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.operation.Memory;
import dev.jetblast.internal.operation.Operation;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.View;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Holds each family's arguments and constants against its kernel's source. That takes only the C
 * preprocessor, so the kernels for CUDA are checked on every machine.
 */
class KernelArgumentsTest {
  private static final String ANY_POINTER = "any pointer";

  private final Set<String> launched = new HashSet<>();
  private final Map<String, String> preprocessed = new HashMap<>();
  @TempDir private Path folder;

  private record Parameter(String type, String name) {}

  @Test
  void everyFamilyPassesWhatItsKernelDeclares() {
    for (DeviceTraits device : List.of(RecordingDriver.HOPPER, EveryFamily.PROCESSOR)) {
      try (Blas blas = Internals.open(checking(device))) {
        EveryFamily.callOn(blas);
      }
    }
    assertThat(launched).hasSameElementsAs(Family.ALL.stream().map(Family::name).toList());
  }

  /** An executor that checks each operation in every family that would take it. */
  private Executor checking(DeviceTraits device) {
    Executor memory = GpuExecutor.create(Internals.untuned(new RecordingDriver(device)));
    return (Executor)
        Proxy.newProxyInstance(
            Executor.class.getClassLoader(),
            new Class<?>[] {Executor.class},
            (executor, method, arguments) -> {
              if (method.getName().equals("inPieces")) {
                return InvocationHandler.invokeDefault(executor, method, arguments);
              }
              if (!method.getName().equals("run")) {
                return method.invoke(memory, arguments);
              }
              for (Family<?> family : Family.ALL) {
                check(family, (Operation) arguments[0], device, (Executor) executor);
              }
              return null;
            });
  }

  private <O extends Operation> void check(
      Family<O> family, Operation any, DeviceTraits device, Executor executor)
      throws IOException, InterruptedException {
    if (family.type().isInstance(any)) {
      O operation = family.type().cast(any);
      Variant<O, ?> variant = family.classifier().apply(operation, device).orElse(null);
      if (variant != null) {
        launch(family.name(), variant, operation, device, executor);
      }
    }
  }

  private <O extends Operation, C extends Record> void launch(
      String family, Variant<O, C> variant, O operation, DeviceTraits device, Executor executor)
      throws IOException, InterruptedException {
    for (C configuration : variant.configurations(device).stream().limit(1).toList()) {
      String code = preprocess(variant.source(configuration), device);
      variant.launch(operation, configuration, new Comparing(family, code, device, executor));
    }
  }

  /** Fails on a constant that the source uses and its family does not define. */
  private String preprocess(Source source, DeviceTraits device)
      throws IOException, InterruptedException {
    String text = source.text(device);
    if (!preprocessed.containsKey(text)) {
      Path file = Files.writeString(folder.resolve("kernel.cpp"), text);
      Process compiler =
          new ProcessBuilder(
                  "cc",
                  "-E",
                  "-P",
                  "-xc",
                  "-Werror=undef",
                  "-DGROUP_AXIS=0",
                  "-DHAS_FMA=1",
                  file.toString())
              .redirectErrorStream(true)
              .start();
      String code = new String(compiler.getInputStream().readAllBytes(), UTF_8);
      assertThat(compiler.waitFor()).as(code.replaceAll("(?m)^(?!.*error).*\n", "")).isZero();
      assertThat(matches("\\b(?!CLK_)[A-Z][A-Z0-9_]*\\b", code.replaceAll("\".*?\"|#pragma.*", "")))
          .as("the undefined macros of " + source.name())
          .extracting(MatchResult::group)
          .isEmpty();
      preprocessed.put(text, code);
    }
    return preprocessed.get(text);
  }

  private static List<MatchResult> matches(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().toList();
  }

  /** Compares the arguments of each launch with the parameters of the kernel. */
  private final class Comparing implements Launcher {
    private final String family;
    private final String code;
    private final DeviceTraits device;
    private final Executor executor;
    private final Map<String, String> typedefs = new HashMap<>();
    private final List<Parameter> passed = new ArrayList<>();
    private String prefix = "";

    Comparing(String family, String code, DeviceTraits device, Executor executor) {
      this.family = family;
      this.code = code;
      this.device = device;
      this.executor = executor;
      // The two 16-bit types have one representation, but must not pass for each other.
      matches("typedef (\\w+) (?!b?f16|int64)(\\w+);", code)
          .forEach(typedef -> typedefs.put(typedef.group(2), resolve(typedef.group(1))));
    }

    private String resolve(String type) {
      return typedefs.getOrDefault(type, type);
    }

    private List<Parameter> declared() {
      String list = matches("\\brun\\(([^)]*)\\)", code).getFirst().group(1);
      return matches("(\\w+)(\\s*\\*\\s*|\\s+)(\\w+)\\s*(,|$)", list).stream()
          .map(
              match ->
                  new Parameter(resolve(match.group(1)) + match.group(2).strip(), match.group(3)))
          .toList();
    }

    @Override
    public void launch(long groups) {
      passed.addFirst(new Parameter("int64", "first_group"));
      List<Parameter> declared = new ArrayList<>(declared());
      declared.replaceAll(
          parameter -> {
            Parameter untyped = new Parameter(ANY_POINTER, parameter.name);
            return parameter.type.endsWith("*") && passed.contains(untyped) ? untyped : parameter;
          });
      assertThat(passed).as(family).containsExactlyElementsOf(declared);
      passed.clear();
      launched.add(family);
    }

    private Launcher add(String type, String name) {
      passed.add(new Parameter(type, name.startsWith("_") ? prefix + name : name));
      return this;
    }

    @Override
    public Launcher view(String name, View view) {
      int index = passed.size();
      Launcher.super.view(name, view);
      passed.set(index, new Parameter(view.precision().kernelName() + "*", name));
      return this;
    }

    @Override
    public Launcher prefix(String name) {
      prefix = name;
      return this;
    }

    @Override
    public Launcher int64(String name, long value) {
      return add("int64", name);
    }

    @Override
    public Launcher int32(String name, int value) {
      return add("int", name);
    }

    @Override
    public Launcher number(String name, Scalar scalar, Precision precision) {
      return add(precision.arithmetic().kernelName(), name);
    }

    @Override
    public Launcher pointer(String name, Memory memory) {
      return add(ANY_POINTER, name);
    }

    @Override
    public Launcher counters(String name) {
      return add(resolve("bits32") + "*", name);
    }

    @Override
    public Launcher tensorMap(String name, View view, int boxRows, int boxColumns) {
      return add("TensorMap", name);
    }

    @Override
    public DeviceTraits device() {
      return device;
    }

    @Override
    public Executor executor() {
      return executor;
    }
  }
}
