/* Parses numbers, switches, sizes, devices and the settings of --sim. */
#include "values.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "lib/now.h"
#include "util/duration.h"
#include "worker/cpu/sim.h"
#include "worker/runtime.h"

static bool is_blank(const char *text) { return !text[strspn(text, " \t\r\n")]; }

int64_t parse_integer(const char *flag, const char *value, int64_t least, int64_t most) {
  char *end;
  errno = 0;
  int64_t number = strtoll(value, &end, strcasestr(value, "0x") ? 16 : 10);
  if (end == value || !is_blank(end) || errno || number < least || number > most)
    die("%s: \"%s\" will not do; give a whole number from %ld to %ld", flag, value, least, most);
  return number;
}

bool parse_switch(const char *flag, const char *value) {
  static const char *const WORDS[] = {"0",    "1", "no", "yes", "false",
                                      "true", "f", "t",  "off", "on"};
  for (size_t i = 0; value && i < COUNT_OF(WORDS); i++)
    if (!strcasecmp(value, WORDS[i])) return i % 2;
  if (value) die("%s: \"%s\" will not do; give yes or no", flag, value);
  return true;
}

uint64_t parse_duration_or_off(const char *flag, const char *value) {
  uint64_t ns = 0;
  if (strcasecmp(value, "off") != 0 && !parse_duration(value, &ns))
    die("%s: \"%s\" is not a duration; give a number with its unit, such as 500ms or 2s, or "
        "\"off\"",
        flag, value);
  return ns;
}

uint64_t parse_size(const char *flag, const char *value) {
  static const char UNITS[] = "KMGT";
  char *end;
  double size = strtod(value, &end);
  end += strspn(end, " ");
  const char *unit = *end ? strchr(UNITS, toupper((unsigned char)*end)) : NULL;
  if (unit) size *= (double)(1ULL << 10 * (unit - UNITS + 1));
  if (unit) end += strncasecmp(end + 1, "iB", 2) ? 1 : 2;
  if (!is_blank(end + (toupper((unsigned char)*end) == 'B')) || !(size >= 0x1p10 && size <= 0x1p40))
    die("%s: \"%s\" will not do; give a size from 1K to 1T, such as 64K or 2G", flag, value);
  return (uint64_t)size;
}

void parse_device(struct options *options, const char *value) {
  size_t length = strcspn(value, ":");
  for (size_t i = 0; i < COUNT_OF(BACKENDS); i++) {
    if (length != strlen(BACKENDS[i]->name) || strncasecmp(value, BACKENDS[i]->name, length) != 0)
      continue;
    options->device.backend = BACKENDS[i];
    options->ordinal_from = value[length] ? ORDINAL_FROM_FLAG : ORDINAL_BY_DEFAULT;
    options->device.ordinal =
        value[length] ? (int)parse_integer("--device", value + length + 1, 0, 9999) : 0;
    return;
  }
  die("--device: \"%s\" is no kind of device; give cpu, cuda[:N] or hsa[:N]", value);
}

/* A number such as 25000000 or 25e6. A long double holds any uint64_t exactly. */
static long double sim_number(const char *key, const char *value, long double least,
                              long double most) {
  char *end;
  long double number = strtold(value, &end);
  if (end == value || !is_blank(end) || !(number >= least && number <= most))
    die("--sim: %s=%s will not do; give a number from %.0Lf to %.0Lf", key, value, least, most);
  return number;
}

void parse_sim(const char *value) {
  char *copy = need(strdup(value)), *rest = copy;
  bool reported = false;
  sim.start_ns = clock_ns(CLOCK_MONOTONIC_RAW);
  for (char *setting; (setting = strsep(&rest, ","));) {
    const char *key = strsep(&setting, "="), *number = setting ?: "";
    key += strspn(key, " ");
    if (!strcasecmp(key, "hz")) {
      sim.hz = (uint64_t)sim_number(key, number, 1e3L, 1e10L);
    } else if (!strcasecmp(key, "reported")) {
      sim.reported_hz =
          strcasecmp(number, "none") ? (uint64_t)sim_number(key, number, 0, 1e12L) : 0;
      reported = true;
    } else if (!strcasecmp(key, "start")) {
      sim.start_ticks = (uint64_t)sim_number(key, number, 0, UINT64_MAX);
    } else if (!strcasecmp(key, "drift_ppm")) {
      sim.drift_ppb = (int64_t)(sim_number(key, number, -1e5L, 1e5L) * 1000);
    } else if (!strcasecmp(key, "step")) {
      sim.step_ticks = (uint64_t)sim_number(key, number, 1, 1e9L);
    } else if (!strcasecmp(key, "cycle_hz")) {
      sim.cycle_hz = (uint64_t)sim_number(key, number, 1e6L, 4e9L);
    } else if (!strcasecmp(key, "cycle_bits")) {
      sim.cycle_bits = (uint64_t)sim_number(key, number, 16, 64);
    } else {
      die("--sim: \"%s\" is no setting; give hz, reported, start, drift_ppm, step, cycle_hz or "
          "cycle_bits",
          key);
    }
  }
  if (!reported) sim.reported_hz = sim.hz;
  free(copy);
}
