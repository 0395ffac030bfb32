#define _GNU_SOURCE
#include "host_state.h"

#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

/* The JVM installs handlers for these but does not need them, so the host's are restored. */
static const int restored_signals[] = {SIGPIPE, SIGXFSZ, SIGUSR2};
enum { RESTORED = sizeof restored_signals / sizeof *restored_signals };
static struct sigaction restored_actions[RESTORED];

/* The JVM needs these, and passes those that are not its own to the handler that it found. */
static const int fault_signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};

static char *locale;

static void take_default_action(int number) {
  sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
  raise(number);
}

void jetblast_save_host_state(void) {
  /* The JVM adopts the environment's locale, in which printf may write 0,5. */
  locale = strdup(setlocale(LC_ALL, NULL));
  for (int index = 0; index < RESTORED; index++) {
    sigaction(restored_signals[index], NULL, &restored_actions[index]);
  }
  /* With no handler to pass a host's crash to, the JVM would print a report and abort. */
  for (size_t index = 0; index < sizeof fault_signals / sizeof *fault_signals; index++) {
    struct sigaction action;
    sigaction(fault_signals[index], NULL, &action);
    if (action.sa_handler == SIG_DFL) {
      sigaction(fault_signals[index], &(struct sigaction){.sa_handler = take_default_action}, NULL);
    }
  }
}

void jetblast_restore_host_state(void) {
  setlocale(LC_ALL, locale);
  free(locale);
  for (int index = 0; index < RESTORED; index++) {
    sigaction(restored_signals[index], &restored_actions[index], NULL);
  }
}
