/* What CLBlast's programs leave out: status codes, events, queues, and the routines that they do
 * not call. Its own header comes first, so the compiler holds each of our prototypes against its.
 */
#define CL_TARGET_OPENCL_VERSION 120
#include <clblast_c.h>
#include <pthread.h>
#include <unistd.h>

#include "expect.h"
#include "jetblast.h"

#define COLUMNS CLBlastLayoutColMajor
#define PLAIN CLBlastTransposeNo
#define BUFFER(type, ...) buffer((type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}))

#define EXPECT_BUFFER(memory, type, ...)                                                  \
  do {                                                                                    \
    type actual[COUNT(((type[]){__VA_ARGS__}))];                                          \
    clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, sizeof actual, actual, 0, NULL, NULL); \
    EXPECT_ARRAY(actual, __VA_ARGS__);                                                    \
  } while (0)

/* Rounds of waiting for a context. So few new queues cannot push one out by their number. */
enum { PATIENCE = 20 };

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;

static cl_context new_context(void) { return clCreateContext(NULL, 1, &device, NULL, NULL, NULL); }

static cl_mem buffer(void *values, size_t bytes) {
  return clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, values, NULL);
}

static void refuses_bad_arguments(void) {
  cl_mem a = BUFFER(float, 1, 2, 3, 4), c = BUFFER(float, 5, 6, 7, 8);
  cl_mem foreign = clCreateBuffer(new_context(), 0, 16, NULL, NULL);
  cl_command_queue none = NULL;
  cl_event event = NULL;
  size_t zeros[] = {0, 0}, beyond[] = {0, -1};
  float ones[] = {1, 1};
#define GEMM(layout, m, a, a_offset, a_ld, b, b_ld, c, c_offset, c_ld, queue)                   \
  CLBlastSgemm(layout, PLAIN, PLAIN, m, 2, 2, 1, a, a_offset, a_ld, b, 0, b_ld, 0, c, c_offset, \
               c_ld, queue, &event)
  EXPECT_EQUAL(GEMM(COLUMNS, 0, a, 0, 2, a, 2, c, 0, 2, &queue), CLBlastInvalidDimension);
  EXPECT_EQUAL(GEMM(COLUMNS, 2, a, 0, 1, a, 2, c, 0, 2, &queue), CLBlastInvalidLeadDimA);
  EXPECT_EQUAL(GEMM(COLUMNS, 2, a, 0, 2, a, 1, c, 0, 2, &queue), CLBlastInvalidLeadDimB);
  EXPECT_EQUAL(GEMM(COLUMNS, 2, a, 0, 2, a, 2, c, 0, 1, &queue), CLBlastInvalidLeadDimC);
  EXPECT_EQUAL(GEMM(COLUMNS, 2, a, -1, 2, a, 2, c, 0, 2, &queue), CLBlastInsufficientMemoryA);
  EXPECT_EQUAL(GEMM(COLUMNS, 2, a, 0, 2, a, 3, c, 0, 2, &queue), CLBlastInsufficientMemoryB);
  EXPECT_EQUAL(GEMM(COLUMNS, 2, a, 0, 2, a, 2, c, 1, 2, &queue), CLBlastInsufficientMemoryC);
  EXPECT_EQUAL(GEMM(COLUMNS, 2, NULL, 0, 2, a, 2, c, 0, 2, &queue), CLBlastInvalidMatrixA);
  EXPECT_EQUAL(GEMM(COLUMNS, 2, a, 0, 2, foreign, 2, c, 0, 2, &queue), CLBlastInvalidMatrixB);
  EXPECT_EQUAL(GEMM(COLUMNS, 2, a, 0, 2, a, 2, NULL, 0, 2, &queue), CLBlastInvalidMatrixC);
  EXPECT_EQUAL(GEMM(COLUMNS, 2, a, 0, 2, a, 2, c, 0, 2, &none), CLBlastInvalidCommandQueue);
  EXPECT_EQUAL(GEMM(COLUMNS, 2, a, 0, 2, a, 2, c, 0, 2, NULL), CLBlastInvalidCommandQueue);
  EXPECT_EQUAL(GEMM(0, 2, a, 0, 2, a, 2, c, 0, 2, &queue), CLBlastInvalidValue);

  EXPECT_EQUAL(CLBlastScopy(2, a, 0, 0, c, 0, 1, &queue, &event), CLBlastInvalidIncrementX);
  EXPECT_EQUAL(CLBlastScopy(2, a, 0, 1, c, 0, 0, &queue, &event), CLBlastInvalidIncrementY);
  EXPECT_EQUAL(CLBlastScopy(2, a, 0, 4, c, 0, 1, &queue, &event), CLBlastInsufficientMemoryX);
  EXPECT_EQUAL(CLBlastScopy(2, a, 0, 1, c, 3, 1, &queue, &event), CLBlastInsufficientMemoryY);
  EXPECT_EQUAL(CLBlastScopy(2, NULL, 0, 1, c, 0, 1, &queue, &event), CLBlastInvalidVectorX);
  EXPECT_EQUAL(CLBlastScopy(2, a, 0, 1, NULL, 0, 1, &queue, &event), CLBlastInvalidVectorY);
  EXPECT_EQUAL(CLBlastSnrm2(2, c, 4, a, 0, 1, &queue, &event), CLBlastInsufficientMemoryScalar);
  EXPECT_EQUAL(CLBlastSnrm2(2, NULL, 0, a, 0, 1, &queue, &event), CLBlastInvalidVectorScalar);

#define AXPY(y_offsets, count) \
  CLBlastSaxpyBatched(2, ones, a, zeros, 1, c, y_offsets, 1, count, &queue, &event)
  EXPECT_EQUAL(AXPY(zeros, 0), CLBlastInvalidBatchCount);
  EXPECT_EQUAL(AXPY(beyond, 2), CLBlastInsufficientMemoryY);
  EXPECT_EQUAL(AXPY(zeros, 2), CLBlastInvalidValue);
  EXPECT_EQUAL(CLBlastSgemmStridedBatched(COLUMNS, PLAIN, PLAIN, 1, 1, 1, 1, a, 0, 1, 0, a, 0, 1, 1,
                                          0, c, 0, 1, 2, 3, &queue, &event),
               CLBlastInsufficientMemoryC);
  EXPECT(event == NULL);
  EXPECT_BUFFER(c, float, 5, 6, 7, 8);
}

