/* Measures the figures in docs/performance.md: the first call, a tiny call once the JIT has done its
 * work, and products from host memory. Usage: cost host | cost clblast | cost gemm SIZE... */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "jetblast.h"

enum { LENGTH = 4, ROUNDS = 9 };

static float x[LENGTH], y[LENGTH];
static double *a, *b, *c;
static int size;

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec / 1e9;
}

static int ascending(const void *one, const void *other) {
  return (*(double *)one > *(double *)other) - (*(double *)one < *(double *)other);
}

/* Prints the time of the first call and of the first ten, and after the warm-up the median over
 * rounds of a call's mean. */
static void measure(const char *name, void (*call)(void), int calls, double warm_up_seconds) {
  double start = now(), seconds[ROUNDS];
  call();
  double first = now() - start;
  for (int index = 1; index < 10; index++) call();
  double ten = now() - start;
  while (now() - start < first + warm_up_seconds) call();
  for (int round = 0; round < ROUNDS; round++) {
    start = now();
    for (int repeat = 0; repeat < calls; repeat++) call();
    seconds[round] = (now() - start) / calls;
  }
  qsort(seconds, ROUNDS, sizeof *seconds, ascending);
  printf("%s: first call %.0f ms, first ten %.0f ms, then %.2f us\n", name, first * 1e3, ten * 1e3,
         seconds[ROUNDS / 2] * 1e6);
}

static void host_axpy(void) { cblas_saxpy(LENGTH, 2, x, 1, y, 1); }

static void host_gemm(void) {
  cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, size, size, size, 1, a, size, b, size, 0,
              c, size);
}

static double *random_matrix(void) {
  double *matrix = malloc(sizeof(double) * size * size);
  for (long index = 0; index < (long)size * size; index++) matrix[index] = drand48();
  return matrix;
}

static cl_command_queue queue;
static cl_mem pair;

static void queued_axpy(void) {
  static int queued;
  if (CLBlastSaxpy(LENGTH, 2, pair, 0, 1, pair, LENGTH, 1, &queue, NULL) != CLBlastSuccess) exit(1);
  if (++queued % 1000 == 0) clFinish(queue);
}

/* On the first GPU, or else the first device. A platform for the CPU may be listed before it. */
static void open_queue(void) {
  cl_platform_id platforms[8];
  cl_uint count = 0;
  cl_device_id device;
  clGetPlatformIDs(8, platforms, &count);
  if (count == 0) exit(1);
  clGetDeviceIDs(platforms[0], CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  for (cl_uint index = 0; index < count && index < 8; index++) {
    cl_device_id gpu;
    if (clGetDeviceIDs(platforms[index], CL_DEVICE_TYPE_GPU, 1, &gpu, NULL) == CL_SUCCESS) {
      device = gpu;
      break;
    }
  }
  char name[256] = "";
  clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL);
  printf("%s, ", name);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
  pair = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 2 * sizeof x, (float[2 * LENGTH]){0}, NULL);
}

int main(int count, char **arguments) {
  const char *part = count > 1 ? arguments[1] : "host";
  if (strcmp(part, "host") == 0) measure("cblas_saxpy", host_axpy, 2000, 1.5);
  if (strcmp(part, "clblast") == 0) {
    open_queue();
    measure("CLBlastSaxpy", queued_axpy, 2000, 1.5);
    clFinish(queue);
  }
  for (int index = 2; index < count; index++) {
    size = atoi(arguments[index]);
    a = random_matrix(), b = random_matrix(), c = random_matrix();
    printf("%d, ", size);
    measure("cblas_dgemm", host_gemm, 1, 0.5);
    free(a), free(b), free(c);
  }
  return 0;
}
