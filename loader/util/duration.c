/* Formats and parses durations, from one table of units. */
#include "duration.h"

#include <stdlib.h>
#include <strings.h>

#include "util.h"

/* format_duration() uses only the first four. */
static const struct {
  const char *name;
  double ns;
} UNITS[] = {{"ns", 1},        {"us", 1e3},  {"ms", 1e6}, {"s", 1e9},    {"\u00b5s", 1e3},
             {"\u03bcs", 1e3}, {"sec", 1e9}, {"m", 60e9}, {"min", 60e9}, {"h", 3600e9}};

struct duration_text format_duration(uint64_t ns) {
  struct duration_text result = {"unknown"};
  if (ns == UINT64_MAX) return result;
  int unit = 0;
  while (unit < 3 && (double)ns / UNITS[unit].ns >= 999.5) unit++;
  double value = (double)ns / UNITS[unit].ns;
  snprintf(result.text, sizeof result.text, value < 999.5 ? "%.3g %s" : "%.0f %s", value,
           UNITS[unit].name);
  return result;
}

bool parse_duration(const char *text, uint64_t *ns) {
  char *unit;
  double value = strtod(text, &unit);
  if (unit == text || !(value >= 0)) return false;
  while (*unit == ' ') unit++;
  for (size_t i = 0; i < COUNT_OF(UNITS); i++) {
    if (strcasecmp(unit, UNITS[i].name) != 0 || value * UNITS[i].ns > 0x1p62) continue;
    *ns = (uint64_t)(value * UNITS[i].ns + 0.5);
    return true;
  }
  return false;
}