static void checks_overrides(void) {
  const char *names[] = {"WGS", "VW", "WPT"};
  size_t values[] = {64, 1, 1}, bytes = 1;
#define OVERRIDE(kernel, count) \
  CLBlastOverrideParameters(device, kernel, CLBlastPrecisionSingle, count, names, values)
  EXPECT_EQUAL(OVERRIDE("Xaxpy", 3), CLBlastSuccess);
  EXPECT_EQUAL(OVERRIDE("Xaxpy", 2), CLBlastMissingOverrideParameter);
  EXPECT_EQUAL(OVERRIDE("axpy", 3), CLBlastDatabaseError);
  EXPECT_EQUAL(CLBlastFillCache(device), CLBlastSuccess);
  EXPECT_EQUAL(CLBlastFillCache(NULL), CL_INVALID_DEVICE);
  EXPECT_EQUAL(
      CLBlastSGemmTempBufferSize(COLUMNS, PLAIN, PLAIN, 9, 9, 9, 0, 9, 0, 9, 0, 9, &queue, &bytes),
      0);
  EXPECT_EQUAL(bytes, 0);
}

static void multiplies_batches(void) {
  cl_mem a = BUFFER(float, 1, 2, 3, 4), c = BUFFER(float, 10, 20, 30);
  size_t rows[] = {0, 2}, same[] = {2, 2}, results[] = {2, 0};
  EXPECT_EQUAL(CLBlastSgemmBatched(COLUMNS, PLAIN, PLAIN, 1, 1, 2, (float[]){1, 2}, a, rows, 1, a,
                                   same, 2, (float[]){0, 1}, c, results, 1, 2, &queue, NULL),
               0);
  EXPECT_BUFFER(c, float, 60, 20, 11);
  EXPECT_EQUAL(CLBlastSgemmStridedBatched(COLUMNS, PLAIN, PLAIN, 1, 1, 2, 1, a, 0, 1, 2, a, 0, 2, 0,
                                          0, c, 1, 1, 1, 2, &queue, NULL),
               0);
  EXPECT_BUFFER(c, float, 60, 5, 11);
}

