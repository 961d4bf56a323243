/* What a test run prints: googletest's lines, with the device's times. */
#ifndef GPUTIME_CONSOLE_H
#define GPUTIME_CONSOLE_H

#include "supervisor/blame.h"

struct console_settings {
  bool brief, color; /* Print only failures and the summary; use escape codes for colour. */
  enum {
    TIMES_FINE,     /* "96 ns" */
    TIMES_WHOLE_MS, /* "0 ms", which is all that tools made for googletest can read. */
    TIMES_HIDDEN,
  } times;
  strings rerun_flags; /* The user's flags that a command to rerun one test must repeat. */
};

/* Prints the plan's entries as --gtest_list_tests does. It needs no console_open(). */
void console_list(const struct plan *plan);

/* Call this before the plan runs, and give carry_out() the listener. The settings must outlast the
 * run. */
void console_open(const struct console_settings *settings);
listener console_hear;

/* Writes an EVENT_OUTPUT to the stream that it was meant for, and an EVENT_NOTE to stderr. It
 * ignores other events. */
void print_event(const struct event *event, const char *text);

#endif
