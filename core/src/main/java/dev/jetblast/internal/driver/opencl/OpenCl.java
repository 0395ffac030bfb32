package dev.jetblast.internal.driver.opencl;

import static dev.jetblast.internal.driver.NativeLibrary.output;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.jetblast.DriverException;
import dev.jetblast.internal.driver.NativeLibrary;
import dev.jetblast.internal.driver.NativeLibrary.Function;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The functions of OpenCL 1.2 that Jetblast calls, and their three ways of reporting. */
final class OpenCl {
  private static @Nullable NativeLibrary loaded;

  private final NativeLibrary library = library();

  final Function getPlatformIds = library.function("clGetPlatformIDs", "i:ipp");
  final Function getDeviceIds = library.function("clGetDeviceIDs", "i:plipp");
  final Function getDeviceInfo = library.function("clGetDeviceInfo", "i:pilpp");
  final Function createContext = library.function("clCreateContext", "p:pipppp");
  final Function retainContext = library.function("clRetainContext", "i:p");
  final Function releaseContext = library.function("clReleaseContext", "i:p");
  final Function createCommandQueue = library.function("clCreateCommandQueue", "p:pplp").frequent();
  final Function getCommandQueueInfo =
      library.function("clGetCommandQueueInfo", "i:pilpp").frequent();
  final Function retainCommandQueue = library.function("clRetainCommandQueue", "i:p").frequent();
  final Function releaseCommandQueue = library.function("clReleaseCommandQueue", "i:p").frequent();
  final Function createBuffer = library.function("clCreateBuffer", "p:pllpp").frequent();
  final Function getMemObjectInfo = library.function("clGetMemObjectInfo", "i:pilpp").frequent();
  final Function releaseMemObject = library.function("clReleaseMemObject", "i:p").frequent();
  final Function enqueueMapBuffer =
      library.function("clEnqueueMapBuffer", "p:ppilllippp").frequent();
  final Function enqueueUnmapMemObject =
      library.function("clEnqueueUnmapMemObject", "i:pppipp").frequent();
  final Function enqueueWriteBuffer =
      library.function("clEnqueueWriteBuffer", "i:ppillpipp").frequent();
  final Function enqueueReadBuffer =
      library.function("clEnqueueReadBuffer", "i:ppillpipp").frequent();
  final Function enqueueFillBuffer =
      library.function("clEnqueueFillBuffer", "i:ppplllipp").frequent();
  final Function createProgramWithSource = library.function("clCreateProgramWithSource", "p:pippp");
  final Function createProgramWithBinary =
      library.function("clCreateProgramWithBinary", "p:pippppp");
  final Function getProgramInfo = library.function("clGetProgramInfo", "i:pilpp");
  final Function getPlatformInfo = library.function("clGetPlatformInfo", "i:pilpp");
  final Function buildProgram = library.function("clBuildProgram", "i:pipppp");
  final Function getProgramBuildInfo = library.function("clGetProgramBuildInfo", "i:ppilpp");
  final Function releaseProgram = library.function("clReleaseProgram", "i:p");
  final Function createKernel = library.function("clCreateKernel", "p:ppp");
  final Function getKernelWorkGroupInfo = library.function("clGetKernelWorkGroupInfo", "i:ppilpp");
  final Function setKernelArg = library.function("clSetKernelArg", "i:pilp").frequent();
  final Function releaseKernel = library.function("clReleaseKernel", "i:p");
  final Function enqueueNdRangeKernel =
      library.function("clEnqueueNDRangeKernel", "i:ppipppipp").frequent();
  final Function enqueueMarker =
      library.function("clEnqueueMarkerWithWaitList", "i:pipp").frequent();
  final Function enqueueBarrier =
      library.function("clEnqueueBarrierWithWaitList", "i:pipp").frequent();
  final Function getEventInfo = library.function("clGetEventInfo", "i:pilpp").frequent();
  final Function waitForEvents = library.function("clWaitForEvents", "i:ip").frequent();
  final Function releaseEvent = library.function("clReleaseEvent", "i:p").frequent();
  final Function flush = library.function("clFlush", "i:p").frequent();
  final Function finish = library.function("clFinish", "i:p").frequent();

  private static synchronized NativeLibrary library() {
    if (loaded != null) {
      return loaded;
    }

    // Some loaders cut OCL_ICD_FILENAMES apart in place. Java copies the environment at its first
    // use, and worker processes need it whole to find the same devices.
    var _ = System.getenv();
    Platform.beforeLoading();
    String onMac = "/System/Library/Frameworks/OpenCL.framework/OpenCL";
    loaded =
        NativeLibrary.require(
            "no OpenCL loader is installed", "libOpenCL.so.1", "OpenCL.dll", onMac);
    return loaded;
  }

  /** Calls a function that returns a status. */
  static void call(Function function, long... arguments) {
    check(function, function.call(arguments));
  }

  /** Calls a function that returns an object and writes its status to one more argument. */
  static long create(Function function, long... arguments) {
    long[] all = Arrays.copyOf(arguments, arguments.length + 1);
    long[] created = new long[1];
    long status =
        output(
            slot -> {
              all[arguments.length] = slot;
              created[0] = function.call(all);
            });
    // The status is the low half of the slot, and negative.
    check(function, status << Integer.SIZE >> Integer.SIZE);
    return created[0];
  }

  /** Asks an info function for a number or a handle. */
  static long number(Function function, long... subject) {
    return output(slot -> call(function, query(subject, Long.BYTES, slot, 0)));
  }

  /** Asks an info function for a string. */
  static String text(Function function, long... subject) {
    long size = output(slot -> call(function, query(subject, 0, 0, slot)));
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment text = arena.allocate(size + 1);
      call(function, query(subject, size, text.address(), 0));
      return text.getString(0).strip();
    }
  }

  /**
   * Asks for a list of platforms or devices.
   *
   * @param none the status by which the function says that the list is empty
   */
  static long[] handles(Function function, int none, long... subject) {
    long count =
        output(
            slot -> {
              long status = function.call(query(subject, 0, 0, slot));
              check(function, status == none ? 0 : status);
            });
    MemorySegment handles = Arena.ofAuto().allocate(JAVA_LONG, count);
    if (count > 0) {
      call(function, query(subject, count, handles.address(), 0));
    }
    return handles.toArray(JAVA_LONG);
  }

  private static long[] query(long[] subject, long size, long value, long sizeSlot) {
    long[] all = Arrays.copyOf(subject, subject.length + 3);
    all[subject.length] = size;
    all[subject.length + 1] = value;
    all[subject.length + 2] = sizeSlot;
    return all;
  }

  static void check(Function function, long status) {
    if (status != 0) {
      throw new DriverException(function.name(), ErrorNames.of((int) status), "");
    }
  }
}
