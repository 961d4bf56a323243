/* Reading MessagePack: see msgpack.h. */
#include "msgpack.h"

#include <string.h>

enum kind { OTHER, NUMBER, TEXT, ARRAY, MAP };

struct item {
  enum kind kind;
  uint64_t value; /* The number, or the length. */
  const uint8_t *bytes;
};

/* Each format has a range of tags, which are the first byte of an item. If `width` is 0, the value
 * is the tag's place in that range. Otherwise the value follows: in `width` bytes for the first
 * tag, and twice as many for each later one. */
static const struct format {
  uint8_t first, last, width;
  enum kind kind;
} FORMATS[] = {
    {0x00, 0x7f, 0, NUMBER}, {0x80, 0x8f, 0, MAP},   {0x90, 0x9f, 0, ARRAY},
    {0xa0, 0xbf, 0, TEXT},   {0xc0, 0xc0, 0, OTHER}, {0xc2, 0xc3, 0, NUMBER},
    {0xc4, 0xc6, 1, TEXT},   {0xca, 0xcb, 4, OTHER}, {0xcc, 0xcf, 1, NUMBER},
    {0xd0, 0xd3, 1, OTHER},  {0xd9, 0xdb, 1, TEXT},  {0xdc, 0xdd, 2, ARRAY},
    {0xde, 0xdf, 2, MAP},    {0xe0, 0xff, 0, OTHER},
};

static struct item reject(struct msgpack *in) {
  in->at = in->end;
  in->bad = true;
  return (struct item){OTHER, 0, in->end};
}

static struct item next(struct msgpack *in) {
  if (in->at == in->end) return reject(in);
  uint8_t tag = *in->at++;
  const struct format *format = FORMATS;
  while (tag > format->last) format++;
  if (tag < format->first) return reject(in);

  struct item item = {format->kind, format->width ? 0 : tag - format->first};
  int width = format->width ? format->width << (tag - format->first) : 0;
  if (width > in->end - in->at) return reject(in);
  while (width--) item.value = item.value << 8 | *in->at++;
  /* Each element takes at least a byte. */
  if (item.kind >= TEXT && item.value > (uint64_t)(in->end - in->at)) return reject(in);
  item.bytes = in->at;
  if (item.kind == TEXT) in->at += item.value;
  return item;
}

static struct item expect(struct msgpack *in, enum kind kind) {
  struct item item = next(in);
  return item.kind == kind ? item : reject(in);
}

uint64_t msgpack_array(struct msgpack *in) { return expect(in, ARRAY).value; }

uint64_t msgpack_map(struct msgpack *in) { return expect(in, MAP).value; }

uint64_t msgpack_number(struct msgpack *in) { return expect(in, NUMBER).value; }

struct text msgpack_text(struct msgpack *in) {
  struct item item = expect(in, TEXT);
  return (struct text){(const char *)item.bytes, (int)item.value};
}

void msgpack_skip(struct msgpack *in) {
  for (uint64_t left = 1; left && !in->bad; left--) {
    struct item item = next(in);
    left += item.kind == MAP ? 2 * item.value : item.kind == ARRAY ? item.value : 0;
  }
}

bool text_is(struct text text, const char *string) {
  return strlen(string) == (size_t)text.length &&
         (!text.length || !memcmp(text.at, string, text.length));
}
