/* Prints a run of tests as it goes, line for line as googletest does. */
#include "console.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/now.h"
#include "util/duration.h"
#include "util/signals.h"

#define SLOWEST_SHOWN 3
#define RERUNS_SHOWN 3

enum color { RED = 31, GREEN, YELLOW };

static struct {
  const struct console_settings *settings;
  bool progress;       /* Keep a line such as "test 3 of 9" at the foot of the terminal. */
  bool mid_line;       /* The device's last output did not end in a newline. */
  bool progress_shown; /* That line of progress is on the screen now. */
  size_t suite_start, suite_end; /* The running suite's range of entries. */
  struct tally suite, round;
  struct slow {
    const char *name;
    uint64_t ns;
  } slowest[SLOWEST_SHOWN]; /* Of this round, the slowest first. */
} console;

static const char *plural(size_t count) { return count == 1 ? "" : "s"; }

static void erase_progress(void) {
  if (console.progress_shown) fputs("\r\33[K", stdout);
  console.progress_shown = false;
}

/* Puts the cursor at the start of an empty line. */
static void start_line(void) {
  erase_progress();
  if (console.mid_line) putchar('\n');
  console.mid_line = false;
}

/* The end of a line that has a time: " (96 ns)", or with a suffix " (96 ns total)". */
struct time_text {
  char text[64];
};

static struct time_text timed(uint64_t ns, const char *suffix) {
  struct time_text result = {""};
  if (console.settings->times == TIMES_FINE)
    snprintf(result.text, sizeof result.text, " (%s%s)", format_duration(ns).text, suffix);
  /* An unknown time is 0 ms here, since the tools need a number. */
  if (console.settings->times == TIMES_WHOLE_MS)
    snprintf(result.text, sizeof result.text, " (%llu ms%s)", ns == GPUTIME_UNKNOWN ? 0 : ns / MS,
             suffix);
  return result;
}

/* Prints "[tag] " and the rest as one line. */
__attribute__((format(printf, 3, 4))) static void line(enum color color, const char *tag,
                                                       const char *format, ...) {
  start_line();
  if (console.settings->color)
    printf("\33[0;%dm[%s]\33[m ", color, tag);
  else
    printf("[%s] ", tag);
  va_list arguments;
  va_start(arguments, format);
  vprintf(format, arguments);
  va_end(arguments);
  putchar('\n');
}

void print_event(const struct event *event, const char *text) {
  if (event->kind == EVENT_NOTE) note("%s", text);
  if (event->kind != EVENT_OUTPUT || (interrupted && ferror(stdout))) return;
  if (event->stream == GPUTIME_STDERR) fflush(stdout);
  fwrite(text, 1, event->size, event->stream == GPUTIME_STDERR ? stderr : stdout);
}

static void show_event(const struct event *event, const char *text) {
  if (event->kind == EVENT_NOTE) start_line();
  if (event->kind == EVENT_OUTPUT) erase_progress();
  print_event(event, text);
  if (event->kind == EVENT_OUTPUT && event->stream == GPUTIME_STDOUT)
    console.mid_line = text[event->size - 1] != '\n';
}

void console_list(const struct plan *plan) {
  for (size_t first = 0, end; first < plan->entries.count; first = end) {
    const struct test *test = plan->entries.at[first].job.test;
    printf("%.*s.\n", test->suite_length, test->name);
    end = plan_suite_end(plan, first);
    for (size_t i = first; i < end; i++)
      printf("  %s\n", plan->entries.at[i].job.test->name + test->suite_length + 1);
  }
}

void console_open(const struct console_settings *settings) {
  console.settings = settings;
  console.progress = is_terminal(STDOUT_FILENO);
}

