/* Ending a program. A thread cannot stop the others, so it tells the host, which ends the
 * process. */
#include <stdlib.h>

#include <gputime/detail/mailbox.h>

#include "../internal.h"

static GPUTIME_ENDS_PROGRAM void leave(enum gputime_subject subject, int status,
                                       bool handlers_done) {
  GPUTIME_EACH_LANE {
    gputime_letter letter = gputime_letter_open(subject);
    gputime_letter_word(&letter, (uint64_t)status);
    gputime_letter_word(&letter, handlers_done);
    gputime_letter_send(&letter);
  }
  gputime_arch_end_thread();
  GPUTIME_PROGRAM_HAS_ENDED();
}

void abort(void) { leave(GPUTIME_ABORT, 0, true); }

void _Exit(int status) { leave(GPUTIME_EXIT, status, true); }

void exit(int status) {
  static uint32_t exiting;
  bool first = !gputime_arch_exchange(&exiting, 1);
  if (first) __gputime_run_exit_handlers();
  leave(GPUTIME_EXIT, status, first);
}
