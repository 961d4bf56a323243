/* Lets one lane of an AMD wave give up while its neighbours loop. A wave takes the two sides of a
 * branch in turn, and LLVM may put a side that leaves the function after all else. A side that
 * joins the other again always runs before what follows, so these make it seem to. */
#ifndef GPUTIME_LOCK_STEP_H
#define GPUTIME_LOCK_STEP_H

/* Marks exit() and its like. Only clang's warnings learn that they do not return, which takes clang
 * 22. Their definitions end with GPUTIME_PROGRAM_HAS_ENDED(). */
#if defined(__AMDGCN__) && __clang_major__ >= 22
#define GPUTIME_ENDS_PROGRAM __attribute__((__analyzer_noreturn__, __cold__))
#define GPUTIME_PROGRAM_HAS_ENDED() ((void)0)
#else
#define GPUTIME_ENDS_PROGRAM __attribute__((__noreturn__))
#define GPUTIME_PROGRAM_HAS_ENDED() __builtin_unreachable()
#endif

/* Gives a condition that has just been branched on, so that a second branch stays apart from the
 * first: `if (failed) report(); if (GPUTIME_AGAIN(failed)) return;` */
#ifdef __AMDGCN__
#define GPUTIME_AGAIN(condition)                \
  __extension__({                               \
    unsigned gputime_again = (condition);       \
    __asm__ volatile("" : "+v"(gputime_again)); \
    gputime_again != 0;                         \
  })
#else
#define GPUTIME_AGAIN(condition) (condition)
#endif

#endif
