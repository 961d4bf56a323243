#include "json.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "lib/utf8.h"

/* No byte takes more than the six of \u001f. */
struct quoted {
  char text[6 * LONGEST_NAME + 1];
};

/* A byte that is not UTF-8 becomes the text \xNN. */
static const char *quote(struct quoted *quoted, const char *name) {
  char *out = quoted->text;
  for (const char *at = name; *at && at - name < LONGEST_NAME;) {
    unsigned char byte = (unsigned char)*at;
    int length = utf8_length((const unsigned char *)at);
    if (!length)
      out += snprintf(out, 7, "\\\\x%02X", byte);
    else if (byte < ' ' || byte == '"' || byte == '\\')
      out += snprintf(out, 7, "\\u%04x", byte);
    else
      out = mempcpy(out, at, (size_t)length);
    at += length ?: 1;
  }
  *out = 0;
  return quoted->text;
}

__attribute__((format(printf, 2, 3))) static void put(struct trace_sink sink, const char *format,
                                                      ...) {
  char line[sizeof(struct quoted) + 512];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(line, sizeof line, format, arguments);
  va_end(arguments);
  sink.write(sink.context, line, strlen(line));
}

void trace_to_file(void *file, const char *bytes, size_t size) { fwrite(bytes, 1, size, file); }

#define METADATA "{\"ph\":\"M\",\"name\":\"%s\",\"pid\":%u,\"tid\":%u,\"args\":{\"name\":\"%s\"}}"

void trace_start(struct trace_sink sink) {
  put(sink, "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n" METADATA, "process_name",
      TEST_ROW.group, TEST_ROW.id, "gputime");
}

void trace_finish(struct trace_sink sink, const gputime_trace_totals *totals) {
  put(sink,
      "\n],\"otherData\":{\"clock\":\"CLOCK_MONOTONIC\",\"spans\":%lu,\"dropped\":%lu,\"unclosed\":"
      "%lu",
      totals->spans, totals->dropped, totals->unclosed);
  if (totals->step_ns)
    put(sink, ",\"error_ns\":%lu,\"step_ns\":%lu", totals->error_ns, totals->step_ns);
  put(sink, "}}\n");
}

void trace_name_group(struct trace_sink sink, struct trace_row row, const char *name) {
  put(sink, ",\n" METADATA, "process_name", row.group, row.id, name);
}

void trace_name_row(struct trace_sink sink, struct trace_row row, const char *name) {
  put(sink, ",\n" METADATA, "thread_name", row.group, row.id, name);
}

/* The format counts microseconds. Integers keep every digit, in any locale. */
void trace_event(struct trace_sink sink, struct trace_row row, const char *category,
                 const char *name, uint64_t start_ns, uint64_t end_ns, const char *arguments) {
  struct quoted quoted;
  uint64_t ns = end_ns - start_ns;
  put(sink,
      ",\n{\"ph\":\"X\",\"cat\":\"%s\",\"name\":\"%s\",\"pid\":%u,\"tid\":%u,\"ts\":%lu.%03lu,"
      "\"dur\":%lu.%03lu,\"args\":{%s}}",
      category, quote(&quoted, name), row.group, row.id, start_ns / 1000, start_ns % 1000,
      ns / 1000, ns % 1000, arguments);
}
