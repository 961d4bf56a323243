/* What ../record.h does, in one instruction each. */
#ifndef GPUTIME_NVPTX_RECORD_H
#define GPUTIME_NVPTX_RECORD_H

#include <gputime/abi/span.h>

/* The selector takes byte 0 of the counter's high half, then bytes 0 to 2 of the tag. */
GPUTIME_INLINE uint64_t gputime_arch_tag(uint64_t ticks, uint32_t tag) {
  __asm__("{.reg .b32 l, h; mov.b64 {l, h}, %0; prmt.b32 h, h, %1, 0x6540; mov.b64 %0, {l, h};}"
          : "+l"(ticks)
          : "r"(tag));
  return ticks;
}

GPUTIME_INLINE uint64_t gputime_arch_next_cell(uint64_t at, uint32_t last) {
  __asm__("{.reg .b32 l, h; mov.b64 {l, h}, %0; add.u32 l, l, %2; min.u32 l, l, %1;"
          " mov.b64 %0, {l, h};}"
          : "+l"(at)
          : "r"(last), "n"(GPUTIME_CELL_SIZE));
  return at;
}

/* A streaming store, so that records leave the cache before the kernel's own data does. */
GPUTIME_INLINE void gputime_arch_record(uint64_t at, gputime_span_record record) {
  __asm__ volatile("st.global.cs.v2.u64 [%0], {%1, %2};"
                   :
                   : "l"(at), "l"(record.start), "l"(record.stop_ticks));
}

#endif
