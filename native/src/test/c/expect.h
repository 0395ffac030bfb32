/* The checks of the C tests. A program ends with status 1 if any has failed. */
#pragma once

#include <stdio.h>
#include <string.h>

static _Atomic int failures;

#define EXPECT(condition) expect(!!(condition), #condition, __FILE__, __LINE__)
#define EXPECT_EQUAL(actual, expected) expect_equal(actual, expected, __FILE__, __LINE__)

/* Compares the start of an array with a list, bit for bit. */
#define EXPECT_ARRAY(array, ...)                         \
  do {                                                   \
    const __typeof__(*(array)) wanted[] = {__VA_ARGS__}; \
    EXPECT(memcmp(array, wanted, sizeof wanted) == 0);   \
  } while (0)

#define COUNT(array) (sizeof(array) / sizeof *(array))

static inline void expect(int holds, const char *condition, const char *file, int line) {
  if (!holds) {
    failures++;
    fprintf(stderr, "%s:%d: %s\n", file, line, condition);
  }
}

static inline void expect_equal(double actual, double expected, const char *file, int line) {
  if (actual != expected) {
    failures++;
    fprintf(stderr, "%s:%d: %.17g, not %.17g\n", file, line, actual, expected);
  }
}
