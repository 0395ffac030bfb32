package dev.jetblast.internal.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jetblast.Blas;
import dev.jetblast.DriverException;
import dev.jetblast.Internals;
import dev.jetblast.internal.driver.Arguments;
import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.driver.Driver;
import dev.jetblast.internal.driver.TensorMap;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A driver that runs nothing and keeps the books: what was compiled, launched and not released. */
public final class RecordingDriver implements Driver {
  public static final DeviceTraits HOPPER =
      new DeviceTraits(
          DeviceTraits.Language.CUDA,
          "Hopper",
          "NVIDIA",
          "",
          true,
          80L << 30,
          132,
          90,
          1024,
          227 << 10,
          Integer.MAX_VALUE,
          true,
          80L << 30,
          false);

  /** One launch. */
  public record Launch(String file, long groups, int threads) {}

  public final List<String> sources = new ArrayList<>();
  public final List<Launch> launches = new ArrayList<>();
  final Set<Long> live = new HashSet<>();
  long peakBytes;
  int flushes;

  /** The calls that make the host wait for the device. */
  int waits;

  private final Map<Long, Long> allocations = new HashMap<>();
  private final Map<Long, String> files = new HashMap<>();
  private final DeviceTraits traits;
  private long lastHandle;

  public RecordingDriver(DeviceTraits traits) {
    this.traits = traits;
  }

  public Blas open() {
    return Internals.open(GpuExecutor.create(Internals.untuned(this)));
  }

  private synchronized long create() {
    lastHandle += 1L << 40;
    live.add(lastHandle);
    return lastHandle;
  }

  private synchronized void release(long handle) {
    if (!live.remove(handle)) {
      throw new AssertionError("released twice");
    }
  }

  @Override
  public DeviceTraits traits() {
    return traits;
  }

  @Override
  public synchronized long allocate(long bytes) {
    long total = bytes + allocations.values().stream().mapToLong(Long::longValue).sum();
    if (total > traits.memoryBytes() || bytes > traits.largestAllocation()) {
      throw new DriverException("allocate", "OUT_OF_MEMORY", "");
    }
    peakBytes = Math.max(peakBytes, total);
    long memory = create();
    allocations.put(memory, bytes);
    return memory;
  }

  @Override
  public synchronized void free(long memory) {
    allocations.remove(memory);
    release(memory);
  }

  @Override
  public Placement place(long memory) {
    return new Placement(memory, 0);
  }

  @Override
  public Placement placeForeign(long memory, long bytes) {
    return place(memory);
  }

  @Override
  public Pinned pin(long queue, long bytes) {
    return new Pinned(create(), Arena.ofAuto().allocate(bytes));
  }

  @Override
  public void unpin(long queue, Pinned pinned) {
    release(pinned.handle());
  }

  @Override
  public long createQueue() {
    return create();
  }

  @Override
  public void adoptQueue(long queue) {}

  @Override
  public void releaseQueue(long queue, boolean adopted) {
    release(queue);
  }

  @Override
  public void upload(long queue, MemorySegment pinned, long memory, long byteOffset) {}

  @Override
  public void download(long queue, long memory, long byteOffset, MemorySegment pinned) {}

  @Override
  public void fillWithZeros(long queue, long memory, long bytes) {}

  @Override
  public synchronized Kernel compile(String name, String source, int sharedBytes) {
    sources.add(source);
    long module = create();
    files.put(module, name);
    return new Kernel(module, module, traits.groupThreads(), sharedBytes);
  }

  @Override
  public void unload(Kernel kernel) {
    release(kernel.module());
  }

  @Override
  public void addTensorMap(Arguments arguments, TensorMap map) {}

  @Override
  public synchronized void launch(
      long queue, Kernel kernel, long groups, int threads, Arguments arguments) {
    assertThat(groups).isBetween(1L, traits.mostGroups());
    assertThat(threads).isBetween(1, traits.groupThreads());
    assertThat(kernel.sharedBytes()).isLessThanOrEqualTo(traits.sharedBytes());
    // All that OpenCL promises, even if each were padded to 16 bytes.
    assertThat(16 * arguments.count()).isLessThanOrEqualTo(1024);
    launches.add(new Launch(files.get(kernel.module()), groups, threads));
  }

  @Override
  public void flush(long queue) {
    flushes++;
  }

  @Override
  public long record(long queue) {
    return create();
  }

  /** The device never catches up on its own, which is the worst case for memory. */
  @Override
  public boolean isReached(long event) {
    return false;
  }

  @Override
  public void await(long event) {
    waits++;
  }

  @Override
  public void waitFor(long queue, long event) {}

  @Override
  public void releaseEvent(long event) {
    release(event);
  }

  @Override
  public void finish(long queue) {
    waits++;
  }

  @Override
  public void close() {}
}
