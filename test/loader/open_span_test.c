/* Where a span that never ended is placed, given only the low 32 bits of its start. */
#include <gputime/abi/span.h>

#include "check.h"
#include "lib/clock/fixed_point.h"
#include "lib/now.h"
#include "lib/trace/spans.h"

#define OPENED (1000 * SECOND)

/* A track has a span from `first_ns` to `ended_ns`, and then one from `start_ns` that hangs. */
static void check_start(uint64_t first_ns, uint64_t ended_ns, uint64_t start_ns) {
  _Alignas(GPUTIME_CELL_SIZE) struct {
    gputime_spans_header header;
    gputime_track_head head;
    gputime_span_record records[2];
    gputime_track_tail tail;
  } buffer = {{0, GPUTIME_TRACK_CELLS + 2},
              {OPENED, (uintptr_t)"", .version = GPUTIME_SPANS_VERSION, .cells = 2, .room = 2},
              {gputime_span_record_of((uintptr_t)"work", OPENED + first_ns),
               {gputime_span_record_of((uintptr_t)"stuck", OPENED + start_ns).begin}}};
  buffer.records[0].end |= (OPENED + ended_ns) & GPUTIME_TIME_MASK;
  gputime_page page = GPUTIME_UNSYNCED_PAGE(1, 1);
  page.monotonic = line_through(OPENED, OPENED, scale_of(1));
  gputime_spans *spans = read_spans(&(struct span_buffer){.at = &buffer, .size = sizeof buffer},
                                    &page, OPENED + 300 * SECOND, NULL);
  assert_true(spans && spans->totals.spans == 2 && spans->records[1].kind == GPUTIME_RECORD_OPEN);
  assert_int_equal(spans->records[1].start_ns, OPENED + start_ns);
  gputime_free_spans(spans);
}

CASE(it_follows_a_long_span) {
  for (uint64_t s = 0; s < 100; s++) check_start(US, s * SECOND + 2 * US, s * SECOND + 3 * US);
}

CASE(it_overlaps_a_long_span) {
  for (uint64_t s = 1; s < 100; s++) check_start(US, s * SECOND, 2 * US);
}

CASE(it_follows_a_pause) { check_start(US, 2 * US, 4 * SECOND); }

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(it_follows_a_long_span),
                                     cmocka_unit_test(it_overlaps_a_long_span),
                                     cmocka_unit_test(it_follows_a_pause)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
