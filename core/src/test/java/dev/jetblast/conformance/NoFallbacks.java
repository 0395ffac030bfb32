package dev.jetblast.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jetblast.Device;
import dev.jetblast.Warned;
import java.util.List;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Fails the tests during which a real driver refuses a kernel. The library then gives right results
 * with a slower kernel, which would hide the fault. JUnit finds this class as a service.
 */
public final class NoFallbacks implements BeforeEachCallback, AfterEachCallback {
  private static final ExtensionContext.Namespace OWN =
      ExtensionContext.Namespace.create(NoFallbacks.class);

  @Override
  public void beforeEach(ExtensionContext test) {
    test.getStore(OWN).put("before", warnings().size());
  }

  @Override
  public void afterEach(ExtensionContext test) {
    List<String> warnings = warnings();
    int before = test.getStore(OWN).get("before", Integer.class);
    assertThat(warnings.subList(before, warnings.size()))
        .as("kernels that did not build, in this test or one that ran beside it")
        .noneMatch(NoFallbacks::namesARealDevice);
  }

  private static List<String> warnings() {
    return Warned.containing("falls back to slower kernels on ");
  }

  private static boolean namesARealDevice(String warning) {
    return Targets.accelerators().stream()
        .map(Device::name)
        .anyMatch(name -> warning.contains(" on " + name + ","));
  }
}
