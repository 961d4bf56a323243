/* Makes sure that a lane of an AMD wave which fails gets to report it, even while other lanes loop
 * for ever.
 *
 * The lanes of a wave run in lock step, so it takes the two sides of a branch one after the other.
 * If one side leaves the function, LLVM may run it after all else, and so perhaps never. A side
 * that joins the other again always runs before what follows. These macros make a side that leaves
 * look to LLVM like one that joins. */
#ifndef GPUTIME_LOCK_STEP_H
#define GPUTIME_LOCK_STEP_H

/* Marks exit(), abort() and the like. On AMD it tells clang's warnings, but not its optimizer, that
 * they do not return; that needs clang 22. Their definitions end with
 * GPUTIME_PROGRAM_HAS_ENDED(). */
#if defined(__AMDGCN__) && __clang_major__ >= 22
#define GPUTIME_ENDS_PROGRAM __attribute__((__analyzer_noreturn__, __cold__))
#define GPUTIME_PROGRAM_HAS_ENDED() ((void)0)
#else
#define GPUTIME_ENDS_PROGRAM __attribute__((__noreturn__))
#define GPUTIME_PROGRAM_HAS_ENDED() __builtin_unreachable()
#endif

/* Gives the value of a condition in such a way that LLVM cannot merge this branch with an earlier
 * one on it: `if (failed) report(); if (GPUTIME_AGAIN(failed)) return;` */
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
