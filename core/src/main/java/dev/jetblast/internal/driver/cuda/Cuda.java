package dev.jetblast.internal.driver.cuda;

import dev.jetblast.DriverException;
import dev.jetblast.internal.driver.NativeLibrary;
import dev.jetblast.internal.driver.NativeLibrary.Function;

/** The functions of the CUDA driver API that Jetblast calls. */
final class Cuda {
  private final NativeLibrary library =
      NativeLibrary.require("no NVIDIA driver is installed", "libcuda.so.1", "nvcuda.dll");

  final Function init = library.function("cuInit", "i:i");
  final Function driverGetVersion = library.function("cuDriverGetVersion", "i:p");
  final Function getErrorName = library.function("cuGetErrorName", "i:ip");
  final Function deviceGetCount = library.function("cuDeviceGetCount", "i:p");
  final Function deviceGet = library.function("cuDeviceGet", "i:pi");
  final Function deviceGetName = library.function("cuDeviceGetName", "i:pii");
  final Function deviceGetAttribute = library.function("cuDeviceGetAttribute", "i:pii");
  final Function deviceTotalMem = library.function("cuDeviceTotalMem_v2", "i:pi");
  final Function primaryCtxRetain = library.function("cuDevicePrimaryCtxRetain", "i:pi");
  final Function primaryCtxRelease = library.function("cuDevicePrimaryCtxRelease_v2", "i:i");
  final Function ctxGetCurrent = library.function("cuCtxGetCurrent", "i:p");
  final Function ctxSetCurrent = library.function("cuCtxSetCurrent", "i:p");
  final Function ctxPushCurrent = library.function("cuCtxPushCurrent_v2", "i:p");
  final Function ctxPopCurrent = library.function("cuCtxPopCurrent_v2", "i:p");
  final Function ctxSynchronize = library.function("cuCtxSynchronize", "i:").frequent();
  final Function memAlloc = library.function("cuMemAlloc_v2", "i:pl").frequent();
  final Function memFree = library.function("cuMemFree_v2", "i:p").frequent();
  final Function memGetAddressRange =
      library.function("cuMemGetAddressRange_v2", "i:ppp").frequent();
  final Function pointerGetAttribute =
      library.function("cuPointerGetAttribute", "i:pip").frequent();
  final Function memHostAlloc = library.function("cuMemHostAlloc", "i:pli");
  final Function memFreeHost = library.function("cuMemFreeHost", "i:p");
  final Function memcpyHtoDAsync = library.function("cuMemcpyHtoDAsync_v2", "i:pplp").frequent();
  final Function memcpyDtoHAsync = library.function("cuMemcpyDtoHAsync_v2", "i:pplp").frequent();
  final Function memsetD8Async = library.function("cuMemsetD8Async", "i:pblp").frequent();
  final Function streamCreate = library.function("cuStreamCreate", "i:pi").frequent();
  final Function streamDestroy = library.function("cuStreamDestroy_v2", "i:p").frequent();
  final Function streamGetCtx = library.function("cuStreamGetCtx", "i:pp").frequent();
  final Function streamQuery = library.function("cuStreamQuery", "i:p").frequent();
  final Function streamSynchronize = library.function("cuStreamSynchronize", "i:p").frequent();
  final Function streamWaitEvent = library.function("cuStreamWaitEvent", "i:ppi").frequent();
  final Function eventCreate = library.function("cuEventCreate", "i:pi").frequent();
  final Function eventRecord = library.function("cuEventRecord", "i:pp").frequent();
  final Function eventQuery = library.function("cuEventQuery", "i:p").frequent();
  final Function eventSynchronize = library.function("cuEventSynchronize", "i:p").frequent();
  final Function eventDestroy = library.function("cuEventDestroy_v2", "i:p").frequent();
  final Function moduleLoadData = library.function("cuModuleLoadData", "i:pp");
  final Function moduleGetFunction = library.function("cuModuleGetFunction", "i:ppp");
  final Function moduleUnload = library.function("cuModuleUnload", "i:p");
  final Function funcGetAttribute = library.function("cuFuncGetAttribute", "i:pip");
  final Function funcSetAttribute = library.function("cuFuncSetAttribute", "i:pii");
  final Function launchKernel = library.function("cuLaunchKernelEx", "i:pppp").frequent();
  final Function tensorMapEncodeTiled =
      library.function("cuTensorMapEncodeTiled", "i:piipppppiiii").frequent();

  /** Calls a function that needs no context. */
  void call(Function function, long... arguments) {
    check(function, function.call(arguments));
  }

  /** Calls a function inside another's {@link Function#guard}. */
  void callUnguarded(Function function, long... arguments) {
    check(function, function.callUnguarded(arguments));
  }

  void check(Function function, long status) {
    if (status != 0) {
      long name = NativeLibrary.output(slot -> getErrorName.call(status, slot));
      throw new DriverException(
          function.name(), name == 0 ? "CUDA error " + status : NativeLibrary.string(name), "");
    }
  }
}
