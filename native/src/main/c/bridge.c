/* Reports errors as each calling convention expects. Handlers are called from here, after Java has
 * returned, so they may exit or longjmp. */
#include "bridge.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "jvm.h"

/* The reference CBLAS sets this in a row-major call, so that handlers swap the argument positions
 * back. Our positions need no swapping, so it is cleared before a handler runs. */
__attribute__((visibility("default"))) int RowMajorStrg;

CLBlastStatusCode jetblast_call_clblast(const int64_t *call) { return jetblast_jvm_call(call); }

CLBlastStatusCode jetblast_serve_clblast(const int64_t *call) { return jetblast_jvm_call(call); }

/* BLAS cannot report a failure, so exit rather than return a wrong result. */
static int bad_position(const int64_t *call) {
  int position = jetblast_jvm_call(call);
  if (position < 0) exit(EXIT_FAILURE);
  return position;
}

void jetblast_call_cblas(const int64_t *call, const char *name) {
  int position = bad_position(call);
  if (position > 0) {
    RowMajorStrg = 0;
    cblas_xerbla(position, name, "");
  }
}

void jetblast_call_fortran(const int64_t *call, const char *name) {
  int position = bad_position(call);
  if (position > 0) xerbla_(name, &position, strlen(name));
}

static void report(const char *routine, size_t length, int position) {
  while (length > 0 && routine[length - 1] == ' ') length--;
  fprintf(stderr, "jetblast: %.*s: argument %d is not valid\n", (int)length, routine, position);
}

void cblas_xerbla(int position, const char *routine, const char *format, ...) {
  if (position != 0) report(routine, strlen(routine), position);
  va_list arguments;
  va_start(arguments, format);
  vfprintf(stderr, format, arguments);
  va_end(arguments);
}

void xerbla_(const char *routine, const int *position, size_t routine_length) {
  /* C callers often leave the length out. Their names end in a zero, and none is this long. */
  enum { LONGEST_NAME = 32 };
  size_t limit = routine_length < LONGEST_NAME ? routine_length : LONGEST_NAME;
  report(routine, strnlen(routine, limit), *position);
}

void xerbla_array_(const char *routine, const int *routine_length, const int *position) {
  xerbla_(routine, position, (size_t)*routine_length);
}

/* toupper would depend on the locale. */
static char capital(char letter) {
  return letter >= 'a' && letter <= 'z' ? letter - 'a' + 'A' : letter;
}

int lsame_(const char *letter, const char *other) { return capital(*letter) == capital(*other); }
