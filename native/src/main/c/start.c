/* Finds the Java runtime and the jars, and starts the JVM. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fenv.h>
#include <locale.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "folder.h"
#include "host_state.h"
#include "jvm.h"

/* The JDK that built the library. The build writes its definition. */
extern const char jetblast_build_jdk[];

/* The text is never freed: it is made once, and the JVM may keep it. */
__attribute__((format(printf, 1, 2))) static char *text(const char *format, ...) {
  char *result;
  va_list arguments;
  va_start(arguments, format);
  if (vasprintf(&result, format, arguments) < 0) result = "out of memory";
  va_end(arguments);
  return result;
}

static const char *find_libjvm(void) {
  const char *homes[] = {text("%s/runtime", folder), jetblast_build_jdk, getenv("JAVA_HOME")};
  for (size_t index = 0; index < sizeof homes / sizeof *homes && homes[index]; index++) {
    const char *path = text("%s/lib/server/libjvm.so", homes[index]);
    if (access(path, R_OK) == 0) return path;
  }
  return NULL;
}

static jint create(void *libjvm, JavaVM **vm, JNIEnv **java) {
  char *settings[] = {
      text("-Djava.class.path=%s/jetblast-native.jar:%s/jetblast-core.jar", folder, folder),
      "--enable-native-access=ALL-UNNAMED",
      /* Little is allocated, so the collector with no threads of its own is the best, whichever
       * JAVA_TOOL_OPTIONS picks for other programs. */
      "-XX:+UseSerialGC",
      "-XX:-UseG1GC",
      "-XX:-UseParallelGC",
      "-XX:-UseZGC",
      "-Xmn32m",
      /* The host keeps its standard output, its signals, its limits and a clean /tmp. */
      "-Xlog:disable",
      "-Xlog:all=warning:stderr",
      "-XX:+DisplayVMOutputToStderr",
      "-Xrs",
      "-XX:-MaxFDLimit",
      "-XX:-UsePerfData",
      /* Guard pages would cut the first thread's stack short for the rest of the host's life. */
      "-XX:+UnlockExperimentalVMOptions",
      "-XX:+DisablePrimordialThreadGuardPages",
      text("-Xss%dm", JETBLAST_STACK_MIB),
  };
  enum { COUNT = sizeof settings / sizeof *settings };
  JavaVMOption options[COUNT];
  for (int index = 0; index < COUNT; index++)
    options[index] = (JavaVMOption){settings[index], NULL};
  JavaVMInitArgs arguments = {JNI_VERSION_21, COUNT, options, JNI_FALSE};
  jint (*create_vm)(JavaVM **, void **, void *) = dlsym(libjvm, "JNI_CreateJavaVM");
  return create_vm ? create_vm(vm, (void **)java, &arguments) : JNI_ERR;
}

/* Adds the Vector API as the JVM adds the modules of agents. With --add-modules, every run of the
 * host would begin with a warning that nothing turns off. If this fails, the library says that it
 * runs scalar code. */
static void add_vector_module(JNIEnv *java) {
  jclass modules = (*java)->FindClass(java, "jdk/internal/module/Modules");
  const char *signature = "(Ljava/lang/String;)Ljava/lang/Module;";
  jmethodID load =
      modules ? (*java)->GetStaticMethodID(java, modules, "loadModule", signature) : NULL;
  if (load) {
    (*java)->CallStaticObjectMethod(java, modules, load,
                                    (*java)->NewStringUTF(java, "jdk.incubator.vector"));
  }
  (*java)->ExceptionClear(java);
}

static const char *open_bridge(JNIEnv *java, jetblast_jvm *jvm) {
  jclass bridge = (*java)->FindClass(java, "dev/jetblast/capi/Bridge");
  jmethodID open = bridge ? (*java)->GetStaticMethodID(java, bridge, "open", "()J") : NULL;
  jlong address = open ? (*java)->CallStaticLongMethod(java, bridge, open) : 0;
  if ((*java)->ExceptionCheck(java)) {
    (*java)->ExceptionDescribe(java);
    return text("the jars in %s did not load; they need Java 25 or later", folder);
  }
  jvm->serve = (int (*)(const int64_t *))(intptr_t)address;
  return NULL;
}

const char *jetblast_jvm_start(jetblast_jvm *jvm) {
  if (dlopen("libjvm.so", RTLD_LAZY | RTLD_NOLOAD)) {
    return "this process already has a JVM, and cannot have two; from Java, use jetblast-core.jar";
  }
  const char *jars[] = {"jetblast-native.jar", "jetblast-core.jar"};
  for (size_t index = 0; index < sizeof jars / sizeof *jars; index++) {
    if (access(text("%s/%s", folder, jars[index]), R_OK) != 0) {
      return text("%s is missing from %s; keep it beside the library", jars[index], folder);
    }
  }
  const char *path = find_libjvm();
  if (!path) {
    return text("there is no Java runtime in %s/runtime, %s or JAVA_HOME", folder,
                jetblast_build_jdk);
  }
  void *libjvm = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
  if (!libjvm) return text("%s", dlerror());

  /* The JVM's threads would inherit the host's traps and its flushing of denormals. */
  fesetenv(FE_DFL_ENV);
  /* The JVM encodes paths as this thread does. In the locale "C" it could open only ASCII ones. */
  uselocale(newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL));
  jetblast_save_host_state();
  JNIEnv *java;
  jint status = create(libjvm, &jvm->vm, &java);
  jetblast_restore_host_state();
  if (status != JNI_OK)
    return text("%s did not start (error %d); Java 25 or later is needed", path, status);

  add_vector_module(java);
  const char *problem = open_bridge(java, jvm);
  (*jvm->vm)->DetachCurrentThread(jvm->vm);
  return problem;
}
