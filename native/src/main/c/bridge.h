/* What the generated entry points call. */
#pragma once

#include <stdint.h>

/* Types with the ABI of OpenCL's, so that building needs no OpenCL headers. */
#define JETBLAST_OPENCL_TYPES
typedef struct _cl_mem *cl_mem;
typedef struct _cl_command_queue *cl_command_queue;
typedef struct _cl_event *cl_event;
typedef struct _cl_device_id *cl_device_id;
typedef uint16_t cl_half;
typedef struct {
  float parts[2];
} cl_float2;
typedef struct {
  double parts[2];
} cl_double2;

#ifdef __cplusplus
extern "C" {
#endif

/* The headers are the list of what is exported. */
#pragma GCC visibility push(default)
#include "jetblast.h"
#include "jetblast_lapack.h"

/* What libclblast.so.1 passes its calls to. It is no part of the interface. */
CLBlastStatusCode jetblast_serve_clblast(const int64_t *call);
#pragma GCC visibility pop

/* Parameter.java and LapackSymbol.java describe a call's slots. */
CLBlastStatusCode jetblast_call_clblast(const int64_t *call);
void jetblast_call_cblas(const int64_t *call, const char *name);
void jetblast_call_fortran(const int64_t *call, const char *name);

#ifdef __cplusplus
}
#endif
