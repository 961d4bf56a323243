/* Keeping a live block in step: see publisher.h. */
#include "publisher.h"

#include "fixed_point.h"
#include "lib/now.h"

/* When to sync. The error bound grows between syncs, and the aim is to keep it below AIM_NS. That
 * is possible if the best recent syncs leave it ROOM_NS to grow. If they do not, let it grow by
 * ROOM_NS, or by as much as it starts above the aim if that is more. Never sync before it has grown
 * by LEAST_GROWTH_NS, and keep the interval between the two limits. */
#define AIM_NS 4850
#define ROOM_NS 1500
#define LEAST_GROWTH_NS 100
#define LEAST_INTERVAL_NS MS
#define MOST_INTERVAL_NS (220 * MS)

/* A line that will stay this close to the best guess is left alone. */
#define TOLERANCE_NS 50

/* A bend slows the clock or speeds it up by at most these shares. A clock that is further behind
 * steps forward instead. */
#define MOST_SLOWING (1.0 / 64)
#define MOST_SPEEDING 500e-6
/* A bent line meets the best guess after two sync intervals, or after this if it is longer. */
#define LEAST_MEET_NS (10 * MS)

static uint64_t ticks_in(const struct model *model, double ns) {
  return (uint64_t)(int64_t)(ns / model->ns_per_tick);
}

static double step_ns(const struct model *model) {
  return (double)model->step_ticks * model->ns_per_tick;
}

static struct fix last_fix(const struct model *model) { return model->history[model->count - 1]; }

/* The best guess at the counter when the host's clock reads `ns`. */
static uint64_t ticks_then(const struct model *model, uint64_t ns) {
  return model->latest.ticks + ticks_in(model, signed_difference(ns, model->latest.host_ns));
}

/* A value that every SM's counter had certainly reached at the time of a fix. */
static uint64_t ticks_reached(const struct model *model, struct fix fix) {
  return fix.ticks - model->skew_ticks - ticks_in(model, fix.error_ns);
}

/* A lease runs past the next turn by this share of the interval, in case the host wakes late. */
#define LEASE_SPARE (1.0 / 12)

/* How long to wait until the next sync, if the device has this line. */
static double interval_ns(const struct model *model, const gputime_line *line) {
  struct range rates = model_rates(model);
  /* A steep bend widens the bound too, but no sync would narrow that. */
  double slope = clamped(ratio_of(line->ns_per_tick), rates);
  double growth = larger(rates.high - slope, slope - rates.low) / model->ns_per_tick;
  /* A line that is far out says nothing of how sharp the next sync will be. */
  double error_ns = smaller((double)model_page_along(model, line).error_ns,
                            2 * model->latest.error_ns + step_ns(model));
  /* Go by the best of the last four syncs. So one wide sync is soon followed by another, but if all
   * are wide, we do not sync in vain. */
  double best_ns = 1e300;
  for (int i = model->count - 1; i >= 0 && i >= model->count - 4; i--)
    best_ns = smaller(best_ns, model->history[i].error_ns);
  bool within_reach = best_ns + step_ns(model) + ROOM_NS < AIM_NS;
  double room_ns = within_reach ? AIM_NS - error_ns : larger(ROOM_NS, error_ns - AIM_NS);
  double ns = room_ns / growth / (1 + LEASE_SPARE) - 2 * MS;
  return clamped(larger(larger(ns, 4 * step_ns(model)), LEAST_GROWTH_NS / growth),
                 (struct range){LEAST_INTERVAL_NS, MOST_INTERVAL_NS});
}

/* The counter value at which to end a lease that covers one interval from `from_ns`. */
static uint64_t lease_end(const struct model *model, uint64_t from_ns, double interval_ns) {
  uint64_t ticks = ticks_then(model, from_ns) +
                   ticks_in(model, interval_ns + larger(interval_ns * LEASE_SPARE, MS));
  bool narrow = is_narrow(scale_of(model->ns_per_tick), ticks);
  return narrow ? ((ticks >> GPUTIME_LEASE_SHIFT) + 1) << GPUTIME_LEASE_SHIFT : ticks + 1;
}

