/* googletest's report of a run, as XML or JSON. */
#ifndef GPUTIME_REPORT_H
#define GPUTIME_REPORT_H

#include "supervisor/plan.h"

/* Empties the file at `path`, so that no stale report outlives a run that is killed. Dies if it
 * holds anything but an older report, or cannot be written. */
void claim_report(const char *path);

/* Writes the plan's results, or its error. The plan may have no entries. */
void write_report(const struct plan *plan, const char *path, bool xml);

#endif
