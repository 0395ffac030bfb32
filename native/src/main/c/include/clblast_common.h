/* What clblast.h and clblast_c.h share: OpenCL's types, and the version of the API. */
#ifndef JETBLAST_CLBLAST_COMMON_H
#define JETBLAST_CLBLAST_COMMON_H

/* Programs written for CLBlast use functions of OpenCL 1.2, and expect no warning for them. */
#ifndef JETBLAST_OPENCL_TYPES
#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#ifndef CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#endif
#endif
#include <CL/opencl.h>
#endif

#define CLBLAST_VERSION_MAJOR 1
#define CLBLAST_VERSION_MINOR 7
#define CLBLAST_VERSION_PATCH 0

#endif
