/* The callback form, whose checks every other way of attaching shares. */
#include <pthread.h>
#include <string.h>

#include <gputime/host.h>

#include "check.h"
#include "lib/now.h"

static const gputime_page FOR_ANY_COUNTER = GPUTIME_UNSYNCED_PAGE(0, 1);
static const gputime_page FOR_NANOSECONDS = GPUTIME_UNSYNCED_PAGE(1, 1024);

static bool sample(void *ns_per_tick, gputime_reading *reading) {
  reading->ticks = now_ns() / (uintptr_t)ns_per_tick;
  return true;
}

static gputime_clock *open_counter(uintptr_t ns_per_tick) {
  gputime_clock *clock =
      gputime_open_sampler(sample, (void *)ns_per_tick, SECOND / ns_per_tick, NULL, NULL);
  assert_non_null(clock);
  return clock;
}

static bool read_page(void *page, void *to, size_t size, gputime_error *error) {
  (void)error;
  return memcpy(to, page, size);
}

static bool write_page(void *page, const void *from, size_t size, gputime_error *error) {
  (void)error;
  return memcpy(page, from, size);
}

static gputime_target target_of(gputime_page *page) {
  return (gputime_target){sizeof *page, read_page, write_page, page};
}

static bool tells_the_time(const gputime_page *page, uint64_t ns_per_tick) {
  uint64_t ns = now_ns(), ticks = ns / ns_per_tick, error_ns = gputime_page_error_ns(page, ticks);
  return error_ns < SECOND &&
         gputime_line_ns(&page->monotonic, ticks) - ns + error_ns <= 2 * error_ns;
}

static void expect_refusal(gputime_clock *clock, gputime_page page, size_t size, const char *word) {
  gputime_page before = page;
  gputime_target target = target_of(&page);
  gputime_error error;
  target.size = size;
  assert_false(gputime_attach(clock, &target, NULL));
  assert_false(gputime_attach(clock, &target, &error));
  CHECK(error.status == GPUTIME_INVALID && strstr(error.message, word), "%s", error.message);
  assert_memory_equal(&page, &before, sizeof page);
}

CASE(a_page_is_written_and_written_again) {
  gputime_clock *clock = open_counter(40);
  gputime_page page = FOR_ANY_COUNTER;
  gputime_target target = target_of(&page);
  assert_true(gputime_attach(clock, &target, NULL) && tells_the_time(&page, 40));
  gputime_page current;
  assert_true(gputime_sync(clock, NULL) && gputime_attach(clock, &target, NULL));
  gputime_get_page(clock, &current);
  assert_memory_equal(&page, &current, sizeof page);
  gputime_close(clock);
}

CASE(a_page_of_another_kind_is_left_alone) {
  gputime_clock *clock = open_counter(40);
  gputime_page newer = FOR_ANY_COUNTER, larger = FOR_ANY_COUNTER;
  gputime_page older = FOR_ANY_COUNTER;
  older.version = 2;
  expect_refusal(clock, older, sizeof older, "version 2, not 3; build it");
  newer.version++;
  larger.size += 8;
  expect_refusal(clock, newer, sizeof newer, "version 4");
  expect_refusal(clock, larger, sizeof larger, "bytes");
  expect_refusal(clock, FOR_ANY_COUNTER, 8, "has 8 bytes");
  expect_refusal(clock, (gputime_page){0}, sizeof newer, "not a page");
  gputime_close(clock);
}

CASE(code_that_counts_on_nanoseconds_gets_no_other_rate) {
  gputime_clock *slow = open_counter(40), *right = open_counter(1);
  gputime_clock *unknown =
      gputime_open_sampler(sample, (void *)1, 0, &(gputime_options){0, true}, NULL);
  gputime_page page = FOR_NANOSECONDS;
  gputime_target target = target_of(&page);
  expect_refusal(slow, page, sizeof page, "25000000 Hz");
  expect_refusal(unknown, page, sizeof page, " 0 Hz");
  assert_true(gputime_attach(right, &target, NULL) && tells_the_time(&page, 1));
  gputime_close(slow);
  gputime_close(right);
  gputime_close(unknown);
}

