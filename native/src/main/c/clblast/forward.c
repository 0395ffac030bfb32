/* Passes the calls of libclblast.so.1 to the libjetblast.so beside it, which owns the JVM. That is
 * opened privately rather than linked, so that its BLAS and LAPACK displace nobody's. A program
 * that has loaded it too gets the same copy. */
#define _GNU_SOURCE
#include <pthread.h>
#include <stdio.h>

#include "bridge.h"
#include "folder.h"

static pthread_once_t once = PTHREAD_ONCE_INIT;
static CLBlastStatusCode (*serve)(const int64_t *call);
static char *problem;

static void open_library(void) {
  static char path[sizeof folder + sizeof "/libjetblast.so"];
  snprintf(path, sizeof path, "%s/libjetblast.so", folder);
  void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  serve = library ? dlsym(library, "jetblast_serve_clblast") : NULL;
  if (!serve) problem = strdup(dlerror());
}

CLBlastStatusCode jetblast_call_clblast(const int64_t *call) {
  pthread_once(&once, open_library);
  if (serve) return serve(call);
  fprintf(stderr, "jetblast: libclblast.so.1 needs libjetblast.so beside it: %s\n", problem);
  return CLBlastUnexpectedError;
}
