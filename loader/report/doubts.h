/* What a reader should know before trusting a benchmark's figures. */
#ifndef GPUTIME_DOUBTS_H
#define GPUTIME_DOUBTS_H

#include "event.h"

/* Each returns a note, which the caller frees, or NULL if there is nothing to say. */
typedef char *doubt(const struct measurement *measured);
doubt clock_moved;     /* The processor's speed changed between samples. */
doubt clock_held_back; /* It ran well below its top speed. */
doubt body_too_short;  /* Most of the time is that of starting the grid. */

#endif
