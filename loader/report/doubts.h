/* What a reader should know before trusting a benchmark's figures. */
#ifndef GPUTIME_DOUBTS_H
#define GPUTIME_DOUBTS_H

#include "event.h"

/* Each gives a new string, or NULL if there is nothing to say. */
typedef char *doubt(const struct measurement *measured);
doubt clock_moved, clock_held_back, body_too_short;

#endif
