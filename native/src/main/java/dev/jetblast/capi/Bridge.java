package dev.jetblast.capi;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.jetblast.DriverException;
import dev.jetblast.capi.call.Call;
import dev.jetblast.capi.call.Pointers;
import dev.jetblast.capi.clblast.ClblastCalls;
import dev.jetblast.capi.host.HostCalls;
import dev.jetblast.capi.lapack.LapackCall;
import dev.jetblast.capi.table.Api;
import dev.jetblast.capi.table.LapackSymbol;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandles;

/** The one function through which C calls Java. */
final class Bridge {
  /** {@code JETBLAST_FAILED} in jvm.h. */
  private static final int FAILED = -2039;

  private Bridge() {}

  /** Returns the address of {@link #serve} as a C function. jvm.c calls this once. */
  static long open() throws ReflectiveOperationException {
    FunctionDescriptor signature = FunctionDescriptor.of(JAVA_INT, JAVA_LONG);
    return Linker.nativeLinker()
        .upcallStub(
            MethodHandles.lookup().findStatic(Bridge.class, "serve", signature.toMethodType()),
            signature,
            Arena.global())
        .address();
  }

  /** Runs one call. It catches everything, since an exception in an upcall ends the process. */
  static int serve(long slots) {
    try {
      if (isLapack(slots)) {
        return LapackCall.serve(slots);
      }
      Call call = Call.at(slots);
      return call.api() == Api.CLBLAST ? ClblastCalls.serve(call) : HostCalls.serve(call);
    } catch (Throwable failure) {
      try {
        report(slots, failure);
      } catch (Throwable noMemoryLeft) {
        // The status still tells the caller.
      }
      return FAILED;
    }
  }

  private static boolean isLapack(long slots) {
    return Pointers.word(slots, 0) < 0;
  }

  private static void report(long slots, Throwable failure) {
    String name =
        isLapack(slots)
            ? LapackSymbol.of(Pointers.word(slots, 0)).name()
            : Call.at(slots).symbol().name();
    // The device is opened in a static initialiser, so its failure arrives wrapped.
    Throwable cause =
        failure instanceof ExceptionInInitializerError && failure.getCause() != null
            ? failure.getCause()
            : failure;
    if (cause instanceof IllegalArgumentException || cause instanceof DriverException) {
      Call.report(name, String.valueOf(cause.getMessage()));
    } else {
      Call.report(name, "unexpected failure");
      cause.printStackTrace(System.err);
    }
  }
}
