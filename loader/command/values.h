/* The values that flags and variables take. On a bad value, each function dies with a line that
 * names `flag`. */
#ifndef GPUTIME_VALUES_H
#define GPUTIME_VALUES_H

#include "options.h"

/* A decimal number, or a hexadecimal one after 0x, from `least` to `most`. */
int64_t parse_integer(const char *flag, const char *value, int64_t least, int64_t most);

/* Yes or no, in any of the usual spellings. A flag that was given alone, so that `value` is NULL,
 * means yes. */
bool parse_switch(const char *flag, const char *value);

/* In nanoseconds; "off" gives 0. */
uint64_t parse_duration_or_off(const char *flag, const char *value);

/* Bytes, from 1 KiB to 1 TiB. K, M, G and T are powers of 1024, with or without "iB" or "B". */
uint64_t parse_size(const char *flag, const char *value);

/* Sets the back end and the ordinal from the value of --device, such as "cuda:1". */
void parse_device(struct options *options, const char *value);

/* Sets `sim`, the CPU target's counters, from the value of --sim. */
void parse_sim(const char *value);

#endif
