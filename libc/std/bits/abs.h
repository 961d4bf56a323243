/* abs() and C++'s overloads of it, which <math.h> has too. Without them, abs(-0.5) would be 0. */
#ifndef _BITS_ABS_H
#define _BITS_ABS_H

#include <sys/cdefs.h>

__BEGIN_DECLS
int abs(int x);
long labs(long x);
long long llabs(long long x);
__END_DECLS

#ifdef __cplusplus
extern "C++" {
inline long abs(long x) { return labs(x); }
inline long long abs(long long x) { return llabs(x); }
inline float abs(float x) { return __builtin_fabsf(x); }
inline double abs(double x) { return __builtin_fabs(x); }
inline long double abs(long double x) { return __builtin_fabsl(x); }
}
#endif

#endif
