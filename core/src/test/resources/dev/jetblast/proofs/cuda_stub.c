// A driver of version DRIVER that runs nothing. GPUS lists compute capabilities; sm_87 is integrated.
#include <stdio.h>
#include <stdlib.h>

static const int gpus[] = {GPUS};

int cuInit(int flags) { return STATUS; }
int cuGetErrorName(int code, const char** name) { *name = "CUDA_ERROR_NO_DEVICE"; return 0; }
int cuDriverGetVersion(int* version) { *version = DRIVER; return 0; }
int cuDeviceGetCount(int* count) { *count = sizeof gpus / sizeof *gpus; return 0; }
int cuDeviceGet(int* device, int ordinal) { *device = ordinal; return 0; }
int cuDeviceGetName(char* name, int room, int device) { sprintf(name, "GPU %d", gpus[device]); return 0; }
int cuDeviceTotalMem_v2(size_t* bytes, int device) { *bytes = 1 << 30; return 0; }
int cuMemHostAlloc(void** memory, size_t bytes, int flags) { *memory = malloc(bytes); return 0; }

int cuDeviceGetAttribute(int* value, int attribute, int device) {
  *value = attribute == 75 ? gpus[device] / 10 : attribute == 76 ? gpus[device] % 10 : attribute == 18 ? gpus[device] == 87 : 1024;
  return 0;
}

#define SUCCEEDS(function) int function(void) { return 0; }
SUCCEEDS(cuDevicePrimaryCtxRetain) SUCCEEDS(cuCtxPushCurrent_v2) SUCCEEDS(cuCtxPopCurrent_v2)
SUCCEEDS(cuStreamCreate) SUCCEEDS(cuStreamSynchronize) SUCCEEDS(cuStreamDestroy_v2)
SUCCEEDS(cuMemAlloc_v2) SUCCEEDS(cuMemFree_v2) SUCCEEDS(cuMemFreeHost) SUCCEEDS(cuMemcpyHtoDAsync_v2)
SUCCEEDS(cuEventCreate) SUCCEEDS(cuEventRecord) SUCCEEDS(cuEventQuery) SUCCEEDS(cuEventSynchronize) SUCCEEDS(cuEventDestroy_v2)
SUCCEEDS(cuModuleLoadData) SUCCEEDS(cuModuleGetFunction) SUCCEEDS(cuFuncSetAttribute) SUCCEEDS(cuLaunchKernelEx)
