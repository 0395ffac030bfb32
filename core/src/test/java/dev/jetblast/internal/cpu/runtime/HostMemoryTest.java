package dev.jetblast.internal.cpu.runtime;

import static dev.jetblast.ElementType.F32;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.Programs;
import dev.jetblast.Triangle;
import dev.jetblast.internal.cpu.CpuExecutor;
import dev.jetblast.internal.operation.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HostMemoryTest {
  private static MemorySegment segmentOf(Memory memory) {
    return ((HostMemory) memory).segment;
  }

  @Test
  void closingABufferOrAQueueClosesNoArena() {
    MemorySegment buffer;
    MemorySegment workspace;
    try (CpuExecutor executor = new CpuExecutor();
        Memory first = executor.allocate(100);
        Memory second = executor.workspace(100)) {
      buffer = segmentOf(first);
      workspace = segmentOf(second);
    }
    assertThat(buffer.scope().isAlive()).isTrue();
    assertThat(workspace.scope().isAlive()).isTrue();
  }

  @Test
  void aBlockIsReleasedOnlyWhenTheCallThatUsesItHasEnded() {
    try (CpuExecutor executor = new CpuExecutor()) {
      HostMemory memory = (HostMemory) executor.allocate(64);
      MemorySegment exposed = memory.segment();
      try (Call call = executor.call()) {
        assertThat(call.segment(memory).address()).isEqualTo(exposed.address());
        CompletableFuture.runAsync(memory::close).join();
        assertThat(exposed.scope().isAlive()).isTrue();
        assertThatIllegalStateException().isThrownBy(() -> executor.call().segment(memory));
      }
      assertThat(exposed.scope().isAlive()).isFalse();
    }
  }

  @Test
  void aCloseWaitsForABriefCall() throws InterruptedException {
    try (CpuExecutor executor = new CpuExecutor()) {
      HostMemory memory = (HostMemory) executor.allocate(64);
      MemorySegment exposed = memory.segment();
      Thread closer = new Thread(memory::close);
      try (Call call = executor.call()) {
        assertThat(call.expect(1)).isTrue();
        assertThat(call.segment(memory).address()).isEqualTo(exposed.address());
        closer.start();
        while (memory.isOpen()) {
          Thread.onSpinWait();
        }
        closer.join(20);
        assertThat(exposed.scope().isAlive()).isTrue();
        assertThatIllegalStateException().isThrownBy(() -> call.segment(memory));
      }
      closer.join();
      assertThat(exposed.scope().isAlive()).isFalse();
    }
  }

  @Test
  void aSegmentThatWasGivenOutEndsWithItsBuffer() {
    try (Blas blas = Device.of("cpu").open()) {
      var buffer = blas.allocate(F32, 4);
      MemorySegment segment = buffer.segment();
      buffer.close();
      assertThatIllegalStateException().isThrownBy(() -> segment.get(ValueLayout.JAVA_FLOAT, 0));
      assertThatIllegalStateException().isThrownBy(buffer::segment);
    }
  }

  @Test
  void buffersNeedNoNativeAccess(@TempDir Path folder) throws Exception {
    List<String> command = Programs.java(Child.class.getName());
    command.set(
        command.indexOf("--enable-native-access=ALL-UNNAMED"), "--illegal-native-access=deny");
    assertThat(Programs.run(folder, command.toArray(String[]::new)))
        .contains("[7.0, 10.0, 10.0, 14.0]", "mismatch -1")
        .doesNotContain("restricted");
  }

  static final class Child {
    private Child() {}

    public static void main(String[] arguments) {
      try (Blas blas = Device.of("cpu").open()) {
        var a = blas.upload(new float[] {1, 2, 3, 4}).asRowMajor(2, 2);
        var b = blas.upload(new float[] {1, 2, 2, 3}).asRowMajor(2, 2);
        var c = blas.upload(new float[] {2, 2, 0, -2}).asRowMajor(2, 2);
        blas.symm(1, a.symmetric(Triangle.UPPER), b, 1, c);
        System.out.println(Arrays.toString(c.toFloatArray()));
        // Large enough for helper threads, which cannot reach a confined segment.
        try (Arena arena = Arena.ofConfined()) {
          MemorySegment host = arena.allocate(16 << 20, 4).fill((byte) 1);
          var buffer = blas.allocate(F32, host.byteSize() / Float.BYTES);
          buffer.write(0, host);
          MemorySegment wrapped = arena.allocate(host.byteSize(), 4);
          blas.wrap(F32, wrapped).write(0, buffer.toFloatArray());
          System.out.println("mismatch " + wrapped.mismatch(host));
        }
      }
    }
  }
}
