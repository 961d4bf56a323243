/* libgputime: what a binding for another language needs besides <gputime/host.h>, as it cannot call
 * inline functions, loop quickly, or count on a vendor's runtime. */
#ifndef GPUTIME_BINDING_H
#define GPUTIME_BINDING_H

#include <gputime/host.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* gputime_ticks_to_host_ns() of `count` values, all by one line. The arrays may be the same. It
 * fails if the rate is unknown. */
bool gputime_convert_ticks(gputime_clock *clock, const uint64_t *ticks, uint64_t *ns, size_t count,
                           gputime_error *error);

/* Fails, and says where, if any of the times is GPUTIME_UNKNOWN. */
bool gputime_check_stamps(const uint64_t *ns, size_t count, gputime_error *error);

/* The device address of the clock's gputime_live. It fails if the clock does not follow. */
void *gputime_live_address(gputime_clock *clock, gputime_error *error);

/* Zeroed memory on the clock's device, or on the host for a sampler's clock. A graph may replay a
 * kernel that uses it at any time, so it goes only with the context. */
void *gputime_allocate(gputime_clock *clock, size_t size, gputime_error *error);

/* Zeroes such memory again, between the kernels that use it. */
bool gputime_zero(gputime_clock *clock, void *memory, size_t size, gputime_error *error);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
