/* Removes the macros of <gputime/detail/rtc_begin.h>. */
#ifdef __CUDACC_RTC__
#undef __asm__
#undef __builtin_memcpy
#undef uintptr_t
#undef int32_t
#undef int64_t
#undef uint32_t
#undef uint64_t
#endif
