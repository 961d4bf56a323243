/* Making trace files, compressed if their names end in .gz. */
#ifndef GPUTIME_TRACE_FILE_H
#define GPUTIME_TRACE_FILE_H

#include <stdio.h>

/* Dies if `path` cannot be written, or holds anything but an older trace of ours. `flag` is the one
 * that named it. */
FILE *create_trace_file(const char *path, const char *flag);

#endif
