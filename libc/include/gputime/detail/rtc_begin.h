/* NVRTC lacks these names. Its users declare them in ways of their own, so a header only borrows
 * them, from here to <gputime/detail/rtc_end.h>. */
#ifdef __CUDACC_RTC__
typedef int gputime_int32;
typedef long long gputime_int64;
typedef unsigned gputime_uint32;
typedef unsigned long long gputime_uint64;
#define __asm__ asm
#define __builtin_memcpy memcpy
#define uintptr_t gputime_uint64
#define int32_t gputime_int32
#define int64_t gputime_int64
#define uint32_t gputime_uint32
#define uint64_t gputime_uint64
#endif
