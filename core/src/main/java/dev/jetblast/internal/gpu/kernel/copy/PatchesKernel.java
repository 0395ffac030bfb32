package dev.jetblast.internal.gpu.kernel.copy;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.kernel.Launcher;
import dev.jetblast.internal.gpu.kernel.Source;
import dev.jetblast.internal.gpu.kernel.Streaming;
import dev.jetblast.internal.gpu.kernel.Variant;
import dev.jetblast.internal.operation.Patches;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Window;
import java.util.List;
import java.util.Optional;

/** The family of {@code patches.cl}. */
public record PatchesKernel(Precision precision, boolean adding)
    implements Variant<Patches, Streaming> {
  public static Optional<Variant<Patches, ?>> of(Patches operation, DeviceTraits device) {
    return Optional.of(new PatchesKernel(operation.images().precision(), operation.adding()));
  }

  @Override
  public List<Streaming> configurations(DeviceTraits device) {
    return Streaming.list(device, this, 1);
  }

  @Override
  public Source source(Streaming configuration) {
    return new Source("copy/patches.cl", configuration.groupThreads(), 0, 1, this);
  }

  @Override
  public void launch(Patches operation, Streaming configuration, Launcher launcher) {
    Window window = operation.window();
    launcher.int64("count", operation.count()).int64("channels", window.channels());
    addAxis(launcher.prefix("down"), window.down());
    addAxis(launcher.prefix("across"), window.across());
    long outputs = adding ? window.imageLength() : window.patchLength() * window.positions();
    launcher
        .flag("flipped", window.flipped())
        .view("image", operation.images())
        .view("patches", operation.patches())
        .launch(Math.ceilDiv(outputs * operation.count(), configuration.groupThreads()));
  }

  private static void addAxis(Launcher launcher, Window.Axis axis) {
    launcher
        .int64("_size", axis.size())
        .int64("_window", axis.window())
        .int64("_padding", axis.padding())
        .int64("_stride", axis.stride())
        .int64("_dilation", axis.dilation())
        .int64("_positions", axis.positions());
  }
}
