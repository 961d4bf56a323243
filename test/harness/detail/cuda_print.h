/* printf and assert in CUDA tests. The driver would keep their words until the kernel ended, and
 * then write them past every report. So `gputime cc` sends nvcc's calls to these functions. */
#ifndef GPUTIME_CUDA_PRINT_H
#define GPUTIME_CUDA_PRINT_H

#include <gputime/abi/format.h>
#include <gputime/detail/report.h>

#define GPUTIME_STAND_IN extern "C" inline __device__ __attribute__((noinline, __used__))

/* nvcc lays the arguments out as the fields of a struct. */
template <class T> GPUTIME_INLINE uint64_t gputime_next_argument(uintptr_t *at) {
  *at = (*at + 2 * sizeof(T) - 1) / sizeof(T) * sizeof(T);
  return (uint64_t)((const T *)*at)[-1];
}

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

/* A trap would cost the process, and could come before another thread had sent its letter. */
GPUTIME_STAND_IN void gputime___assertfail(const char *condition, const char *file, uint32_t line,
                                           const char *, size_t) {
  uint32_t at = gputime_open_failure(GPUTIME_CHECK_FAIL + GPUTIME_FATAL, line, file, "", 0, 0);
  at = gputime_put_text(gputime_put_text(gputime_put_text(at, "assert("), condition), ")");
  gputime_send_failure(at);
  gputime_arch_end_thread();
}

#endif
