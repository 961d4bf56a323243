/* A clock's insides, for the library alone. */
#ifndef GPUTIME_STATE_H
#define GPUTIME_STATE_H

#include <pthread.h>

#include "clock.h"
#include "publisher.h"

struct gputime_clock {
  /* Held by whoever syncs or publishes, for as long as that takes. Nothing else waits for it. */
  pthread_mutex_t source_lock;
  struct source *source;
  struct publisher publisher;

  /* Guards what follows, and is held only to copy it. */
  pthread_mutex_t lock;
  struct observer observer;
  gputime_page best;       /* The model's own. */
  gputime_page page;       /* For the device: the same, or the publisher's if there is one. */
  gputime_page handed_out; /* The last page that left, if the clock does not follow; or zeros. */
  uint64_t hold_ns;        /* None may leave before this. */
  gputime_waits *waits;    /* For the page. */

  /* The thread that takes the publisher's turns. See follow.c. */
  pthread_t thread;
  pthread_cond_t wake;
  bool has_thread, stopping;
  uint64_t due_ns;
  bool inherited; /* This is a child of the process that opened it. */
  gputime_clock *next;

  /* These do not change once it is open. */
  struct device *device;     /* The one that it was opened on, or NULL. */
  struct embedded *embedded; /* Set if the device is the clock's own. See embed/embedded.h. */
};

/* Takes over `source`, even if it fails. A null source has already filled in `error`. If the source
 * has a live block, the clock follows. */
gputime_clock *clock_open(struct source *source, const gputime_options *options,
                          gputime_error *error);

/* How long to wait before a kernel reads `page`, if it is to find no earlier time than `old` gave.
 */
uint64_t clock_hold_ns(const gputime_clock *clock, const gputime_page *old,
                       const gputime_page *page);

/* False in a child of the process that opened the device, where its driver is of no use. */
bool clock_reaches_device(const gputime_clock *clock, gputime_error *error);

/* Takes one of the publisher's turns, and returns when the next is due. */
uint64_t clock_turn(gputime_clock *clock);

/* From follow.c. A listed clock is safe across fork(), and its thread is stopped at exit(). */
void clock_list(gputime_clock *clock);
void clock_unlist(gputime_clock *clock);
bool clock_start_thread(gputime_clock *clock, gputime_error *error);
void clock_stop_thread(gputime_clock *clock);

#endif
