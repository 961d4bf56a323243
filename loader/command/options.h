/* The command line and the environment. */
#ifndef GPUTIME_OPTIONS_H
#define GPUTIME_OPTIONS_H

#include "report/console.h"

enum command { RUN = 1, TEST = 2, INFO = 4, BENCH = 8 };

struct options {
  struct device_choice device;
  enum {
    ORDINAL_BY_DEFAULT,
    ORDINAL_FROM_FLAG,
    ORDINAL_FROM_CTEST,
    ORDINAL_FROM_RANK,
  } ordinal_from;
  struct plan_settings plan; /* Its timeout serves a program too. */
  struct console_settings console;
  bool json, cold, by_rank, no_tests;
  bool needs_a_test;     /* --gtest_fail_if_no_test_selected */
  const char *output;    /* --gtest_output */
  const char *trace;     /* --trace */
  const char *target;    /* --target */
  strings compile_flags; /* -I, -D and --cflag */
  strings operands;
};

/* argv[0] is the command's name. For RUN, the first operand ends the flags. Dies on bad input, but
 * has then already set `output`, so that the report can say so. */
void parse_options(struct options *options, enum command command, int argc, char **argv);

_Noreturn void print_help(void);

#endif
