#include "options.h"

#include <ctype.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "lib/now.h"
#include "util/duration.h"

enum id {
  BLOCKS_X = 256,
  BLOCKS_Y,
  BLOCKS_Z,
  THREADS_X,
  THREADS_Y,
  THREADS_Z,
  DEVICE,
  CALIBRATE,
  SIM,
  TIMEOUT,
  ALSO_DISABLED,
  CFLAG,
  /* A rerun of one test repeats the flags above, and not these. */
  HELP,
  JSON,
  TRACE,
  BY_RANK,
  LIST_TESTS,
  FILTER,
  REPEAT,
  SHUFFLE,
  SEED,
  FAIL_FAST,
  BRIEF,
  COLOR,
  OUTPUT,
  IGNORED,
};

static const struct flag {
  const char *name;
  int has_value;
  enum id id;
  unsigned commands;
} FLAGS[] = {
    {"blocks", required_argument, BLOCKS_X, RUN | TEST | BENCH},
    {"blocks-x", required_argument, BLOCKS_X, RUN | TEST | BENCH},
    {"blocks-y", required_argument, BLOCKS_Y, RUN | TEST | BENCH},
    {"blocks-z", required_argument, BLOCKS_Z, RUN | TEST | BENCH},
    {"threads", required_argument, THREADS_X, RUN | TEST | BENCH},
    {"threads-x", required_argument, THREADS_X, RUN | TEST | BENCH},
    {"threads-y", required_argument, THREADS_Y, RUN | TEST | BENCH},
    {"threads-z", required_argument, THREADS_Z, RUN | TEST | BENCH},
    {"device", required_argument, DEVICE, RUN | TEST | INFO | BENCH},
    {"calibrate", required_argument, CALIBRATE, RUN | TEST | INFO | BENCH},
    {"sim", required_argument, SIM, RUN | TEST | INFO | BENCH},
    {"timeout", required_argument, TIMEOUT, RUN | TEST | BENCH},
    {"cflag", required_argument, CFLAG, RUN | TEST | BENCH},
    {"trace", required_argument, TRACE, RUN | TEST},
    {"help", no_argument, HELP, RUN | TEST | INFO | BENCH},
    {"json", no_argument, JSON, INFO | BENCH},
    {"shard-by-rank", no_argument, BY_RANK, TEST},
    /* `run` takes these for an image that has tests and no main. */
    {"gtest_also_run_disabled_tests", optional_argument, ALSO_DISABLED, RUN | TEST | BENCH},
    {"gtest_brief", optional_argument, BRIEF, RUN | TEST},
    {"gtest_color", required_argument, COLOR, RUN | TEST},
    {"gtest_fail_fast", optional_argument, FAIL_FAST, RUN | TEST},
    {"gtest_filter", required_argument, FILTER, RUN | TEST | BENCH},
    {"gtest_list_tests", optional_argument, LIST_TESTS, RUN | TEST | BENCH},
    {"gtest_output", required_argument, OUTPUT, RUN | TEST},
    {"gtest_random_seed", required_argument, SEED, RUN | TEST},
    {"gtest_repeat", required_argument, REPEAT, RUN | TEST},
    {"gtest_shuffle", optional_argument, SHUFFLE, RUN | TEST},
    /* Editors pass these, which have no meaning here. */
    {"gtest_break_on_failure", optional_argument, IGNORED, RUN | TEST},
    {"gtest_catch_exceptions", optional_argument, IGNORED, RUN | TEST},
    {"gtest_print_time", optional_argument, IGNORED, RUN | TEST},
};

static uint64_t duration_or_off(const char *flag, const char *value) {
  uint64_t ns = 0;
  if (strcasecmp(value, "off") != 0 && !parse_duration(value, &ns))
    die("%s: \"%s\" is not a duration; give a number with its unit, such as 500ms or 2s, or "
        "\"off\"",
        flag, value);
  return ns;
}

static bool wants_color(void) { return is_terminal() && !*(getenv("NO_COLOR") ?: ""); }

