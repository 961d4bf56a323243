/* A watch over a runtime of the test's own, whose device writes anything at all to its log. */
#include <string.h>

#include <gputime/abi/test.h>
#include <gputime/watch.h>

#include "check.h"

static gputime_test_record variable;
static int pins, lost; /* Once the device is lost, each call gives that code. */

static int pin(const void *context, void *memory, size_t size, void **on_device) {
  (void)context, (void)size;
  *on_device = memory;
  pins += !lost;
  return lost;
}

static int unpin(const void *context, void *memory) {
  return (void)context, (void)memory, pins--, lost;
}
static int get(const void *context, void *to, size_t size) {
  return lost ?: !memcpy(to, context, size);
}
static int set(const void *context, const void *from, size_t size) {
  return lost ?: !memcpy((void *)context, from, size);
}
static int wait_for(const void *context) { return (void)context, lost; }

static const gputime_runtime RUNTIME = {pin, unpin, get, set, wait_for};
static const gputime_module MODULE = {&RUNTIME, &variable};

static void hear(void *heard, const gputime_failure *failure) {
  assert_int_equal(failure->size, sizeof *failure);
  assert_non_null(strstr(failure->text, "In block "));
  for (int i = 0; i < 3; i++) assert_int_equal(!failure->operands[i], !failure->values[i]);
  ++*(int *)heard;
}

static void scribble(int slot_index) {
  gputime_slot *slot = (gputime_slot *)variable.log + slot_index;
  char *bytes = (char *)slot->words;
  for (size_t i = 0; i < GPUTIME_SLOT_WORDS * 8UL; i++) bytes[i] = (char)(1 + random_bits() % 11);
  slot->state = random_bits() % 600 + 1;
}

CASE(each_failure_is_handed_over_once_and_the_rest_are_counted) {
  gputime_watch *watch = gputime_watch_modules(&MODULE, NULL);
  for (int run = 0; run < 500; run++) {
    int heard = 0;
    uint64_t count;
    scribble(0), scribble(GPUTIME_FATAL_SLOT);
    variable.failures += 40;
    assert_true(gputime_collect(watch, hear, &heard, &count, NULL));
    assert_int_equal(count, 40);
    assert_true(gputime_collect(watch, hear, &heard, &count, NULL));
    assert_int_equal(count, 0);
    assert_int_equal(heard, 2);
  }
  gputime_unwatch(watch);
  assert_int_equal(variable.log, 0);
  assert_int_equal(pins, 0);
}

CASE(failures_outlast_the_device) {
  gputime_watch *watch = gputime_watch_modules(&MODULE, NULL);
  gputime_error error;
  int heard = 0;
  uint64_t count;
  scribble(1);
  lost = 719;
  assert_false(gputime_collect(watch, hear, &heard, &count, &error));
  assert_true(heard == 1 && count == 1 && error.status == GPUTIME_FAULT &&
              error.vendor_code == 719);
  gputime_unwatch(watch);
  assert_null(gputime_watch_modules(&MODULE, &error));
  assert_false(gputime_collect(NULL, hear, &heard, &count, &error));
  assert_int_equal(pins, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_failure_is_handed_over_once_and_the_rest_are_counted),
      cmocka_unit_test(failures_outlast_the_device),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
