// A driver with one device of the given VERSION and COMPILER, whose queries return STATUS.
#include <string.h>

typedef struct {
  void** functions;
} Object;

static void* functions[256];
static Object platform = {functions}, device = {functions};

static int answer(const void* data, size_t size, void* value, size_t* size_out) {
  if (value) memcpy(value, data, size);
  if (size_out) *size_out = size;
  return 0;
}

static int platforms(unsigned room, Object** all, unsigned* count) {
  if (all) *all = &platform;
  if (count) *count = 1;
  return 0;
}

static int platform_info(Object* of, unsigned name, size_t room, void* value, size_t* size) {
  const char* text = name == 0x901 ? VERSION : "cl_khr_icd";
  return answer(text, strlen(text) + 1, value, size);
}

static int devices(Object* of, unsigned long type, unsigned room, Object** all, unsigned* count) {
  if (all) *all = &device;
  if (count) *count = 1;
  return 0;
}

static int device_info(Object* of, unsigned name, size_t room, void* value, size_t* size) {
  const char* text = name == 0x102F ? VERSION : "Stub";
  const int number = name == 0x1028 ? COMPILER : 1;
  if (STATUS) return STATUS;
  if (name >= 0x102B && name <= 0x1030) return answer(text, strlen(text) + 1, value, size);
  return answer(&number, sizeof number, value, size);
}

void* clGetExtensionFunctionAddress(const char* name) {
  functions[1] = platform_info;
  functions[2] = devices;
  functions[3] = device_info;
  if (strcmp(name, "clIcdGetPlatformIDsKHR") == 0) return platforms;
  return strcmp(name, "clGetPlatformInfo") == 0 ? (void*)platform_info : 0;
}
