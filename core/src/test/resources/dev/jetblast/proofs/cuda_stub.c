// A driver of version DRIVER with one GPU of sm_61, and an NVRTC that knows the GPUs from OLDEST on.
#include <string.h>

int cuInit(int flags) { return STATUS; }
int cuGetErrorName(int code, const char** name) { *name = "CUDA_ERROR_NO_DEVICE"; return 0; }
int cuDriverGetVersion(int* version) { *version = DRIVER; return 0; }
int cuDeviceGetCount(int* count) { *count = 1; return 0; }
int cuDeviceGet(int* device, int ordinal) { *device = 0; return 0; }
int cuDeviceGetName(char* name, int room, int device) { strcpy(name, "Pascal"); return 0; }
int cuDeviceTotalMem_v2(size_t* bytes, int device) { *bytes = 1 << 30; return 0; }
int cuDeviceGetAttribute(int* value, int attribute, int device) { *value = attribute == 75 ? 6 : 1; return 0; }

int nvrtcVersion(int* major, int* minor) { *major = OLDEST < 75 ? 12 : 13; *minor = 0; return 0; }
int nvrtcGetNumSupportedArchs(int* count) { *count = 2; return 0; }
int nvrtcGetSupportedArchs(int* all) { all[0] = OLDEST; all[1] = 90; return 0; }
