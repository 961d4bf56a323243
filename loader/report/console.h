/* What a test run prints: googletest's lines, with the device's times. */
#ifndef GPUTIME_CONSOLE_H
#define GPUTIME_CONSOLE_H

#include "supervisor/plan.h"

void console_list(const struct plan *plan);

void console_device(const struct plan *plan, const char *device);
void console_round_start(const struct plan *plan);
void console_round_end(const struct plan *plan, uint64_t wall_ns);

/* Both are for entry `next`. */
void console_test_start(const struct plan *plan);
void console_test_end(const struct plan *plan, enum verdict verdict, uint64_t ns);

/* What the device printed. */
void console_output(const struct event *event, const char *text);

/* Whole lines of the runner's own. */
void console_message(const char *text);

#endif
