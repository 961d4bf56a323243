/* The one place that chooses a target. Every arch/ folder defines the same names. */
#ifndef GPUTIME_ARCH_H
#define GPUTIME_ARCH_H

#include <gputime/detail/base.h>

#if defined(__NVPTX__) || defined(__CUDACC__)
#define GPUTIME_ARCH_COUNTER <gputime/arch/nvptx/counter.h>
#define GPUTIME_ARCH_LIVE <gputime/arch/nvptx/live.h>
#define GPUTIME_ARCH_THREAD <gputime/arch/nvptx/thread.h>
#define GPUTIME_ARCH_RECORD <gputime/arch/nvptx/record.h>
#define GPUTIME_ARCH_KEEP <gputime/arch/nvptx/keep.h>
#elif defined(__AMDGCN__) || defined(__HIP__)
#define GPUTIME_ARCH_COUNTER <gputime/arch/amdgcn/counter.h>
#define GPUTIME_ARCH_THREAD <gputime/arch/amdgcn/thread.h>
#define GPUTIME_ARCH_RECORD <gputime/arch/record.h>
#define GPUTIME_ARCH_KEEP <gputime/arch/keep.h>
#elif defined(GPUTIME_IMAGE)
#define GPUTIME_ARCH_COUNTER <gputime/arch/cpu/counter.h>
#define GPUTIME_ARCH_THREAD <gputime/arch/cpu/thread.h>
#define GPUTIME_ARCH_RECORD <gputime/arch/record.h>
#define GPUTIME_ARCH_KEEP <gputime/arch/keep.h>
#else
#define GPUTIME_ARCH_COUNTER <gputime/arch/host/counter.h>
#endif

#ifndef GPUTIME_ARCH_LIVE
#define GPUTIME_ARCH_LIVE <gputime/arch/live.h>
#endif

/* GPUTIME_DEVICE marks a device function, and GPUTIME_KERNEL a kernel. GPUTIME_GLOBAL and
 * GPUTIME_CONSTANT define a variable, in global or in constant memory, that a header may define and
 * the host can find. CUDA and HIP spell these alike; in C, each arch/ folder helps. */
#if defined(__CUDACC__) || defined(__HIP__)
#define GPUTIME_CUDA_DIALECT 1
#define GPUTIME_DEVICE __attribute__((device))
#define GPUTIME_KERNEL extern "C" __attribute__((global))
#if defined(__CUDACC_RDC__) && defined(__cpp_inline_variables)
/* nvlink merges repeated definitions only if they are inline. */
#define GPUTIME_GLOBAL inline __device__
#define GPUTIME_CONSTANT inline __constant__
#elif defined(__CUDACC_RTC__) && !defined(__CUDACC_RDC__)
#define GPUTIME_GLOBAL __device__
#define GPUTIME_CONSTANT __constant__
#elif defined(__HIP__)
#define GPUTIME_GLOBAL extern "C" GPUTIME_EXPORT __attribute__((device))
#define GPUTIME_CONSTANT extern "C" GPUTIME_EXPORT __attribute__((constant))
#else /* Each file is a module of its own, with its own copy. */
#define GPUTIME_GLOBAL static __attribute__((device, __used__))
#define GPUTIME_CONSTANT static __attribute__((constant, __used__))
#endif
#else
#define GPUTIME_DEVICE
#define GPUTIME_KERNEL __attribute__((__visibility__("protected"))) GPUTIME_ARCH_KERNEL
#define GPUTIME_GLOBAL GPUTIME_EXPORT
#define GPUTIME_CONSTANT GPUTIME_EXPORT GPUTIME_ARCH_CONSTANT
#endif

/* Device code that is too long or too rare to inline. */
#define GPUTIME_OUTLINE static GPUTIME_DEVICE __attribute__((noinline, __unused__))

/* Each arch/ folder's counter.h defines:
 *   gputime_fixed_frequency_clock()  the steady counter, in ticks
 *   gputime_processor_clock()        the cycle counter of this SM or CU, whose rate may change
 *   gputime_processor_clock_bits()   the bits after which that wraps
 *   gputime_arch_nap(ns)             yields the processor for at most twice that long
 *   GPUTIME_ARCH_NANOSECONDS         1 if the steady counter counts nanoseconds and never wraps
 *   GPUTIME_ARCH_STEP_TICKS          the counter's step, until one has been measured */
#include GPUTIME_ARCH_COUNTER

/* True in ordinary host code, which reads the host's own clock and so needs no sync. */
#ifndef GPUTIME_ARCH_ON_HOST
#define GPUTIME_ARCH_ON_HOST 0
#endif

#endif
