/* Reads a trace's events, and sums them up by track and name. */
#include "digest.h"

#include <stdlib.h>
#include <string.h>

/* The empty JSON string. */
#define NO_NAME "\"\""
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* An event and how long it took. Its strings are in the digest's table, so equal ones have one
 * address. */
struct length {
  union {
    /* While the file is read, since a row's name may come after its events. */
    const struct row *row;
    const char *track;
  };
  const char *category, *name;
  int64_t ns;
};

/* A "B" (begin) event, which a later "E" (end) event on its row closes. */
struct begun {
  struct length length; /* With its start in `ns`. */
  size_t outer;         /* The row's `innermost` before this one began. */
};

/* What a viewer draws as one row: the events that share a pid and a tid. */
struct row {
  const char *track; /* The name of its GPUTIME_TRACK, or NULL if it is no row of spans. */
  size_t innermost;  /* Its innermost open "B", as 1 + the index in `begun`; or 0. */
};

/* A span that had not ended when the trace was taken. */
struct open_span {
  struct length length;
  const char *value;
  uint64_t block, thread;
  size_t order; /* Its place in the file. Outer spans come first. */
};

struct reader {
  struct digest *digest;
  struct table rows;
  struct object arguments; /* Reused for each event's "args". */
  LIST(struct length) lengths;
  LIST(struct begun) begun;
  LIST(struct open_span) open;
};

/* The table's copy of a member that is a string, or of NO_NAME if it is anything else. */
static const char *string_of(struct reader *reader, const struct object *object, const char *key) {
  const char *value = value_of(object, key);
  return table_string(&reader->digest->strings, *value == '"' ? value : NO_NAME);
}

/* Adds an "X" (complete) event to the lengths, or to the open spans if it is marked as one. */
static void add_length(struct reader *reader, const struct object *event, struct length length) {
  struct object *arguments = &reader->arguments;
  const char *text = value_of(event, "args");
  split_object(arguments, strstr(text, "\"open\":true") ? text : "");
  if (!*value_of(arguments, "open") || !*value_of(arguments, "block"))
    PUSH(reader->lengths, length);
  else
    PUSH(reader->open,
         (struct open_span){length,
                            table_string(&reader->digest->strings, value_of(arguments, "value")),
                            strtoull(value_of(arguments, "block"), NULL, 10),
                            strtoull(value_of(arguments, "thread"), NULL, 10), reader->open.count});
}

static void read_event(void *context, const struct object *event) {
  struct reader *reader = context;
  struct row *row = ENTRY(struct row, reader->rows, value_of(event, "tid"), value_of(event, "pid"));
  struct length length = {{row}, string_of(reader, event, "cat"), string_of(reader, event, "name")};
  if (has_string(event, "ph", "X")) {
    if (time_of(event, "dur", &length.ns) && length.ns >= 0) add_length(reader, event, length);
  } else if (has_string(event, "ph", "i") || has_string(event, "ph", "I")) {
    PUSH(reader->lengths, length);
  } else if (has_string(event, "ph", "M")) {
    split_object(&reader->arguments, value_of(event, "args"));
    if (*value_of(&reader->arguments, "track"))
      row->track = string_of(reader, &reader->arguments, "track");
  } else if (has_string(event, "ph", "B") && time_of(event, "ts", &length.ns)) {
    PUSH(reader->begun, (struct begun){length, row->innermost});
    row->innermost = reader->begun.count;
  } else if (has_string(event, "ph", "E") && row->innermost && time_of(event, "ts", &length.ns)) {
    struct begun begun = reader->begun.at[row->innermost - 1];
    row->innermost = begun.outer;
    begun.length.ns = length.ns - begun.length.ns;
    if (begun.length.ns >= 0) PUSH(reader->lengths, begun.length);
  }
}

/* A track with no name is called "span", which is also the category of every span in traces of
 * format 1. */
static const char *track_of(struct digest *digest, const struct length *length) {
  const char *track = length->row->track;
  if (!track) return length->category;
  return strcmp(track, NO_NAME) ? track : table_string(&digest->strings, "\"span\"");
}

static int by_kind_and_length(const void *left, const void *right) {
  const struct length *a = left, *b = right;
  return ORDER((uintptr_t)a->track, (uintptr_t)b->track)
             ?: ORDER((uintptr_t)a->name, (uintptr_t)b->name) ?: ORDER(a->ns, b->ns);
}

