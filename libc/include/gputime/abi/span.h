/* The span buffer, as the device writes it and the host reads it: a header, then for each track a
 * head, its records and a tail. Sizes are in cells of 16 bytes. An empty buffer is all zeros. */
#ifndef GPUTIME_SPAN_ABI_H
#define GPUTIME_SPAN_ABI_H

#include <gputime/detail/base.h>

/* An image's buffer, or 0 if it is not being traced. The name carries the version of this file. */
#define GPUTIME_SPANS_SYMBOL "__gputime_spans_v2"
#define GPUTIME_SPANS_SIZE (32 << 20)
#define GPUTIME_SPANS_VERSION 2

#define GPUTIME_CELL_SIZE 16

typedef struct gputime_spans_header {
  uint64_t homeless;    /* The spans of tracks that found no room. */
  uint64_t asked_cells; /* By all tracks, whether they fitted or not. */
} gputime_spans_header;

typedef struct gputime_track_head {
  uint64_t open_ticks;
  uint64_t name : 48;   /* The address of its name, which may be "". */
  uint64_t warp : 10;   /* The hardware's slot. */
  uint64_t shift : 3;   /* Its records leave out this many low bits of the counter. */
  uint64_t version : 3; /* GPUTIME_SPANS_VERSION */
  uint64_t block : 40;
  uint64_t thread : 12; /* The one that records, counted within its block. */
  uint64_t sm : 12;
  uint32_t cells; /* The next head lies this many cells, and a tail, after this one. */
  uint32_t room;  /* How many of those cells hold records. The tail follows them. */
} gputime_track_head;

/* A full track writes its further records here, where they mean nothing, until it is closed. */
typedef struct gputime_track_tail {
  uint32_t begun;  /* Spans and marks, whether they were kept or not. It stops at its maximum. */
  uint32_t closed; /* GPUTIME_CLOSED, once the other two are good. */
  uint64_t close_ticks;
} gputime_track_tail;
#define GPUTIME_CLOSED 0xfffffffeU

/* A head and a tail. */
#define GPUTIME_TRACK_CELLS 3

/* A span takes a cell and writes `begin` when it begins, and writes `end` when it ends: a wider
 * store would cost twice as much. Together they hold the 48-bit address of its name, and TIME_BITS
 * of the counter at each end. From the lowest bit up:
 *   begin   32 bits of the start, 32 of the name
 *   end     40 bits of the stop, the other 8 of the start, the other 16 of the name
 * While `end` is 0, the name is taken to lie within 2 GiB of the track's.
 *
 * A ring uses its cells again, so it writes both words each time. A cell then makes sense whichever
 * span wrote it last. */
typedef struct gputime_span_record {
  uint64_t begin, end;
} gputime_span_record;
#define GPUTIME_TIME_BITS 40
#define GPUTIME_TIME_MASK ((1ULL << GPUTIME_TIME_BITS) - 1)

/* These stand for the stop. */
#define GPUTIME_STOP_OPEN GPUTIME_TIME_MASK
#define GPUTIME_STOP_MARK (GPUTIME_TIME_MASK - 1)

/* A span's integer is the `end` of the cell before its own. That cell's `begin` is the span's, with
 * these bits set. */
#define GPUTIME_VALUE_TAG 0xffffffff00000000ULL

GPUTIME_PORTABLE gputime_span_record gputime_span_record_of(uint64_t name, uint64_t start) {
  gputime_span_record record = {name << 32 | (uint32_t)start,
                                name >> 32 << 48 | (start >> 32 & 0xff) << GPUTIME_TIME_BITS};
  return record; /* It lacks only the stop. */
}

GPUTIME_STATIC_ASSERT(sizeof(gputime_spans_header) == GPUTIME_CELL_SIZE &&
                          sizeof(gputime_span_record) == GPUTIME_CELL_SIZE &&
                          sizeof(gputime_track_tail) == GPUTIME_CELL_SIZE &&
                          sizeof(gputime_track_head) / GPUTIME_CELL_SIZE == GPUTIME_TRACK_CELLS - 1,
                      "a new layout needs a new version");

#endif
