#include "util.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define LARGEST_FILE (2LL << 30)

static void say(const char *format, va_list arguments) {
  char line[4096];
  vsnprintf(line, sizeof line, format, arguments);
  fflush(stdout);
  fprintf(stderr, "gputime: %s\n", line);
}

void note(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  say(format, arguments);
  va_end(arguments);
}

void die(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  say(format, arguments);
  va_end(arguments);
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

bool is_terminal(void) {
  return isatty(STDOUT_FILENO) && strcmp(getenv("TERM") ?: "dumb", "dumb") != 0;
}

char *read_file(const char *path, size_t *size) {
  struct stat status;
  if (stat(path, &status)) die("%s: %s; check the path", path, strerror(errno));
  if (!S_ISREG(status.st_mode)) die("%s: not a file; name an image or a source file", path);
  if (status.st_size > LARGEST_FILE) die("%s: larger than 2 GiB; split it", path);
  FILE *file = fopen(path, "rbe");
  if (!file) die("%s: %s; check its permissions", path, strerror(errno));
  char *bytes = need(malloc((size_t)status.st_size + 1));
  *size = fread(bytes, 1, (size_t)status.st_size, file);
  bytes[*size] = 0; // NOLINT(clang-analyzer-security.ArrayBound): fread gives at most the size.
  if (ferror(file)) die("%s: could not be read; check the disk", path);
  fclose(file);
  return bytes;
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

FILE *create_file(const char *path) {
  char *folder = need(strdup(path));
  for (char *slash = folder; *slash && (slash = strchr(slash + 1, '/'));) {
    *slash = 0;
    mkdir(folder, 0777);
    *slash = '/';
  }
  free(folder);
  FILE *file = fopen(path, "we");
  if (!file) die("%s: %s; choose a path that can be written", path, strerror(errno));
  return file;
}
