package dev.jetblast.cli.bench;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import dev.jetblast.Backend;
import dev.jetblast.Blas;
import dev.jetblast.DeviceBuffer;
import dev.jetblast.ElementType;
import dev.jetblast.internal.trial.Exact;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.function.LongFunction;
import java.util.stream.LongStream;

/** An upload or a download of F32 values, beside the driver's copy of as many pinned bytes. */
record Transfer(Host host, boolean up) {
  static final String DRIVER = "driver";

  private static final int SAMPLES = 4096;

  /** The kind of memory on the host. Only an array is converted to the buffer's type. */
  enum Host {
    ARRAY,
    SEGMENT,
    PINNED
  }

  String label() {
    return host.name().toLowerCase(Locale.ROOT) + (up ? " up" : " down");
  }

  /** Checks the transfer and enters both contenders. Their host memory is the arena's. */
  void enter(Contenders contenders, Noise noise, DeviceBuffer<ElementType> buffer, Arena arena) {
    Blas blas = noise.blas;
    int length = Math.toIntExact(buffer.length());
    float[] array = new float[host == Host.ARRAY ? length : 0];
    MemorySegment pinned = blas.allocatePinned((long) length * buffer.type().bytes(), arena);
    MemorySegment values =
        switch (host) {
          case ARRAY -> MemorySegment.ofArray(array);
          case SEGMENT -> arena.allocate(JAVA_FLOAT, length);
          case PINNED -> pinned;
        };
    Runnable upload =
        switch (host) {
          case ARRAY -> () -> buffer.write(0, array);
          case SEGMENT -> () -> buffer.write(0, values);
          case PINNED -> () -> buffer.enqueueWrite(0, values);
        };
    Runnable download =
        switch (host) {
          case ARRAY -> () -> buffer.read(0, array);
          case SEGMENT -> () -> buffer.read(0, values);
          case PINNED -> () -> buffer.enqueueRead(0, values);
        };
    // Each step overwrites other values than it brings, so that a piece that is lost shows.
    LongFunction<Exact> wanted = noise.fill(buffer, 0);
    download.run();
    if (up) {
      var _ = noise.fill(buffer, 1);
      upload.run();
      blas.finish();
      values.fill((byte) 0);
      download.run();
    }
    blas.finish();
    boolean right =
        LongStream.concat(
                LongStream.of(0, length - 1), new SplittableRandom(2).longs(SAMPLES, 0, length))
            .allMatch(
                at -> Exact.of(values.getAtIndex(JAVA_FLOAT, at), 0).equals(wanted.apply(at)));
    if (right) {
      contenders.watches.put(Result.JETBLAST, new Stopwatch(blas, up ? upload : download, null));
      contenders.watches.put(DRIVER, new Stopwatch(blas, driverCopy(blas, buffer, pinned), null));
    } else {
      contenders.problems.put(Result.JETBLAST, "WRONG");
    }
  }

  private Runnable driverCopy(Blas blas, DeviceBuffer<?> buffer, MemorySegment pinned) {
    long device = buffer.handle();
    long address = pinned.address();
    long bytes = pinned.byteSize();
    long queue = blas.queueHandle();
    if (blas.device().backend() == Backend.OPENCL) {
      return Drivers.openCl()
          .bind(
              up ? "clEnqueueWriteBuffer" : "clEnqueueReadBuffer",
              true,
              List.of(queue, device, 0, 0L, bytes, address, 0, 0L, 0L));
    }
    Drivers.makeContextCurrent(blas);
    return up
        ? Drivers.cuda().bind("cuMemcpyHtoDAsync_v2", true, List.of(device, address, bytes, queue))
        : Drivers.cuda().bind("cuMemcpyDtoHAsync_v2", true, List.of(address, device, bytes, queue));
  }
}
