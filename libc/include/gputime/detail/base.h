/* The types and qualifiers that let one header serve C, CUDA, HIP, NVRTC and OpenMP. */
#ifndef GPUTIME_BASE_H
#define GPUTIME_BASE_H

#ifndef __CUDACC_RTC__ /* NVRTC has no standard headers: see rtc_begin.h. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#endif

/* GPUTIME_INLINE marks device code. GPUTIME_PORTABLE marks arithmetic that hosts may call too. */
#if defined(__CUDACC_RTC__)
#define GPUTIME_INLINE inline __device__ __attribute__((__always_inline__))
#define GPUTIME_PORTABLE GPUTIME_INLINE
#elif defined(__CUDACC__) || defined(__HIP__)
#define GPUTIME_INLINE static inline __attribute__((device, __always_inline__, __unused__))
#define GPUTIME_PORTABLE GPUTIME_INLINE __attribute__((host))
#else
#define GPUTIME_INLINE static __inline__ __attribute__((__always_inline__, __unused__))
#define GPUTIME_PORTABLE GPUTIME_INLINE
#endif

#ifdef __cplusplus
#define GPUTIME_STATIC_ASSERT static_assert
#else
#define GPUTIME_STATIC_ASSERT _Static_assert
#endif

#define GPUTIME_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define GPUTIME_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* A definition that any number of files may repeat, and that the loader finds by name. */
#if defined(_OPENMP) && !defined(__clang__) && !defined(__CUDACC__)
#define GPUTIME_GCC_OPENMP 1 /* libgomp refuses repeated definitions, so each file has a copy. */
#define GPUTIME_EXPORT static __attribute__((__used__))
#else
#define GPUTIME_EXPORT __attribute__((__weak__, __visibility__("protected")))
#endif

#define GPUTIME_NS_PER_S 1000000000

/* Stands for a time or a count that cannot be known. */
#define GPUTIME_UNKNOWN 0xffffffffffffffffULL

#endif
