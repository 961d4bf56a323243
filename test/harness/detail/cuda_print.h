/* printf and assert in CUDA tests. The driver would keep their output until the kernel ended, and
 * then write it straight to the terminal, so that no report had it. So `gputime cc` renames nvcc's
 * calls to vprintf and __assertfail, and they reach these functions instead. */
#ifndef GPUTIME_CUDA_PRINT_H
#define GPUTIME_CUDA_PRINT_H

#include <gputime/abi/format.h>
#include <gputime/detail/report.h>

/* Nothing calls these until the PTX is changed, so nvcc must be told to keep them. */
#define GPUTIME_STAND_IN extern "C" inline __device__ __attribute__((noinline, __used__))

/* Reads printf's next argument and moves `*at` past it. nvcc aligns each to its size. */
template <class T> GPUTIME_INLINE uint64_t gputime_next_argument(uintptr_t *at) {
  *at = (*at + 2 * sizeof(T) - 1) / sizeof(T) * sizeof(T);
  return (uint64_t)((const T *)*at)[-1];
}

/* Sends the format and its arguments to the host. Returns the length of the text, as C's printf
 * does. */
GPUTIME_STAND_IN int gputime_vprintf(const char *format, uintptr_t arguments) {
  int length = 0;
  GPUTIME_EACH_LANE {
    gputime_letter letter = gputime_letter_open(GPUTIME_PRINT);
    gputime_letter_word(&letter, GPUTIME_STDOUT);
    gputime_letter_text(&letter, format, GPUTIME_UNKNOWN);
    while (*format) {
      if (*format++ != '%') continue;
      gputime_conversion conversion = gputime_conversion_at(format - 1);
      enum gputime_argument kind = conversion.argument;
      if (kind == GPUTIME_ARGUMENT_UNSUPPORTED) break;
      format = conversion.end;
      if (conversion.star_width)
        gputime_letter_word(&letter, gputime_next_argument<int>(&arguments));
      if (conversion.star_precision)
        gputime_letter_word(&letter, conversion.precision = gputime_next_argument<int>(&arguments));
      if (kind == GPUTIME_ARGUMENT_NONE) continue;
      uint64_t word = kind == GPUTIME_ARGUMENT_ERRNO ? 0
                      : kind == GPUTIME_ARGUMENT_INT ? gputime_next_argument<int>(&arguments)
                                                     : gputime_next_argument<uint64_t>(&arguments);
      gputime_letter_word(&letter, word);
      if (kind == GPUTIME_ARGUMENT_STRING && word)
        gputime_letter_text(&letter, (const char *)word, conversion.precision);
    }
    length = gputime_letter_send(&letter);
  }
  return length;
}

/* Fails the test and ends this thread. CUDA's own version traps, which would ruin the process, and
 * might do so before another thread had sent its letter. */
GPUTIME_STAND_IN void gputime___assertfail(const char *condition, const char *file, uint32_t line,
                                           const char *, size_t) {
  uint32_t at = gputime_report_failure(GPUTIME_CHECK_FAIL + GPUTIME_FATAL, line, file, "", 0, 0);
  at = gputime_put_text(gputime_put_text(gputime_put_text(at, "assert("), condition), ")");
  gputime_send_failure(at);
  gputime_arch_end_thread();
}

#endif
