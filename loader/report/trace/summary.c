/* Prints a trace's digest. */
#include "summary.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#define WARPS_SHOWN 4

/* Parses a JSON text. Some profilers write names that are not valid JSON: such a text becomes a
 * string, just as it was spelt. */
static json_t *decode(const char *json) {
  json_t *value = json_loads(json, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
  if (value) return value;
  char *spelt = escaped_copy(json, strlen(json), ESCAPE_TEXT);
  value = need(json_string(spelt));
  free(spelt);
  return value;
}

/* Control characters are escaped, so that a name can neither break its line nor send escape codes
 * to a terminal. */
static void print_string(const json_t *string, int width) {
  char *shown = escaped_copy(json_string_value(string), json_string_length(string), ESCAPE_QUOTED);
  printf("%-*s", width, shown);
  free(shown);
}

/* Prints a JSON string, or an array of them as "outer > inner". */
static void print_names(const char *json, int width) {
  json_t *names = decode(json);
  if (json_is_string(names)) print_string(names, width);
  for (size_t i = 0; i < json_array_size(names); i++) {
    fputs(i ? " > " : "", stdout);
    print_string(json_array_get(names, i), 0);
  }
  json_decref(names);
}

static void print_stalls(const struct stall *stalls, size_t count) {
  printf("\nSpans that never ended:\n");
  for (size_t first = 0, end = 0; first < count; first = end) {
    while (end < count && stalls[end].track == stalls[first].track &&
           stalls[end].spans == stalls[first].spans)
      end++;
    printf("%zu warp%s in ", end - first, end - first == 1 ? "" : "s");
    print_names(stalls[first].track, 0);
    fputs(": ", stdout);
    print_names(stalls[first].spans, 0);
    for (const struct stall *at = stalls + first; at < stalls + end; at++) {
      if (at == stalls + first + WARPS_SHOWN) {
        printf("\n  and %zu more, which --json lists", end - first - WARPS_SHOWN);
        break;
      }
      printf("\n  block %lu, thread %lu, for %.3f us", at->block, at->thread,
             (double)at->ns / 1000);
      if (*at->value) printf(", with value %lld", strtoll(at->value, NULL, 10));
    }
    putchar('\n');
  }
}

/* Names come last, as those of kernels can fill a line. */
void print_digest(const struct digest *digest) {
  int width = (int)strlen("track");
  EACH (total, digest->totals)
    if (strlen(total->track) > (size_t)width + 2) width = (int)strnlen(total->track, 40) - 2;
  printf("%-*s %10s %16s %12s %12s  name\n", width, "track", "count", "total us", "median us",
         "99th pct us");
  EACH (total, digest->totals) {
    print_names(total->track, width);
    printf(" %10lu %16.3f %12.3f %12.3f  ", total->count, total->total_ns / 1000,
           total->median_ns / 1000, total->p99_ns / 1000);
    print_names(total->name, 0);
    putchar('\n');
  }
  if (digest->stalls.count) print_stalls(digest->stalls.at, digest->stalls.count);
  if (digest->dropped)
    printf("\n%lu more spans did not fit, and are not counted.\n", digest->dropped);
}

static void print_element(json_t *element, bool first) {
  fputs(first ? "\n" : ",\n", stdout);
  json_dumpf(need(element), stdout, JSON_COMPACT);
  json_decref(element);
}

void print_digest_as_json(const struct digest *digest) {
  printf("{\"dropped\":%lu,\"totals\":[", digest->dropped);
  EACH (total, digest->totals)
    print_element(json_pack("{so so sI sf sf sf}", "track", decode(total->track), "name",
                            decode(total->name), "count", (json_int_t)total->count, "total_ns",
                            total->total_ns, "median_ns", total->median_ns, "p99_ns",
                            total->p99_ns),
                  total == digest->totals.at);
  printf("],\"open\":[");
  EACH (stall, digest->stalls)
    print_element(json_pack("{so so sI sI sI so*}", "track", decode(stall->track), "spans",
                            decode(stall->spans), "block", (json_int_t)stall->block, "thread",
                            (json_int_t)stall->thread, "ns", (json_int_t)stall->ns, "value",
                            *stall->value ? decode(stall->value) : NULL),
                  stall == digest->stalls.at);
  puts("]}");
}
