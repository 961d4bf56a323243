/* Decides what TZ means: a zone file if there is one of that name, and otherwise a rule. */
#include "zone.h"
#include "rule.h"
#include "table.h"
#include "tzif.h"
#include "util/util.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SYSTEM_ZONE "/etc/localtime"
#define ZONE_FOLDER "/usr/share/zoneinfo"

/* Real files have up to 4 kB, and one with more than this would not fit the table. */
enum { MAX_FILE_SIZE = 1 << 16 };

static const char *add_file(struct gputime_zone *zone, const char *path, bool *exists) {
  int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); /* A pipe must not stall the loader. */
  *exists = file >= 0 || errno != ENOENT;
  if (file < 0) return strerror(errno);
  uint8_t bytes[MAX_FILE_SIZE];
  ssize_t size = read(file, bytes, sizeof bytes);
  const char *error = size < 0 ? strerror(errno) : zone_add_tzif(zone, bytes, (size_t)size);
  close(file);
  return error;
}

/* These mean UTC even on a machine with no zone files. */
static bool means_utc(const char *name) {
  return strcmp(name, "UTC") == 0 || strcmp(name, "Etc/UTC") == 0 || strcmp(name, SYSTEM_ZONE) == 0;
}

static char *describe(const char *name, const char *path, const char *file_error,
                      const char *rule_error) {
  char *shown_name = escaped_copy(name, strlen(name), ESCAPE_QUOTED);
  char *shown_path = escaped_copy(path, strlen(path), ESCAPE_QUOTED);
  char *warning =
      text("no time zone \"%s\", so local time is UTC (%s: %s%s%s)", shown_name, shown_path,
           file_error, rule_error ? "; as a POSIX rule: " : "", rule_error ? rule_error : "");
  free(shown_name);
  free(shown_path);
  return warning;
}

/* Returns false when the zone is to be UTC. */
static bool add_named(struct gputime_zone *zone, const char *name, char **warning) {
  const char *folder = getenv("TZDIR");
  if (!folder || !*folder) folder = ZONE_FOLDER;
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s%s%s", *name == '/' ? "" : folder, *name == '/' ? "" : "/", name);
  bool exists;
  const char *file_error = add_file(zone, path, &exists);
  if (!file_error) return true;
  if (!exists && means_utc(name)) return false;

  zone_begin(zone);
  const char *rule_error = zone_add_rule(zone, name, -GPUTIME_ZONE_FOREVER_S);
  if (!rule_error) return true;
  bool looks_like_rule = !exists && strpbrk(name, "0123456789");
  *warning = describe(name, path, file_error, looks_like_rule ? rule_error : NULL);
  return false;
}

struct gputime_zone *zone_load(const char *tz, char **warning) {
  struct gputime_zone *zone = need(malloc(ZONE_MAX_SIZE));
  *warning = NULL;
  const char *name = tz ? tz + (*tz == ':') : SYSTEM_ZONE;
  zone_begin(zone);
  if (!*name || !add_named(zone, name, warning)) {
    zone_begin(zone);
    zone_add(zone, -GPUTIME_ZONE_FOREVER_S, &(struct gputime_zone_type){.name = "UTC"});
  }
  zone_end(zone);
  return zone;
}
