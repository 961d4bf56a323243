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
    /* The next file to be opened would take a closed stream's place. Writes still fail. */
    if (flags < 0) (void)!open("/dev/null", O_RDONLY);
    if (flags >= 0 && flags & O_NONBLOCK && fd != STDIN_FILENO)
      fcntl(fd, F_SETFL, flags & ~O_NONBLOCK);
  }
}

/* Once interrupted, an alarm each second breaks off any write to a reader that has stopped. */
static void on_signal(int number) {
  if (number != SIGALRM) interrupted = number;
  alarm(1);
}

void catch_interrupts(void) {
  struct sigaction action = {.sa_handler = on_signal}, old;
  sigaction(SIGALRM, &action, NULL);
  /* One that nohup or a shell has had us ignore stays ignored. */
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
