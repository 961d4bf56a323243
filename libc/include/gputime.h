/* True time for device code. Header-only: see docs/time.md. */
#ifndef GPUTIME_H
#define GPUTIME_H

#include <gputime/detail/rtc_begin.h>

#include <gputime/detail/base.h> /* Again, if OpenMP's <omp.h> has held off <stdbool.h>. */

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
