/* gputime_write_trace(), on buffers that are laid out here and a counter that is the host's clock.
 */
#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include <gputime/abi/span.h>
#include <gputime/trace.h>

#include "check.h"
#include "lib/now.h"

#define GIB (1LL << 30)

/* Amid 6 GiB that cannot be read. */
static char *anchor;
static const char *before, *after;

static _Alignas(GPUTIME_CELL_SIZE) struct {
  gputime_spans_header header;
  gputime_track_head head;
  gputime_span_record records[3];
} buffer;

static gputime_clock *counter;
static gputime_trace_totals totals;
static gputime_error error;
static char path[] = "/tmp/gputime-trace-XXXXXX";

static bool sample(__attribute__((unused)) void *context, gputime_reading *reading) {
  reading->ticks = now_ns();
  return true;
}

static const char *put(int64_t offset, const char *text) {
  char *at = anchor + offset;
  size_t skip = (uintptr_t)at % (size_t)getpagesize();
  assert_false(mprotect(at - skip, skip + strlen(text) + 1, PROT_READ | PROT_WRITE));
  return memcpy(at, text, strlen(text) + 1);
}

static void open_track(uint64_t open_ticks, uint64_t ended) {
  memset(&buffer, 0, sizeof buffer);
  buffer.header.asked_cells = GPUTIME_HEAD_CELLS + 3;
  buffer.head =
      (gputime_track_head){open_ticks, (uintptr_t)anchor, ended, 9, 3, 3, 0xfffffff0, 5, 7};
}

static gputime_span_record record(const char *name, uint64_t start_ticks, uint64_t stop_ticks) {
  uint64_t tag = (uintptr_t)name + buffer.head.tag_bias;
  return (gputime_span_record){(start_ticks & GPUTIME_START_MASK) | tag << GPUTIME_START_BITS,
                               stop_ticks};
}

static bool write_trace(void) {
  return gputime_write_trace(counter, &buffer, sizeof buffer, path, &totals, &error);
}

static double number(const json_t *event, const char *key) {
  return json_number_value(json_object_get(event, key));
}

static const char *name_of(const json_t *events, size_t index) {
  return json_string_value(json_object_get(json_array_get(events, index), "name"));
}

CASE(spans_come_out_on_the_hosts_clock_and_the_buffer_is_emptied) {
  uint64_t start_ns = now_ns();
  open_track(start_ns, 2);
  buffer.records[0] = record(before, start_ns + 10, start_ns + 50);
  buffer.records[1] = record(after, start_ns, start_ns + 700);
  assert_true(write_trace());
  assert_true(totals.spans == 2 && !totals.dropped && !totals.unclosed);

  json_t *trace = json_load_file(path, 0, NULL), *events = json_object_get(trace, "traceEvents");
  const json_t *outer = json_array_get(events, 3), *inner = json_array_get(events, 4);
  assert_string_equal(name_of(events, 3), "after");
  assert_string_equal(name_of(events, 4), "before");
  assert_true(fabs(number(outer, "ts") * 1000 - (double)start_ns) <= (double)totals.error_ns + 2);
  assert_true(fabs(number(inner, "dur") - 0.040) < 0.0015);
  json_decref(trace);

  assert_memory_equal(&buffer, (char[sizeof buffer]){0}, sizeof buffer);
  assert_true(write_trace() && !totals.spans);
}

CASE(names_are_found_however_a_linker_spread_them) {
  put(-(6 << 20), "other data, where the tag first points");
  uint64_t ticks = now_ns();
  open_track(ticks, 3);
  buffer.records[0] = record(put(10 << 20, GPUTIME_NAME_MARK "past a table"), ticks, ticks);
  buffer.records[1] = record(put(2 * GIB, GPUTIME_NAME_MARK "highest"), ticks, ticks);
  buffer.records[2] = record(put(1000 - 2 * GIB, GPUTIME_NAME_MARK "lowest"), ticks, ticks);
  assert_true(write_trace());
  json_t *trace = json_load_file(path, 0, NULL), *events = json_object_get(trace, "traceEvents");
  assert_string_equal(name_of(events, 3), "lowest");
  assert_string_equal(name_of(events, 4), "highest");
  assert_string_equal(name_of(events, 5), "past a table");
  json_decref(trace);
}

CASE(a_name_out_of_reach_is_an_error_that_keeps_the_buffer) {
  uint64_t ticks = now_ns();
  open_track(ticks, 1);
  buffer.records[0] = record(put(3 * GIB - 5000, GPUTIME_NAME_MARK "too far"), ticks, ticks);
  assert_false(write_trace());
  assert_int_equal(error.status, GPUTIME_NOT_FOUND);
  assert_int_equal(buffer.records[0].stop_ticks, ticks);
}

CASE(every_kind_of_loss_is_counted) {
  uint64_t stop_ns = now_ns(), open_ns = stop_ns - GPUTIME_START_MASK - 1000;
  open_track(open_ns, 10);
  buffer.header.homeless = 100;
  buffer.records[0] = buffer.records[1] = record(after, open_ns, open_ns + 5);
  buffer.records[2] = record(after, open_ns, stop_ns); /* It would look 999 ns long. */
  assert_true(write_trace());
  assert_true(totals.spans == 2 && totals.dropped == 108 && !totals.unclosed);

  open_track(stop_ns, 0);
  for (int i = 0; i < 3; i++) buffer.records[i] = record(after, stop_ns, stop_ns);
  assert_true(write_trace());
  assert_true(totals.spans == 3 && totals.unclosed == 1);
}

CASE(bad_input_is_an_error) {
  open_track(now_ns(), 0);
  assert_false(gputime_write_trace(counter, &buffer, sizeof buffer, "/dev/null/x", NULL, &error));
  assert_non_null(strstr(error.message, "/dev/null/x"));
  assert_false(gputime_write_trace(counter, (char *)&buffer + 8, 16, path, NULL, NULL));
  assert_false(gputime_write_trace(NULL, &buffer, sizeof buffer, path, NULL, NULL));
  assert_false(gputime_write_trace(counter, &buffer, sizeof buffer, "/dev/full", NULL, NULL));
  assert_true(buffer.header.asked_cells); /* It is kept for another try. */

  memset(&buffer, 0x55, sizeof buffer);
  assert_false(write_trace());
  assert_int_equal(error.status, GPUTIME_INVALID);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(spans_come_out_on_the_hosts_clock_and_the_buffer_is_emptied),
      cmocka_unit_test(names_are_found_however_a_linker_spread_them),
      cmocka_unit_test(a_name_out_of_reach_is_an_error_that_keeps_the_buffer),
      cmocka_unit_test(every_kind_of_loss_is_counted), cmocka_unit_test(bad_input_is_an_error)};
  if (!(counter = gputime_open_sampler(sample, NULL, SECOND, NULL, NULL)) || close(mkstemp(path)))
    return 1;
  char *memory = mmap(NULL, 6 * GIB, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) return 1;
  anchor = memory + 3 * GIB;
  before = put(-100, GPUTIME_NAME_MARK "before"), after = put(100, GPUTIME_NAME_MARK "after");
  int failures = cmocka_run_group_tests(tests, NULL, NULL);
  gputime_close(counter);
  return failures | unlink(path);
}
