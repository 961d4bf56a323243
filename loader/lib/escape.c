/* Escaping bytes for messages, reports, traces and source files: see escape.h. */
#include "escape.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

/* The length of the character that starts at `bytes`, or 0 if it is not UTF-8 that XML allows.
 * mbrlen() would need a locale, which a library may not set. */
static size_t character_length(const unsigned char *bytes, size_t size) {
  static const uint32_t LEAST[] = {[2] = 0x80, 0x800, 0x10000};
  size_t length = (size_t)__builtin_clz(~((uint32_t)*bytes << 24));
  if (length < 2 || length > 4 || length > size) return !length;
  uint32_t code = *bytes & 0x7f >> length;
  for (size_t i = 1; i < length; i++) {
    if (bytes[i] >> 6 != 2) return 0;
    code = code << 6 | (bytes[i] & 0x3f);
  }
  bool forbidden = (code >= 0xd800 && code <= 0xdfff) || code == 0xfffe || code == 0xffff;
  return code >= LEAST[length] && code <= 0x10ffff && !forbidden ? length : 0;
}

static bool is_special(unsigned char byte, enum escaping escaping) {
  if (escaping == ESCAPE_TEXT) return byte < ' ' && byte != '\n' && byte != '\t';
  /* In C, a question mark may start a trigraph. */
  return byte < ' ' || byte == 0x7f || byte == '"' || byte == '\\' ||
         (escaping == ESCAPE_C && byte == '?');
}

static int escape_byte(char *out, unsigned char byte, enum escaping escaping) {
  static const char NAMED[] = "\"\\\n\r\t", NAMES[] = "\"\\nrt";
  const char *named = memchr(NAMED, byte, sizeof NAMED - 1);
  if (named && escaping != ESCAPE_TEXT) return sprintf(out, "\\%c", NAMES[named - NAMED]);
  if (escaping == ESCAPE_C) return sprintf(out, "\\%03o", byte);
  if (escaping == ESCAPE_JSON) return sprintf(out, byte < 0x80 ? "\\u%04x" : "\\\\x%02X", byte);
  return sprintf(out, "\\x%02X", byte);
}

char *escape(char *out, const char *bytes, size_t size, enum escaping escaping) {
  for (const unsigned char *at = (const unsigned char *)bytes, *end = at + size; at < end;) {
    size_t length = is_special(*at, escaping) ? 0 : character_length(at, (size_t)(end - at));
    out = length ? mempcpy(out, at, length) : out + escape_byte(out, *at, escaping);
    at += length ?: 1;
  }
  *out = 0;
  return out;
}