static void show_device(const struct plan *plan) {
  const struct plan_settings *settings = plan->settings;
  line(GREEN, "  DEVICE  ", "%s", plan->device);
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

static void start_round(const struct plan *plan) {
  size_t tests = plan->entries.count, suites = count_suites(plan, tests);
  console.round = (struct tally){0};
  console.suite_end = 0;
  memset(console.slowest, 0, sizeof console.slowest);
  if (plan->settings->repeat != 1)
    printf("\nRepeating all tests (iteration %ld) . . .\n\n", plan->round + 1);
  if (plan->settings->shuffle)
    printf("Note: Randomizing tests' orders with a seed of %lu .\n", plan_seed(plan));
  if (!console.settings->brief)
    line(GREEN, "==========", "Running %zu test%s from %zu test suite%s.", tests, plural(tests),
         suites, plural(suites));
}

static void suite_line(const struct plan *plan, const char *ending) {
  const struct test *test = plan->entries.at[plan->next].job.test;
  size_t tests = console.suite_end - console.suite_start;
  line(GREEN, "----------", "%zu test%s from %.*s%s", tests, plural(tests), test->suite_length,
       test->name, ending);
}

static void start_test(const struct plan *plan) {
  const char *name = plan->entries.at[plan->next].job.test->name;
  if (plan->next >= console.suite_end) {
    console.suite_start = plan->next;
    console.suite_end = plan_suite_end(plan, plan->next);
    console.suite = (struct tally){0};
    if (!console.settings->brief) suite_line(plan, "");
  }
  if (!console.settings->brief) line(GREEN, " RUN      ", "%s", name);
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

static void end_test(const struct plan *plan, const struct outcome *outcome) {
  static const char *const TAGS[] = {
      [PASSED] = "       OK ", [SKIPPED] = "  SKIPPED ", [FAILED] = "  FAILED  "};
  const char *name = plan->entries.at[plan->next].job.test->name;
  enum verdict verdict = outcome->verdict;
  uint64_t ns = outcome->result.elapsed.ns;
  if (outcome->failures_unseen) {
    start_line();
    printf("... and %lu more failures\n", outcome->failures_unseen);
  }
  tally_add(&console.suite, verdict, ns);
  tally_add(&console.round, verdict, ns);
  rank_among_slowest((struct slow){name, ns});
  if (verdict == FAILED || !console.settings->brief)
    line(verdict == FAILED ? RED : GREEN, TAGS[verdict], "%s%s", name, timed(ns, "").text);
  if (plan->next + 1 < console.suite_end || console.settings->brief) return;
  suite_line(plan, timed(console.suite.ns, " total").text);
  putchar('\n');
}

static void list_verdicts(const struct plan *plan, enum verdict verdict, enum color color,
                          const char *tag) {
  size_t count = console.round.verdicts[verdict];
  if (count) line(color, tag, "%zu test%s, listed below:", count, plural(count));
  EACH (entry, plan->entries)
    if (entry->verdict == verdict) line(color, tag, "%s", entry->job.test->name);
}

/* Prints a space and the word, quoted if a shell would otherwise change it. */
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
    EACH (flag, console.settings->rerun_flags) print_shell_word(*flag);
    print_shell_word(entry->job.image->path);
    printf(" --gtest_filter=%s\n", entry->job.test->name);
  }
}

static void end_round(const struct plan *plan, uint64_t wall_ns) {
  const size_t *verdicts = console.round.verdicts;
  size_t suites = count_suites(plan, plan->next), left = plan->entries.count - plan->next;
  line(GREEN, "==========", "%zu test%s from %zu test suite%s ran.%s", plan->next,
       plural(plan->next), suites, plural(suites), timed(wall_ns, " total").text);
  bool ranks = plan->next > SLOWEST_SHOWN && console.settings->times == TIMES_FINE;
  for (int i = 0; ranks && i < SLOWEST_SHOWN && console.slowest[i].name; i++)
    line(GREEN, "  SLOWEST ", "%s (%s)", console.slowest[i].name,
         format_duration(console.slowest[i].ns).text);
  line(GREEN, "  PASSED  ", "%zu test%s.", verdicts[PASSED], plural(verdicts[PASSED]));
  list_verdicts(plan, SKIPPED, GREEN, "  SKIPPED ");
  if (left) line(YELLOW, "  NOT RUN ", "%zu test%s.", left, plural(left));
  list_verdicts(plan, FAILED, RED, "  FAILED  ");
  if (plan->outside_failures.count)
    line(RED, "  FAILED  ", "A constructor or a destructor; see above.");
  if (verdicts[FAILED])
    printf("\n%2zu FAILED TEST%s\n", verdicts[FAILED], verdicts[FAILED] == 1 ? "" : "S");
  if (plan->disabled)
    printf("\n  YOU HAVE %zu DISABLED TEST%s\n", plan->disabled, plan->disabled == 1 ? "" : "S");
  print_reruns(plan);
}

void console_hear(const struct plan *plan, const struct news *news) {
  switch (news->kind) {
  case NEWS_DEVICE: show_device(plan); break;
  case NEWS_ROUND_START: start_round(plan); break;
  case NEWS_ROUND_END: end_round(plan, now_ns() - news->start_ns); break;
  case NEWS_ENTRY_START: start_test(plan); break;
  case NEWS_ENTRY_END: end_test(plan, news->outcome); break;
  case NEWS_FAILURE:
    start_line();
    write_failure(stdout, news->failure);
    break;
  case NEWS_EVENT: show_event(news->event, news->text); break;
  }
}
