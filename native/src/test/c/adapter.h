/* The fixed part of the adapter that adapter.awk writes. It is preloaded into CLBlast's test
 * programs, and prints how often each status came back from our library. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "jetblast.h"

static long calls[-CLBlastInsufficientMemoryTemp + 1];

/* Our libclblast.so.1 is opened privately, since the programs also need the test helpers of
 * CLBlast's, which has the same name. */
static void *ours(const char *name) {
  void *library = dlopen(getenv("ADAPTED_LIBRARY"), RTLD_NOW | RTLD_LOCAL);
  void *function = library ? dlsym(library, name) : NULL;
  if (!function) {
    fprintf(stderr, "adapter: %s\n", dlerror());
    exit(1);
  }
  return function;
}

/* The programs skip whatever is refused, so a refusal is right only if CLBlast gives the same. It
 * cannot say for half precision, which the device may lack. */
static bool asks_clblast(const char *name) { return !QUICK && !strstr(name, "CLBlastH"); }

#define FORWARD(name, mangled, parameters, arguments)                                              \
  int forward_##name parameters __asm__(mangled);                                                  \
  int forward_##name parameters {                                                                  \
    static __typeof__(name) *function;                                                             \
    if (!function) function = ours(mangled);                                                       \
    int status = function arguments;                                                               \
    if (!strstr(#name, "TempBufferSize")) calls[-status]++;                                        \
    if (status != CLBlastSuccess && asks_clblast(#name)) {                                         \
      __typeof__(name) *original = dlsym(RTLD_NEXT, mangled);                                      \
      int expected = original arguments;                                                           \
      if (status != expected) fprintf(stderr, "adapter: differs: %d, not %d\n", status, expected); \
    }                                                                                              \
    return status;                                                                                 \
  }

/* Defines clblast::PrecisionSupported for a mangled type, by which the programs pick their tests.
 */
#define SUPPORT(name, type, answer)                                                    \
  bool name(void) __asm__("_ZN7clblast18PrecisionSupportedI" type "EEbRKNS_6DeviceE"); \
  bool name(void) { return answer; }

/* We need no cl_khr_fp16, so those tests can run anywhere. That of amax cannot pass with any
 * library: it takes half of the 32-bit index for an overrun. */
SUPPORT(supports_half, "t", !QUICK && !strstr(program_invocation_name, "xamax"))
#if QUICK
SUPPORT(supports_double, "d", false)
SUPPORT(supports_complex_float, "St7complexIfE", false)
SUPPORT(supports_complex_double, "St7complexIdE", false)
#endif

__attribute__((destructor)) static void print_calls(void) {
  for (int code = 0; code < (int)(sizeof calls / sizeof *calls); code++) {
    if (calls[code]) fprintf(stderr, "adapter: status %d calls %ld\n", -code, calls[code]);
  }
}
