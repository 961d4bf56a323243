/* printf and assert in HIP tests. Clang and HIP's headers turn both into a run of calls to ROCm's
 * device library, which would need HIP's runtime on the host. These definitions take the library's
 * place, and send each call's arguments through the mailbox. */
#ifndef GPUTIME_HIP_PRINT_H
#define GPUTIME_HIP_PRINT_H

#include <gputime/detail/mailbox.h>

/* One printf is a chain of calls, each of which passes its result to the next. That is the stream
 * until the format has been sent, and then 0; the last call gives printf's result. Each call sends
 * a letter of its own: the lanes of a wave make the calls together, so they could deadlock if each
 * kept a mailbox slot from one call to the next. */
GPUTIME_OUTLINE uint64_t gputime_print_part(uint64_t stream, const uint64_t *words, uint32_t count,
                                            const char *text, bool last) {
  int32_t length = 0;
  GPUTIME_EACH_LANE {
    gputime_letter letter = gputime_letter_open(GPUTIME_PRINT_PART);
    gputime_letter_word(&letter, last);
    if (!words) gputime_letter_word(&letter, stream ? stream : text != NULL);
    if (text) gputime_letter_text(&letter, text, GPUTIME_UNKNOWN);
    for (uint32_t i = 0; i < count; i++) gputime_letter_word(&letter, words[i]);
    length = gputime_letter_send(&letter);
  }
  return (uint64_t)length;
}

#define GPUTIME_OCKL extern "C" __attribute__((device, used)) uint64_t

GPUTIME_OCKL __ockl_printf_begin(uint64_t) { return GPUTIME_STDOUT; }
GPUTIME_OCKL __ockl_fprintf_stderr_begin() { return GPUTIME_STDERR; }

#define GPUTIME_OCKL_APPEND(family)                                                             \
  GPUTIME_OCKL family##_append_string_n(uint64_t stream, const char *text, uint64_t,            \
                                        uint32_t last) {                                        \
    return gputime_print_part(stream, NULL, 0, text, last);                                     \
  }                                                                                             \
  GPUTIME_OCKL family##_append_args(uint64_t stream, uint32_t count, uint64_t a, uint64_t b,    \
                                    uint64_t c, uint64_t d, uint64_t e, uint64_t f, uint64_t g, \
                                    uint32_t last) {                                            \
    const uint64_t words[] = {a, b, c, d, e, f, g};                                             \
    return gputime_print_part(stream, words, count, NULL, last);                                \
  }
GPUTIME_OCKL_APPEND(__ockl_printf)
GPUTIME_OCKL_APPEND(__ockl_fprintf)

#endif