/* `flag` is how the user named it. */
static void apply(struct options *options, enum id id, const char *flag, const char *value) {
  struct test_settings *test = &options->test;
  gputime_shape *shape = &test->device.shape;
  switch (id) {
  case BLOCKS_X ... BLOCKS_Z:
    shape->blocks[id - BLOCKS_X] = (uint32_t)parse_integer(flag, value, 1, UINT32_MAX);
    break;
  case THREADS_X ... THREADS_Z:
    shape->threads[id - THREADS_X] = (uint32_t)parse_integer(flag, value, 1, UINT32_MAX);
    break;
  case DEVICE: parse_device(options, value); break;
  case CALIBRATE:
    test->device.clock = (gputime_options){duration_or_off(flag, value), !strcasecmp(value, "off")};
    break;
  case SIM: parse_sim(value); break;
  case TIMEOUT: test->timeout_ns = duration_or_off(flag, value); break;
  case CFLAG: PUSH(options->compile_flags, value); break;
  case IGNORED: break;
  case HELP: print_help();
  case JSON: options->json = true; break;
  case TRACE: options->trace = value; break;
  case BY_RANK: options->by_rank = true; break;
  case ALSO_DISABLED: test->also_disabled = parse_switch(flag, value); break;
  case BRIEF: test->brief = parse_switch(flag, value); break;
  case COLOR:
    test->color = strcasecmp(value, "auto") ? parse_switch(flag, value) : wants_color();
    break;
  case FAIL_FAST: test->fail_fast = parse_switch(flag, value); break;
  case FILTER: test->filter = value; break;
  case LIST_TESTS: test->list = parse_switch(flag, value); break;
  case OUTPUT: options->output = value; break;
  case SEED: test->seed = (uint64_t)parse_integer(flag, value, 0, 99999) ?: test->seed; break;
  case REPEAT: test->repeat = parse_integer(flag, value, INT32_MIN, INT32_MAX); break;
  case SHUFFLE: test->shuffle = parse_switch(flag, value); break;
  }
}

/* GTEST_FILTER stands in for --gtest_filter, and so on. */
static void apply_environment(struct options *options) {
  for (const struct flag *flag = FLAGS; flag < FLAGS + COUNT_OF(FLAGS); flag++) {
    char name[64] = "";
    for (size_t i = 0; flag->name[i]; i++) name[i] = (char)toupper(flag->name[i]);
    const char *value = after(name, "GTEST_") ? getenv(name) : NULL;
    if (value && *value) apply(options, flag->id, name, value);
  }
}

void parse_options(struct options *options, enum command command, int argc, char **argv) {
  *options = (struct options){.test = {.device.shape = ONE_THREAD,
                                       .timeout_ns = command == RUN ? 0 : 60 * SECOND,
                                       .filter = "*",
                                       .repeat = 1,
                                       .seed = now_ns() % 99999 + 1,
                                       .color = wants_color(),
                                       .shards = 1},
                              .benchmarks = command == BENCH};
  if (command == TEST) apply_environment(options);

  struct option table[COUNT_OF(FLAGS) + 1] = {0}, *end = table;
  for (const struct flag *flag = FLAGS; flag < FLAGS + COUNT_OF(FLAGS); flag++)
    if (flag->commands & command)
      *end++ = (struct option){flag->name, flag->has_value, NULL, (int)flag->id};

  bool simulated = false;
  optind = 0;
  /* One dash does as well as two, as with llvm-gpu-loader. */
  for (int id, index;
       (id = getopt_long_only(argc, argv, command == RUN ? "+:hI:D:" : ":hI:D:", table, &index)) !=
       -1;) {
    if (id == '?')
      die("%s: `gputime %s` has no such flag; see `gputime --help`", argv[optind - 1], argv[0]);
    if (id == ':') die("%s: needs a value; see `gputime --help`", argv[optind - 1]);
    if (id == 'h') print_help();
    if (id == 'I' || id == 'D') {
      PUSH(options->compile_flags, text("-%c%s", id, optarg));
      PUSH(options->test.rerun_flags, options->compile_flags.at[options->compile_flags.count - 1]);
      continue;
    }
    char flag[64];
    snprintf(flag, sizeof flag, "--%s", table[index].name);
    apply(options, id, flag, optarg);
    simulated |= id == SIM;
    if (id < HELP) PUSH(options->test.rerun_flags, text("%s=%s", flag, optarg ?: "1"));
  }
  while (optind < argc) PUSH(options->operands, argv[optind++]);

  const struct backend **backend = &options->test.device.backend;
  if (simulated && *backend && *backend != &cpu_backend)
    die("--sim: only the CPU has simulated counters; drop it, or --device");
  if (simulated) *backend = &cpu_backend;
  if (command != INFO && !options->operands.count)
    die("%s: no image or source was named; see `gputime --help`", argv[0]);
}
