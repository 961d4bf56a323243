/* glibc's older name for aligned_alloc(). */
#ifndef _MALLOC_H
#define _MALLOC_H

#include <stdlib.h>

__BEGIN_DECLS
void *memalign(size_t alignment, size_t size);
__END_DECLS

#endif
