/* POSIX's types, as on 64-bit Linux. */
#ifndef _SYS_TYPES_H
#define _SYS_TYPES_H

#include <stddef.h>
#include <stdint.h>
#include <sys/cdefs.h>

typedef long time_t, clock_t, suseconds_t, ssize_t, off_t;
typedef int clockid_t, pid_t;
typedef unsigned useconds_t;

#endif