/* CLBlast's program reads an index as a tiny float, so any would pass there. */
static void finds_indices(void) {
  cl_mem x = BUFFER(float, 99, 3, 0, -7, 0, 1, 0, 7, 0, 8),
         found = BUFFER(cl_uint, 9, 9, 9, 9, 9, 9);
  EXPECT_EQUAL(CLBlastiSamax(4, found, 1, x, 1, 2, &queue, NULL), 0);
  EXPECT_EQUAL(CLBlastiSamin(4, found, 0, x, 1, 2, &queue, NULL), 0);
  EXPECT_EQUAL(CLBlastiSmax(4, found, 2, x, 1, 2, &queue, NULL), 0);
  EXPECT_EQUAL(CLBlastiSmin(4, found, 3, x, 1, 2, &queue, NULL), 0);
  EXPECT_EQUAL(CLBlastiHamax(3, found, 4, BUFFER(cl_half, 0x3c00, 0, 0xc000), 0, 1, &queue, NULL),
               0);
  EXPECT_BUFFER(found, cl_uint, 2, 1, 3, 1, 2, 9);
  cl_mem sums = BUFFER(float, 9, 9, 9, 9);
  EXPECT_EQUAL(CLBlastScsum(2, sums, 1, x, 0, 1, &queue, NULL), 0);
  EXPECT_BUFFER(sums, float, 9, 9, 95, 9);
}

/* CLBlast has these as functions that only say that they are not implemented. */
static void rotates_and_solves(void) {
  cl_mem cells = BUFFER(float, 3, 4, 0, 0), x = BUFFER(float, 4, 2);
  EXPECT_EQUAL(CLBlastSrotg(cells, 0, cells, 1, cells, 2, cells, 3, &queue, NULL), 0);
  EXPECT_BUFFER(cells, float, 5, 1 / 0.6, 0.6, 0.8);
  cells = BUFFER(float, 1, 1, 4, 2, 9, 9, 9, 9, 9);
  EXPECT_EQUAL(CLBlastSrotmg(cells, 0, cells, 1, cells, 2, cells, 3, cells, 4, &queue, NULL), 0);
  EXPECT_BUFFER(cells, float, 0.8, 0.8, 5, 2, 0, 9, -0.5, 0.5, 9);
  EXPECT_EQUAL(CLBlastSrotm(1, x, 0, 1, x, 1, 1, cells, 4, &queue, NULL), 0);
  EXPECT_EQUAL(CLBlastSrot(1, x, 0, 1, x, 1, 1, 2, 1, &queue, NULL), 0);
  EXPECT_BUFFER(x, float, 10, -5);
  cl_mem a = BUFFER(float, 2, 1, 2);
  EXPECT_EQUAL(CLBlastStbsv(COLUMNS, CLBlastTriangleLower, PLAIN, CLBlastDiagonalNonUnit, 2, 1, a,
                            0, 2, x, 0, 1, &queue, NULL),
               0);
  EXPECT_EQUAL(CLBlastStpsv(COLUMNS, CLBlastTriangleLower, PLAIN, CLBlastDiagonalNonUnit, 2, a, 0,
                            x, 0, 1, &queue, NULL),
               0);
  EXPECT_BUFFER(x, float, 2.5, -3.75);
}

