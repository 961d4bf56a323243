/* The entry point: the help text, and the choice of command. */
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "options.h"
#include "util/process.h"
#include "util/signals.h"

static const char HELP[] =
    "Runs and tests C on a GPU, with true time.\n"
    "\n"
    "  gputime cc    [--target cpu|sm_90|gfx942|...] -o IMAGE SOURCE... [compiler options]\n"
    "  gputime run   [FLAG...] IMAGE|SOURCE [ARGUMENT...]\n"
    "  gputime test  [FLAG...] IMAGE|SOURCE|FOLDER...\n"
    "  gputime bench [--json] [--cold] [FLAG...] IMAGE|SOURCE|FOLDER...\n"
    "  gputime trace summary [--json] TRACE\n"
    "  gputime trace merge TRACE... -o TRACE\n"
    "  gputime info  [--json]\n"
    "  gputime --help | --version\n"
    "\n"
    "Flags:\n"
    "  --device cpu|cuda[:N]|hsa[:N]  by default, the image's kind or the best one present\n"
    "  --threads[-x|-y|-z] N          threads in a block (1)\n"
    "  --blocks[-x|-y|-z] N           blocks in the grid (1)\n"
    "  --timeout DURATION|off         for each test or benchmark (60s), or the program (off)\n"
    "  --heap SIZE                    what malloc may hand out (1G)\n"
    "  --stack SIZE                   for each thread of code that recurses\n"
    "                                 (32K on NVIDIA, 16K on AMD, 8M on the CPU)\n"
    "  --calibrate DURATION|off       watch the clock this long first, or trust the driver\n"
    "  --no-follow                    sync the clock only between kernels\n"
    "  --sim hz=N[,reported=N|none][,start=TICKS][,drift_ppm=X][,step=TICKS]\n"
    "        [,cycle_hz=N][,cycle_bits=N]  run on the CPU, with these counters\n"
    "  --trace FILE                   write a timeline of `run` or `test`, for Perfetto\n"
    "  --target sm_90|gfx942|...      build sources for this, and not for all that the GPU has\n"
    "  -I FOLDER, -D NAME[=VALUE], --cflag=OPTION  for the compiler\n"
    "  --no-tests                     `run` only main, in an image that has tests too\n"
    "  --json                         print JSON; for `bench`, in Google Benchmark's format\n"
    "  --cold                         `bench` evicts the cache before each iteration\n"
    "\n"
    "For tests, each also as a GTEST_* variable (benchmarks take the first three flags):\n"
    "  --gtest_list_tests  --gtest_filter=PATTERNS  --gtest_also_run_disabled_tests\n"
    "  --gtest_repeat=N  --gtest_shuffle  --gtest_random_seed=N  --gtest_fail_fast\n"
    "  --gtest_brief  --gtest_color=yes|no|auto  --gtest_output=xml|json[:PATH]\n"
    "  --gtest_print_time=0|1  --gtest_flagfile=FILE  --gtest_fail_if_no_test_selected\n"
    "  --shard-by-rank                under mpirun or srun, give each rank a share and a GPU\n"
    "\n"
    "A duration has a unit: 500ms, 2s. The exit status is the program's own; or 1 for failed\n"
    "tests, 124 for a timeout, 125 if gputime cannot go on, 134 for an abort or a fault.\n";

void print_help(void) {
  fputs(HELP, stdout);
  exit(0);
}

int main(int argc, char **argv) {
  static const struct {
    const char *name;
    int (*run)(int argc, char **argv);
  } COMMANDS[] = {{"bench", command_bench}, {"cc", command_cc},     {"info", command_info},
                  {"run", command_run},     {"test", command_test}, {"trace", command_trace}};

  reset_inheritance();
  if (argc < 2) die("no command was given; see `gputime --help`");
  if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help"))
    print_help();
  if (!strcmp(argv[1], "--version")) return puts("gputime " GPUTIME_VERSION) == EOF;
  for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
    if (strcmp(argv[1], COMMANDS[i].name) != 0) continue;
    int status = COMMANDS[i].run(argc - 1, argv + 1);
    remove_scratch();
    finish_output();
    return status;
  }
  die("%s: no such command; see `gputime --help`", argv[1]);
}
