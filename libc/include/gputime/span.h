/* Named spans on a timeline, in C, CUDA, HIP and NVRTC. See docs/profiling.md. */
#ifndef GPUTIME_SPAN_H
#define GPUTIME_SPAN_H

#include <gputime.h>

#ifdef GPUTIME_NO_SPANS

typedef struct gputime_track gputime_track;
#define GPUTIME_TRACK(track, capacity) GPUTIME_TRACK_IN(track, 0, 0, capacity)
#define GPUTIME_TRACK_IN(track, buffer, size, capacity)                                       \
  gputime_track *const track =                                                                \
      ((void)sizeof(buffer), (void)sizeof(size), (void)sizeof(capacity), (gputime_track *)0); \
  (void)track
#define GPUTIME_SPAN(track, name) ((void)(track), (void)sizeof("" name))

#else

#include <gputime/detail/rtc_begin.h>
#include <gputime/thread.h>
#include GPUTIME_ARCH_RECORD

/* One warp's share of a buffer. It lives in registers, and only the first lane writes. */
typedef struct gputime_track {
  uint64_t at;   /* The address of the latest record. */
  uint32_t last; /* The low half of the last one's. */
  bool writes;
  uint64_t ended, *count; /* The number of spans, and where this lane is to add it, if anywhere. */
} gputime_track;

typedef struct gputime_span {
  gputime_track *track;
  uint64_t start_ticks;
  uint32_t tag;
} gputime_span;

GPUTIME_INLINE gputime_track gputime_track_open(void *buffer, uint64_t size, uint32_t capacity) {
  gputime_track track = {};
  uint64_t all_cells = size / GPUTIME_CELL_SIZE;
  if (!buffer || !all_cells || !gputime_first_lane()) return track;
  gputime_spans_header *header = (gputime_spans_header *)buffer;
  uint64_t first =
      1 + gputime_arch_add(&header->asked_cells, GPUTIME_HEAD_CELLS + (uint64_t)capacity);
  track.count = &header->homeless;
  if (first + GPUTIME_HEAD_CELLS > all_cells) return track;

  gputime_track_head *head = (gputime_track_head *)(header + first);
  uint64_t free_cells = all_cells - first - GPUTIME_HEAD_CELLS;
  uint32_t cells = free_cells < capacity ? (uint32_t)free_cells : capacity;
  /* A record costs less if only the low half of its address moves. So stop short of a carry. */
  track.at = (uint64_t)(head + 1) - GPUTIME_CELL_SIZE;
  uint32_t short_of_carry =
      (uint32_t)gputime_saturating_sub(~(uint32_t)track.at / GPUTIME_CELL_SIZE, 1);
  uint32_t room = cells < short_of_carry ? cells : short_of_carry;
  track.last = (uint32_t)track.at + room * GPUTIME_CELL_SIZE;
  track.writes = room != 0;
  track.count = &head->ended;

  head->open_ticks = gputime_fixed_frequency_clock();
  head->anchor = (uint64_t)"gputime";
  head->block = gputime_block_index();
  head->cells = cells;
  head->room = room;
  head->tag_bias = track.last;
  head->sm = (unsigned short)gputime_arch_sm();
  head->warp = (unsigned short)gputime_arch_warp();
  return track;
}

GPUTIME_INLINE void gputime_track_close(const gputime_track *track) {
  if (track->count) gputime_arch_add(track->count, track->ended);
}

/* A bare address would be loaded again for each span. The sum stays in a register. */
GPUTIME_INLINE gputime_span gputime_span_begin(gputime_track *track, const char *name) {
  gputime_span span = {track, gputime_fixed_frequency_clock(),
                       (uint32_t)(uint64_t)name + track->last};
  return span;
}

/* All the arithmetic runs while the counter's value is on its way. It takes no branch: once the
 * track is full, each record replaces the last. */
GPUTIME_INLINE void gputime_span_end(const gputime_span *span) {
  uint64_t stop_ticks = gputime_fixed_frequency_clock();
  gputime_span_record record = {gputime_arch_tag(span->start_ticks, span->tag), stop_ticks};
  gputime_track *track = span->track;
  track->at = gputime_arch_next_cell(track->at, track->last);
  if (track->writes) gputime_arch_record(track->at, record);
  track->ended++;
}

#ifdef __cplusplus
#define GPUTIME_SCOPED(type, name, value, end)  \
  type name = value;                            \
  struct name##_guard {                         \
    type *at;                                   \
    GPUTIME_DEVICE ~name##_guard() { end(at); } \
  } name##_at_end = {&name}
#else
#define GPUTIME_SCOPED(type, name, value, end) __attribute__((cleanup(end))) type name = value
#endif

/* Declares `gputime_track *track`, with room for `capacity` spans, until the end of the block. */
#define GPUTIME_TRACK_IN(track, buffer, size, capacity)                                            \
  GPUTIME_SCOPED(gputime_track, gputime_track_##track, gputime_track_open(buffer, size, capacity), \
                 gputime_track_close);                                                             \
  __attribute__((unused)) gputime_track *const track = &gputime_track_##track

/* The same in an image, whose buffer comes from --trace. */
#ifndef __CUDACC_RTC__
GPUTIME_SUPPLIED(__gputime_spans_v1);
#endif
#define GPUTIME_TRACK(track, capacity) \
  GPUTIME_TRACK_IN(track, (void *)__gputime_spans_v1, GPUTIME_SPANS_SIZE, capacity)

/* Times the rest of the block. The name is a string literal. */
#define GPUTIME_SPAN(track, name) GPUTIME_NUMBERED_SPAN(track, name, __COUNTER__)
#define GPUTIME_NUMBERED_SPAN(track, name, number) GPUTIME_JOINED_SPAN(track, name, number)
#define GPUTIME_JOINED_SPAN(track, name, number)      \
  GPUTIME_SCOPED(gputime_span, gputime_span_##number, \
                 gputime_span_begin(track, GPUTIME_NAME_MARK name), gputime_span_end)

#include <gputime/detail/rtc_end.h>

#endif
#endif
