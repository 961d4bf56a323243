/* What a run of benchmarks prints: a table, or Google Benchmark's JSON. */
#ifndef GPUTIME_OUTPUT_H
#define GPUTIME_OUTPUT_H

#include <jansson.h>

#include "worker/measure.h"

void table_start(const char *device, int name_width);
void table_add(const char *name, int name_width, const struct measurement *measured);

/* A report with no benchmarks yet. */
json_t *report_start(const char *device, const char *path);
void report_add(json_t *report, const struct entry *entry, const struct measurement *measured);

#endif
