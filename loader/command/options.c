/* Reads flags, flag files and their environment variables, from one table. */
#include "options.h"

#include <ctype.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cc/arguments.h"
#include "cc/target.h"
#include "lib/now.h"
#include "util/files.h"
#include "values.h"

enum id {
  BLOCKS_X = 256,
  BLOCKS_Y,
  BLOCKS_Z,
  THREADS_X,
  THREADS_Y,
  THREADS_Z,
  DEVICE,
  CALIBRATE,
  NO_FOLLOW,
  SIM,
  TIMEOUT,
  HEAP,
  STACK,
  ALSO_DISABLED,
  CFLAG,
  TARGET,
  /* The command that the console prints for running a failed test again repeats the flags above,
   * and not those below. */
  HELP,
  JSON,
  COLD,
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
  PRINT_TIME,
  NEEDS_A_TEST,
  NO_TESTS,
  FROM_A_TOOL,
  STREAM,
  IGNORED,
};

static const struct flag {
  const char *name;
  int has_value; /* As getopt_long() has it. */
  enum id id;
  unsigned commands; /* The set of `enum command` that take it. */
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
    {"no-follow", no_argument, NO_FOLLOW, RUN | TEST | BENCH},
    {"sim", required_argument, SIM, RUN | TEST | INFO | BENCH},
    {"timeout", required_argument, TIMEOUT, RUN | TEST | BENCH},
    {"heap", required_argument, HEAP, RUN | TEST | BENCH},
    {"stack", required_argument, STACK, RUN | TEST | BENCH},
    {"cflag", required_argument, CFLAG, RUN | TEST | BENCH},
    {"target", required_argument, TARGET, RUN | TEST | BENCH},
    {"trace", required_argument, TRACE, RUN | TEST},
    {"help", no_argument, HELP, RUN | TEST | INFO | BENCH},
    {"json", no_argument, JSON, INFO | BENCH},
    {"cold", no_argument, COLD, BENCH},
    {"no-tests", no_argument, NO_TESTS, RUN},
    {"shard-by-rank", no_argument, BY_RANK, TEST},
    /* `run` takes these for an image that has tests and no main. */
    {"gtest_also_run_disabled_tests", optional_argument, ALSO_DISABLED, RUN | TEST | BENCH},
    {"gtest_brief", optional_argument, BRIEF, RUN | TEST},
    {"gtest_color", required_argument, COLOR, RUN | TEST},
    {"gtest_fail_fast", optional_argument, FAIL_FAST, RUN | TEST},
    {"gtest_filter", required_argument, FILTER, RUN | TEST | BENCH},
    {"gtest_flagfile", required_argument, IGNORED, RUN}, /* Read by with_flag_files(). */
    {"gtest_list_tests", optional_argument, LIST_TESTS, RUN | TEST | BENCH},
    {"gtest_output", required_argument, OUTPUT, RUN | TEST},
    {"gtest_random_seed", required_argument, SEED, RUN | TEST},
    {"gtest_repeat", required_argument, REPEAT, RUN | TEST},
    {"gtest_shuffle", optional_argument, SHUFFLE, RUN | TEST},
    {"gtest_fail_if_no_test_selected", optional_argument, NEEDS_A_TEST, RUN | TEST},
    {"gtest_print_time", optional_argument, PRINT_TIME, RUN | TEST},
    /* The rest of googletest's have no meaning here. Editors pass the first two. */
    {"gtest_break_on_failure", optional_argument, FROM_A_TOOL, RUN | TEST},
    {"gtest_catch_exceptions", optional_argument, FROM_A_TOOL, RUN | TEST},
    {"gtest_death_test_style", required_argument, IGNORED, RUN | TEST},
    {"gtest_death_test_use_fork", optional_argument, IGNORED, RUN | TEST},
    {"gtest_fail_if_no_test_linked", optional_argument, IGNORED, RUN | TEST}, /* It always does. */
    {"gtest_install_failure_signal_handler", optional_argument, IGNORED, RUN | TEST},
    {"gtest_print_utf8", optional_argument, IGNORED, RUN | TEST},
    {"gtest_recreate_environments_when_repeating", optional_argument, IGNORED, RUN | TEST},
    {"gtest_show_internal_stack_frames", optional_argument, IGNORED, RUN | TEST},
    {"gtest_stack_trace_depth", required_argument, IGNORED, RUN | TEST},
    {"gtest_stream_result_to", required_argument, STREAM, RUN | TEST},
    {"gtest_throw_on_failure", optional_argument, IGNORED, RUN | TEST},
};

/* Bazel's variables, which googletest reads before its own. */
static const struct {
  const char *name, *prefix;
  enum id id;
} BAZEL_VARIABLES[] = {
    {"TESTBRIDGE_TEST_ONLY", "", FILTER},
    {"TESTBRIDGE_TEST_RUNNER_FAIL_FAST", "", FAIL_FAST},
    {"XML_OUTPUT_FILE", "xml:", OUTPUT},
};

