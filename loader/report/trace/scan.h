/* Reads a trace in Chrome's JSON format, plain or compressed, one event at a time. A JSON library
 * would hold the whole file, and round its times to doubles. */
#ifndef GPUTIME_SCAN_H
#define GPUTIME_SCAN_H

#include "lib/error.h"
#include "util/util.h"

/* A JSON object, whose values stay JSON text. All zeros is an empty one. */
struct object {
  LIST(char) text;     /* Each key without its quotes, then its value. A zero ends each. */
  LIST(size_t) starts; /* Where each key begins in `text`. */
};

const char *key_at(const struct object *object, size_t index);
const char *value_at(const struct object *object, size_t index);

/* The value with that key, or "". */
const char *value_of(const struct object *object, const char *key);

/* Whether that value is this string, which needs no escapes. */
bool has_string(const struct object *object, const char *key, const char *string);

/* Reads a value in microseconds. Returns false if it is no number, or is beyond LATEST_NS. */
bool time_of(const struct object *object, const char *key, int64_t *ns);
#define LATEST_NS                                                                \
  (1LL << 61) /* The year 2043, if it counts from 1970. Four such add up safely. \
               */

/* Splits a value into its members. One that is no object has none. */
void split_object(struct object *object, const char *value);
void free_object(struct object *object);

/* `event` lasts only for the call. */
typedef void event_visitor(void *context, const struct object *event);

/* Visits each event. `rest` gets the file's other members, and may be NULL. */
bool scan_trace(const char *path, event_visitor *visit, void *context, struct object *rest,
                gputime_error *error);

#endif