/* Whether the fix proves that the lease has run out, or that the counter has restarted. */
static bool has_lapsed(const struct publisher *publisher, const struct model *model,
                       struct fix fix) {
  const gputime_page *page = &publisher->page;
  uint64_t most_ticks = fix.ticks + ticks_in(model, fix.error_ns);
  return (int64_t)(most_ticks - page->sync_ticks) < 0 || !page->lease_ticks ||
         (int64_t)(ticks_reached(model, fix) - publisher->lease.until_ticks) >= 0;
}

static bool send_lease(struct publisher *publisher, const struct model *model,
                       struct source *source, gputime_error *error) {
  publisher->unconfirmed = !source->write(source, &source->live->lease, &publisher->lease,
                                          sizeof publisher->lease, error);
  if (publisher->unconfirmed || !publisher->bending) return !publisher->unconfirmed;

  /* A bend has just arrived. Until now readers may have used the old line, and so may have read
   * later times than the new line gives. Work out when the new one will have passed those. */
  struct fix fix = publisher->bent_at;
  uint64_t now_ns = source_now_ns(source);
  double most_ns = (signed_difference(now_ns, fix.host_ns) + fix.error_ns) * (1 + 2 * UPSET);
  uint64_t ticks = fix.ticks + ticks_in(model, most_ns) + model->step_ticks + model->skew_ticks;
  double lead_ns = 1 + signed_difference(gputime_line_ns(&publisher->old_line, ticks),
                                         gputime_line_ns(&publisher->page.monotonic, ticks));
  if (lead_ns > 0)
    publisher->grant_ns = now_ns + (uint64_t)((lead_ns + 2 * step_ns(model)) * (1 + 2 * UPSET));
  publisher->bending = false;
  return true;
}

/* Sets the end of the lease, and the page's numbers for each gputime_quick_kind. */
static void set_lease(struct publisher *publisher, uint64_t until_ticks) {
  gputime_page *page = &publisher->page;
  gputime_lease *lease = &publisher->lease;
  uint64_t ticks = until_ticks - page->sync_ticks;
  page->lease_ticks = (int64_t)ticks > 0 ? ticks : 0;
  lease->until_ticks = until_ticks;

  uint64_t longest_ticks = (uint64_t)(INT32_MAX - 1024) << GPUTIME_LEASE_SHIFT;
  uint64_t end_ticks =
      page->lease_ticks > longest_ticks ? page->sync_ticks + longest_ticks : until_ticks;
  for (int kind = 0; kind < GPUTIME_QUICK_KINDS; kind++) {
    lease->quick[kind] = gputime_quick_of(page, kind);
    lease->quick[kind].until = (uint32_t)(end_ticks >> GPUTIME_LEASE_SHIFT);
  }
  /* The quick error bound is the one at the lease's end. If that does not fit 32 bits, mark it as
   * expired, so that readers use the page. */
  gputime_quick *bound = &lease->quick[GPUTIME_QUICK_ERROR];
  uint64_t error_ns = gputime_page_error_ns(page, end_ticks);
  bound->rate = (uint32_t)error_ns;
  if (error_ns > UINT32_MAX) bound->until = (uint32_t)(page->sync_ticks >> GPUTIME_LEASE_SHIFT);
}

/* Writes the page for a line to whichever of the live block's two places is not in force. The next
 * send_lease() puts it in force. */
static bool send_page(struct publisher *publisher, const struct model *model, struct source *source,
                      const gputime_line *line, gputime_error *error) {
  gputime_page page = model_page_along(model, line);
  uint64_t version = publisher->lease.version;
  page.live = source->live;
  if (!source->write(source, &source->live->pages[~version & 1], &page, sizeof page, error))
    return false;
  publisher->page = page;
  publisher->lease.version = (version & ~(uint64_t)UINT32_MAX) | ((uint32_t)(version + 1) ?: 2);
  return true;
}

/* Sends the same line with a fresh error bound and lease, which is safe at any time. A lease never
 * gets shorter. */
static bool renew(struct publisher *publisher, const struct model *model, struct source *source,
                  uint64_t until_ticks, gputime_error *error) {
  gputime_line line = publisher->page.monotonic;
  if ((int64_t)(until_ticks - publisher->lease.until_ticks) < 0)
    until_ticks = publisher->lease.until_ticks;
  if (!send_page(publisher, model, source, &line, error)) return false;
  set_lease(publisher, until_ticks);
  return send_lease(publisher, model, source, error);
}

