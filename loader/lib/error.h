/* Filling in a gputime_error. */
#ifndef GPUTIME_ERROR_H
#define GPUTIME_ERROR_H

#include <gputime/host.h>

/* Fills in `error` with a printf-style message, and returns false for the caller to return in turn.
 * `error` may be NULL, and its own message may be among the arguments. */
__attribute__((format(printf, 3, 4))) bool fail(gputime_error *error, gputime_status status,
                                                const char *format, ...);

/* The same for a vendor's call. The message ends with its name and code. */
__attribute__((format(printf, 5, 6))) bool fail_call(gputime_error *error, gputime_status status,
                                                     const char *call, int vendor_code,
                                                     const char *format, ...);

static inline bool fail_no_memory(gputime_error *error) {
  return fail(error, GPUTIME_FAILED, "out of memory");
}

#endif
