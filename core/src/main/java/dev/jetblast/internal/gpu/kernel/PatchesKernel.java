package dev.jetblast.internal.gpu.kernel;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.operation.Patches;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Window;
import java.util.List;
import java.util.Optional;

/** The family of {@code patches.cl}. */
record PatchesKernel(Precision precision, boolean adding) implements Variant<Patches, Streaming> {
  static Optional<Variant<Patches, ?>> of(Patches operation, DeviceTraits device) {
    return Optional.of(new PatchesKernel(operation.images().precision(), operation.adding()));
  }

  @Override
  public List<Streaming> configurations(DeviceTraits device) {
    return Streaming.list(device, this, 1);
  }

  @Override
  public Source source(Streaming configuration) {
    return new Source("patches.cl", configuration.groupThreads(), 0, 1, this);
  }

  @Override
  public void launch(Patches operation, Streaming configuration, Launcher launcher) {
    Window window = operation.window();
    launcher.size(operation.count()).size(window.channels());
    for (Window.Axis axis : List.of(window.down(), window.across())) {
      launcher
          .size(axis.size())
          .size(axis.window())
          .size(axis.padding())
          .size(axis.stride())
          .size(axis.dilation())
          .size(axis.positions());
    }
    long outputs = adding ? window.imageLength() : window.patchLength() * window.positions();
    launcher
        .integer(window.flipped() ? 1 : 0)
        .view(operation.images())
        .view(operation.patches())
        .launch(Math.ceilDiv(outputs * operation.count(), configuration.groupThreads()));
  }
}
