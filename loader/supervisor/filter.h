/* googletest's filter of test names: "WANTED[:WANTED...][-UNWANTED[:UNWANTED...]]". In a pattern, *
 * stands for any text and ? for any one character. */
#ifndef GPUTIME_FILTER_H
#define GPUTIME_FILTER_H

#include "util/table.h"
#include "util/util.h"

/* One side of a filter. Editors and test sharders pass thousands of whole names. */
struct patterns {
  struct table names; /* Those with no wildcard. */
  strings globs;      /* The rest. */
};

struct filter {
  struct patterns wanted, unwanted; /* Before and after the dash. */
  char *text;                       /* The copy that the globs point into. */
};

/* Any text is a valid filter. Free the result with filter_free(). */
struct filter filter_parse(const char *text);
void filter_free(struct filter *filter);

/* Whether a test's full name matches a wanted pattern and no unwanted one. */
bool filter_matches(const struct filter *filter, const char *name);

#endif
