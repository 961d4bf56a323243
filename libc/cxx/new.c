/* C++'s operator new and operator delete, under the names that the Itanium ABI gives them. They are
 * weak, since a program may replace them; and as C++ asks, the other forms call the plain ones. */
#include <stdio.h>
#include <stdlib.h>

#define OPERATOR(result, name, symbol, parameters) \
  result name parameters __asm__(symbol);          \
  [[gnu::weak]] result name parameters

#define ALIGNED "St11align_val_t"
#define NOTHROW "RKSt9nothrow_t"

static void *or_abort(void *memory) {
  if (memory) return memory;
  fputs("operator new: the heap is full; give a larger --heap\n", stderr);
  abort();
}

/* clang-format off */
OPERATOR(void *, new, "_Znwm", (size_t size)) { return or_abort(malloc(size)); }
OPERATOR(void *, new_array, "_Znam", (size_t size)) { return new(size); }
OPERATOR(void *, try_new, "_Znwm" NOTHROW, (size_t size, void *)) { return malloc(size); }
OPERATOR(void *, try_new_array, "_Znam" NOTHROW, (size_t size, void *)) { return malloc(size); }
OPERATOR(void, delete, "_ZdlPv", (void *at)) { free(at); }
OPERATOR(void, delete_sized, "_ZdlPvm", (void *at, size_t)) { delete(at); }
OPERATOR(void, delete_array, "_ZdaPv", (void *at)) { delete(at); }
OPERATOR(void, delete_array_sized, "_ZdaPvm", (void *at, size_t)) { delete_array(at); }

OPERATOR(void *, new_aligned, "_Znwm" ALIGNED, (size_t size, size_t alignment)) {
  return or_abort(aligned_alloc(alignment, size));
}
OPERATOR(void *, new_aligned_array, "_Znam" ALIGNED, (size_t size, size_t alignment)) {
  return new_aligned(size, alignment);
}
OPERATOR(void, delete_aligned, "_ZdlPv" ALIGNED, (void *at, size_t)) { free(at); }
OPERATOR(void, delete_aligned_sized, "_ZdlPvm" ALIGNED, (void *at, size_t, size_t alignment)) {
  delete_aligned(at, alignment);
}
OPERATOR(void, delete_aligned_array, "_ZdaPv" ALIGNED, (void *at, size_t alignment)) {
  delete_aligned(at, alignment);
}
OPERATOR(void, delete_aligned_array_sized, "_ZdaPvm" ALIGNED, (void *at, size_t, size_t alignment)) {
  delete_aligned_array(at, alignment);
}
/* clang-format on */
