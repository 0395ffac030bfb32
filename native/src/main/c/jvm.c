/* Takes a call into the JVM from whatever thread and stack the host is on. */
#define _GNU_SOURCE
#include "jvm.h"

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { WHOLE_STACK = JETBLAST_STACK_MIB << 20 };

/* Java and the kernel compilers run on the caller's stack if it has this much left. */
enum { STACK_NEEDED = 900 << 10 };

static pthread_once_t once = PTHREAD_ONCE_INIT;
static jetblast_jvm jvm;
static const char *problem;

/* Its destructor detaches a thread that ends. */
static pthread_key_t attachment;

static __thread struct {
  /* The stack addresses from which this thread has enough room left to call Java. */
  uintptr_t lowest, highest;
  bool attached;
} this_thread;

/* Runs a function on a new thread and waits. Threads that Java starts from there inherit a mask
 * that leaves the host's signals to the host's threads. */
static bool run_on_new_thread(void *(*function)(void *), void *argument) {
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, WHOLE_STACK);
  pthread_t thread;
  bool started = pthread_create(&thread, &attributes, function, argument) == 0;
  pthread_attr_destroy(&attributes);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  return started && pthread_join(thread, NULL) == 0;
}

static void detach(void *unused) {
  (void)unused;
  this_thread.attached = false;
  if (!problem) (*jvm.vm)->DetachCurrentThread(jvm.vm);
}

static void after_fork(void) {
  problem = "the JVM does not survive fork; fork before the first call, or exec after it";
}

static void *start(void *unused) {
  (void)unused;
  /* The JVM probes the processor by provoking faults. */
  sigset_t faults;
  sigemptyset(&faults);
  sigaddset(&faults, SIGSEGV);
  sigaddset(&faults, SIGBUS);
  sigaddset(&faults, SIGFPE);
  sigaddset(&faults, SIGILL);
  pthread_sigmask(SIG_UNBLOCK, &faults, NULL);
  problem = jetblast_jvm_start(&jvm);
  return NULL;
}

static void start_once(void) {
  pthread_key_create(&attachment, detach);
  pthread_atfork(NULL, NULL, after_fork);
  if (!run_on_new_thread(start, NULL)) problem = "no thread could be made to start the JVM";
}

static void find_stack(void) {
  pthread_attr_t attributes;
  void *low;
  size_t size;
  this_thread.highest = 1;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return;
  pthread_attr_getstack(&attributes, &low, &size);
  pthread_attr_destroy(&attributes);
  this_thread.highest = (uintptr_t)low + size;
  if (syscall(SYS_gettid) == getpid() && size > WHOLE_STACK) size = WHOLE_STACK;
  this_thread.lowest = this_thread.highest - size + STACK_NEEDED;
}

static bool attach(void) {
  if (!this_thread.attached) {
    JNIEnv *java;
    if ((*jvm.vm)->AttachCurrentThreadAsDaemon(jvm.vm, (void **)&java, NULL) != JNI_OK)
      return false;
    pthread_setspecific(attachment, java);
    this_thread.attached = true;
  }
  return true;
}

static int fail(const char *reason) {
  fprintf(stderr, "jetblast: %s\n", reason);
  return JETBLAST_FAILED;
}

typedef struct {
  const int64_t *call;
  int status;
} request;

static void *run_request(void *argument) {
  request *task = argument;
  task->status = attach() ? jvm.serve(task->call) : fail("the JVM could not take another thread");
  return NULL;
}

int jetblast_jvm_call(const int64_t *call) {
  pthread_once(&once, start_once);
  if (problem) return fail(problem);
  if (!this_thread.highest) find_stack();
  uintptr_t frame = (uintptr_t)__builtin_frame_address(0);
  request task = {call, 0};
  if (frame > this_thread.lowest && frame < this_thread.highest) {
    run_request(&task);
  } else if (!run_on_new_thread(run_request, &task)) {
    /* The stack is too short, or is a coroutine's, which the JVM does not know. */
    return fail("no thread could be made for a call from a short stack");
  }
  return task.status;
}