static bool wants_color(void) { return is_terminal(STDOUT_FILENO) && !variable("NO_COLOR"); }

/* Editors that parse googletest's output pass certain flags, and understand a time only as "(N
 * ms)". So on seeing such a flag we print that form, unless stdout is a terminal. */
static void format_for_editors(struct console_settings *console) {
  if (console->times == TIMES_FINE && !isatty(STDOUT_FILENO)) console->times = TIMES_WHOLE_MS;
}

/* As in googletest, a number outside the range of seeds wraps into it, and 0 means that we
 * choose. */
static uint64_t seed_of(const char *flag, const char *value, uint64_t otherwise) {
  uint32_t seed = (uint32_t)parse_integer(flag, value, INT32_MIN, INT32_MAX);
  return seed ? (seed - 1) % LARGEST_SEED + 1 : otherwise;
}

static const char *lower_case(const char *word) {
  char *copy = text("%s", word);
  for (char *c = copy; *c; c++) *c = (char)tolower(*c);
  return keep(copy);
}

/* Applies one flag. `flag` is the name that the user gave, of a flag or a variable, for messages.
 * `value` is NULL if there was none. */
static void apply(struct options *options, enum id id, const char *flag, const char *value) {
  struct plan_settings *plan = &options->plan;
  struct console_settings *console = &options->console;
  gputime_shape *shape = &options->device.shape;
  switch (id) {
  case BLOCKS_X ... BLOCKS_Z:
    shape->blocks[id - BLOCKS_X] = (uint32_t)parse_integer(flag, value, 1, UINT32_MAX);
    break;
  case THREADS_X ... THREADS_Z:
    shape->threads[id - THREADS_X] = (uint32_t)parse_integer(flag, value, 1, UINT32_MAX);
    break;
  case DEVICE: parse_device(options, value); break;
  case CALIBRATE:
    options->device.clock.calibrate_ns = parse_duration_or_off(flag, value);
    options->device.clock.trust_reported_hz = !strcasecmp(value, "off");
    break;
  case NO_FOLLOW: options->device.clock.manual_sync = true; break;
  case SIM: parse_sim(value); break;
  case TIMEOUT: plan->timeout_ns = parse_duration_or_off(flag, value); break;
  case HEAP: options->device.heap_size = parse_size(flag, value); break;
  case STACK: options->device.stack_size = parse_size(flag, value); break;
  case CFLAG: add_argument(&options->compile_flags, value); break;
  case TARGET: options->target = lower_case(value); break;
  case HELP: print_help();
  case JSON: options->json = true; break;
  case COLD: options->cold = true; break;
  case TRACE: options->trace = value; break;
  case BY_RANK: options->by_rank = true; break;
  case NO_TESTS: options->no_tests = true; break;
  case ALSO_DISABLED: plan->also_disabled = parse_switch(flag, value); break;
  case BRIEF: console->brief = parse_switch(flag, value); break;
  case COLOR:
    console->color = strcasecmp(value, "auto") ? parse_switch(flag, value) : wants_color();
    if (*flag == '-') format_for_editors(console);
    break;
  case FAIL_FAST: plan->fail_fast = parse_switch(flag, value); break;
  case FILTER: plan->filter = value; break;
  case LIST_TESTS: plan->list = parse_switch(flag, value); break;
  case NEEDS_A_TEST: options->needs_a_test = parse_switch(flag, value); break;
  case OUTPUT: options->output = *value ? value : NULL; break;
  case PRINT_TIME:
    console->times = parse_switch(flag, value) ? TIMES_WHOLE_MS : TIMES_HIDDEN;
    break;
  case SEED: plan->seed = seed_of(flag, value, plan->seed); break;
  case REPEAT: plan->repeat = parse_integer(flag, value, INT32_MIN, INT32_MAX); break;
  case SHUFFLE: plan->shuffle = parse_switch(flag, value); break;
  case FROM_A_TOOL: format_for_editors(console); break;
  case STREAM: note("%s: results are not streamed; --gtest_output writes them", flag); break;
  case IGNORED: break;
  }
}

/* Applies Bazel's variables, and GTEST_FILTER as --gtest_filter and so on. With `only_output` it
 * reads just those that name the report, which cannot fail. */
