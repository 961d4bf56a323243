/* assert(). A failure prints its message, and ends the whole program as abort() does. There is no
 * include guard, as each inclusion follows NDEBUG anew. */
#include <sys/cdefs.h>

#include <gputime/detail/lock_step.h>

#undef assert

#ifdef NDEBUG
#define assert(...) ((void)0)
#else
#define assert(...) \
  ((__VA_ARGS__) ? (void)0 : __assert_fail(#__VA_ARGS__, __FILE__, __LINE__, __func__))
#endif

#if !defined(__cplusplus) && __STDC_VERSION__ < 202311L
#define static_assert _Static_assert
#endif

__BEGIN_DECLS
GPUTIME_ENDS_PROGRAM void __assert_fail(const char *condition, const char *file, unsigned line,
                                        const char *function);
__END_DECLS
