/* Parses a --gtest_filter, and matches names against it. */
#include "filter.h"

#include <stdlib.h>
#include <string.h>

/* On a mismatch, the latest star takes one more character. Earlier stars never need to. */
static bool glob_matches(const char *pattern, const char *name) {
  for (const char *star = NULL, *resume = NULL; *name;) {
    if (*pattern == '*') {
      star = ++pattern;
      resume = name;
    } else if (*pattern == '?' || *pattern == *name) {
      pattern++, name++;
    } else if (star) {
      pattern = star;
      name = ++resume;
    } else {
      return false;
    }
  }
  return !pattern[strspn(pattern, "*")];
}

static bool any_matches(const struct patterns *patterns, const char *name) {
  EACH (glob, patterns->globs)
    if (glob_matches(*glob, name)) return true;
  return table_has(&patterns->names, name);
}

/* Splits `list`, which may be NULL, in place. */
static void add_patterns(struct patterns *patterns, char *list) {
  for (const char *pattern; (pattern = strsep(&list, ":"));)
    if (strpbrk(pattern, "*?"))
      PUSH(patterns->globs, pattern);
    else
      table_string(&patterns->names, pattern);
}

struct filter filter_parse(const char *text) {
  struct filter filter = {.text = need(strdup(text))};
  char *rest = filter.text;
  if (*text == '-') PUSH(filter.wanted.globs, "*");
  add_patterns(&filter.wanted, strsep(&rest, "-"));
  add_patterns(&filter.unwanted, rest);
  return filter;
}

static void free_patterns(struct patterns *patterns) {
  table_free(&patterns->names);
  free((void *)patterns->globs.at);
}

void filter_free(struct filter *filter) {
  free_patterns(&filter->wanted);
  free_patterns(&filter->unwanted);
  free(filter->text);
}

bool filter_matches(const struct filter *filter, const char *name) {
  return any_matches(&filter->wanted, name) && !any_matches(&filter->unwanted, name);
}
