#include "console.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "supervisor/supervisor.h"
#include "util/duration.h"

#define SLOWEST_SHOWN 3
#define RERUNS_SHOWN 3

enum color { RED = 31, GREEN, YELLOW };

static struct {
  bool color, progress; /* Whether to show them. */
  bool mid_line;        /* The device's output has left a line open. */
  bool progress_shown;
  size_t suite_start, suite_end;
  struct tally suite, round;
  struct slow {
    const char *name;
    uint64_t ns;
  } slowest[SLOWEST_SHOWN];
} console;

static const char *plural(size_t count) { return count == 1 ? "" : "s"; }

static void erase_progress(void) {
  if (console.progress_shown) fputs("\r\33[K", stdout);
  console.progress_shown = false;
}

void console_message(const char *text) {
  erase_progress();
  if (console.mid_line) putchar('\n');
  console.mid_line = false;
  fputs(text, stdout);
}

__attribute__((format(printf, 3, 4))) static void line(enum color color, const char *tag,
                                                       const char *format, ...) {
  console_message("");
  if (console.color)
    printf("\33[0;%dm[%s]\33[m ", color, tag);
  else
    printf("[%s] ", tag);
  va_list arguments;
  va_start(arguments, format);
  vprintf(format, arguments);
  va_end(arguments);
  putchar('\n');
}

void console_output(const struct event *event, const char *text) {
  erase_progress();
  print_output(event, text);
  if (event->stream == GPUTIME_STDOUT) console.mid_line = text[event->size - 1] != '\n';
}

void console_list(const struct plan *plan) {
  for (size_t first = 0, end; first < plan->entries.count; first = end) {
    const struct test *test = plan->entries.at[first].test;
    printf("%.*s.\n", test->suite_length, test->name);
    end = plan_suite_end(plan, first);
    for (size_t i = first; i < end; i++)
      printf("  %s\n", plan->entries.at[i].test->name + test->suite_length + 1);
  }
}

void console_device(const struct plan *plan, const char *device) {
  const struct test_settings *settings = plan->settings;
  console.color = settings->color;
  console.progress = is_terminal();
  line(GREEN, "  DEVICE  ", "%s", device);
  if (strcmp(settings->filter, "*") != 0)
    printf("Note: Google Test filter = %s\n", settings->filter);
  if (settings->shards > 1)
    printf("Note: This is test shard %lu of %lu.\n", settings->shard + 1, settings->shards);
}

static size_t count_suites(const struct plan *plan, size_t end) {
  size_t suites = 0;
  for (size_t i = 0; i < end; i = plan_suite_end(plan, i)) suites++;
  return suites;
}

void console_round_start(const struct plan *plan) {
  size_t tests = plan->entries.count, suites = count_suites(plan, tests);
  console.round = (struct tally){0};
  console.suite_end = 0;
  memset(console.slowest, 0, sizeof console.slowest);
  if (plan->settings->repeat != 1)
    printf("\nRepeating all tests (iteration %ld) . . .\n\n", plan->round + 1);
  if (plan->settings->shuffle)
    printf("Note: Randomizing tests' orders with a seed of %lu .\n", plan_seed(plan));
  if (!plan->settings->brief)
    line(GREEN, "==========", "Running %zu test%s from %zu test suite%s.", tests, plural(tests),
         suites, plural(suites));
}

static void suite_line(const struct plan *plan, const char *ending) {
  const struct test *test = plan->entries.at[plan->next].test;
  size_t tests = console.suite_end - console.suite_start;
  line(GREEN, "----------", "%zu test%s from %.*s%s", tests, plural(tests), test->suite_length,
       test->name, ending);
}

void console_test_start(const struct plan *plan) {
  const char *name = plan->entries.at[plan->next].test->name;
  if (plan->next >= console.suite_end) {
    console.suite_start = plan->next;
    console.suite_end = plan_suite_end(plan, plan->next);
    console.suite = (struct tally){0};
    if (!plan->settings->brief) suite_line(plan, "");
  }
  if (!plan->settings->brief) line(GREEN, " RUN      ", "%s", name);
  if (!console.progress || console.mid_line) return;
  erase_progress();
  printf("test %zu of %zu, %zu failed", plan->next + 1, plan->entries.count,
         console.round.verdicts[FAILED]);
  console.progress_shown = true;
}

