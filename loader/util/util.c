/* Messages, dying, and strings. */
#include "util.h"

#include <unistd.h>

/* Only the process that added the hooks calls them. A forked one must not finish or delete its
 * parent's files. */
static LIST(end_hook *) end_hooks;
static pid_t hooks_owner;

void before_untimely_end(end_hook *hook) {
  PUSH(end_hooks, hook);
  hooks_owner = getpid();
}

void prepare_untimely_end(const char *cause) {
  /* A hook is taken off the list before it is called, because it may call die() in turn. */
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

char *vtext(const char *format, va_list arguments) {
  char *result;
  return need(vasprintf(&result, format, arguments) < 0 ? NULL : result);
}

char *text(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *result = vtext(format, arguments);
  va_end(arguments);
  return result;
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

/* The list keeps each string reachable, so that leak checkers do not report it. */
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

bool is_terminal(int fd) { return isatty(fd) && strcmp(variable("TERM") ?: "dumb", "dumb") != 0; }

/* FNV-1a, with a last multiplication to mix its high bits. */
uint64_t hash_of(const char *bytes, size_t size, uint64_t seed) {
  uint64_t hash = 0xcbf29ce484222325 ^ seed * 0x9e3779b97f4a7c15;
  for (size_t i = 0; i < size; i++) hash = (hash ^ (unsigned char)bytes[i]) * 0x100000001b3;
  return (hash ^ hash >> 32) * 0x9e3779b97f4a7c15;
}
