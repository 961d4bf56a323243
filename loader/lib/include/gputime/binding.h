/* libgputime: what a binding for another language needs besides <gputime/host.h>. Such a language
 * cannot call inline functions or loop quickly, and may have no CUDA or HIP runtime at hand. Errors
 * and thread safety are as in that header. */
#ifndef GPUTIME_BINDING_H
#define GPUTIME_BINDING_H

#include <gputime/host.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* gputime_ticks_to_host_ns() for `count` values, with no sync taking effect between them. The
 * arrays may be the same. It fails if the rate is unknown. */
bool gputime_convert_ticks(gputime_clock *clock, const uint64_t *ticks, uint64_t *ns, size_t count,
                           gputime_error *error);

/* Fails, and says where, if any of the times is GPUTIME_UNKNOWN. */
bool gputime_check_stamps(const uint64_t *ns, size_t count, gputime_error *error);

/* The device address of the clock's gputime_live, from which a kernel can read the time without a
 * page. It fails unless the clock keeps itself in step. */
void *gputime_live_address(gputime_clock *clock, gputime_error *error);

/* `size` bytes of zeros on the clock's device, or on the host for a sampler's clock. They cannot be
 * freed, and last as long as the context: a CUDA graph that captured their address may run at any
 * later time. So use them again, with gputime_zero(). */
void *gputime_allocate(gputime_clock *clock, size_t size, gputime_error *error);

/* Zeroes such memory again. No kernel that uses it may be running. */
bool gputime_zero(gputime_clock *clock, void *memory, size_t size, gputime_error *error);

/* Stops every clock's thread for good, and waits for no kernel. The clocks still tell the time,
 * within a bound that grows. exit() does this too, but only after it has taken down the libraries
 * that were loaded later, such as a profiler that hooks the driver. So call it as the language's
 * own runtime shuts down. */
void gputime_stop_threads(void);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
