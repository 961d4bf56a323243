/* Chrome's trace format, as text. */
#ifndef GPUTIME_TRACE_JSON_H
#define GPUTIME_TRACE_JSON_H

#include <gputime/trace.h>

/* Longer names are cut. */
#define LONGEST_NAME 1024

/* Gets the file in pieces. Each event is one piece, and may follow any other. */
struct trace_sink {
  void (*write)(void *context, const char *bytes, size_t size);
  void *context;
};

/* Its context is a FILE. */
void trace_to_file(void *file, const char *bytes, size_t size);

/* A process and a thread, to the viewer. Perfetto needs thread numbers to be unique. */
struct trace_row {
  uint32_t group, id;
};

static const struct trace_row TEST_ROW = {1, 2}, LAUNCH_ROW = {1, 3};

void trace_start(struct trace_sink sink);
void trace_finish(struct trace_sink sink, const gputime_trace_totals *totals);

void trace_name_group(struct trace_sink sink, struct trace_row row, const char *name);
void trace_name_row(struct trace_sink sink, struct trace_row row, const char *name);

/* `name` may be any bytes. `arguments` is the inside of a short JSON object. */
void trace_event(struct trace_sink sink, struct trace_row row, const char *category,
                 const char *name, uint64_t start_ns, uint64_t end_ns, const char *arguments);

#endif
