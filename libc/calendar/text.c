#include "text.h"

[[gnu::noinline]] uint32_t __gputime_pad(char *bytes, uint32_t size, uint32_t length,
                                         uint32_t start, int width, char fill) {
  if (length == size || width <= (int)(length - start)) return length;
  if ((uint32_t)width >= size - start) return size;
  uint32_t end = start + (uint32_t)width, missing = end - length;
#pragma nounroll
  for (uint32_t i = end; i-- > start;) bytes[i] = i >= start + missing ? bytes[i - missing] : fill;
  return end;
}

[[gnu::noinline]] uint32_t __gputime_put_number(char *bytes, uint32_t size, uint32_t length,
                                                int64_t value, int width, char fill) {
  uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
  int count = 1 + (value < 0);
  for (uint64_t power = 10; power <= rest; power *= 10) count++;
  uint32_t total = (uint32_t)(count > width ? count : width);
  if (total >= size - length) return size;

  char *start = bytes + length, *at = start + total;
#pragma nounroll
  do *--at = (char)('0' + rest % 10);
  while (rest /= 10);
  if (value < 0) *(fill == '0' ? start++ : --at) = '-';
#pragma nounroll
  while (at > start) *--at = fill;
  return length + total;
}
