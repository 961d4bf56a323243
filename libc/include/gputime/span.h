/* Named spans on a timeline, in C, CUDA, HIP and NVRTC. See docs/traces.md.
 *
 * A name is any string in global or constant memory that still holds the same text when the host
 * reads the spans. With GPUTIME_NO_SPANS defined, everything here compiles to nothing. */
#ifndef GPUTIME_SPAN_H
#define GPUTIME_SPAN_H

#include <gputime.h>

#include <gputime/detail/rtc_begin.h>

#include <gputime/abi/span.h>

/* One warp's row on the timeline. The lowest lane that is active when it opens does the recording,
 * and other lanes' calls record nothing. */
typedef struct gputime_track gputime_track;

/* What may follow the capacity in GPUTIME_TRACK(). */
typedef struct gputime_track_options {
  const char *name; /* The warp's role, such as "producer". */
  bool ring;        /* Once it is full, keep the latest spans rather than the first. */
  bool skip;        /* This warp records nothing, and takes no room. */
} gputime_track_options;

/* A span that has begun. Its fields are private. */
typedef struct gputime_span {
  gputime_track *track;
  gputime_span_record record;
  uint32_t cell;
} gputime_span;

#ifdef GPUTIME_NO_SPANS
#define gputime_track_begin(track, name, value, stop) \
  ((void)(track), (void)(name), (void)(value), gputime_no_span())
#define gputime_track_end(span) (void)(span)
GPUTIME_INLINE gputime_span gputime_no_span(void) {
  gputime_span span = {};
  return span;
}
#else
#include <gputime/detail/track.h>
#endif

/* Begins a span. It need not end in the same scope, and spans may end in any order. If the track is
 * full, the span is counted as dropped. */
GPUTIME_INLINE gputime_span gputime_span_begin(gputime_track *track, const char *name) {
  return gputime_track_begin(track, name, (const int64_t *)0, GPUTIME_STOP_OPEN);
}

/* The same with an integer, such as the number of a tile. It takes the room of two spans. */
GPUTIME_INLINE gputime_span gputime_span_begin_with(gputime_track *track, const char *name,
                                                    int64_t value) {
  return gputime_track_begin(track, name, &value, GPUTIME_STOP_OPEN);
}

/* Ends a span. Call it before the span's track goes out of scope. */
GPUTIME_INLINE void gputime_span_end(const gputime_span *span) { gputime_track_end(span); }

/* Marks an instant. It takes the room of a span, or with an integer that of two. */
GPUTIME_INLINE void gputime_span_mark(gputime_track *track, const char *name) {
  gputime_track_begin(track, name, (const int64_t *)0, GPUTIME_STOP_MARK);
}
GPUTIME_INLINE void gputime_span_mark_with(gputime_track *track, const char *name, int64_t value) {
  gputime_track_begin(track, name, &value, GPUTIME_STOP_MARK);
}

/* GPUTIME_TRACK_IN(track, buffer, size, capacity, options...) declares `gputime_track *track`, with
 * room for `capacity` spans, and closes it at the end of the scope. `buffer` is `size` bytes of
 * device memory, aligned to 16 and zeroed before the launch; if it is null, nothing is recorded.
 * The options are fields of gputime_track_options, as in `.ring = true`. */
#define GPUTIME_TRACK_IN(track, buffer, size, ...) \
  GPUTIME_OPEN_TRACK(track, buffer, size, __VA_ARGS__, )

/* The same in an image, whose buffer comes from --trace. */
#define GPUTIME_TRACK(track, ...) \
  GPUTIME_TRACK_IN(track, GPUTIME_IMAGE_SPANS, GPUTIME_SPANS_SIZE, __VA_ARGS__)

/* Each begins a span that ends with the enclosing scope. */
#define GPUTIME_SPAN(track, name) GPUTIME_SCOPED_SPAN(__COUNTER__, gputime_span_begin(track, name))
#define GPUTIME_SPAN_WITH(track, name, value) \
  GPUTIME_SCOPED_SPAN(__COUNTER__, gputime_span_begin_with(track, name, value))

#ifdef GPUTIME_NO_SPANS

#define GPUTIME_OPEN_TRACK(track, buffer, size, capacity, ...)                                \
  gputime_track *const track =                                                                \
      ((void)sizeof(buffer), (void)sizeof(size), (void)sizeof(capacity), (gputime_track *)0); \
  (void)track
#define GPUTIME_IMAGE_SPANS 0
#define GPUTIME_SCOPED_SPAN(number, begin) (void)sizeof(begin)

#else

#ifndef __CUDACC_RTC__
GPUTIME_SUPPLIED(__gputime_spans_v2);
#endif
#define GPUTIME_IMAGE_SPANS (void *)__gputime_spans_v2

#ifdef __cplusplus
/* Declares a variable, and calls `end` with its address when it goes out of scope. */
#define GPUTIME_SCOPED(type, name, value, end)  \
  type name = value;                            \
  struct name##_guard {                         \
    type *at;                                   \
    GPUTIME_DEVICE ~name##_guard() { end(at); } \
  } name##_at_end = {&name}
#else
#define GPUTIME_SCOPED(type, name, value, end) __attribute__((cleanup(end))) type name = value
#endif

/* NVRTC has no designated initializers before C++20, so each option becomes an assignment. */
#define GPUTIME_OPEN_TRACK(track, buffer, size, capacity, ...)                        \
  gputime_track_options gputime_options_##track = {};                                 \
  GPUTIME_SET_OPTIONS(gputime_options_##track, __VA_ARGS__, , , );                    \
  GPUTIME_SCOPED(gputime_track, gputime_state_of_##track,                             \
                 gputime_track_open(buffer, size, capacity, gputime_options_##track), \
                 gputime_track_close);                                                \
  __attribute__((unused)) gputime_track *const track = &gputime_state_of_##track
#define GPUTIME_SET_OPTIONS(options, a, b, c, ...) \
  (void)(options a), (void)(options b), (void)(options c)

#define GPUTIME_SCOPED_SPAN(number, begin) GPUTIME_NUMBERED_SPAN(number, begin)
#define GPUTIME_NUMBERED_SPAN(number, begin) \
  GPUTIME_SCOPED(gputime_span, gputime_span_##number, begin, gputime_span_end)

#endif

#include <gputime/detail/rtc_end.h>

#endif
