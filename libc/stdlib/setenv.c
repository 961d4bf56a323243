/* Changing the environment. Nothing is freed, since another thread may be reading it. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "../calendar/zone.h"
#include "../stdio/reply.h"
#include "lock.h"

static uint32_t environment_lock;

/* A zone that has been loaded. It is never freed, because each struct tm points to a name in it. */
struct known_zone {
  struct known_zone *next;
  const char *tz; /* Null for the system's zone. */
  struct gputime_zone zone;
};

static struct known_zone *ask_for_zone(const char *tz) {
  gputime_letter letter = gputime_letter_open(GPUTIME_LOAD_ZONE);
  gputime_letter_word(&letter, tz != nullptr);
  gputime_letter_text(&letter, tz ? tz : "", GPUTIME_UNKNOWN);
  size_t size = (size_t)gputime_letter_ask(&letter);
  struct known_zone *known = malloc(sizeof *known + size + (tz ? strlen(tz) : 0));
  if (known) {
    reply_read(&(struct reply){&letter}, &known->zone, size);
    known->tz = tz ? strcpy((char *)&known->zone + size, tz) : nullptr;
  }
  gputime_letter_close(&letter);
  return known;
}

/* Switches to the zone of a new TZ. Doing it here spares localtime() and mktime() from reading TZ
 * on every call. */
static bool use_zone(const char *tz) {
  static struct known_zone *all;
  struct known_zone *known = all;
  while (known && (tz && known->tz ? strcmp(tz, known->tz) != 0 : tz != known->tz))
    known = known->next;
  if (!known) {
    if (!(known = ask_for_zone(tz))) return false;
    known->next = all;
    all = known;
  }
  __gputime_chosen_zone = &known->zone;
  tzset();
  return true;
}

/* Puts `entry` in the place of the variable that `name` begins with. A null entry removes it. */
static bool change(const char *name, char *entry) {
  size_t size = strcspn(name, "="), at = 0;
  if (size == 2 && !strncmp(name, "TZ", 2) && !use_zone(entry ? entry + 3 : nullptr)) return false;
  while (environ && environ[at] &&
         (strncmp(environ[at], name, size) != 0 || environ[at][size] != '='))
    at++;
  bool exists = environ && environ[at];
  if (exists && entry) environ[at] = entry;
  if (exists && !entry)
    for (; environ[at]; at++) environ[at] = environ[at + 1];
  if (exists || !entry) return true;

  char **longer = calloc(at + 2, sizeof *longer);
  if (!longer) return false;
  memcpy((void *)longer, (void *)environ, at * sizeof *longer);
  longer[at] = entry;
  environ = longer;
  return true;
}

static bool is_name(const char *name) { return name && *name && !strchr(name, '='); }

static bool set(const char *name, const char *value, bool replace) {
  const char *old = getenv(name);
  if (old && (!replace || !strcmp(old, value))) return true;
  char *entry = malloc(strlen(name) + strlen(value) + sizeof "=");
  return entry && change(name, strcat(strcat(strcpy(entry, name), "="), value));
}

int setenv(const char *name, const char *value, int replace) {
  if (!is_name(name)) return errno = EINVAL, -1;
  bool ok = false;
  LOCKED(&environment_lock) ok = set(name, value, replace);
  return ok ? 0 : -1;
}

/* An entry with no '=' removes the variable, as in glibc. */
int putenv(char *entry) {
  bool ok = false;
  LOCKED(&environment_lock) ok = change(entry, strchr(entry, '=') ? entry : nullptr);
  return ok ? 0 : -1;
}

int unsetenv(const char *name) {
  return is_name(name) ? putenv((char *)name) : (errno = EINVAL, -1);
}