static void apply_environment(struct options *options, bool only_output) {
  for (size_t i = 0; i < COUNT_OF(BAZEL_VARIABLES); i++) {
    const char *name = BAZEL_VARIABLES[i].name, *value = variable(name);
    if (value && (!only_output || BAZEL_VARIABLES[i].id == OUTPUT))
      apply(options, BAZEL_VARIABLES[i].id, name, WORD("%s%s", BAZEL_VARIABLES[i].prefix, value));
  }
  for (const struct flag *flag = FLAGS; flag < FLAGS + COUNT_OF(FLAGS); flag++) {
    char name[64] = "";
    for (size_t i = 0; flag->name[i]; i++) name[i] = (char)toupper(flag->name[i]);
    const char *value = after(name, "GTEST_") ? variable(name) : NULL;
    if (value && (!only_output || flag->id == OUTPUT)) apply(options, flag->id, name, value);
  }
}

/* A flag file has one flag on each line. */
static void add_flag_file(strings *words, const char *path) {
  char *rest = skip_bom((char *)keep(read_file(path, &(size_t){0})));
  for (char *line; (line = strsep(&rest, "\r\n"));) {
    /* Trim both ends: with a space after it, a filter would match nothing. */
    line += strspn(line, " \t");
    for (char *end = line + strlen(line); end > line && isblank(end[-1]);) *--end = 0;
    if (*line && *line != '-') die("%s: \"%s\" is no flag; give one on each line", path, line);
    if (*line) PUSH(*words, line);
  }
}

/* The arguments, with each --gtest_flagfile replaced by the flags in it. Those of `run` stay as
 * they are, since they may be the program's own. The list lasts until the next call. */
static strings with_flag_files(enum command command, int argc, char **argv) {
  static strings words;
  words.count = 0;
  PUSH(words, argv[0]);
  if (command == TEST && variable("GTEST_FLAGFILE"))
    add_flag_file(&words, variable("GTEST_FLAGFILE"));
  for (int i = 1; i < argc; i++) {
    const char *path = command == RUN ? NULL : after(argv[i], "--gtest_flagfile=");
    path ? add_flag_file(&words, path) : PUSH(words, argv[i]);
  }
  return words;
}

/* Finds the flags that name the report, ahead of the real parsing. If that dies of a bad flag, the
 * report can then say so. */
static void find_output(struct options *options, const char *const *words, size_t count) {
  for (size_t i = 0; i < count; i++) {
    if (after(words[i], "--gtest_output=")) apply(options, OUTPUT, "", strchr(words[i], '=') + 1);
    if (i && !strcmp(words[i - 1], "--gtest_output")) apply(options, OUTPUT, "", words[i]);
    options->by_rank |= !strcmp(words[i], "--shard-by-rank");
  }
}

static void apply_flags(struct options *options, enum command command, strings words) {
  struct option table[COUNT_OF(FLAGS) + 1] = {0}, *end = table;
  for (const struct flag *flag = FLAGS; flag < FLAGS + COUNT_OF(FLAGS); flag++)
    if (flag->commands & command)
      *end++ = (struct option){flag->name, flag->has_value, NULL, (int)flag->id};

  int argc = (int)words.count;
  char **argv = (char **)words.at;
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
      PUSH(options->compile_flags, WORD("-%c%s", id, optarg));
      PUSH(options->console.rerun_flags,
           options->compile_flags.at[options->compile_flags.count - 1]);
      continue;
    }
    char flag[64];
    snprintf(flag, sizeof flag, "--%s", table[index].name);
    apply(options, id, flag, optarg);
    simulated |= id == SIM;
    if (id < HELP) PUSH(options->console.rerun_flags, WORD("%s=%s", flag, optarg ?: "1"));
  }
  while (optind < argc) PUSH(options->operands, argv[optind++]);

  const struct backend **backend = &options->device.backend;
  if (options->target) {
    const struct backend *needed = target_named(options->target)->backend;
    if (*backend && *backend != needed)
      die("--target: %s code does not run on --device %s", options->target, (*backend)->name);
    *backend = needed;
  }
  if (simulated && *backend && *backend != &cpu_backend)
    die("--sim: only the CPU has simulated counters; drop it, or --device");
  if (simulated) *backend = &cpu_backend;
}

void parse_options(struct options *options, enum command command, int argc, char **argv) {
  *options = (struct options){.device = {.shape = ONE_THREAD, .heap_size = 1 << 30},
                              .plan = {.benchmarks = command == BENCH,
                                       .filter = "*",
                                       .repeat = 1,
                                       .seed = now_ns() % LARGEST_SEED + 1,
                                       .shards = 1,
                                       .timeout_ns = command == RUN ? 0 : 60 * SECOND},
                              .console.color = wants_color()};
  apply_environment(options, true);
  find_output(options, (const char **)argv, (size_t)argc);
  strings words = with_flag_files(command, argc, argv);
  if (command == TEST) apply_environment(options, false);
  find_output(options, words.at, words.count);
  apply_flags(options, command, words);
  if (command != INFO && !options->operands.count)
    die("%s: no image or source was named; see `gputime --help`", argv[0]);
}
