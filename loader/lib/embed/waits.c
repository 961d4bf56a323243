/* The host's side of <gputime/wait.h>. */
#include <string.h>

#include "embedded.h"
#include "lib/clock/state.h"
#include "lib/sized.h"

bool waits_open(struct embedded *self, gputime_error *error) {
  struct device *device = self->copier.device;
  return (self->log = device->backend->allocate(device, sizeof *self->log, true, error)) &&
         (self->waits = device->backend->allocate_live(device, sizeof *self->waits, error)) &&
         copier_write(&self->copier, self->waits, &(gputime_waits){.log = (uintptr_t)self->log},
                      sizeof *self->waits, error);
}

static struct embedded *waits_of(gputime_clock *clock, gputime_error *error) {
  if (!clock || !clock->embedded)
    return fail(error, GPUTIME_INVALID, "only a GPU's clock can reach its waits"), NULL;
  return clock_reaches_device(clock, error) ? clock->embedded : NULL;
}

/* Tells the device of the cancel, or else of the limit. Call it with the lock held. */
static bool send_order(struct embedded *self, gputime_error *error) {
  uint64_t order = __atomic_load_n(&self->log->cancelled, __ATOMIC_RELAXED) ? GPUTIME_CANCEL_ORDER
                                                                            : self->limit_ns;
  return copier_write(&self->copier, &self->waits->order, &order, sizeof order, error);
}

bool gputime_cancel_waits(gputime_clock *clock, gputime_error *error) {
  struct embedded *self = waits_of(clock, error);
  if (!self) return false;
  __atomic_store_n(&self->log->cancelled, 1, __ATOMIC_SEQ_CST);
  pthread_mutex_lock(&self->lock);
  bool sent = send_order(self, error);
  pthread_mutex_unlock(&self->lock);
  return sent;
}

bool gputime_limit_waits(gputime_clock *clock, uint64_t limit_ns, gputime_error *error) {
  struct embedded *self = waits_of(clock, error);
  if (!self) return false;
  pthread_mutex_lock(&self->lock);
  self->limit_ns = limit_ns - (limit_ns == GPUTIME_CANCEL_ORDER);
  bool sent = send_order(self, error);
  pthread_mutex_unlock(&self->lock);
  return sent;
}

size_t gputime_get_timeouts_sized(gputime_clock *clock, gputime_timeout *timeouts, size_t count,
                                  size_t size) {
  struct embedded *self = waits_of(clock, NULL);
  size_t copied = 0;
  for (int i = 0; self && i < GPUTIME_MOST_TIMEOUTS && copied < count; i++)
    if (__atomic_load_n(&self->log->timeouts[i].line, __ATOMIC_ACQUIRE))
      copy_sized((char *)timeouts + size * copied++, size, &self->log->timeouts[i],
                 sizeof *timeouts);
  return copied;
}

bool gputime_reset_waits(gputime_clock *clock, gputime_error *error) {
  struct embedded *self = waits_of(clock, error);
  if (!self) return false;
  pthread_mutex_lock(&self->lock);
  __atomic_store_n(&self->log->cancelled, 0, __ATOMIC_SEQ_CST);
  memset(self->log->timeouts, 0, sizeof self->log->timeouts);
  gputime_waits fresh = {self->limit_ns, (uintptr_t)self->log};
  bool sent = copier_write(&self->copier, self->waits, &fresh, sizeof fresh, error);
  pthread_mutex_unlock(&self->lock);
  return sent;
}
