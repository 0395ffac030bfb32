/* Times each routine of LAPACK in two libraries, on square matrices with one right-hand side, and
 * prints how many times as fast the first is. Usage: lapack_cost OURS THEIRS TYPES SIZE... */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* The names for real and for complex types, and a letter for each argument; see argument(). */
static const struct {
  const char *real, *complex, *arguments;
} routines[] = {
    {"getrf", "getrf", "nnanp"},          {"getrs", "getrs", "Nn1anpbn"},
    {"getri", "getri", "nanpwl"},         {"gesv", "gesv", "n1anpbn"},
    {"potrf", "potrf", "Lnan"},           {"potrs", "potrs", "Ln1anbn"},
    {"posv", "posv", "Ln1anbn"},          {"geqrf", "geqrf", "nnanswl"},
    {"orgqr", "ungqr", "nnnantwl"},       {"ormqr", "unmqr", "LNnnnantbnwl"},
    {"gels", "gels", "Nnn1anbnwl"},       {"gelsd", "gelsd", "nn1anbns0owlri"},
    {"syev", "heev", "VLnanswlr"},        {"syev", "heev", "NLnanswlr"},
    {"syevd", "heevd", "VLnanswlrkil"},   {"gesvd", "gesvd", "SSnnansunvnwlr"},
    {"gesvd", "gesvd", "NNnnansunvnwlr"}, {"gesdd", "gesdd", "Snnansunvnwlri"},
};

enum { MOST_ARGUMENTS = 16, ROUNDS = 3 };
static int n, length, one = 1, rank, info, *pivots, *integers;
static char *a, *b, *given, *tau, *values, *u, *v, *work, *rwork;
static double zero;

static void *argument(const char *letter) {
  const char *letters = "n1lk0opabtsuvwri";
  void *addresses[] = {&n, &one, &length, &length, &zero, &rank, pivots, a,
                       b,  tau,  values,  u,       v,     work,  rwork,  integers};
  const char *found = strchr(letters, *letter);
  return found ? addresses[found - letters] : (void *)letter;
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec / 1e9;
}

/* Noise for a, on a diagonal that makes either triangle positive definite, and then more for b.
 * With a column of a as b, a solution would be mostly zeros, which the reference skips. */
static void fill(int parts, int real_bytes) {
  for (long index = 0; index < 2L * n * n * parts; index++) {
    double value = index % (parts * (n + 1)) == 0 ? n : drand48() - 0.5;
    if (real_bytes == sizeof(float)) {
      ((float *)given)[index] = value;
    } else {
      ((double *)given)[index] = value;
    }
  }
  for (int row = 0; row < n; row++) pivots[row] = row + 1;
}

static void call(void *library, char type, const char *name, const char *letters) {
  char symbol[16];
  sprintf(symbol, "%c%s_", type, name);
  void *x[MOST_ARGUMENTS] = {0};
  int count = 0;
  for (; *letters; letters++) {
    if (strchr("cz", type) || !strchr("rk", *letters)) x[count++] = argument(letters);
  }
  x[count] = &info;
  ((void (*)(void *, ...))dlsym(library, symbol))(x[0], x[1], x[2], x[3], x[4], x[5], x[6], x[7],
                                                  x[8], x[9], x[10], x[11], x[12], x[13], x[14],
                                                  x[15]);
  if (info != 0) fprintf(stderr, "%s: info is %d\n", symbol, info), exit(1);
}

/* The shortest of the calls that fit into some time. */
static double measure(void *library, char type, int routine, size_t bytes, double seconds) {
  const char *name = strchr("cz", type) ? routines[routine].complex : routines[routine].real;
  const char *letters = routines[routine].arguments;
  memcpy(a, given, bytes);
  if (strchr(letters, 't')) call(library, type, "geqrf", "nnantwl");
  if (strcmp(name, "potrs") == 0) call(library, type, "potrf", "Lnan");
  char *input = memcpy(malloc(bytes), a, bytes);
  double shortest = 1e9, end = now() + seconds;
  for (int round = 0; round < 2 || now() < end; round++) {
    memcpy(a, input, bytes), memcpy(b, given + bytes, bytes);
    double start = now();
    call(library, type, name, letters);
    double taken = now() - start;
    shortest = taken < shortest ? taken : shortest;
  }
  free(input);
  return shortest;
}

static void compare(void *ours, void *theirs, const char *types, int print) {
  for (size_t routine = 0; routine < sizeof routines / sizeof *routines; routine++) {
    if (print) printf("%d %-6s %-15s", n, routines[routine].real, routines[routine].arguments);
    for (const char *type = types; *type; type++) {
      int parts = strchr("cz", *type) ? 2 : 1, real_bytes = strchr("sc", *type) ? 4 : 8;
      size_t bytes = (size_t)n * n * parts * real_bytes;
      fill(parts, real_bytes);
      double time = measure(ours, *type, routine, bytes, 0.1);
      if (!print) continue;
      printf("  %c %8.1f us %6.2f", *type, time * 1e6,
             measure(theirs, *type, routine, bytes, 0.02) / time);
    }
    if (print) printf("\n");
  }
}

int main(int count, char **arguments) {
  void *ours = dlopen(arguments[1], RTLD_NOW), *theirs = dlopen(arguments[2], RTLD_NOW);
  if (!ours || !theirs) return fprintf(stderr, "%s\n", dlerror()), 1;
  for (int index = 4; index < count; index++) {
    n = atoi(arguments[index]);
    length = 8 * n * n + 200 * n + 2000;
    char **arrays[] = {&a, &b, &given, &tau, &values, &u, &v, &work, &rwork};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) *arrays[i] = calloc(length, 16);
    pivots = calloc(n, sizeof(int)), integers = calloc(length, sizeof(int));
    /* The earlier rounds let the JIT do its work. */
    for (int round = 1; round <= ROUNDS; round++)
      compare(ours, theirs, arguments[3], round == ROUNDS);
  }
  return 0;
}
