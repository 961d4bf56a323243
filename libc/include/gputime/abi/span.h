/* The span buffer, as the device writes it and the host reads it: a header, then for each warp a
 * head and its records. Sizes are in cells, each of which holds one record. An empty buffer is
 * all zeros. */
#ifndef GPUTIME_SPAN_ABI_H
#define GPUTIME_SPAN_ABI_H

#include <gputime/detail/base.h>

/* An image's buffer, or 0 if it is not being traced. The name carries the version of this file. */
#define GPUTIME_SPANS_SYMBOL "__gputime_spans_v1"
#define GPUTIME_SPANS_SIZE (32 << 20)

#define GPUTIME_CELL_SIZE 16

/* Each name begins with this. A record keeps only part of the name's address, and so the host can
 * tell which of the addresses with that part is meant. */
#define GPUTIME_NAME_MARK "\177gputime"

typedef struct gputime_spans_header {
  uint64_t asked_cells; /* By all tracks, whether they fitted or not. */
  uint64_t homeless;    /* The spans of tracks that did not. */
} gputime_spans_header;

typedef struct gputime_track_head {
  uint64_t open_ticks;
  uint64_t anchor; /* The address of a string, near which all names lie. */
  uint64_t ended;  /* How many spans did; 0 until the track is closed. */
  uint64_t block;
  uint32_t cells, room; /* The cells after this head, and how many of them it may use. */
  uint32_t tag_bias;    /* A span's tag is the address of its name, plus this. */
  unsigned short sm, warp;
} gputime_track_head;
#define GPUTIME_HEAD_CELLS 3

/* One store writes it. `start` has the low START_BITS of the counter, which last 18 minutes at
 * 1 GHz, and above them the low 24 bits of the tag. */
typedef struct gputime_span_record {
  uint64_t start, stop_ticks;
} gputime_span_record;
#define GPUTIME_START_BITS 40
#define GPUTIME_START_MASK ((1ULL << GPUTIME_START_BITS) - 1)

GPUTIME_STATIC_ASSERT(sizeof(gputime_spans_header) == GPUTIME_CELL_SIZE &&
                          sizeof(gputime_span_record) == GPUTIME_CELL_SIZE &&
                          sizeof(gputime_track_head) / GPUTIME_CELL_SIZE == GPUTIME_HEAD_CELLS,
                      "a new layout needs a new GPUTIME_SPANS_SYMBOL");

#endif
