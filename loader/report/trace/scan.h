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

/* The key and the value of a member, whose index must be below starts.count. */
const char *key_at(const struct object *object, size_t index);
const char *value_at(const struct object *object, size_t index);

/* The value with that key, or "". */
const char *value_of(const struct object *object, const char *key);

/* Whether the value with that key is the JSON string for `string`, which must need no escapes. */
bool has_string(const struct object *object, const char *key, const char *string);

/* Converts the value with that key from microseconds. Returns false if it is no number, or is
 * further than LATEST_NS from 0. */
bool time_of(const struct object *object, const char *key, int64_t *ns);

/* The year 2043, if it counts from 1970. Four such times can be added without overflow. */
#define LATEST_NS (1LL << 61)

/* Replaces what `object` holds by the members of a JSON text. A text that is no object has none. */
void split_object(struct object *object, const char *value);

/* Frees what it holds, and leaves it empty. */
void free_object(struct object *object);

/* `event` lasts only for the call. */
typedef void event_visitor(void *context, const struct object *event);

/* Calls visit(context, event) for each event in the file. Its other top-level members are added to
 * `rest`, unless that is NULL. Fails if it is unreadable, damaged or no trace; some events may have
 * been visited by then. */
bool scan_trace(const char *path, event_visitor *visit, void *context, struct object *rest,
                gputime_error *error);

#endif