/* How far the line is ahead of the best guess at `ticks`. */
static double ahead_ns(const gputime_line *line, const struct model *model, uint64_t ticks) {
  gputime_line best = model_line(model);
  return signed_difference(gputime_line_ns(line, ticks), gputime_line_ns(&best, ticks));
}

/* Changes to a line that meets the best guess in `meet_ns`, and grants it no lease. The old lease
 * must have run out by `fix`. */
static bool bend(struct publisher *publisher, const struct model *model, struct source *source,
                 struct fix fix, double meet_ns, gputime_error *error) {
  gputime_line old = publisher->page.monotonic, line = model_line(model);
  uint64_t ticks = ticks_reached(model, fix), era = publisher->lease.version >> 32;
  /* Start 3 ns above the old line. Then there is seldom any need to wait for the new one to pass
   * it. */
  double lead_ns = ahead_ns(&old, model, ticks) + 3;
  bool set_back = lead_ns > LONGEST_HOLD_NS + 2 * model->latest.error_ns;
  if (!set_back && lead_ns > -MOST_SPEEDING * meet_ns) {
    double slope = model->ns_per_tick * (1 - smaller(lead_ns / meet_ns, MOST_SLOWING));
    line = line_through(ticks, gputime_line_ns(&old, ticks) + 3, scale_of(slope));
  }

  if (set_back &&
      !source->write(source, &source->live->floor_ns[~era & 1], &(uint64_t){0}, 8, error))
    return false;
  if (!send_page(publisher, model, source, &line, error)) return false;
  publisher->lease.version += (uint64_t)set_back << 32;
  publisher->bending = !set_back;
  publisher->old_line = old;
  publisher->bent_at = fix;
  /* End the lease at a tick that every reader has passed, so that the new line has none. */
  bool earlier = (int64_t)(ticks - publisher->page.sync_ticks) < 0;
  set_lease(publisher, earlier ? ticks : publisher->page.sync_ticks);
  return send_lease(publisher, model, source, error);
}

/* Gives the line a lease, unless it has just been bent and must wait until `grant_ns`. */
static bool grant(struct publisher *publisher, const struct model *model, struct source *source,
                  uint64_t until_ticks, gputime_error *error) {
  if (source_now_ns(source) < publisher->grant_ns) return true;
  set_lease(publisher, until_ticks);
  return send_lease(publisher, model, source, error);
}

bool publisher_start(struct publisher *publisher, const struct model *model, struct source *source,
                     uint64_t *due_ns, gputime_error *error) {
  gputime_line line = model_line(model);
  uint64_t now_ns = source_now_ns(source), zeros[2] = {0};
  *publisher = (struct publisher){0};
  double ns = interval_ns(model, &line);
  *due_ns = now_ns + (uint64_t)ns;
  return source->write(source, source->live->floor_ns, zeros, sizeof zeros, error) &&
         send_page(publisher, model, source, &line, error) &&
         grant(publisher, model, source, lease_end(model, now_ns, ns), error);
}

/* Whether the line is too far from the best guess, now or by `until_ticks`, or the host's
 * CLOCK_REALTIME has been set. */
static bool needs_bend(const struct publisher *publisher, const struct model *model,
                       uint64_t until_ticks) {
  const gputime_page *page = &publisher->page;
  double tolerance_ns = larger(TOLERANCE_NS, model->latest.error_ns / 10);
  return magnitude(ahead_ns(&page->monotonic, model, until_ticks)) > tolerance_ns ||
         magnitude(ahead_ns(&page->monotonic, model, model->latest.ticks)) > 2 * tolerance_ns ||
         page->realtime.origin_ns - page->monotonic.origin_ns != model->realtime_offset_ns;
}

/* The host time by which a fix will prove that the lease has run out. */
static uint64_t lapse_ns(const struct publisher *publisher, const struct model *model) {
  struct range ns =
      reached_ns(model->latest, publisher->lease.until_ticks + model->skew_ticks,
                 widened((struct range){model->ns_per_tick, model->ns_per_tick}, DRIFT));
  return model->latest.host_ns + (uint64_t)(int64_t)(ns.high + 2 * step_ns(model)) +
         (uint64_t)last_fix(model).error_ns + 10 * US;
}

