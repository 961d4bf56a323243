/* The file of --gtest_output. Whenever the exit status tells of a failure, so does this file. */
#ifndef GPUTIME_REPORT_FILE_H
#define GPUTIME_REPORT_FILE_H

#include "options.h"

/* From here on, if the command dies or is interrupted, the report gives the plan's results so far
 * and the cause. Both must last as long as the process; neither need be filled in yet. */
void report_file_guard(const struct options *options, struct plan *plan);

/* Names the file and empties it, so that a bad path is found before the run and not after. */
void report_file_open(void);

/* Writes the results. Both do nothing if no report was asked for. */
void report_file_close(void);

#endif
