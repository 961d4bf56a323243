#include "util.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A forked process inherits the list, but the files that it protects are not that process's. */
static LIST(end_hook *) end_hooks;
static pid_t hooks_owner;

void before_untimely_end(end_hook *hook) {
  PUSH(end_hooks, hook);
  hooks_owner = getpid();
}

void prepare_untimely_end(const char *cause) {
  /* Each leaves the list first, because it may call die() in turn. */
  while (hooks_owner == getpid() && end_hooks.count) end_hooks.at[--end_hooks.count](cause);
}

void note(const char *format, ...) {
  char line[4096];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(line, sizeof line, format, arguments);
  va_end(arguments);
  fflush(stdout);
  fprintf(stderr, "gputime: %s\n", line);
}

void die(const char *format, ...) {
  char line[4096];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(line, sizeof line, format, arguments);
  va_end(arguments);
  note("%s", line);
  prepare_untimely_end(line);
  exit(EXIT_CANNOT_GO_ON);
}

void *need(void *allocation) {
  if (!allocation) die("out of memory");
  return allocation;
}

char *text(const char *format, ...) {
  char *result;
  va_list arguments;
  va_start(arguments, format);
  int length = vasprintf(&result, format, arguments);
  va_end(arguments);
  return need(length < 0 ? NULL : result);
}

const char *after(const char *string, const char *prefix) {
  return strncmp(string, prefix, strlen(prefix)) ? NULL : string + strlen(prefix);
}

bool ends_with(const char *string, const char *suffix) {
  return strlen(string) >= strlen(suffix) &&
         !strcmp(string + strlen(string) - strlen(suffix), suffix);
}

bool is_one_of(const char *word, const char *const *words) {
  while (*words && strcmp(word, *words) != 0) words++;
  return *words;
}

const char *keep(const char *string) {
  static strings kept;
  PUSH(kept, string);
  return string;
}

void add_words(strings *list, const char *const *words) {
  while (*words) PUSH(*list, *words++);
}

void add_list(strings *list, const strings *more) {
  EACH (word, *more) PUSH(*list, *word);
}

char *escaped_copy(const char *bytes, size_t size, enum escaping escaping) {
  char *result = need(malloc(ESCAPED_SIZE(size)));
  escape(result, bytes, size, escaping);
  return result;
}

const char *variable(const char *name) {
  const char *value = getenv(name);
  return value && *value ? value : NULL;
}

bool is_terminal(void) {
  return isatty(STDOUT_FILENO) && strcmp(getenv("TERM") ?: "dumb", "dumb") != 0;
}

uint64_t hash_of(const char *bytes, size_t size, uint64_t seed) {
  uint64_t hash = 0xcbf29ce484222325 ^ seed * 0x9e3779b97f4a7c15;
  for (size_t i = 0; i < size; i++) hash = (hash ^ (unsigned char)bytes[i]) * 0x100000001b3;
  return (hash ^ hash >> 32) * 0x9e3779b97f4a7c15;
}

/* The room is the count rounded up to a power of two. */
void *list_grow(void *items, size_t count, size_t item_size) {
  return count & (count - 1) ? items : need(reallocarray(items, count ? 2 * count : 1, item_size));
}
