package dev.jetblast.capi.host;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.jetblast.Backend;
import dev.jetblast.Blas;
import dev.jetblast.Complex;
import dev.jetblast.Device;
import dev.jetblast.DeviceVector;
import dev.jetblast.F32;
import dev.jetblast.capi.call.Call;
import dev.jetblast.capi.call.Environment;
import dev.jetblast.capi.call.Pointers;
import dev.jetblast.capi.call.Routines;
import dev.jetblast.capi.call.Views;
import dev.jetblast.capi.table.Action;
import dev.jetblast.capi.table.Api;
import dev.jetblast.capi.table.Role;
import dev.jetblast.internal.standin.Router;
import dev.jetblast.internal.standin.StagedCalls;
import org.jspecify.annotations.Nullable;

/** Serves the calls of CBLAS and Fortran BLAS. */
public final class HostCalls {
  private static final Router ROUTER = new Router();
  private static final AddressSpace HOST = new AddressSpace(ROUTER.host());

  /** The device that the user has named, unless that is {@code cpu}. */
  private static final @Nullable StagedCalls NAMED = openNamedDevice();

  private HostCalls() {}

  /** Returns 0 once the call is done, or the position of its first bad argument. */
  public static int serve(Call call) {
    int position = ArgumentCheck.firstBad(call);
    if (position != 0) {
      return position;
    }
    if (!isEmpty(call)) {
      route(new PointerCall(call, HOST));
    } else if (call.has(Role.RESULT) && call.action() != Action.AMAX) {
      setResult(call, call.has(Role.START) ? call.factor(Role.START).real() : 0);
    }
    return 0;
  }

  private static @Nullable StagedCalls openNamedDevice() {
    Device device = Environment.device();
    return device.backend() == Backend.CPU ? null : new StagedCalls(device.open());
  }

  private static void route(PointerCall call) {
    // A routine without n, such as rotg, works on a few scalars and has no kernel.
    if (NAMED != null && call.call().has(Role.N)) {
      NAMED.run(call);
    } else {
      ROUTER.run(call, call.cost());
    }
  }

  /**
   * Whether the reference BLAS returns at once. An index result then keeps the 0 that C gave it.
   */
  private static boolean isEmpty(Call call) {
    if ((call.has(Role.N) && call.get(Role.N) <= 0)
        || (call.has(Role.M) && call.get(Role.M) == 0)) {
      return true;
    }
    return switch (call.action()) {
      case SCAL, ASUM, AMAX -> call.step(Role.X) <= 0;
      default -> false;
    };
  }

  static void run(Blas blas, Views views) {
    Call call = views.call();
    switch (call.action()) {
      case DOT -> setResult(call, blas.dotu(views.vector(Role.X), views.vector(Role.Y)));
      case DOTC -> setResult(call, blas.dotc(views.vector(Role.X), views.vector(Role.Y)));
      case DSDOT -> setResult(call, blas.dsdot(floats(views, Role.X), floats(views, Role.Y)));
      case SDSDOT -> {
        float start = (float) call.factor(Role.START).real();
        setResult(call, blas.sdsdot(start, floats(views, Role.X), floats(views, Role.Y)));
      }
      case NRM2 -> setResult(call, blas.nrm2(views.vector(Role.X)));
      case ASUM -> setResult(call, blas.asum(views.vector(Role.X)));
      case CABS1 -> setResult(call, blas.asum(views.contiguous(Role.SA)));
      case AMAX -> setResultIndex(call, blas.iamax(views.vector(Role.X)));
      default -> Routines.run(blas, views);
    }
  }

  @SuppressWarnings("unchecked") // The table has these routines for S alone.
  private static DeviceVector<F32> floats(Views views, Role role) {
    return (DeviceVector<F32>) (DeviceVector<?>) views.vector(role);
  }

  private static void setResult(Call call, double value) {
    setResult(call, new Complex(value, 0));
  }

  private static void setResult(Call call, Complex value) {
    Pointers.setValue(
        call.routine().parameter(Role.RESULT).type(call.type()), call.get(Role.RESULT), value);
  }

  private static void setResultIndex(Call call, long index) {
    if (call.api() == Api.FORTRAN) {
      Pointers.ALL.set(JAVA_INT, call.get(Role.RESULT), (int) index + 1);
    } else {
      Pointers.setWord(call.get(Role.RESULT), index);
    }
  }
}
