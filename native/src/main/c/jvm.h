/* The JVM inside the host's process. */
#pragma once

#include <jni.h>
#include <stdint.h>

/* CLBlastUnexpectedError. The reason has been written to standard error. */
enum { JETBLAST_FAILED = -2039 };

/* Runs a call in Java, from any thread, and starts the JVM if this is the first. */
int jetblast_jvm_call(const int64_t *call);

typedef struct {
  JavaVM *vm;
  /* Bridge.serve. */
  int (*serve)(const int64_t *call);
} jetblast_jvm;

/* Starts the JVM on this thread, which must not be the process's first, and detaches from it.
 * Returns null, or why there is no JVM. */
const char *jetblast_jvm_start(jetblast_jvm *jvm);

/* The JVM assumes that the main thread's stack is at most this long. */
enum { JETBLAST_STACK_MIB = 8 };
