/* The command line and the environment. */
#ifndef GPUTIME_OPTIONS_H
#define GPUTIME_OPTIONS_H

#include "report/console.h"

/* Each is a bit, so that a set of them can say which commands take a flag. */
enum command { RUN = 1, TEST = 2, INFO = 4, BENCH = 8 };

struct options {
  struct device_choice device;
  /* Who gave device.ordinal. settle_ordinal() has yet to check one from the last two. */
  enum {
    ORDINAL_BY_DEFAULT,
    ORDINAL_FROM_FLAG,
    ORDINAL_FROM_CTEST,
    ORDINAL_FROM_RANK,
  } ordinal_from;
  struct plan_settings plan; /* Its timeout serves a program too. */
  struct console_settings console;
  bool json, cold, no_tests; /* --json, --cold and --no-tests */
  bool by_rank;              /* --shard-by-rank */
  bool needs_a_test;         /* --gtest_fail_if_no_test_selected */
  const char *output;        /* --gtest_output, or NULL */
  const char *trace;         /* --trace, or NULL */
  const char *target;        /* --target in lower case, or NULL */
  strings compile_flags;     /* -I, -D and --cflag */
  strings operands;          /* The inputs; for RUN, the program and then its arguments. */
};

/* Fills in all of `options`. argv[0] is the command's name. For RUN, the first operand ends the
 * flags. Dies on bad input, but has then already set `output`, so that the report can give the
 * cause. */
void parse_options(struct options *options, enum command command, int argc, char **argv);

/* Prints the text of --help, and exits with status 0. */
_Noreturn void print_help(void);

#endif
