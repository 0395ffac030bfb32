/* Finds the folder of the library that includes this. It needs _GNU_SOURCE. */
#pragma once

#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* Where this library lies, behind any links. */
static char folder[PATH_MAX];

/* It may have been loaded by a relative path, which is good only until the host changes folder. */
__attribute__((constructor)) static void find_folder(void) {
  Dl_info library;
  if (dladdr(folder, &library) && realpath(library.dli_fname, folder)) *strrchr(folder, '/') = 0;
}
