package dev.jetblast.internal.cpu;

import static dev.jetblast.internal.cpu.CpuExecutor.LARGEST_KEPT_WORKSPACE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetblast.internal.cpu.runtime.HostMemory;
import dev.jetblast.internal.operation.Memory;
import java.lang.foreign.MemorySegment;
import org.junit.jupiter.api.Test;

class WorkspaceTest {
  @Test
  void smallWorkspaceIsKeptAndLargeWorkspaceIsFreed() {
    try (CpuExecutor executor = new CpuExecutor()) {
      MemorySegment small = useWorkspace(executor, 4096);
      MemorySegment large = useWorkspace(executor, LARGEST_KEPT_WORKSPACE + 1);
      assertThat(large.scope().isAlive()).isFalse();
      assertThat(small.scope().isAlive()).isTrue();
      assertThat(useWorkspace(executor, 4096).address()).isEqualTo(small.address());
    }
  }

  private static MemorySegment useWorkspace(CpuExecutor executor, long bytes) {
    try (Memory memory = executor.workspace(bytes)) {
      return ((HostMemory) memory).segment();
    }
  }
}
