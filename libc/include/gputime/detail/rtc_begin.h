/* Defines the standard names that NVRTC lacks, until <gputime/detail/rtc_end.h>. They are macros
 * that we remove again, because NVRTC's users declare the same names in ways of their own. */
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
