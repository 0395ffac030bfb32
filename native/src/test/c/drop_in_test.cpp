// A program that knows only CLBlast. Its argument is the path of libjetblast.so.
#include <clblast.h>
#include <clblast_c.h>
#include <dlfcn.h>

#include <complex>
#include <cstdio>

using namespace clblast;

static int failures;
#define EXPECT(condition) \
  if (!(condition)) failures++, std::fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition)

static cl_device_id device;
static cl_command_queue queue;

template <typename T, size_t length>
static cl_mem upload(T (&values)[length]) {
  cl_context context;
  clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof context, &context, nullptr);
  return clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, nullptr);
}

static void computes() {
  using number = std::complex<float>;
  number values[] = {{1, 2}, {3, 4}};
  cl_mem pair = upload(values);
  EXPECT(Axpy(1, number(0, 1), pair, 0, 1, pair, 1, 1, &queue) == StatusCode::kSuccess);
  EXPECT(CLBlastCaxpy(1, cl_float2{{2, 0}}, pair, 0, 1, pair, 1, 1, &queue, nullptr) == 0);
  clEnqueueReadBuffer(queue, pair, CL_TRUE, 0, sizeof values, values, 0, nullptr, nullptr);
  EXPECT(values[1] == number(3, 9));

  EXPECT(Gemm(Layout::kRowMajor, Transpose::kNo, Transpose::kNo, 1, 1, 2, 1.f, pair, 0, 1, pair, 0,
              1, 0.f, pair, 3, 1, &queue) == StatusCode::kInvalidLeadDimA);
  // CLBlast 1.7 calls these kInvalidIncrementZ and kInsufficientMemoryZ.
  EXPECT(int(Had(1, 1.f, pair, 0, 1, pair, 1, 1, 0.f, pair, 2, 0, &queue)) == -2037);
  EXPECT(int(Had(1, 1.f, pair, 0, 1, pair, 1, 1, 0.f, pair, 4, 1, &queue)) == -2036);
  size_t bytes = 1;
  EXPECT(GemmTempBufferSize<float>(Layout::kRowMajor, Transpose::kNo, Transpose::kNo, 1, 1, 1, 0, 1,
                                   0, 1, 0, 1, &queue, bytes) == StatusCode::kSuccess);
  EXPECT(bytes == 0);
}

static void takes_back_the_parameters_that_it_gives() {
  std::unordered_map<std::string, size_t> parameters;
  EXPECT(RetrieveParameters(device, "Xaxpy", Precision::kSingle, parameters) ==
         StatusCode::kSuccess);
  EXPECT(parameters.size() == 3 && parameters.count("WGS"));
  EXPECT(OverrideParameters(device, "Xaxpy", Precision::kSingle, parameters) ==
         StatusCode::kSuccess);
  EXPECT(OverrideParameters(device, "Xdot", Precision::kSingle, parameters) ==
         StatusCode::kMissingOverrideParameter);
  EXPECT(RetrieveParameters(device, "None", Precision::kSingle, parameters) ==
         StatusCode::kDatabaseError);
}

// A second JVM could not start, and the call would end the program.
static void shares_its_jvm_but_not_its_blas(const char *path) {
  EXPECT(dlopen("libjvm.so", RTLD_LAZY | RTLD_NOLOAD));
  EXPECT(!dlsym(RTLD_DEFAULT, "dgemm_") && !dlsym(RTLD_DEFAULT, "dgetrf_"));
  using dot = double (*)(int, const double *, int, const double *, int);
  double two = 2;
  EXPECT(dot(dlsym(dlopen(path, RTLD_NOW), "cblas_ddot"))(1000, &two, 0, &two, 0) == 4000);
}

int main(int, char **arguments) {
  cl_platform_id platform;
  clGetPlatformIDs(1, &platform, nullptr);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  queue = clCreateCommandQueue(context, device, 0, nullptr);
  computes();
  takes_back_the_parameters_that_it_gives();
  EXPECT(ClearCache() == StatusCode::kSuccess);
  shares_its_jvm_but_not_its_blas(arguments[1]);
  return failures > 0;
}
