/* Resets inherited signal settings, and turns requests to stop into a flag. */
#include "signals.h"

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "util.h"

static const int STOP_SIGNALS[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};

atomic_int interrupted;

void reset_inheritance(void) {
  alarm(0);
  /* If SIGCHLD stayed ignored, no child's status could be had. If SIGPIPE did, a run whose reader
   * has left would go on for ever. */
  signal(SIGCHLD, SIG_DFL);
  signal(SIGPIPE, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, NULL);

  for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
    int flags = fcntl(fd, F_GETFL);
    /* Fill a closed stream's number, or the next file to be opened would get it and receive that
     * stream's output. /dev/null is opened for reading, so that writes still fail. */
    if (flags < 0) (void)!open("/dev/null", O_RDONLY);
    if (flags >= 0 && flags & O_NONBLOCK && fd != STDIN_FILENO)
      fcntl(fd, F_SETFL, flags & ~O_NONBLOCK);
  }
}

/* After an interrupt, SIGALRM comes every second. It makes a blocked write return, so that a reader
 * that has stopped cannot keep us from exiting. */
static void on_signal(int number) {
  if (number != SIGALRM) interrupted = number;
  alarm(1);
}

void catch_interrupts(void) {
  struct sigaction action = {.sa_handler = on_signal}, old;
  sigaction(SIGALRM, &action, NULL);
  /* A signal that was ignored when we started, as under nohup, stays ignored. */
  for (size_t i = 0; i < COUNT_OF(STOP_SIGNALS); i++)
    if (!sigaction(STOP_SIGNALS[i], NULL, &old) && old.sa_handler != SIG_IGN)
      sigaction(STOP_SIGNALS[i], &action, NULL);
}

void ignore_interrupts(void) {
  for (size_t i = 0; i < COUNT_OF(STOP_SIGNALS); i++) signal(STOP_SIGNALS[i], SIG_IGN);
}

void honour_interrupt(void) {
  if (!interrupted) return;
  prepare_untimely_end("the run was interrupted");
  fflush(NULL);
  signal(interrupted, SIG_DFL);
  raise(interrupted);
}

void finish_output(void) {
  fflush(stdout);
  honour_interrupt();
  if (ferror(stdout)) die("the output could not be written; check where it goes");
}
