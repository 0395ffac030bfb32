/* The library as a guest in a process. The argument says how the process is to end; the script
 * "library" checks the status and the output. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fenv.h>
#include <locale.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#include "expect.h"
#include "jetblast.h"

static _Atomic int calls;

/* The first is computed in C, and the second is long enough to need the JVM. */
static void call(void) {
  EXPECT_EQUAL(cblas_ddot(2, (double[]){1, 2}, 1, (double[]){3, 4}, 1), 11);
  EXPECT_EQUAL(cblas_ddot(1000, (double[]){2}, 0, (double[]){3}, 0), 6000);
  calls++;
}

static void *call_on_thread(void *unused) {
  call();
  return unused;
}

static void call_from_short_stacks(void) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, PTHREAD_STACK_MIN * 2);
  pthread_t thread;
  EXPECT(pthread_create(&thread, &attributes, call_on_thread, NULL) == 0);
  pthread_join(thread, NULL);

  static char stack[1 << 16];
  ucontext_t here, coroutine;
  getcontext(&coroutine);
  coroutine.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
  coroutine.uc_link = &here;
  makecontext(&coroutine, call, 0);
  swapcontext(&here, &coroutine);
}

/* Fortran programs keep large arrays on the stack. */
static int call_below(int mebibytes) {
  volatile char filler[1 << 20];
  for (size_t index = 0; index < sizeof filler; index += 1024)
    filler[sizeof filler - 1 - index] = 0;
  call();
  return mebibytes > 0 ? call_below(mebibytes - 1) + filler[sizeof filler - 1] : 0;
}

static int status_of_child_that_calls(void) {
  pid_t child = fork();
  if (child == 0) {
    call();
    _exit(failures);
  }
  int status;
  waitpid(child, &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static void behaves_as_a_guest(void) {
  EXPECT(!dlopen("libjvm.so", RTLD_LAZY | RTLD_NOLOAD));
  EXPECT(chdir("/") == 0);
  feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
  call();
  EXPECT(dlopen("libjvm.so", RTLD_LAZY | RTLD_NOLOAD));
  EXPECT(strcmp(setlocale(LC_ALL, NULL), "C") == 0);
  call_from_short_stacks();
  call_below(20);
  EXPECT_EQUAL(calls, 24);
  printf("done\n");
}

int main(int count, char **arguments) {
  const char *ending = count > 1 ? arguments[1] : "";
  if (strcmp(ending, "guest") == 0) {
    behaves_as_a_guest();
    return failures ? 1 : 42;
  }
  if (strcmp(ending, "small") == 0) {
    double a[] = {1, 2, 3, 4}, c[4];
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, 2, 2, 2, 1, a, 2, a, 2, 0, c, 2);
    EXPECT_ARRAY(c, 7, 10, 15, 22);
    EXPECT(!dlopen("libjvm.so", RTLD_LAZY | RTLD_NOLOAD));
  }
  call();
  if (strcmp(ending, "crash") == 0) *(volatile int *)NULL = 0;
  if (strcmp(ending, "pipe") == 0) raise(SIGPIPE);
  if (strcmp(ending, "terminate") == 0) raise(SIGTERM);
  if (strcmp(ending, "fork") == 0) EXPECT_EQUAL(status_of_child_that_calls(), 1);
  if (strcmp(ending, "mistake") == 0) {
    int one = 1, zero = 0;
    dger_(&one, &one, NULL, NULL, &zero, NULL, &one, NULL, &one);
  }
  return failures > 0;
}
