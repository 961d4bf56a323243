/* Error codes. Each thread has its own errno, unless the image runs under another loader than
 * ours. */
#ifndef _ERRNO_H
#define _ERRNO_H

#include <sys/cdefs.h>

/* Linux's numbers. */
#define EPERM 1
#define ENOENT 2
#define EINTR 4
#define EIO 5
#define E2BIG 7
#define EBADF 9
#define EAGAIN 11
#define ENOMEM 12
#define EACCES 13
#define EFAULT 14
#define EBUSY 16
#define EEXIST 17
#define EINVAL 22
#define ENOSPC 28
#define EDOM 33
#define ERANGE 34
#define ENOSYS 38
#define EOVERFLOW 75
#define EILSEQ 84
#define ENOTSUP 95
#define ETIMEDOUT 110

__BEGIN_DECLS
int *__errno_location(void) __attribute__((const));
__END_DECLS
#define errno (*__errno_location())

#endif
