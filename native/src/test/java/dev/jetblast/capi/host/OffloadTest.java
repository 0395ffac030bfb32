package dev.jetblast.capi.host;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetblast.Device;
import dev.jetblast.DriverException;
import dev.jetblast.capi.call.Call;
import dev.jetblast.capi.table.Api;
import dev.jetblast.capi.table.Parameter;
import dev.jetblast.capi.table.Symbol;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The choice between host and GPU, with {@code cpu} passed off as a GPU of given speeds. */
class OffloadTest {
  /** On one core, a product of this size is reckoned at 0.4 seconds. */
  private static final int LARGE = 2000;

  private static final Speeds FAST = new Speeds(10e9, 10e12);
  private static final Work NOTHING = (_, _) -> {};

  private final Arena arena = Arena.ofConfined();
  private final InPlaceCalls host = new InPlaceCalls();
  private int searches;

  @AfterEach
  void free() {
    arena.close();
  }

  @Test
  void looksForAGpuOnlyOnceTheHostHasWorkedAsLongAsThatTakes() {
    Offload offload = offload(FAST);
    Call product = call("dgemm_", LARGE);
    assertThat(offload.tryRun(product, host, NOTHING)).isFalse();
    assertThat(offload.tryRun(product, host, NOTHING)).isFalse();
    assertThat(searches).isZero();
    assertThat(offload.tryRun(product, host, NOTHING)).isTrue();
    assertThat(offload.tryRun(call("dtrsm_", LARGE), host, NOTHING)).isTrue();
    assertThat(searches).isOne();
  }

  @Test
  void keepsSmallProductsAndLevelTwoOnTheHost() {
    Offload offload = offload(FAST);
    assertThat(inTheEnd(offload, NOTHING)).isTrue();
    assertThat(offload.tryRun(call("dgemm_", 100), host, NOTHING)).isFalse();
    assertThat(offload.tryRun(call("dgemv_", LARGE), host, NOTHING)).isFalse();
  }

  @Test
  void keepsAwayFromSlowArithmeticAndSlowTransfers() {
    assertThat(inTheEnd(offload(new Speeds(10e9, 30e9)), NOTHING)).isFalse();
    assertThat(inTheEnd(offload(new Speeds(0.1e9, 10e12)), NOTHING)).isFalse();
  }

  @Test
  void leavesACallToTheHostIfTheGpuIsFull() {
    Work failing =
        (_, _) -> {
          throw new DriverException("cuMemAlloc_v2", "CUDA_ERROR_OUT_OF_MEMORY", "");
        };
    assertThat(inTheEnd(offload(FAST), failing)).isFalse();
  }

  private boolean inTheEnd(Offload offload, Work work) {
    Call product = call("dgemm_", LARGE);
    assertThat(offload.tryRun(product, host, work)).isFalse();
    assertThat(offload.tryRun(product, host, work)).isFalse();
    return offload.tryRun(product, host, work);
  }

  private Offload offload(Speeds speeds) {
    return new Offload(
        1,
        () -> {
          searches++;
          return Optional.of(Device.of("cpu"));
        },
        (_, _) -> speeds);
  }

  /** A Fortran call on square operands, with factors of one. */
  private Call call(String name, long size) {
    Symbol symbol =
        Symbol.all(Api.FORTRAN).stream().filter(any -> any.name().equals(name)).findAny().get();
    long[] slots = new long[symbol.routine().slots()];
    slots[0] = symbol.code();
    MemorySegment matrix = arena.allocate(JAVA_DOUBLE, size * size);
    for (Parameter parameter : symbol.routine().parameters()) {
      slots[parameter.slot()] =
          switch (parameter.role()) {
            case LAYOUT -> 'C';
            case TRANS_A, TRANS_B, DIAGONAL -> 'N';
            case SIDE, TRIANGLE -> 'L';
            case M, N, K -> size;
            case ALPHA, BETA -> arena.allocateFrom(JAVA_DOUBLE, 1).address();
            default -> matrix.address();
          };
      if (parameter.hasStep()) {
        slots[parameter.slot() + Parameter.STEP] = size;
      }
    }
    return Call.at(arena.allocateFrom(JAVA_LONG, slots).address());
  }
}
