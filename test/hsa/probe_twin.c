/* Device code: the probe's twin. A GPU runs beside the host, but a thread may get through all of
 * its samples while the host waits for a core. So this one gives way when the host falls silent. */
#include <gputime/thread.h>

#include "../../loader/lib/clock/probe.h"

#define SPINS 4096
#define NAP_NS 100000
#define SAMPLES_THAT_WAIT 8

static uint64_t fresh_host_ns(const volatile uint64_t *host_ns) {
  static unsigned samples;
  uint64_t stale_ns = *host_ns;
  if (samples++ % PROBE_SAMPLES >= SAMPLES_THAT_WAIT) return stale_ns;
  for (int i = 0; i < SPINS && *host_ns == stale_ns;) i++;
  if (*host_ns == stale_ns) gputime_arch_nap(NAP_NS);
  return *host_ns;
}

#define gputime_arch_acquire fresh_host_ns
#include "../../loader/lib/clock/probe_kernels.c" // NOLINT(bugprone-suspicious-include)
