/* <math.h> from NVIDIA's libdevice. */
#define FLOAT(name) __nv_##name##f
#define DOUBLE(name) __nv_##name

#define REST(T, f, VENDOR)                                          \
  WRAP(T, frexp##f, VENDOR(frexp), (T x, int *n), (x, n))           \
  WRAP(T, modf##f, VENDOR(modf), (T x, T * whole), (x, whole))      \
  WRAP(T, remquo##f, VENDOR(remquo), (T x, T y, int *n), (x, y, n)) \
  WRAP(void, sincos##f, VENDOR(sincos), (T x, T * s, T * c), (x, s, c))

/* What clang 19's complex arithmetic needs. */
#define __OPENMP_NVPTX__
int __nv_isnand(double), __nv_isinfd(double), __nv_isfinited(double);
int __nv_isnanf(float), __nv_isinff(float), __nv_finitef(float);

#include "../wrap.h"
