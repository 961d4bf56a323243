/* The host's time, stopwatches, deadlines and the calendar, for device code. This needs no library,
 * and any thread may call any of it. See docs/time.md. */
#ifndef GPUTIME_H
#define GPUTIME_H

#include <gputime/detail/rtc_begin.h>

#include <gputime/detail/base.h> /* Defines `bool`, which our <omp.h> leaves out. */

#include <gputime/calendar.h>
#include <gputime/clock.h>
#include <gputime/deadline.h>
#include <gputime/detail/symbol.h>
#include <gputime/stopwatch.h>

#ifdef GPUTIME_LIST_SYMBOL
GPUTIME_LIST_SYMBOL(gputime_device_page)
#endif

#include <gputime/detail/rtc_end.h>

#endif