static void rank_among_slowest(struct slow test) {
  for (int i = 0; i < SLOWEST_SHOWN && test.ns != GPUTIME_UNKNOWN; i++) {
    if (test.ns <= console.slowest[i].ns) continue;
    struct slow displaced = console.slowest[i];
    console.slowest[i] = test;
    test = displaced;
  }
}

void console_test_end(const struct plan *plan, enum verdict verdict, uint64_t ns) {
  static const char *const TAGS[] = {
      [PASSED] = "       OK ", [SKIPPED] = "  SKIPPED ", [FAILED] = "  FAILED  "};
  const char *name = plan->entries.at[plan->next].test->name;
  tally_add(&console.suite, verdict, ns);
  tally_add(&console.round, verdict, ns);
  rank_among_slowest((struct slow){name, ns});
  if (verdict == FAILED || !plan->settings->brief)
    line(verdict == FAILED ? RED : GREEN, TAGS[verdict], "%s (%s)", name, format_duration(ns).text);
  if (plan->next + 1 < console.suite_end || plan->settings->brief) return;
  char *ending = text(" (%s total)\n", format_duration(console.suite.ns).text);
  suite_line(plan, ending);
  free(ending);
}

static void list_verdicts(const struct plan *plan, enum verdict verdict, enum color color,
                          const char *tag) {
  size_t count = console.round.verdicts[verdict];
  if (count) line(color, tag, "%zu test%s, listed below:", count, plural(count));
  EACH (entry, plan->entries)
    if (entry->verdict == verdict) line(color, tag, "%s", entry->test->name);
}

static void print_shell_word(const char *word) {
  static const char SAFE[] =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/@";
  bool quote = word[strspn(word, SAFE)];
  fputs(quote ? " '" : " ", stdout);
  for (; *word; word++) *word == '\'' ? fputs("'\\''", stdout) : putchar(*word);
  if (quote) putchar('\'');
}

static void print_reruns(const struct plan *plan) {
  int shown = 0;
  EACH (entry, plan->entries) {
    if (entry->verdict != FAILED || shown++ >= RERUNS_SHOWN) continue;
    fputs(shown == 1 ? "\nTo run a failed test again:\n " : " ", stdout);
    print_shell_word(program_invocation_name);
    print_shell_word("test");
    EACH (flag, plan->settings->rerun_flags) print_shell_word(*flag);
    print_shell_word(entry->image->path);
    printf(" --gtest_filter=%s\n", entry->test->name);
  }
}

void console_round_end(const struct plan *plan, uint64_t wall_ns) {
  const size_t *verdicts = console.round.verdicts;
  size_t suites = count_suites(plan, plan->next), left = plan->entries.count - plan->next;
  line(GREEN, "==========", "%zu test%s from %zu test suite%s ran. (%s total)", plan->next,
       plural(plan->next), suites, plural(suites), format_duration(wall_ns).text);
  for (int i = 0; i < SLOWEST_SHOWN && plan->next > SLOWEST_SHOWN && console.slowest[i].name; i++)
    line(GREEN, "  SLOWEST ", "%s (%s)", console.slowest[i].name,
         format_duration(console.slowest[i].ns).text);
  line(GREEN, "  PASSED  ", "%zu test%s.", verdicts[PASSED], plural(verdicts[PASSED]));
  list_verdicts(plan, SKIPPED, GREEN, "  SKIPPED ");
  if (left) line(YELLOW, "  NOT RUN ", "%zu test%s.", left, plural(left));
  list_verdicts(plan, FAILED, RED, "  FAILED  ");
  if (plan->stray_failures) line(RED, "  FAILED  ", "A constructor or a destructor; see above.");
  if (verdicts[FAILED])
    printf("\n%2zu FAILED TEST%s\n", verdicts[FAILED], verdicts[FAILED] == 1 ? "" : "S");
  if (plan->disabled)
    printf("\n  YOU HAVE %zu DISABLED TEST%s\n", plan->disabled, plan->disabled == 1 ? "" : "S");
  print_reruns(plan);
}
