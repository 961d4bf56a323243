/* Telling text from other bytes. The embeddable library may not touch the locale to do so. */
#ifndef GPUTIME_UTF8_H
#define GPUTIME_UTF8_H

#include <stdbool.h>
#include <stdint.h>

/* The length of the well-formed UTF-8 sequence that starts a string, or 0. */
static inline int utf8_length(const unsigned char *bytes) {
  static const uint32_t LEAST[] = {[2] = 0x80, 0x800, 0x10000};
  int length = __builtin_clz(~((uint32_t)*bytes << 24));
  if (length < 2 || length > 4) return !length;
  uint32_t code = *bytes & 0x7f >> length;
  for (int i = 1; i < length; i++) {
    if (bytes[i] >> 6 != 2) return 0;
    code = code << 6 | (bytes[i] & 0x3f);
  }
  bool surrogate = code >= 0xd800 && code <= 0xdfff;
  return code >= LEAST[length] && code <= 0x10ffff && !surrogate ? length : 0;
}

#endif