static bool fail_to_write(void *page, const void *from, size_t size, gputime_error *error) {
  (void)page, (void)from, (void)size;
  error->vendor_code = 42;
  return false;
}

CASE(a_callbacks_failure_is_passed_on) {
  gputime_clock *clock = open_counter(1);
  gputime_page page = FOR_ANY_COUNTER;
  gputime_target target = {sizeof page, read_page, fail_to_write, &page};
  gputime_error error = {0};
  assert_false(gputime_attach(clock, &target, NULL) || gputime_attach(clock, &target, &error));
  assert_true(error.status == GPUTIME_FAILED && error.vendor_code == 42);
  assert_string_equal(error.call, "write");
  gputime_close(clock);
}

CASE(wrong_arguments_are_refused) {
  gputime_clock *clock = open_counter(1);
  gputime_error errors[6];
  assert_false(gputime_attach(clock, NULL, &errors[0]));
  assert_false(gputime_attach(NULL, &(gputime_target){0}, &errors[1]));
  assert_false(gputime_attach_cuda_module(clock, (void *)errors, NULL, &errors[2]));
  assert_false(gputime_attach_cuda_library(NULL, (void *)errors, NULL, &errors[3]));
  assert_false(gputime_attach_cuda_symbols(clock, NULL, NULL, &errors[4]));
  assert_false(gputime_attach_hsa_executable(clock, 1, NULL, &errors[5]));
  for (int i = 0; i < 6; i++) assert_int_equal(errors[i].status, GPUTIME_INVALID);
  assert_null(gputime_open_cuda(-1, NULL, errors));
  assert_int_equal(errors->status, GPUTIME_NO_DEVICE);
  gputime_close(clock);
}

CASE(a_callers_struct_is_filled_to_its_own_size) {
  gputime_clock *clock = open_counter(40);
  uint64_t words[sizeof(gputime_info) / 8 + 2];
  memset(words, 0xff, sizeof words);
  gputime_get_info_sized(clock, (gputime_info *)words, 16);
  assert_true(words[1] == 25000000 && words[2] == UINT64_MAX);
  gputime_get_info_sized(clock, (gputime_info *)words, sizeof words - 8);
  assert_true(!words[sizeof(gputime_info) / 8] &&
              words[sizeof(gputime_info) / 8 + 1] == UINT64_MAX);
  gputime_close(clock);
}

/* Kernels that take a page by value, and were built for version 2, read these. */
CASE(a_page_keeps_the_places_that_old_kernels_read) {
  assert_int_equal(offsetof(gputime_page, monotonic.origin_ns), 32);
  assert_int_equal(offsetof(gputime_page, monotonic.narrow_rate), 48);
  assert_int_equal(offsetof(gputime_page, reported_hz), 184);
  assert_int_equal(offsetof(gputime_page, cycle_read_cycles), 308);
}

static void *sync_and_attach(void *clock) {
  gputime_page page = FOR_ANY_COUNTER;
  gputime_target target = target_of(&page);
  for (int i = 0; i < 50; i++)
    if (!gputime_sync(clock, NULL) || !gputime_attach(clock, &target, NULL) ||
        !tells_the_time(&page, 10))
      return NULL;
  return clock;
}

CASE(threads_share_a_clock) {
  gputime_clock *clock = open_counter(10);
  pthread_t threads[4];
  void *result;
  for (int i = 0; i < 4; i++)
    assert_false(pthread_create(&threads[i], NULL, sync_and_attach, clock));
  for (int i = 0; i < 4; i++) assert_true(!pthread_join(threads[i], &result) && result);
  gputime_close(clock);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_page_is_written_and_written_again),
      cmocka_unit_test(a_page_of_another_kind_is_left_alone),
      cmocka_unit_test(code_that_counts_on_nanoseconds_gets_no_other_rate),
      cmocka_unit_test(a_callbacks_failure_is_passed_on),
      cmocka_unit_test(wrong_arguments_are_refused),
      cmocka_unit_test(a_callers_struct_is_filled_to_its_own_size),
      cmocka_unit_test(a_page_keeps_the_places_that_old_kernels_read),
      cmocka_unit_test(threads_share_a_clock),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
