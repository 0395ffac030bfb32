#include <stdatomic.h>
#include <stdlib.h>

#include "small.h"

static bool is_unset_or(const char *variable, const char *value) {
  const char *given = getenv(variable);
  return !given || !*given || strcmp(given, value) == 0;
}

bool jetblast_takes_small_calls(void) {
  enum { UNKNOWN, YES, NO };
  static atomic_int answer;
  if (answer == UNKNOWN) {
    bool on_host = is_unset_or("JETBLAST_DEVICE", "cpu");
    answer = on_host && is_unset_or("JETBLAST_SMALL_CALLS", "c") ? YES : NO;
  }
  return answer == YES;
}
