/* The interface between report.c, which decides what a test report says, and the writers of XML and
 * JSON. Both hold the same tree of nodes and fields. */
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

/* A writer. Each of the four kinds of field goes to the innermost open node, and must come before
 * any node inside that. Strings must already be valid UTF-8, as escape() leaves them. */
struct notation {
  void (*start)(FILE *file);    /* Begins a report. */
  void (*open)(enum node node); /* Begins a node, inside the one that is open. */
  void (*string)(const char *key, const char *value);
  void (*keyword)(const char *key, const char *capitals); /* XML has the value in lower case. */
  void (*count)(const char *key, uint64_t value);
  void (*seconds)(const char *key, const char *decimal); /* JSON adds an "s" to the value. */
  /* Ends the innermost node. `text` is the whole wording of a failure, a skip or an error; or what
   * a test printed; or NULL. */
  void (*close)(enum node node, const char *text);
  void (*finish)(void); /* Ends the report, and leaves the file open. */
};

extern const struct notation xml_notation, json_notation;

#endif
