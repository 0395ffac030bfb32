// An NVRTC that knows the GPUs from OLDEST on. Every compile fails, with a log that gives the version
// and says whether the library BUILTINS can be opened by its bare name, as the real one opens it.
#include <dlfcn.h>
#include <stdio.h>

int nvrtcVersion(int* major, int* minor) { *major = MAJOR; *minor = MINOR; return 0; }
int nvrtcGetNumSupportedArchs(int* count) { *count = 3; return 0; }
int nvrtcGetSupportedArchs(int* all) { all[0] = OLDEST; all[1] = 86; all[2] = 87; return 0; }
const char* nvrtcGetErrorString(int code) { return "NVRTC_ERROR_COMPILATION"; }
int nvrtcCreateProgram(void) { return 0; }
int nvrtcDestroyProgram(void) { return 0; }
int nvrtcCompileProgram(void) { return 6; }
int nvrtcGetProgramLogSize(void* program, size_t* size) { *size = 64; return 0; }

int nvrtcGetProgramLog(void* program, char* log) {
  sprintf(log, "NVRTC %d.%d %s its builtins", MAJOR, MINOR, dlopen(BUILTINS, RTLD_NOW) ? "has" : "lacks");
  return 0;
}
