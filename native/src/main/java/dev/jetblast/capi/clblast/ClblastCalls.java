package dev.jetblast.capi.clblast;

import static dev.jetblast.capi.clblast.StatusException.require;

import dev.jetblast.Convolution;
import dev.jetblast.DriverException;
import dev.jetblast.capi.call.Call;
import dev.jetblast.capi.call.Pointers;
import dev.jetblast.capi.table.Parameter;
import dev.jetblast.capi.table.Role;

/** Serves the calls of CLBlast's C API. */
public final class ClblastCalls {
  private static final Queues QUEUES = new Queues();

  private ClblastCalls() {}

  /** Returns the call's status. */
  public static int serve(Call call) {
    try {
      switch (call.action()) {
        case CLEAR_CACHE -> QUEUES.clear();
        // A kernel is compiled for the call that needs it, so there is no fixed set to prepare.
        case FILL_CACHE -> OpenCl.requireDevice(call.get(Role.DEVICE));
        case OVERRIDE -> Overrides.check(call);
        case TEMP_SIZE -> {
          long _ = checkedQueue(call);
          require(call.get(Role.TEMP_BYTES) != 0, Status.INVALID_VALUE);
          Pointers.setWord(call.get(Role.TEMP_BYTES), 0);
        }
        default -> enqueue(call);
      }
      return Status.SUCCESS;
    } catch (StatusException refusal) {
      return refusal.status;
    } catch (IllegalArgumentException refused) {
      call.report(String.valueOf(refused.getMessage()));
      return Status.INVALID_VALUE;
    } catch (DriverException failure) {
      call.report(String.valueOf(failure.getMessage()));
      return Status.of(failure);
    }
  }

  private static void enqueue(Call call) {
    long queue = checkedQueue(call);
    QUEUES.run(queue, blas -> DeviceCall.run(blas, call));
    if (call.get(Role.EVENT) != 0) {
      Pointers.setWord(call.get(Role.EVENT), OpenCl.mark(queue));
    }
  }

  /** Checks all but the buffers, and returns the queue. */
  private static long checkedQueue(Call call) {
    long queue = call.get(Role.QUEUE) == 0 ? 0 : Pointers.word(call.get(Role.QUEUE), 0);
    require(queue != 0, Status.INVALID_COMMAND_QUEUE);
    require(call.count() > 0, Status.INVALID_BATCH_COUNT);
    for (Parameter parameter : call.routine().parameters()) {
      Role role = parameter.role();
      switch (role.kind()) {
        case OPTION -> require(call.option(role) != 0, Status.INVALID_VALUE);
        case SIZE -> require(call.get(role) > 0, Status.INVALID_DIMENSION);
        case SIZE_OR_ZERO -> require(call.get(role) >= 0, Status.INVALID_DIMENSION);
        // The slot holds the scalar's address, which is null if the caller passed no list.
        case FACTOR -> require(call.get(role) != 0, Status.INVALID_VALUE);
        default -> {}
      }
    }
    if (call.has(Role.MODE)) {
      Convolution convolution = call.convolution();
      require(
          convolution.outputHeight() > 0 && convolution.outputWidth() > 0,
          Status.INVALID_DIMENSION);
    }
    return queue;
  }
}
