package dev.jetblast.internal.cpu.runtime;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BriefCallsTest {
  /** A call on a virtual thread leaves its carrier when it blocks, and needs one again to end. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void virtualThreadsThatWaitForACallLetItEnd(boolean interrupted) throws Exception {
    int slot = takeSlot();
    AtomicBoolean held = new AtomicBoolean(true);
    Runnable leave =
        () -> {
          if (held.getAndSet(false)) {
            BriefCalls.leave(slot);
          }
        };
    try {
      List<CompletableFuture<Boolean>> waiters = new ArrayList<>();
      // Those that a virtual thread starts are queued on its own carrier, before any other work.
      Thread.startVirtualThread(
              () -> {
                for (int waiter = 0; waiter < 16 * BriefCalls.SLOTS; waiter++) {
                  waiters.add(
                      CompletableFuture.supplyAsync(
                          () -> await(interrupted, held), Thread::startVirtualThread));
                }
              })
          .join();
      Thread.sleep(20);
      Thread.startVirtualThread(leave);
      for (CompletableFuture<Boolean> waiter : waiters) {
        assertThat(waiter.get(30, SECONDS)).as("the interrupt is kept").isEqualTo(interrupted);
      }
    } finally {
      leave.run();
    }
  }

  private static boolean await(boolean interrupted, AtomicBoolean held) {
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    BriefCalls.awaitAll();
    assertThat(held).isFalse();
    return Thread.interrupted();
  }

  /** Another test may be in a call with this thread's slot. */
  private static int takeSlot() throws InterruptedException {
    int slot = BriefCalls.enter();
    while (slot == BriefCalls.NO_SLOT) {
      Thread.sleep(1);
      slot = BriefCalls.enter();
    }
    return slot;
  }
}
