/* Arithmetic in one of the four types. The build defines DOUBLE and COMPLEX as 0 or 1. */
#pragma once

#include <complex.h>
#include <stdbool.h>
#include <tgmath.h>

/* A wide number holds the square of any real, so that norms and quotients need no scaling. */
#if DOUBLE
typedef double real;
#define WIDE long double
#else
typedef float real;
#define WIDE double
#endif

#if COMPLEX
typedef __typeof__((real)0 * I) number;

static inline real real_part(number x) { return creal(x); }
static inline real imaginary_part(number x) { return cimag(x); }
static inline number from_parts(real re, real im) {
  return DOUBLE ? CMPLX(re, im) : CMPLXF(re, im);
}
static inline number conjugate(number x) { return conj(x); }

/* The plain formula, as in Fortran. C's operator calls a function that looks for infinities. */
static inline number times(number x, number y) {
  return from_parts(creal(x) * creal(y) - cimag(x) * cimag(y),
                    creal(x) * cimag(y) + cimag(x) * creal(y));
}

static inline number divided(number x, number y) {
  WIDE re = creal(y), im = cimag(y), square = re * re + im * im;
  return from_parts((creal(x) * re + cimag(x) * im) / square,
                    (cimag(x) * re - creal(x) * im) / square);
}

/* A real factor scales the parts separately, so that an infinity in one leaves the other intact. */
static inline number scaled(number factor, number x) {
  real re = creal(factor);
  return cimag(factor) == 0 ? from_parts(re * creal(x), re * cimag(x)) : times(factor, x);
}
#else
typedef real number;

static inline real real_part(number x) { return x; }
static inline real imaginary_part(number x) { return (void)x, 0; }
static inline number conjugate(number x) { return x; }
static inline number times(number x, number y) { return x * y; }
static inline number divided(number x, number y) { return x / y; }
static inline number scaled(number factor, number x) { return factor * x; }
#endif

static inline number conjugate_if(bool wanted, number x) { return wanted ? conjugate(x) : x; }

static inline real magnitude(number x) {
  return COMPLEX ? fabs(real_part(x)) + fabs(imaginary_part(x)) : fabs(real_part(x));
}

/* y += factor x, from one position up to another. */
static inline void axpy(int from, int to, number factor, const number *restrict x,
                        number *restrict y) {
  for (int i = from; i < to; i++) y[i] += times(factor, x[i]);
}

/* Four sums, so that an addition need not wait for the one before. */
static inline number dot(int from, int to, bool conjugate_x, const number *x, const number *y) {
  number sums[4] = {0};
  int i = from;
  for (; i + 4 <= to; i += 4) {
    for (int lane = 0; lane < 4; lane++) {
      sums[lane] += times(conjugate_if(conjugate_x, x[i + lane]), y[i + lane]);
    }
  }
  number sum = (sums[0] + sums[2]) + (sums[1] + sums[3]);
  for (; i < to; i++) sum += times(conjugate_if(conjugate_x, x[i]), y[i]);
  return sum;
}