/* The call is queued behind a gate, so it must return without waiting, and its event must not
 * complete. The result is then read through another queue, on the strength of the event alone. */
static void event_covers_the_call(cl_command_queue_properties properties) {
  cl_command_queue gated = clCreateCommandQueue(context, device, properties, NULL);
  cl_mem x = BUFFER(float, 0, 0, 0), found = BUFFER(cl_uint, 9);
  cl_event gate = clCreateUserEvent(context, NULL), done = NULL;
  float values[] = {1, 2, 3};
  clEnqueueWriteBuffer(gated, x, CL_FALSE, 0, sizeof values, values, 1, &gate, NULL);
  EXPECT_EQUAL(CLBlastiSamax(3, found, 0, x, 0, 1, &gated, &done), 0);
  cl_int status;
  clGetEventInfo(done, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
  EXPECT(status != CL_COMPLETE);
  clSetUserEventStatus(gate, CL_COMPLETE);
  EXPECT_EQUAL(clWaitForEvents(1, &done), CL_SUCCESS);
  EXPECT_BUFFER(found, cl_uint, 2);
  EXPECT_EQUAL(clReleaseEvent(done), CL_SUCCESS);
  clReleaseCommandQueue(gated);
}

static cl_uint references(cl_context held) {
  cl_uint count;
  clGetContextInfo(held, CL_CONTEXT_REFERENCE_COUNT, sizeof count, &count, NULL);
  return count;
}

static void add_in(cl_context own, int rounds) {
  cl_command_queue line = clCreateCommandQueue(own, device, 0, NULL);
  float pair[] = {1, 0};
  cl_mem x = clCreateBuffer(own, CL_MEM_COPY_HOST_PTR, sizeof pair, pair, NULL);
  for (int round = 0; round < rounds; round++) {
    EXPECT_EQUAL(CLBlastSaxpy(1, 1, x, 0, 1, x, 1, 1, &line, NULL), 0);
  }
  clEnqueueReadBuffer(line, x, CL_TRUE, 0, sizeof pair, pair, 0, NULL, NULL);
  EXPECT_EQUAL(pair[1], rounds);
  clReleaseMemObject(x);
  clReleaseCommandQueue(line);
}

static void *add_on_thread(void *own) {
  add_in(own, 100);
  return NULL;
}

static void serves_contexts_and_lets_go_of_them(void) {
  cl_context contexts[] = {new_context(), new_context()};
  pthread_t threads[4];
  for (size_t i = 0; i < COUNT(threads); i++)
    pthread_create(&threads[i], NULL, add_on_thread, contexts[i % 2]);
  for (size_t i = 0; i < COUNT(threads); i++) pthread_join(threads[i], NULL);
  /* A driver drops its own references some time after the work is done. */
  for (int round = 0; round < PATIENCE && references(contexts[0]) > 1; round++) {
    usleep(100000);
    add_in(contexts[1], 1);
  }
  EXPECT_EQUAL(references(contexts[0]), 1);
  EXPECT_EQUAL(CLBlastClearCache(), CLBlastSuccess);
  for (int round = 0; round < PATIENCE && references(contexts[1]) > 1; round++) usleep(100000);
  EXPECT_EQUAL(references(contexts[1]), 1);
}

int main(void) {
  cl_platform_id platform;
  EXPECT_EQUAL(clGetPlatformIDs(1, &platform, NULL), CL_SUCCESS);
  EXPECT_EQUAL(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), CL_SUCCESS);
  context = new_context();
  queue = clCreateCommandQueue(context, device, 0, NULL);
  refuses_bad_arguments();
  checks_overrides();
  multiplies_batches();
  finds_indices();
  rotates_and_solves();
  event_covers_the_call(0);
  event_covers_the_call(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  serves_contexts_and_lets_go_of_them();
  return failures > 0;
}
