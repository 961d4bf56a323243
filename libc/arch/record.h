/* The steps of recording a span, for the targets on which the compiler needs no help. */
#ifndef GPUTIME_ARCH_RECORD_H
#define GPUTIME_ARCH_RECORD_H

#include <gputime/abi/span.h>

/* The first word of a gputime_span_record. */
GPUTIME_INLINE uint64_t gputime_arch_tag(uint64_t ticks, uint32_t tag) {
  return (ticks & GPUTIME_START_MASK) | (uint64_t)tag << GPUTIME_START_BITS;
}

/* The next cell's address, with its low half held at `last`. The high half does not change. */
GPUTIME_INLINE uint64_t gputime_arch_next_cell(uint64_t at, uint32_t last) {
  return (uint32_t)at == last ? at : at + GPUTIME_CELL_SIZE;
}

GPUTIME_INLINE void gputime_arch_record(uint64_t at, gputime_span_record record) {
  *(gputime_span_record *)at = record;
}

#endif
