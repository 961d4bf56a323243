/* `gputime trace summary`: a digest, for people or as JSON. */
#ifndef GPUTIME_TRACE_SUMMARY_H
#define GPUTIME_TRACE_SUMMARY_H

#include "digest.h"

/* Each writes to stdout: a table, or one JSON object. */
void print_digest(const struct digest *digest);
void print_digest_as_json(const struct digest *digest);

#endif
