/* The command line and the environment. */
#ifndef GPUTIME_OPTIONS_H
#define GPUTIME_OPTIONS_H

#include "supervisor/runner.h"

enum command { RUN = 1, TEST = 2, INFO = 4, BENCH = 8 };

struct options {
  struct test_settings test; /* Its device and timeout serve every command. */
  bool ordinal_given, json, by_rank;
  bool benchmarks;       /* Each image's benchmarks stand in for its tests. */
  const char *output;    /* --gtest_output */
  const char *trace;     /* --trace */
  strings compile_flags; /* -I and -D */
  strings operands;
};

/* argv[0] is the command's name. For RUN, the first operand ends the flags. Dies on bad input. */
void parse_options(struct options *options, enum command command, int argc, char **argv);

/* From values.c. Each dies with a line that names `flag`. */
int64_t parse_integer(const char *flag, const char *value, int64_t least, int64_t most);
bool parse_switch(const char *flag, const char *value);
void parse_device(struct options *options, const char *value);
void parse_sim(const char *value);

/* From schedulers.c: takes the shard, the GPU and the report's name from whoever started us. */
void follow_scheduler(struct options *options);

_Noreturn void print_help(void);

#endif
