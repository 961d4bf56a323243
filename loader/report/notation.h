/* How report.c spells out a report. XML and JSON hold the same nodes and fields. */
#ifndef GPUTIME_NOTATION_H
#define GPUTIME_NOTATION_H

#include <stdint.h>
#include <stdio.h>

enum node {
  NODE_RUN,
  NODE_SUITE,   /* In the run. */
  NODE_TEST,    /* In a suite. */
  NODE_FAILURE, /* This and the next two are in a test. */
  NODE_SKIP,
  NODE_ERROR,
};

/* Fields belong to the node that was opened last, and come before any node inside it. All strings
 * are valid text. */
struct notation {
  void (*start)(FILE *file);
  void (*open)(enum node node);
  void (*string)(const char *key, const char *value);
  void (*keyword)(const char *key, const char *capitals); /* XML has these in lower case. */
  void (*count)(const char *key, uint64_t value);
  void (*seconds)(const char *key, const char *decimal);
  /* `text` is the whole wording of a failure, a skip or an error; or what a test printed, if any.
   */
  void (*close)(enum node node, const char *text);
  void (*finish)(void);
};

extern const struct notation xml_notation, json_notation;

#endif
