// PoCL under a version that nobody has proven, with the fault that the variable FAULT names. Each
// build adds a line to the file BUILD_LOG.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static cl_icd_dispatch real;

static int has(const char* fault) { return strcmp(getenv("FAULT"), fault) == 0; }

static void crash_handler(int signal) { abort(); }

static void take_signals(void) {
  if (has("signals")) {
    signal(SIGSEGV, crash_handler);
    signal(SIGFPE, crash_handler);
  }
}

static cl_int device_info(cl_device_id device, cl_device_info name, size_t room, void* value, size_t* size) {
  static const char version[] = "99.0";
  take_signals();
  if (name == CL_DRIVER_VERSION) {
    if (value) strcpy(value, version);
    if (size) *size = sizeof version;
    return 0;
  }
  const cl_int status = real.clGetDeviceInfo(device, name, room, value, size);
  if (name == CL_DEVICE_TYPE && value) *(cl_device_type*)value = CL_DEVICE_TYPE_GPU;
  return status;
}

static cl_context context(const cl_context_properties* properties, cl_uint count, const cl_device_id* devices,
                          void (*notify)(const char*, const void*, size_t, void*), void* data, cl_int* status) {
  take_signals();
  return real.clCreateContext(properties, count, devices, notify, data, status);
}

static cl_int finish(cl_command_queue queue) {
  static int calls;
  if (calls++ == 0) take_signals();
  return real.clFinish(queue);
}

static cl_int build(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                    void (*notify)(cl_program, void*), void* data) {
  FILE* const log = fopen(BUILD_LOG, "a");
  fputs("build\n", log);
  fclose(log);
  if (has("crash")) abort();
  // A flaky driver fails the first build of each program. Retaining it keeps its address from being reused.
  static cl_program failed;
  if (has("flaky") && program != failed) {
    real.clRetainProgram(failed = program);
    return CL_BUILD_PROGRAM_FAILURE;
  }
  return real.clBuildProgram(program, count, devices, options, notify, data);
}

// A wrong driver runs no kernel.
static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint rank, const size_t* offset, const size_t* global,
                     const size_t* local, cl_uint count, const cl_event* events, cl_event* event) {
  return has("wrong") ? 0 : real.clEnqueueNDRangeKernel(queue, kernel, rank, offset, global, local, count, events, event);
}

void* clGetExtensionFunctionAddress(const char* name) {
  void* (*const lookup)(const char*) = dlsym(dlopen(POCL, RTLD_NOW), "clGetExtensionFunctionAddress");
  if (!real.clBuildProgram) {
    cl_int (*const platforms)(cl_uint, cl_platform_id*, cl_uint*) = lookup("clIcdGetPlatformIDsKHR");
    cl_platform_id platform;
    platforms(1, &platform, 0);
    cl_icd_dispatch* const table = *(cl_icd_dispatch**)platform;
    const size_t page = (size_t)table & -getpagesize();
    mprotect((void*)page, (size_t)(table + 1) - page, PROT_READ | PROT_WRITE);
    real = *table;
    table->clGetDeviceInfo = device_info;
    table->clCreateContext = context;
    table->clFinish = finish;
    table->clBuildProgram = build;
    table->clEnqueueNDRangeKernel = launch;
    take_signals();
  }
  return lookup(name);
}
