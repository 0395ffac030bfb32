/* Small BLAS calls are computed in C. Entering the JVM takes longer than they do, the more so
 * before the JIT has seen them, and a program that makes no other call never starts it. */
#pragma once

#include <stdbool.h>
#include <string.h>

/* The names are those of Action.java, Form.java and Role.java. */
typedef enum {
  ROT,
  SWAP,
  SCAL,
  COPY,
  AXPY,
  DOT,
  DOTC,
  NRM2,
  ASUM,
  AMAX,
  GEMV,
  HEMV,
  TRMV,
  TRSV,
  GER,
  GERC,
  HER,
  HER2,
  GEMM,
  SYMM,
  HEMM,
  SYRK,
  HERK,
  SYR2K,
  HER2K,
  TRMM,
  TRSM
} small_action;

typedef enum { PLAIN, BAND, PACKED } small_form;

typedef struct {
  const void *address;
  bool real;
} small_factor;

typedef struct {
  void *address;
  /* The increment or leading dimension. */
  int step;
  small_form form;
} small_operand;

enum { BAD_OPTION = '?' };

/* What the routine lacks is zero. */
typedef struct {
  small_action action;
  /* Fortran's letters, or BAD_OPTION. */
  char layout, trans_a, trans_b, triangle, diagonal, side;
  int m, n, k, kl, ku, kd;
  small_factor alpha, beta, cosine, sine;
  small_operand a, b, c, x, y;
  double _Complex result;
  /* The result of an index search, from 1. */
  int position;
} small_call;

static inline char fortran_option(char given, const char *letters) {
  for (; *letters; letters++) {
    if (given == *letters || given == *letters - 'A' + 'a') return *letters;
  }
  return BAD_OPTION;
}

static inline char cblas_option(unsigned given, unsigned first_code, const char *letters) {
  return given - first_code < strlen(letters) ? letters[given - first_code] : BAD_OPTION;
}

/* False if the environment names a device other than cpu, or asks for Java. */
bool jetblast_takes_small_calls(void);

/* Each does the call and returns true, or writes nothing and leaves it to Java: if it is too large,
 * or has a bad argument to report. */
bool jetblast_small_s(small_call *call);
bool jetblast_small_d(small_call *call);
bool jetblast_small_c(small_call *call);
bool jetblast_small_z(small_call *call);
