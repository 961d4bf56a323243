/* The values that flags and variables take. Each function dies with a line that names the flag. */
#ifndef GPUTIME_VALUES_H
#define GPUTIME_VALUES_H

#include "options.h"

int64_t parse_integer(const char *flag, const char *value, int64_t least, int64_t most);

/* A flag that is given with no value, so that `value` is NULL, means yes. */
bool parse_switch(const char *flag, const char *value);

/* 0 for "off". */
uint64_t parse_duration_or_off(const char *flag, const char *value);

/* Bytes, from 1 KiB to 1 TiB. K, M, G and T are powers of 1024, with or without "iB" or "B". */
uint64_t parse_size(const char *flag, const char *value);

void parse_device(struct options *options, const char *value);

/* Sets the CPU target's counters. */
void parse_sim(const char *value);

#endif
