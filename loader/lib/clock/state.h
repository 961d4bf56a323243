/* The fields of a clock, for the library alone.
 *
 * A clock is made of three parts. Its source (source.h) reads the device's counter. Its observer
 * (observer.h) learns from those reads how the counter relates to the host's clock. If the clock
 * "follows", that is, keeps itself in step, its publisher (publisher.h) passes that on to running
 * kernels, from a thread of its own. */
#ifndef GPUTIME_STATE_H
#define GPUTIME_STATE_H

#include <pthread.h>

#include "clock.h"
#include "past.h"
#include "publisher.h"

struct gputime_clock {
  /* Guards these two during a sync or a publisher's turn. Readers never wait for it. */
  pthread_mutex_t source_lock;
  struct source *source;
  struct publisher publisher;

  /* Guards what follows, and is held only to copy it. */
  pthread_mutex_t lock;
  struct observer observer;
  struct past past;
  gputime_page best;       /* The best estimate. */
  gputime_page page;       /* For kernels: the same, or the publisher's if the clock follows. */
  gputime_page handed_out; /* What gputime_get_page() last gave; zeros if the clock follows. */
  uint64_t hold_until_ns;  /* That call waits until then, so that no kernel sees time step back. */
  gputime_waits *waits;    /* The device address to put in each page, or NULL. */

  /* The thread that takes the publisher's turns. See follow.c. */
  pthread_t thread;
  pthread_cond_t wake;
  bool has_thread, stopping;
  uint64_t due_ns;     /* When the next turn is due. */
  bool inherited;      /* This is a child of the process that opened it. */
  gputime_clock *next; /* In the list of all open clocks. */

  /* These do not change once it is open. */
  struct device *device;     /* The one that it was opened on, or NULL. */
  struct embedded *embedded; /* Set if the device is the clock's own. See embed/embedded.h. */
};

/* Opens a clock that owns `source`; if this fails, it closes the source. A null source means that
 * making it failed, and has already filled in `error`. If the source has a live block, the clock
 * follows. */
gputime_clock *clock_open(struct source *source, const gputime_options *options,
                          gputime_error *error);

/* How long to wait before a kernel may read `page`, so that it sees no earlier time than one that
 * read `old`. It is 0 if `old` is so far ahead that the counter must have jumped. */
uint64_t clock_hold_ns(const gputime_clock *clock, const gputime_page *old,
                       const gputime_page *page);

/* Fails in a child of the process that opened the device, as no driver works after fork(). */
bool clock_reaches_device(const gputime_clock *clock, gputime_error *error);

/* Takes one of the publisher's turns, and returns when the next is due. */
uint64_t clock_turn(gputime_clock *clock);

/* From follow.c. A listed clock is safe across fork(), and its thread is stopped at exit(). */
void clock_list(gputime_clock *clock);
void clock_unlist(gputime_clock *clock);
bool clock_start_thread(gputime_clock *clock, gputime_error *error);
void clock_stop_thread(gputime_clock *clock);

#endif
