/* Writing Chrome's trace format. docs/traces.md describes what we put in it. */
#ifndef GPUTIME_TRACE_JSON_H
#define GPUTIME_TRACE_JSON_H

#include <stdio.h>

#include <gputime/trace.h>

/* `otherData.format`. The first format had no such key, and counted from the host's boot. */
#define TRACE_FORMAT 2

/* The rows of the process "gputime", which only the runner has. */
enum trace_row { TEST_ROW = 2, LAUNCH_ROW };

/* A trace that is being written. Write errors are left in `file`, for its owner to check. */
struct trace {
  FILE *file;
  uint64_t base_ns; /* On CLOCK_MONOTONIC: what the file's times count from. */
  void *rows;       /* A tree of the rows of spans that have been named. */
  uint32_t row_count;
  uint8_t named_sms[4096 / 8]; /* A bit for each SM that has been named. */
  uint64_t open;               /* How many spans had not ended. */
};

/* Starts the file, whose times count from just before `start_ns`. trace_finish() must follow, to
 * end it and free the rows. */
void trace_start(struct trace *trace, FILE *file, uint64_t start_ns);
void trace_finish(struct trace *trace, const gputime_trace_totals *totals);

void trace_name_row(struct trace *trace, enum trace_row row, const char *name);

/* Writes an event on one of the runner's rows. `name` may be any bytes, but `category` is not
 * escaped. `arguments` is the inside of a JSON object. */
void trace_event(struct trace *trace, enum trace_row row, const char *category, const char *name,
                 uint64_t start_ns, uint64_t end_ns, const char *arguments);

/* Writes a span or a mark. Returns false if memory runs out. */
bool trace_record(struct trace *trace, const gputime_record *record);

/* Writes nanoseconds as the format's microseconds, with every digit and in any locale. */
void put_microseconds(FILE *file, int64_t ns);

/* CLOCK_REALTIME less CLOCK_MONOTONIC. Only setting the date, or a reboot, changes it. */
uint64_t realtime_lead_ns(void);

#endif