/* One turn. False if the device could not be reached. */
static bool take_turn(struct publisher *publisher, struct observer *observer, struct source *source,
                      uint64_t *due_ns, gputime_error *error) {
  const struct model *model = &observer->model;
  if (publisher->unconfirmed && !send_lease(publisher, model, source, error)) return false;
  if (source_now_ns(source) < publisher->grant_ns) return *due_ns = publisher->grant_ns, true;

  struct fix fix;
  bool checked = publisher->awaits_lapse && observer_check(observer, source, &fix) &&
                 has_lapsed(publisher, model, fix);
  bool synced = checked || observer_sync(observer, source, SYNC_LIGHT, error);
  if (!synced && error->status == GPUTIME_FAULT) return false;
  if (!checked) fix = last_fix(model);
  publisher->awaits_lapse = false;

  /* The bound grows from the sync, so the next one is counted from there. */
  uint64_t from_ns = checked ? last_fix(model).host_ns : source_now_ns(source);
  double ns = interval_ns(model, &publisher->page.monotonic);
  if (!synced) /* The longer that syncs have been failing, the longer the wait. */
    ns = clamped(signed_difference(from_ns, last_fix(model).host_ns) / 2,
                 (struct range){ns, MOST_INTERVAL_NS});
  uint64_t until_ticks = lease_end(model, from_ns, ns);
  *due_ns = from_ns + (uint64_t)ns;
  if (!synced || !needs_bend(publisher, model, until_ticks))
    return renew(publisher, model, source, until_ticks, error);

  if (has_lapsed(publisher, model, fix)) {
    if (!bend(publisher, model, source, fix, larger(2 * ns, LEAST_MEET_NS), error)) return false;
    ns = interval_ns(model, &publisher->page.monotonic);
    if (!grant(publisher, model, source, lease_end(model, from_ns, ns), error)) return false;
    *due_ns = publisher->page.lease_ticks ? from_ns + (uint64_t)ns : publisher->grant_ns;
    return true;
  }
  publisher->awaits_lapse = lapse_ns(publisher, model) < *due_ns;
  if (publisher->awaits_lapse) *due_ns = lapse_ns(publisher, model);
  /* The old error bound will do until the bend, unless the model has just had to start over. */
  return (publisher->awaits_lapse && model->count > 1) ||
         renew(publisher, model, source, publisher->lease.until_ticks, error);
}

uint64_t publisher_turn(struct publisher *publisher, struct observer *observer,
                        struct source *source) {
  gputime_error error;
  uint64_t due_ns;
  if (take_turn(publisher, observer, source, &due_ns, &error)) return due_ns;
  return error.status == GPUTIME_FAULT ? GPUTIME_UNKNOWN : source_now_ns(source) + MOST_INTERVAL_NS;
}

static void sleep_until(const struct source *source, uint64_t ns) {
  int64_t left_ns = (int64_t)(ns - source_now_ns(source));
  if (left_ns > 0) source->sleep_ns(left_ns < (int64_t)SECOND ? (uint64_t)left_ns : SECOND);
}

void publisher_finish(struct publisher *publisher, struct observer *observer,
                      struct source *source) {
  const struct model *model = &observer->model;
  if (publisher->unconfirmed && !send_lease(publisher, model, source, NULL)) return;
  sleep_until(source, publisher->grant_ns);
  if (source_now_ns(source) < publisher->grant_ns) return;

  /* A bent line has the wrong slope on purpose, and would drift off for ever. Straighten it
   * first. */
  double slope = ratio_of(publisher->page.monotonic.ns_per_tick);
  if (magnitude(slope / model->ns_per_tick - 1) > SETTLED) {
    struct fix fix;
    sleep_until(source, lapse_ns(publisher, model));
    if (observer_check(observer, source, &fix) && has_lapsed(publisher, model, fix) &&
        !bend(publisher, model, source, fix, 1e300, NULL))
      return;
    sleep_until(source, publisher->grant_ns);
  }
  if (source_now_ns(source) >= publisher->grant_ns)
    renew(publisher, model, source, model->latest.ticks + GPUTIME_FOR_GOOD / 2, NULL);
}
