/* The device's side of gputime.triton and gputime.numba. Those take no C, so each function here is
 * compiled to PTX, which _snippets.py turns into one statement of inline assembly.
 *
 * A snippet has no parameters and makes no calls. OUT and IN stand for the statement's operands,
 * which have 64 bits; TEXT is the address of its one string. */
#include <gputime/span.h>
#include <gputime/wait.h>

#define SNIPPET __attribute__((visibility("default"))) void
#define READ(instruction, source)                                    \
  ({                                                                 \
    uint64_t value_;                                                 \
    __asm__ volatile(instruction " %0, " source ";" : "=l"(value_)); \
    value_;                                                          \
  })
#define WRITE(target, value) __asm__ volatile("mov.b64 " target ", %0;" : : "l"((uint64_t)(value)))
#define IN(n) READ("mov.b64", "IN_" #n)
#define OUT(n, value) WRITE("OUT_" #n, value)
#define TEXT ((const char *)READ("cvta.global.u64", "gputime_text"))

/* A page that leaves everything to the live block, at the address that Python has as Clock.address.
 */
GPUTIME_INLINE gputime_page page_at(uint64_t address) {
  gputime_live *live = (gputime_live *)address;
  __builtin_assume(live != NULL);
  __builtin_assume(!(address & 0x800000000000000f)); /* See KEEP in _snippets.py. */
  return (gputime_page)GPUTIME_BLANK_PAGE(1, GPUTIME_ARCH_STEP_TICKS, live, live->waits);
}

SNIPPET ticks(void) { OUT(0, gputime_fixed_frequency_clock()); }

SNIPPET now_ns(void) {
  gputime_page page = page_at(IN(0));
  OUT(0, gputime_page_now_ns(&page));
}

SNIPPET error_ns(void) {
  gputime_page page = page_at(IN(0));
  OUT(0, gputime_page_now_error_ns(&page));
}

GPUTIME_INLINE int64_t acquire(uint64_t address, bool wide) {
  if (wide) return (int64_t)gputime_arch_acquire((const uint64_t *)address);
  int32_t value;
  __asm__ volatile("ld.acquire.sys.s32 %0, [%1];" : "=r"(value) : "l"(address) : "memory");
  return value;
}

/* Bits 0, 1 and 2 of `accepted` stand for less, equal and greater. */
GPUTIME_INLINE bool compares(int64_t seen, int64_t wanted, uint64_t accepted) {
  return (accepted & (seen < wanted ? 1 : seen == wanted ? 2 : 4)) != 0;
}

/* The first thread polls, and the whole block leaves together with its result: Triton takes a
 * scalar to be the same in every thread. */
SNIPPET wait(void) {
  gputime_page page = page_at(IN(0));
  uint64_t address = IN(1), wide = IN(2), wanted = IN(3), accepted = IN(4), limit_ns = IN(5),
           detail = IN(6), file_size = IN(7), line = IN(8);
  gputime_wait_result result = GPUTIME_WAIT_DONE;
/* A timeout is reported at the Python file and line. */
#define gputime_wait_report(page, waiter, our_file, our_size, our_line, detail) \
  gputime_wait_report(page, waiter, TEXT, (uint32_t)file_size, (uint32_t)line, detail)
  if (!gputime_thread_position().thread[0])
    result = GPUTIME_PAGE_WAIT(&page, compares(acquire(address, wide), (int64_t)wanted, accepted),
                               limit_ns, detail);
  OUT(0, __nvvm_bar0_or(result == GPUTIME_WAIT_TIMED_OUT) * GPUTIME_WAIT_TIMED_OUT +
             __nvvm_bar0_or(result == GPUTIME_WAIT_CANCELLED) * GPUTIME_WAIT_CANCELLED);
}

/* A track changes with each span, and Triton's values cannot. So its fields lie in PTX registers
 * that the whole kernel can name. ptxas prints those names if a kernel has no track, or two. */
#define MOVING_FIELDS(X) X(next) X(begun)
#define TRACK_FIELDS(X) MOVING_FIELDS(X) X(high) X(first) X(end) X(ring) X(counts) X(writes)
static_assert(sizeof(gputime_track) == 32, "list its fields above");

#define REGISTER(field) "spans_need_exactly_one_gputime_track_" #field
#define DECLARE(field) __asm__ volatile("KERNEL_WIDE .reg .b64 " REGISTER(field) ";");
#define LOAD(field) .field = (typeof(track.field))READ("mov.b64", REGISTER(field)),
#define STORE(field) WRITE(REGISTER(field), track.field);

SNIPPET open_track(void) {
  TRACK_FIELDS(DECLARE)
  gputime_track_options options = {.name = TEXT, .ring = IN(3), .skip = IN(4)};
  __builtin_assume(options.name != NULL);
  gputime_track track = gputime_track_open((void *)IN(0), IN(1), (uint32_t)IN(2), options);
  TRACK_FIELDS(STORE)
}

SNIPPET close_track(void) {
  gputime_track track = {TRACK_FIELDS(LOAD)};
  gputime_track_close(&track);
}

/* Its outputs are the inputs of `end_span`. The first input, a constant, says if there is a value.
 */
SNIPPET begin_span(void) {
  gputime_track track = {TRACK_FIELDS(LOAD)};
  gputime_span span = IN(0) ? gputime_span_begin_with(&track, TEXT, (int64_t)IN(1))
                            : gputime_span_begin(&track, TEXT);
  MOVING_FIELDS(STORE)
  OUT(0, span.record.begin);
  OUT(1, span.record.end);
  OUT(2, span.cell);
}

SNIPPET end_span(void) {
  gputime_track track = {TRACK_FIELDS(LOAD)};
  gputime_span_end(&(gputime_span){&track, {IN(0), IN(1)}, (uint32_t)IN(2)});
}

SNIPPET mark(void) {
  gputime_track track = {TRACK_FIELDS(LOAD)};
  if (IN(0))
    gputime_span_mark_with(&track, TEXT, (int64_t)IN(1));
  else
    gputime_span_mark(&track, TEXT);
  MOVING_FIELDS(STORE)
}