static int by_weight(const void *left, const void *right) {
  const struct total *a = left, *b = right;
  return ORDER(b->track_ns, a->track_ns) ?: strcmp(a->track, b->track)
         ?: ORDER(b->total_ns, a->total_ns) ?: strcmp(a->name, b->name);
}

/* The lengths must share a track and a name, and be sorted. */
static struct total total_of(const struct length *lengths, size_t count) {
  size_t low = (count - 1) / 2, high = count / 2, p99 = (99 * count + 99) / 100 - 1;
  struct total total = {lengths->track,
                        lengths->name,
                        count,
                        0,
                        ((double)lengths[low].ns + (double)lengths[high].ns) / 2,
                        (double)lengths[p99].ns};
  for (size_t i = 0; i < count; i++) total.total_ns += (double)lengths[i].ns;
  return total;
}

static void add_totals(struct digest *digest, struct length *lengths, size_t count) {
  if (!count) return;
  for (size_t i = 0; i < count; i++) lengths[i].track = track_of(digest, &lengths[i]);
  qsort(lengths, count, sizeof *lengths, by_kind_and_length);
  struct table tracks = {0};
  for (size_t first = 0, end = 0; first < count; first = end) {
    while (end < count && lengths[end].track == lengths[first].track &&
           lengths[end].name == lengths[first].name)
      end++;
    struct total total = total_of(lengths + first, end - first);
    *ENTRY(double, tracks, total.track, "") += total.total_ns;
    PUSH(digest->totals, total);
  }
  EACH (total, digest->totals) total->track_ns = *ENTRY(double, tracks, total->track, "");
  table_free(&tracks);
  qsort(digest->totals.at, digest->totals.count, sizeof(struct total), by_weight);
}

static int by_warp(const struct open_span *a, const struct open_span *b) {
  return ORDER((uintptr_t)a->length.row, (uintptr_t)b->length.row)
             ?: ORDER(a->block, b->block) ?: ORDER(a->thread, b->thread);
}

static int by_warp_and_depth(const void *left, const void *right) {
  const struct open_span *a = left, *b = right;
  return by_warp(a, b) ?: ORDER(a->order, b->order);
}

static int by_spans(const void *left, const void *right) {
  const struct stall *a = left, *b = right;
  return strcmp(a->track, b->track) ?: strcmp(a->spans, b->spans)
         ?: ORDER(a->block, b->block) ?: ORDER(a->thread, b->thread);
}

/* Makes one stall of each warp's open spans. */
static void add_stalls(struct digest *digest, struct open_span *open, size_t count) {
  if (!count) return;
  qsort(open, count, sizeof *open, by_warp_and_depth);
  for (size_t first = 0, end = 0; first < count; first = end) {
    struct stall stall = {track_of(digest, &open[first].length), NULL, "", open[first].block,
                          open[first].thread};
    char *names;
    size_t size;
    FILE *list = need(open_memstream(&names, &size));
    for (; end < count && !by_warp(&open[first], &open[end]); end++) {
      fprintf(list, "%c%s", end == first ? '[' : ',', open[end].length.name);
      stall.ns = open[end].length.ns;
      if (*open[end].value) stall.value = open[end].value;
    }
    fputc(']', list);
    fclose(list);
    stall.spans = table_string(&digest->strings, need(names));
    free(names);
    PUSH(digest->stalls, stall);
  }
  qsort(digest->stalls.at, digest->stalls.count, sizeof(struct stall), by_spans);
}

bool digest_trace(struct digest *digest, const char *path, gputime_error *error) {
  *digest = (struct digest){0};
  struct reader reader = {digest};
  struct object rest = {0};
  bool ok = scan_trace(path, read_event, &reader, &rest, error);
  if (ok) {
    split_object(&reader.arguments, value_of(&rest, "otherData"));
    digest->dropped = strtoull(value_of(&reader.arguments, "dropped"), NULL, 10);
    add_totals(digest, reader.lengths.at, reader.lengths.count);
    add_stalls(digest, reader.open.at, reader.open.count);
  }
  free_object(&rest);
  free_object(&reader.arguments);
  table_free(&reader.rows);
  free(reader.lengths.at);
  free(reader.begun.at);
  free(reader.open.at);
  return ok;
}

void free_digest(struct digest *digest) {
  free(digest->totals.at);
  free(digest->stalls.at);
  table_free(&digest->strings);
}
